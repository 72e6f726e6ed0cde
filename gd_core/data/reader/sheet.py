"""The cells of one sheet as people see them, whichever format stored them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from gd_core.data.limits import Limits
from gd_core.data.reader.cells import Cells
from gd_core.data.reader.grid import BLANK, PERCENT, WORDS, Grid
from gd_core.data.reader.layout import HEAD_ROWS

HEAD_CELLS = 300_000  # a very wide sheet is judged on fewer rows
Area = tuple[int, int, int, int]  # top, bottom, left and right, as slices take them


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
        kinds = self.grid.kinds
        self.limits.reserve(kinds.size + 9 * sum(kinds.shape) + 120 * len(self.merged))
        self.top, self.margin = (int(kinds.any(a).argmax()) if kinds.size else 0 for a in (1, 0))
        self.title_ends: dict[int, int] = {}
        areas, self.merged = sorted(self.merged), []
        if sum(kinds[a:b, c:d].size for a, b, c, d in areas) > 2 * kinds.size:
            raise ValueError("merged cells overlap")
        for top, bottom, left, right in areas:
            holds = kinds[top : top + 1, left : left + 1].any()
            if holds and np.count_nonzero(kinds[top]) > 1:
                self._spread(top, bottom, left, left + 1)
                self.merged.append((top, bottom, left, right))
            elif holds and right > left + 1:  # it could pass for a header with a blank name
                self.title_ends[top] = left + 1

    def head(self, rows_above: int = 0) -> list[list[str]]:
        """The first rows as text, and as many more as are known to be above the data."""
        kinds, values = self.grid.kinds, self.grid.values
        count = rows_above + min(HEAD_ROWS, HEAD_CELLS // max(kinds.shape[1], 1))
        rows = range(self.top, min(self.top + count, len(kinds)))
        letters = self._letters(slice(rows.start, rows.stop))
        self.limits.reserve(8 * self.top + len(rows) * (100 + 90 * kinds.shape[1]) + 4 * letters)
        head: list[list[str]] = [[]] * self.top
        for row in rows:
            cells = row, slice(self.margin, self.title_ends.get(row))
            head.append(list(map(self._as_text, kinds[cells].tolist(), values[cells].tolist())))
        return head

    def columns(self, start: int) -> list[Cells]:
        """The rows from `start` on, where a merged cell also fills the columns that it spans."""
        for area in self.merged:
            if area[0] >= start:
                self._spread(*area)
        self._letters(slice(start, None))
        kinds, values, texts = self.grid.kinds, self.grid.values, self.grid.texts
        columns = []
        for place in range(self.margin, kinds.shape[1]):
            kind, value = kinds[start:, place], values[start:, place]
            self.limits.reserve(20 * len(kind))
            is_words, text = kind == WORDS, None
            is_other = is_words | (kind == BLANK)
            if is_other.any():
                self.limits.reserve(60 * len(kind) + 4 * texts.sizes(value[is_words]).sum())
                text = texts.take(
                    pa.array(np.where(is_words, value, 0).astype(int), mask=~is_words)
                )
            columns.append(Cells(np.where(is_other, np.nan, value), text))
            columns[-1].is_percent = kind == PERCENT
        return columns

    def _spread(self, top: int, bottom: int, left: int, right: int) -> None:
        self.limits.reserve(8 * self.grid.values[top:bottom].size)
        for layer in (self.grid.kinds, self.grid.values):
            layer[top:bottom, left:right] = layer[top, left]

    def _letters(self, rows: slice) -> int:
        """The bytes of text in these rows, which must be within the limit."""
        is_words = self.grid.kinds[rows] == WORDS
        self.limits.reserve(32 * int(np.count_nonzero(is_words)))
        size = int(self.grid.texts.sizes(self.grid.values[rows][is_words]).sum())
        self.limits.check_text(size)
        return size

    def _as_text(self, kind: int, value: float) -> str:
        if kind == WORDS:
            return self.grid.texts[int(value)]
        return "" if kind == BLANK else repr(value).removesuffix(".0") + "%" * (kind == PERCENT)
