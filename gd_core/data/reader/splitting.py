"""Split the rows under a text table's header into columns of cells."""

import io
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from mmap import mmap

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from gd_core.arrays import Ints
from gd_core.data.reader.cells import TEXT, Cells
from gd_core.data.reader.options import Options
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.errors import DataError

BLOCK_BYTES = 250_000  # small enough to stay in the processor's cache
BATCH_LETTERS, LONGEST_ROW = 50_000, 2_000_000
UNCLOSED_QUOTE = "A quotation mark in row {row} is never closed. Close it or take it out."


@dataclass(frozen=True)
class Splitter:
    data: bytes | mmap  # UTF-8
    start: int  # where the rows start in `data`
    first_row: int
    dialect: Dialect
    width: int
    plain_columns: set[int]  # these may be read as numbers at once, which is far quicker
    options: Options

    def split(self) -> tuple[list[Cells], Ints]:
        """The columns, and how many cells each row has."""
        end = len(self.data)
        while end > self.start and self.data[end - 1] in b"\r\n\x1a":
            end -= 1
        limits, body = self.options.limits, pa.py_buffer(self.data)[self.start : end]
        blocks = np.array_split(np.frombuffer(body, np.uint8), 1 + len(body) // BLOCK_BYTES)
        signs = [sign for sign in b"\r\n" if self.data.find(bytes([sign]), self.start) >= 0]
        ends = [sum(np.count_nonzero(block == sign) for block in blocks) for sign in signs]
        limits.check_cells(lines := int(max(ends, default=0)) + 1, self.width)
        self.options.progress(0.1)
        if stored := self._even_rows(body, lines):
            lengths = np.broadcast_to(self.width, lines)
        else:
            stored, lengths = self._any_rows(body, lines)
        self.options.progress(0.6)
        columns: list[Cells] = []
        for place in range(count := len(stored)):  # popped, so that a table is never held twice
            limits.reserve(3 * stored[0].nbytes + 10 * len(lengths))
            columns.append(_cells(stored.pop(0), place in self.plain_columns))
            self.options.progress(0.6 + 0.2 * (place + 1) / count)
        return columns, lengths

    def _even_rows(self, body: pa.Buffer, lines: int) -> list[pa.ChunkedArray]:
        """Arrow's reading, on all cores, if each line is one full row. It can place no other."""
        separator, quote = self.dialect.separator, self.dialect.quote
        # It also takes a quotation mark after a space as text, and closes one at the file's end.
        is_spaced = self.data.find(f" {quote}".encode(), self.data.find(b" ", self.start)) >= 0
        is_open = b"".join(bytes(body[-BLOCK_BYTES:]).splitlines()[-1:]).count(ord(quote)) % 2
        if separator == WHITESPACE or is_spaced or is_open:
            return []
        names = [str(place) for place in range(self.width)]
        # Each column of each block has a cost of its own, so a wide table gets few blocks.
        named = pyarrow.csv.ReadOptions(
            column_names=names, block_size=max(2**20, 2_000 * self.width)
        )
        parted = pyarrow.csv.ParseOptions(delimiter=separator, quote_char=quote)
        parted.ignore_empty_lines = False
        for number in (pa.float64(), TEXT):  # a word far down spoils a column of numbers
            kinds = {name: number if int(name) in self.plain_columns else TEXT for name in names}
            how = pyarrow.csv.ConvertOptions(column_types=kinds, null_values=[""], check_utf8=False)
            pieces = self.width * (1 + len(body) // named.block_size)
            self.options.limits.reserve(2 * len(body) + 20 * lines * self.width + 5_000 * pieces)
            with suppress(pa.ArrowInvalid):
                columns = pyarrow.csv.read_csv(pa.BufferReader(body), named, parted, how).columns
                if not any(map(_spells_nan, columns)):
                    return columns if len(columns[0]) == lines else []  # a cell may span lines
        return []

    def _any_rows(self, body: pa.Buffer, lines: int) -> tuple[list[pa.ChunkedArray], Ints]:
        """Rows of any length, split as the head was. pandas can overflow as it pads short ones."""
        limits, count, width, batches = self.options.limits, 0, 1, []
        for batch in self._batches(body):
            count, width = count + len(batch), max(width, *map(len, batch))
            limits.check_cells(max(lines, count - 1), width)
            batches.append(pa.array(batch, pa.large_list(TEXT)))
            self.options.progress(0.1 + 0.5 * min(1, count / lines))
        limits.reserve(sum(batch.nbytes for batch in batches))
        rows = pa.concat_arrays(batches)
        batches.clear()
        if len(rows[-1]):
            raise DataError(UNCLOSED_QUOTE.format(row=self.first_row + len(rows) - 1))
        limits.reserve(rows.nbytes + count * (40 + 9 * width))
        starts, lengths = rows.offsets.to_numpy()[:-2], rows.value_lengths().to_numpy()[:-1]
        columns = []
        for place in range(lengths.max(initial=1)):
            cells = rows.values.take(pa.array(starts + place, mask=lengths <= place))
            columns.append(pa.chunked_array([cells]))
        return columns, lengths

    def _batches(self, body: pa.Buffer) -> Iterator[list[list[str]]]:
        """A few rows at a time, since a cell takes far more room as a Python object."""
        text = io.TextIOWrapper(pa.BufferReader(body), "utf-8", newline="")
        batch: list[list[str]] = []
        letters = 0  # in the batch

        def lines() -> Iterator[str]:
            nonlocal letters
            for line in iter(partial(text.readline, LONGEST_ROW + 1), ""):
                if (letters := letters + len(line)) > BATCH_LETTERS:
                    if letters > LONGEST_ROW:
                        raise DataError(f"A row is past the limit of {LONGEST_ROW:,} letters.")
                    self.options.limits.reserve(50 * len(line))
                yield line
            yield "\n"  # an empty row, unless an open quotation mark swallows it

        for row, _ in self.dialect.split(lines(), self.first_row):
            if not batch:
                self.options.limits.reserve(120 * min(len(body), BATCH_LETTERS))
            batch.append(row)
            if letters > BATCH_LETTERS:
                yield batch
                batch, letters = [], 0
        if batch:
            yield batch


def _spells_nan(values: pa.ChunkedArray) -> bool:
    """Arrow reads "nan" as a number, but a marker has to get its note."""
    return values.type != TEXT and bool(np.isnan(pc.sum(values, min_count=0).as_py()))


def _cells(values: pa.ChunkedArray, is_plain: bool) -> Cells:
    if is_plain and values.type == TEXT:
        with suppress(pa.ArrowInvalid):
            numbers = pc.if_else(pc.equal(values, ""), None, values).cast(pa.float64())
            values = values if _spells_nan(numbers) else numbers
    if values.type == TEXT:
        return Cells.from_text(values.combine_chunks())
    return Cells(np.require(values.to_numpy(), requirements="W"))
