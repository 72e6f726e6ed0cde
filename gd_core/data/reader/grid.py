"""Gather a workbook's cells within the limits. As Python objects they would take far more room."""

from array import array
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gd_core.arrays import Floats
from gd_core.data.limits import MOST_COLUMNS, MOST_SHEETS, Limits
from gd_core.data.reader.cells import TEXT
from gd_core.data.reader.displays import Percent
from gd_core.errors import DataError
from gd_core.phrases import quoted

BLANK, NUMBER, PERCENT, WORDS = range(4)
Value = float | str | int  # an int is the place of a text among the workbook's


class Extent:
    """How far each sheet reaches from A1. A workbook's sheets count together."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.label = limits, "A sheet"
        self.sheets = self.earlier = self.height = self.width = 0

    def next_sheet(self, name: str | None = None) -> None:
        self.label = f"Sheet {quoted(name)}" if name else "A sheet"
        self.sheets, self.earlier = self.sheets + 1, self.earlier + self.height * self.width
        self.height = self.width = 0
        if self.sheets > MOST_SHEETS:
            raise DataError(f"The workbook is past the limit of {MOST_SHEETS:,} sheets.")

    def reach(self, height: int, width: int) -> None:
        self.height, self.width = max(self.height, height), max(self.width, width)
        self.limits.check_cells(self.height - 1, self.width, self.label)  # less the header
        if self.earlier + (self.height - 1) * self.width > self.limits.cells:
            raise DataError(
                f"The sheets together are past the limit of {self.limits.cells:,} cells. Save the "
                "one with the table by itself."
            )


class Texts:
    """A workbook's texts, end to end."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._letters, self._ends = limits, bytearray(), array("q", [0])

    def __len__(self) -> int:
        return len(self._ends) - 1

    def __getitem__(self, place: int) -> str:
        return self._letters[self._ends[place] : self._ends[place + 1]].decode()

    def add(self, text: str) -> int:
        self._letters += text.encode(errors="replace")
        self._ends.append(size := len(self._letters))
        self._limits.check_text(size)
        return len(self._ends) - 2

    def sizes(self, places: Floats) -> NDArray[np.int64]:
        ends, at = np.frombuffer(self._ends, np.int64), places.astype(np.intp)
        return ends[1:][at] - ends[at]

    def take(self, places: pa.Array) -> pa.Array:
        buffers = [None, pa.py_buffer(self._ends), pa.py_buffer(self._letters)]
        return pa.Array.from_buffers(TEXT, len(self), buffers).take(places)


@dataclass(frozen=True)
class Grid:
    """From A1, so that positions are the row numbers people see."""

    kinds: NDArray[np.uint8]
    values: Floats  # for words, their place among the texts
    texts: Texts


class Gatherer:
    """Takes the cells of one sheet after another, in any order."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.extent, self.texts = limits, Extent(limits), Texts(limits)
        self._clear()

    def put(self, row: int, place: int, value: Value) -> None:
        if row >= self.extent.height or place >= self.extent.width:
            self.extent.reach(row + 1, place + 1)
        self._positions.append(row * MOST_COLUMNS + place)
        if type(value) is float:
            self._kinds.append(NUMBER)
        elif isinstance(value, str):
            self._kinds.append(WORDS)
            value = self.texts.add(value)
        else:
            self._kinds.append(PERCENT if type(value) is Percent else WORDS)
        self._values.append(value)

    def repeat(self, rows: range, places: range, value: Value) -> None:
        self.extent.reach(rows.stop, places.stop)
        self.limits.reserve(40 * (more := len(rows) * len(places) - 1))
        self.put(rows.start, places.start, value)
        starts = np.arange(rows.start, rows.stop, dtype=np.int64) * MOST_COLUMNS
        positions = np.add.outer(starts, np.arange(places.start, places.stop))
        self._positions.frombytes(positions.ravel()[1:].tobytes())
        self._kinds += self._kinds[-1:] * more
        self._values += self._values[-1:] * more

    def finish(self) -> Grid:
        shape = self.extent.height, self.extent.width
        self.limits.reserve(9 * shape[0] * shape[1] + 40 * min(len(self._kinds), 100_000))
        kinds, values = np.zeros(shape, np.uint8), np.zeros(shape)
        kind, value = np.frombuffer(self._kinds, np.uint8), np.frombuffer(self._values)
        kind[np.isnan(value)] = BLANK
        for start in range(0, len(kind), step := 100_000):
            some = slice(start, start + step)
            is_words = kind[some] == WORDS
            kind[some][is_words] = WORDS * (self.texts.sizes(value[some][is_words]) > 0)
            where = np.divmod(np.frombuffer(self._positions, np.int64)[some], MOST_COLUMNS)
            kinds[where], values[where] = kind[some], value[some]
        self._clear()
        return Grid(kinds, values, self.texts)

    def _clear(self) -> None:
        self._positions, self._values, self._kinds = array("q"), array("d"), bytearray()
