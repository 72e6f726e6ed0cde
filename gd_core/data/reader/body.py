"""The rows under the header, and which of them are kept."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from gd_core.data.reader.cells import Cells, Mask
from gd_core.data.reader.phrases import quoted, rows_named


@dataclass
class Body:
    columns: list[Cells]
    first_row: int  # its number in the file
    keep: Mask = field(init=False)
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.numeric = [
            column
            for column in self.columns
            if np.count_nonzero(~np.isnan(column.numbers)) >= max(1, column.is_word.sum() / 2)
        ]
        self.filled = self._count([column.is_filled for column in self.columns])
        self.numbers = self._count([~np.isnan(column.numbers) for column in self.numeric])
        self.words = self._count([c.is_word for c in self.numeric if c.text is not None])
        self.keep = self.filled > 0
        self.used = [column for column in self.columns if column.is_filled.any()]

    def _count(self, masks: list[Mask]) -> NDArray[np.int16]:
        counts = np.zeros(len(self.columns[0].numbers), dtype=np.int16)
        for mask in masks:
            counts += mask
        return counts

    def leave_out(self, rows: NDArray[np.intp] | list[int], reason: str) -> None:
        rows = np.sort(np.asarray(rows, dtype=np.intp))
        if len(rows := rows[self.keep[rows]]):
            self.keep[rows] = False
            self.notes.append(
                f"Left out {self.named(rows)} {reason} ({quoted(self.spelt(rows[0]))})."
            )

    def cells(self, row: int) -> list[str]:
        return [column.spelt(row) for column in self.used]

    def spelt(self, row: int) -> str:
        return " ".join(self.cells(row))

    def follows_gap(self, row: int) -> bool:
        """In a double-spaced file every row does, so there none counts."""
        is_dense = np.count_nonzero(self.filled) > 0.55 * len(self.filled)
        return bool(row > 0 and not self.filled[row - 1] and is_dense)

    def named(self, rows: NDArray[np.intp] | list[int]) -> str:
        return rows_named(np.asarray(rows) + self.first_row)
