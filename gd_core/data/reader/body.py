"""The rows under the header, and which of them are kept."""

import numpy as np

from gd_core.arrays import Ints
from gd_core.data.reader.cells import Cells
from gd_core.data.reader.layout import JUDGED_COLUMNS, Layout
from gd_core.data.table import SheetRow
from gd_core.phrases import MOST_LISTED, listed, quoted, rows_named

_ENDS = 4


class Body:
    def __init__(self, columns: list[Cells], first_row: int) -> None:
        self.columns, self.first_row = columns, first_row  # its number in the file
        self.used = [column for column in columns if column.is_filled.any()]
        self.numeric = [
            column
            for column in columns
            if np.count_nonzero(column.is_number) >= max(1, np.count_nonzero(column.is_word) / 2)
        ]
        zeros = np.zeros(len(columns[0].numbers), dtype=np.int16)
        self.filled = sum((column.is_filled for column in self.used), zeros)
        self.numbers = sum((column.is_number for column in self.numeric), zeros)
        self.words = sum((c.is_word for c in self.numeric if c.text is not None), zeros)
        self.keep = self.filled > 0
        is_dense = np.count_nonzero(self.keep) > 0.55 * len(self.keep)  # and not double-spaced
        self.follows_gap = np.r_[False, ~self.keep[:-1]] & is_dense
        self.follows_gap[: self.keep.argmax() + 1] = False
        self.notes: list[str] = []

    def leave_out(self, rows: Ints | list[int], reason: str) -> None:
        rows = np.sort(np.asarray(rows, dtype=np.intp))
        if len(rows := rows[self.keep[rows]]):
            self.keep[rows] = False
            self.notes.append(f"Left out {self.named(rows)} {reason} ({self.quoted(rows[0])}).")

    def cells(self, row: int) -> list[str]:
        return [column.spelt(row) for column in self.used]

    def quoted(self, row: int) -> str:
        return quoted(" ".join(self.cells(row)))

    def named(self, rows: Ints | list[int]) -> str:
        first = [row + self.first_row for row in rows[:MOST_LISTED]]  # there may be millions
        return (
            f"rows {listed(map(str, first), count=len(rows))}"
            if len(rows) > 1
            else rows_named(first)
        )

    def excerpt(self, layout: Layout) -> list[SheetRow]:
        """The top and the bottom of the sheet and of the data, and rows that were left out."""
        header = range(layout.header_row, layout.header_row + layout.header_lines)
        shown = [
            SheetRow(row, "header" if layout.names and row in header else "left out", cells)
            for row, cells in enumerate(layout.above, 1)
            if any(cells)
        ][-2 * _ENDS :]
        kinds = map(np.flatnonzero, (self.keep, ~self.keep & (self.filled > 0)))
        for row in sorted({int(row) for rows in kinds for row in (*rows[:_ENDS], *rows[-_ENDS:])}):
            cells = [column.spelt(row) for column in self.columns[:JUDGED_COLUMNS]]
            kind = "data" if self.keep[row] else "left out"
            shown.append(SheetRow(row + self.first_row, kind, cells))
        return shown
