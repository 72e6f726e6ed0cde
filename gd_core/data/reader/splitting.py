"""Split the rows under a text table's header into columns of cells."""

import csv
import io
from dataclasses import dataclass
from itertools import chain
from mmap import mmap

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from gd_core.data.reader.cells import TEXT, Cells
from gd_core.data.reader.options import Options
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.errors import DataError

BLOCK_BYTES = 250_000  # small enough to stay in the processor's cache
BATCH_CELLS = 1_000_000
UNCLOSED_QUOTE = "A quotation mark in row {row} is never closed. Close it or take it out."
LONG_CELL = "A quotation mark in row {row} is never closed, or a cell there is far too long."


@dataclass(frozen=True)
class Splitter:
    data: bytes | mmap  # UTF-8
    start: int  # where the rows start in `data`
    first_row: int
    dialect: Dialect
    width: int
    plain_columns: set[int]  # these may be read as numbers at once, which is far quicker
    options: Options

    def split(self) -> tuple[list[Cells], NDArray[np.int64]]:
        """The columns, and how many cells each row has."""
        end = len(self.data)
        while end > self.start and self.data[end - 1] in b"\r\n\x1a":
            end -= 1
        body = pa.py_buffer(self.data)[self.start : end]
        blocks = np.array_split(np.frombuffer(body, np.uint8), 1 + len(body) // BLOCK_BYTES)
        ends = [[np.count_nonzero(block == sign) for sign in b"\r\n"] for block in blocks]
        self.options.limits.check_cells(lines := int(np.sum(ends, 0).max()) + 1, self.width)
        self.options.progress(0.1)
        if columns := self._even_rows(body, lines):
            return columns, np.broadcast_to(self.width, lines)
        lengths = self._lengths(body)
        if not len(lengths):
            return [Cells(np.empty(0))], lengths
        self.options.limits.check_cells(len(lengths), width := int(lengths.max(initial=1)))
        return self._any_rows(body, width, len(lengths)), lengths

    def _even_rows(self, body: pa.Buffer, lines: int) -> list[Cells]:
        """Arrow's reading, on all cores, if each line is one full row. It can place no other."""
        separator, quote = self.dialect.separator, self.dialect.quote
        # It also takes a quotation mark after a space as text, and closes one at the file's end.
        is_spaced = self.data.find(f" {quote}".encode(), self.data.find(b" ", self.start)) >= 0
        is_open = b"".join(bytes(body[-BLOCK_BYTES:]).splitlines()[-1:]).count(ord(quote)) % 2
        if separator == WHITESPACE or is_spaced or is_open:
            return []
        kinds = {
            str(n): pa.float64() if n in self.plain_columns else TEXT for n in range(self.width)
        }
        try:
            stored = pyarrow.csv.read_csv(
                pa.BufferReader(body),
                pyarrow.csv.ReadOptions(column_names=list(kinds)),
                pyarrow.csv.ParseOptions(
                    delimiter=separator, quote_char=quote, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(column_types=kinds, null_values=[""], check_utf8=False),
            ).columns
        except pa.ArrowInvalid:
            return []
        # A quoted cell may have spanned lines, and "nan" is a marker that has to get its note.
        sums = [pc.sum(values, min_count=0).as_py() for values in stored if values.type != TEXT]
        if len(stored[0]) != lines or np.isnan(sums).any():
            return []
        self.options.progress(0.6)
        columns: list[Cells] = []
        while stored:  # popped, so that a table is never held twice
            columns.append(_joined(stored.pop(0).chunks))
            self.options.progress(0.6 + 0.2 * len(columns) / self.width)
        return columns

    def _lengths(self, body: pa.Buffer) -> NDArray[np.int64]:
        """pandas pads a short row silently and stops at a long one, so rows are measured first."""
        text = io.TextIOWrapper(pa.BufferReader(body), "utf-8", newline="")
        lengths: list[int] = []
        try:
            # The added line is an empty row, unless an open quotation mark swallows it.
            lengths.extend(len(row) for row, _ in self.dialect.split(chain(text, ["\n"])))
        except csv.Error as error:
            raise DataError(LONG_CELL.format(row=self.first_row + len(lengths))) from error
        if lengths.pop():
            raise DataError(UNCLOSED_QUOTE.format(row=self.first_row + len(lengths)))
        return np.array(lengths, dtype=np.int64)

    def _any_rows(self, body: pa.Buffer, width: int, rows: int) -> list[Cells]:
        batches = pd.read_csv(
            pa.BufferReader(body),
            sep=r"\s+" if self.dialect.separator == WHITESPACE else self.dialect.separator,
            quotechar=self.dialect.quote,
            names=range(width),
            dtype={place: "str" for place in range(width) if place not in self.plain_columns},
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,  # keeps row numbers true
            skipinitialspace=True,
            low_memory=False,
            chunksize=(size := max(1_000, BATCH_CELLS // width)),
        )
        pieces: list[list[pa.Array]] = [[] for _ in range(width)]
        for done, batch in enumerate(batches):
            for column, (_, values) in zip(pieces, batch.items(), strict=True):
                is_numeric = values.dtype.kind in "iuf"
                column.append(pa.array(values.astype(float if is_numeric else "str")))
            self.options.progress(0.1 + 0.7 * done * size / rows)
        return [_joined(pieces.pop(0)) for _ in range(width)]


def _joined(pieces: list[pa.Array]) -> Cells:
    """One column from pieces that each hold numbers or text."""

    def only(kind: pa.DataType) -> pa.ChunkedArray:
        return pa.chunked_array(p if p.type == kind else pa.nulls(len(p), kind) for p in pieces)

    text = only(TEXT).combine_chunks() if any(p.type == TEXT for p in pieces) else None
    return Cells(np.require(only(pa.float64()).to_numpy(), requirements="W"), text)
