"""Split the body of a text table into cells, a block of lines at a time."""

import io
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import zip_longest
from mmap import mmap
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from gd_core.data.reader.cells import TEXT, Cells, Floats
from gd_core.data.reader.options import Options
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.errors import DataError

BLOCK_BYTES = 4_000_000
MOST_THREADS = 4
UNCLOSED_QUOTE = "A quotation mark in row {row} is never closed. Close it or take it out."

Piece: TypeAlias = Floats | pa.Array  # one block's part of a column


@dataclass(frozen=True)
class Splitter:
    data: bytes | mmap  # UTF-8
    start: int  # where the body starts in `data`
    first_row: int
    dialect: Dialect
    width: int
    plain_columns: frozenset[int]  # pandas may read these as numbers, which is far quicker
    options: Options

    def columns(self) -> list[Cells]:
        spans = list(self._spans())
        # numpy and pandas' parser let go of the interpreter, so threads work side by side.
        pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
        try:
            lines = 0
            for count in pool.map(self._count_lines, spans):
                lines += count
                self.options.limits.check_cells(lines, self.width)
            growing: list[_GrowingColumn] = []
            rows = 0
            for done, block in enumerate(
                pool.map(lambda span: self._parse(span, self.width, lines), spans), 1
            ):
                growing += [_GrowingColumn(lines) for _ in block[len(growing) :]]
                for column, piece in zip_longest(growing, block):
                    column.add(piece, rows, len(block[0]))
                rows += len(block[0])
                self.options.progress(0.8 * done / len(spans))
        finally:
            pool.shutdown(cancel_futures=True)
        return [growing.pop(0).finished(rows) for _ in range(len(growing))]

    def _spans(self) -> Iterator[slice]:
        data, quote, start = self.data, self.dialect.quote.encode(), self.start
        end = len(data)
        while end > start and data[end - 1] in b"\r\n\x1a":
            end -= 1
        while start < end:
            stop = data.find(b"\n", start + BLOCK_BYTES, end) + 1 or end
            is_open = data.find(quote, start, stop) >= 0 and _count(data, start, stop, quote) % 2
            while is_open and stop < end:  # never cut inside a quoted cell
                after = data.find(b"\n", stop, end) + 1 or end
                is_open ^= _count(data, stop, after, quote) % 2
                stop = after
            yield slice(start, stop)
            start = stop

    def _count_lines(self, span: slice) -> int:
        block = np.frombuffer(self.data, np.uint8)[span]
        ends = np.count_nonzero(block[:-1] == ord("\n"))
        if self.data.find(b"\r", span.start, span.stop) >= 0:
            ends += np.count_nonzero((block[:-1] == ord("\r")) & (block[1:] != ord("\n")))
        return int(ends) + 1

    def _parse(self, span: slice, width: int, lines: int) -> list[Piece]:
        separator = self.dialect.separator
        # pandas cuts a long first row short without an error, so a row of zeros goes first.
        zeros = separator.join("0" * width).encode() + b"\n"
        try:
            frame = pd.read_csv(
                io.BytesIO(zeros + memoryview(self.data)[span]),
                sep=r"\s+" if separator == WHITESPACE else separator,
                quotechar=self.dialect.quote,
                header=None,
                index_col=False,
                dtype={place: "str" for place in range(width) if place not in self.plain_columns},
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,  # keeps row numbers true
                skipinitialspace=self.data.find(b" ", span.start, span.stop) >= 0,  # it is slow
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if longer := re.search(r"saw (\d+)", str(error)):
                wider = max(int(longer[1]), 2 * width - self.width)
                self.options.limits.check_cells(lines, wider)
                return self._parse(span, wider, lines)
            if unclosed := re.search(r"string starting at row (\d+)", str(error)):
                row = self.first_row + _count(self.data, self.start, span.start, b"\n")
                raise DataError(UNCLOSED_QUOTE.format(row=row + int(unclosed[1]) - 1)) from error
            raise DataError(f"The text could not be split into cells: {error}") from error
        return [_piece(column) for _, column in frame.items()]


def _count(data: bytes | mmap, start: int, stop: int, sign: bytes) -> int:
    return int(np.count_nonzero(np.frombuffer(data, np.uint8)[start:stop] == ord(sign)))


def _piece(column: pd.Series) -> Piece:
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=np.float64)[1:]
    text = pa.chunked_array(pa.array(column.astype("str"), TEXT, from_pandas=True))
    return text.combine_chunks()[1:]


class _GrowingColumn:
    """Blocks are copied in as they arrive, so that a table is never held twice."""

    def __init__(self, most_rows: int) -> None:
        self.numbers = np.empty(most_rows)
        self.rows = 0
        self.text: list[pa.Array] = []
        self.text_rows = 0

    def add(self, piece: Piece | None, start: int, size: int) -> None:
        self.numbers[self.rows : start] = np.nan  # a long row can bring a column in late
        self.rows = start + size
        self.numbers[start : self.rows] = piece if isinstance(piece, np.ndarray) else np.nan
        if isinstance(piece, pa.Array):
            self.text += [pa.nulls(start - self.text_rows, TEXT), piece]
            self.text_rows = self.rows

    def finished(self, rows: int) -> Cells:
        if not self.text:
            return Cells(self.numbers[:rows])
        rest = pa.nulls(rows - self.text_rows, TEXT)
        return Cells(self.numbers[:rows], pa.concat_arrays([*self.text, rest]))
