"""The caller's overrides, checked once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from gd_core.data.limits import Limits
from gd_core.data.reader.layout import (
    JUDGED_COLUMNS,
    Layout,
    find_layout,
    start_of_side_notes,
    starting_at,
)
from gd_core.data.reader.new_cases import Training
from gd_core.errors import DataError

SEPARATORS = {sign for sign in map(chr, range(1, 128)) if not sign.isalnum()} - set('"\r\n')


@dataclass
class Options:
    limits: Limits
    report: Callable[[float], None] | None
    missing: Sequence[str]
    numbers: Sequence[str]
    categories: Sequence[str]
    keep_written: bool
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    first_row: int | None = None
    last_row: int | None = None
    is_verbatim: bool = False  # every row is wanted, as it is
    training: Training | None = None  # set when the file holds new cases

    def __post_init__(self) -> None:
        self.progress = self.report or (lambda share: None)
        for name in ("missing", "numbers", "categories"):
            items = getattr(self, name)
            setattr(self, name, (items,) if isinstance(items, str) else tuple(map(str, items)))
        mark = self.separator
        if mark is not None and not (isinstance(mark, str) and mark in SEPARATORS):
            raise DataError(f"The separator must be one sign, such as a comma, not {mark!r}.")
        if self.decimal not in (None, ".", ","):
            raise DataError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        rows = {"header": self.header_row, "first": self.first_row, "last": self.last_row}
        for name, row in rows.items():
            if row is not None and not (hasattr(row, "__index__") and row >= (name != "header")):
                raise DataError(f"The {name} row must be a row number, not {row!r}.")
        first = self.first_row or self.rows_above + 1
        if not (self.header_row or 0) < first <= (self.last_row or first):
            raise DataError("The header must be above the first row, and that above the last.")

    @property
    def rows_above(self) -> int:
        """How many rows the overrides put above the data."""
        return max(self.header_row or 0, (self.first_row or 1) - 1)

    def layout(self, head: list[list[str]]) -> Layout:
        judged = min(max(map(len, head), default=0), JUDGED_COLUMNS)  # short rows are padded to it
        filled = sum(100 * len(row) + 300 * len(row[:judged]) + 1_000 for row in head if any(row))
        self.limits.reserve(len(head) * (160 + 12 * judged) + 16 * sum(map(len, head)) + filled)
        end = None if self.is_verbatim else start_of_side_notes(head)
        head = [row[:end] for row in head]
        layout = self.training.layout(head) if self.training else find_layout(head, self.header_row)
        if self.first_row:
            layout = starting_at(head, layout, self.first_row, self.header_row is None)
        if end:
            layout.notes.append(f"Left out the cells to the right of column {end}, past a gap.")
        return replace(layout, above=head[: layout.body_start], end=end)
