"""The cells of one sheet as people see them, whichever format stored them."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from python_calamine import CalamineSheet

from gd_core.data.limits import Limits
from gd_core.data.reader.cells import BATCH_CELLS, TEXT, Cells
from gd_core.data.reader.displays import Percent
from gd_core.data.reader.layout import HEAD_ROWS
from gd_core.errors import DataError

HEAD_CELLS = 300_000  # a very wide sheet is judged on fewer rows
LONGEST_CELL = 131_072  # as in a CSV, and four times Excel's
Area = tuple[int, int, int, int]  # top, bottom, left and right, as slices take them
Grid = NDArray[Any]  # from A1, so that positions are the row numbers people see


def blank_grid(height: int, width: int, limits: Limits) -> Grid:
    limits.reserve(8 * height * width)
    return np.full((height, width), "", dtype=object)


def fill(grid: Grid, sheet: CalamineSheet, text_bytes: int, limits: Limits) -> None:
    """A few rows at a time, in which a text that recurs is kept once."""
    # They start at row 1, but at the first filled column.
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    left = sheet.start[1] if sheet.start else 0
    step = 1 + BATCH_CELLS // max(sheet.width, 1)
    for top in range(0, sheet.end[0] + 1 if sheet.end else 0, step):
        limits.reserve(150 * min(step, sheet.height) * sheet.width + text_bytes)
        once = dict[str, str]().setdefault
        some = chain.from_iterable(islice(rows, step))
        cells = [once(cell, cell) if type(cell) is str else cell for cell in some]
        block = np.array(cells, dtype=object).reshape(-1, sheet.width)
        grid[top : top + len(block), left : left + sheet.width] = block


@dataclass
class Sheet:
    name: str
    grid: Grid
    limits: Limits
    merged: list[Area]
    hidden_rows: Sequence[int] = ()
    uncomputed_rows: Sequence[int] = ()  # their formulas have no value

    def __post_init__(self) -> None:
        """A merged cell fills the rows that it spans. One with nothing beside it is a title."""
        self.limits.reserve(self.grid.size + 9 * sum(self.grid.shape) + 120 * len(self.merged))
        is_filled = self.grid != ""
        self.top, self.margin = (int(np.r_[is_filled.any(a), False].argmax()) for a in (1, 0))
        self.title_ends: dict[int, int] = {}
        areas, self.merged = sorted(self.merged), []
        if sum(is_filled[a:b, c:d].size for a, b, c, d in areas) > 2 * is_filled.size:
            raise ValueError("merged cells overlap")
        for top, bottom, left, right in areas:
            holds = is_filled[top : top + 1, left : left + 1].any()
            if holds and is_filled[top].sum() > 1:
                self.grid[top:bottom, left] = self.grid[top, left]
                is_filled[top:bottom, left] = True
                self.merged.append((top, bottom, left, right))
            elif holds and right > left + 1:  # it could pass for a header with a blank name
                self.title_ends[top] = left + 1

    def head(self, rows_above: int = 0) -> list[list[str]]:
        """The first rows as text, and as many more as are known to be above the data."""
        count = rows_above + min(HEAD_ROWS, HEAD_CELLS // max(self.grid.shape[1], 1))
        rows = self.grid[self.top : self.top + count]
        self.limits.reserve(8 * self.top + 100 * len(rows) + 90 * rows.size)
        self._check_text(rows)
        return [[]] * self.top + [
            list(map(_as_text, row[self.margin : self.title_ends.get(number)]))
            for number, row in enumerate(rows, self.top)
        ]

    def columns(self, start: int) -> list[Cells]:
        """The rows from `start` on, where a merged cell also fills the columns that it spans."""
        for top, bottom, left, right in self.merged:
            if top >= start:
                self.grid[top:bottom, left:right] = self.grid[top, left]
        self._check_text(self.grid[start:])
        return [self._column(cells) for cells in self.grid[start:, self.margin :].T]

    def _check_text(self, rows: Grid) -> None:
        self.limits.reserve(9 * rows.size)
        lengths = np.fromiter((len(cell) for cell in rows.flat if type(cell) is str), np.int32)
        self.limits.check_text(int(lengths.sum()))
        if lengths.max(initial=0) > LONGEST_CELL:
            raise DataError(f"A cell is longer than the limit of {LONGEST_CELL:,} letters.")

    def _column(self, cells: Grid) -> Cells:
        self.limits.reserve(35 * len(cells))
        kinds = np.fromiter(map(type, cells), object, len(cells))
        is_number = np.isin(kinds, np.array([float, int, Percent]))
        numbers, text = np.where(is_number, cells, np.nan).astype(float), None
        if not is_number.all():
            others = cells[~is_number]
            size = sum(len(cell.encode()) if type(cell) is str else 40 for cell in others)
            self.limits.reserve(50 * len(cells) + 4 * size)
            words = np.full(len(cells), None)
            words[~is_number] = np.frompyfunc(_as_text, 1, 1)(others)
            text = pa.array(words, TEXT)
        column = Cells(numbers, text)
        column.is_percent = kinds == np.array(Percent)
        return column


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0") + ("%" if isinstance(cell, Percent) else "")
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(getattr(cell, "value", cell))  # an error has its text there, such as #N/A
