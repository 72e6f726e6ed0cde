"""The cells of one sheet as people see them, whichever format stored them."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from gd_core.data.reader.cells import TEXT, Cells

# A quoted or escaped % is only a label: the number is shown as it is stored.
LITERAL_TEXT = re.compile(r'"[^"]*"|\[[^\[\]]*\]|[\\_*].')
Display = Callable[[object], object]


class Percent(float):
    """A number as it is shown: a sheet stores 7.5% as 0.075."""


def display_of(number_format: str) -> Display | None:
    """For a format that changes what a number means: a percentage, or a code such as 00042."""
    digits = LITERAL_TEXT.sub("", number_format)
    if "%" in digits:
        return as_percent
    return partial(_as_code, len(digits)) if re.fullmatch("0{2,30}", digits) else None


def as_percent(cell: object) -> object:
    # A sheet's own 15 digits, or 7% would be 7.000000000000001.
    return Percent(f"{100 * cell:.15g}") if type(cell) is float or type(cell) is int else cell


def _as_code(width: int, cell: object) -> object:
    is_whole = (type(cell) is float or type(cell) is int) and 0 <= cell < 1e15 and cell % 1 == 0
    return f"{cell:0{width}.0f}" if is_whole else cell


@dataclass
class Sheet:
    name: str
    grid: NDArray[np.object_]  # from A1, so that positions are the row numbers people see
    merged: list[tuple[int, int, int, int]]  # top, bottom, left and right, as slices take them
    hidden_rows: list[int]
    uncomputed_rows: list[int] = field(default_factory=list)  # their formulas have no value

    def __post_init__(self) -> None:
        """A merged cell fills the rows that it spans. One with nothing beside it is a title."""
        is_filled = self.grid != ""
        self.top, self.margin = (int([*np.flatnonzero(is_filled.any(a)), 0][0]) for a in (1, 0))
        self.title_ends: dict[int, int] = {}
        areas, self.merged = sorted(self.merged), []
        for top, bottom, left, right in areas:
            holds = is_filled[top : top + 1, left : left + 1].any()
            if holds and is_filled[top].sum() > 1:
                self.grid[top:bottom, left] = self.grid[top, left]
                is_filled[top:bottom, left] = True
                self.merged.append((top, bottom, left, right))
            elif holds and right > left + 1:  # it could pass for a header with a blank name
                self.title_ends[top] = left + 1

    def head(self, count: int) -> list[list[str]]:
        return [[]] * self.top + [
            list(map(_as_text, row[self.margin : self.title_ends.get(number)]))
            for number, row in enumerate(self.grid[self.top : self.top + count], self.top)
        ]

    def columns(self, start: int) -> list[Cells]:
        """The rows from `start` on, where a merged cell also fills the columns that it spans."""
        for top, bottom, left, right in self.merged:
            if top >= start:
                self.grid[top:bottom, left:right] = self.grid[top, left]
        return [_column(cells) for cells in self.grid[start:, self.margin :].T]


def _column(cells: NDArray[np.object_]) -> Cells:
    kinds = np.fromiter(map(type, cells), object)
    is_number = np.isin(kinds, np.array([float, int, Percent]))
    words = np.full(len(cells), None)
    words[~is_number] = [_as_text(cell) for cell in cells[~is_number]]
    numbers = np.where(is_number, cells, np.nan).astype(float)
    column = Cells(numbers, None if is_number.all() else pa.array(words, TEXT))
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
