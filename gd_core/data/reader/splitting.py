"""Split the rows under a text table's header into columns of cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from mmap import mmap

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
from numpy.typing import NDArray

from gd_core.data.reader.cells import TEXT, Cells
from gd_core.data.reader.options import Options
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.errors import DataError

BLOCK_BYTES = 250_000  # small enough to stay in the processor's cache
BATCH_CELLS = 100_000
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
        columns, lengths = self._even_rows(body, lines), np.broadcast_to(self.width, lines)
        if not columns:
            columns, lengths = self._any_rows(body, lines)
        self.options.progress(0.6)
        cells = []
        for place in range(count := len(columns)):  # popped, so that a table is never held twice
            cells.append(_cells(columns.pop(0), place in self.plain_columns))
            self.options.progress(0.6 + 0.2 * len(cells) / count)
        return cells, lengths

    def _even_rows(self, body: pa.Buffer, lines: int) -> list[pa.ChunkedArray]:
        """Arrow's reading, if each line is one full row. It cannot place any other row."""
        separator, quote = self.dialect.separator, self.dialect.quote
        # It also takes a quotation mark after a space as text, and closes one at the file's end.
        is_spaced = self.data.find(f" {quote}".encode(), self.data.find(b" ", self.start)) >= 0
        is_open = b"".join(bytes(body[-BLOCK_BYTES:]).splitlines()[-1:]).count(ord(quote)) % 2
        if separator == WHITESPACE or is_spaced or is_open:
            return []
        names = [str(place) for place in range(self.width)]
        for number in (pa.float64(), TEXT):  # a word far down turns up only now
            kinds = {name: number if int(name) in self.plain_columns else TEXT for name in names}
            with suppress(pa.ArrowInvalid):
                table = pyarrow.csv.read_csv(
                    pa.BufferReader(body),
                    pyarrow.csv.ReadOptions(column_names=names),
                    pyarrow.csv.ParseOptions(
                        delimiter=separator, quote_char=quote, ignore_empty_lines=False
                    ),
                    pyarrow.csv.ConvertOptions(column_types=kinds, null_values=[""]),
                )
                if not any(map(_spells_nan, table.columns)):
                    return table.columns if len(table) == lines else []
        return []

    def _any_rows(
        self, body: pa.Buffer, lines: int
    ) -> tuple[list[pa.ChunkedArray], NDArray[np.int64]]:
        """The rows as the head's were split, however long each is."""
        text = io.TextIOWrapper(pa.BufferReader(body), "utf-8", newline="")
        lengths: list[int] = []

        def rows() -> Iterator[list[str]]:
            # The added line is an empty row, unless an open quotation mark swallows it.
            for row, _ in self.dialect.split(chain(text, ["\n"])):
                lengths.append(len(row))
                yield row

        pieces: list[list[pa.Array]] = [[]]
        source, done = rows(), 0
        try:
            while batch := list(islice(source, 1 + BATCH_CELLS // self.width)):
                self.options.limits.check_cells(lines, width := max(map(len, batch)))
                pieces += [[pa.nulls(done, TEXT)] for _ in range(len(pieces), width)]
                blank = (None,) * len(batch)
                for column, cells in zip_longest(pieces, zip_longest(*batch), fillvalue=blank):
                    column.append(pa.array(cells, TEXT))
                done += len(batch)
                self.options.progress(0.1 + 0.5 * min(1, done / lines))
        except csv.Error as error:
            raise DataError(LONG_CELL.format(row=self.first_row + len(lengths))) from error
        if lengths[-1]:
            raise DataError(UNCLOSED_QUOTE.format(row=self.first_row + done - 1))
        return [pa.chunked_array(column)[:-1] for column in pieces], np.array(lengths[:-1])


def _spells_nan(values: pa.ChunkedArray) -> bool:
    """Arrow reads "nan" as a number, but a marker has to get its note."""
    return values.type != TEXT and bool(pc.any(pc.is_nan(values)).as_py())


def _cells(values: pa.ChunkedArray, is_plain: bool) -> Cells:
    if is_plain and values.type == TEXT:
        with suppress(pa.ArrowInvalid):
            numbers = pc.if_else(pc.equal(values, ""), None, values).cast(pa.float64())
            values = values if _spells_nan(numbers) else numbers
    if values.type == TEXT:
        return Cells.from_text(values.combine_chunks())
    return Cells(np.require(values.to_numpy(), requirements="W"))
