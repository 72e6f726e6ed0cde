"""Split the body of a text table into cells, a block of lines at a time."""

import io
import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa

from gd_core.data.reader.cells import TEXT, Column, Floats
from gd_core.data.reader.options import Options
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.errors import DataError

BLOCK_BYTES = 4_000_000
MOST_THREADS = 4
UNCLOSED_QUOTE = "A quotation mark in row {row} is never closed. Close it or take it out."

Piece: TypeAlias = Floats | pa.Array  # one block's part of a column


@dataclass(frozen=True)
class Splitter:
    data: bytes  # UTF-8
    start: int  # where the body starts in `data`
    first_row: int
    dialect: Dialect
    width: int
    plain_columns: frozenset[int]  # pandas may read these as numbers, which is far quicker
    options: Options

    def columns(self) -> list[Column]:
        spans = list(self._spans())
        lines = 0
        for span in spans:
            lines += self._count_lines(span)
            self.options.limits.check_cells(lines, self.width)
        blocks: list[list[Piece]] = []
        # pandas' parser lets go of the interpreter, so threads work side by side.
        pool = ThreadPoolExecutor(min(MOST_THREADS, os.cpu_count() or 1))
        try:
            for block in pool.map(lambda span: self._parse(span, self.width, lines), spans):
                blocks.append(block)
                self.options.progress(0.8 * len(blocks) / len(spans))
        finally:
            pool.shutdown(cancel_futures=True)
        sizes = [len(block[0]) for block in blocks]
        columns = []
        while any(blocks):
            columns.append(_join([block.pop(0) if block else None for block in blocks], sizes))
        return columns

    def _spans(self) -> Iterator[slice]:
        data, quote, start = self.data, self.dialect.quote.encode(), self.start
        end = len(data)
        while end > start and data[end - 1] in b"\r\n\x1a":
            end -= 1
        while start < end:
            stop = data.find(b"\n", start + BLOCK_BYTES, end) + 1 or end
            is_open = data.find(quote, start, stop) >= 0 and data.count(quote, start, stop) % 2
            while is_open and stop < end:  # never cut inside a quoted cell
                after = data.find(b"\n", stop, end) + 1 or end
                is_open ^= data.count(quote, stop, after) % 2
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
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if longer := re.search(r"saw (\d+)", str(error)):
                wider = max(int(longer[1]), 2 * width - self.width)
                self.options.limits.check_cells(lines, wider)
                return self._parse(span, wider, lines)
            if unclosed := re.search(r"string starting at row (\d+)", str(error)):
                row = self.first_row + self.data.count(b"\n", self.start, span.start)
                raise DataError(UNCLOSED_QUOTE.format(row=row + int(unclosed[1]) - 1)) from error
            raise DataError(f"The text could not be split into cells: {error}") from error
        return [_piece(column) for _, column in frame.items()]


def _piece(column: pd.Series) -> Piece:
    if column.dtype.kind in "iuf":
        return column.to_numpy(dtype=np.float64)[1:]
    text = pa.chunked_array(pa.array(column.astype("str"), TEXT, from_pandas=True))
    return text.combine_chunks()[1:]


def _join(pieces: list[Piece | None], sizes: list[int]) -> Column:
    pairs = list(zip(pieces, sizes, strict=True))
    numbers = np.concatenate(
        [piece if isinstance(piece, np.ndarray) else np.full(size, np.nan) for piece, size in pairs]
    )
    if not any(isinstance(piece, pa.Array) for piece in pieces):
        return Column(numbers)
    text = [piece if isinstance(piece, pa.Array) else pa.nulls(size, TEXT) for piece, size in pairs]
    return Column(numbers, pa.concat_arrays(text))
