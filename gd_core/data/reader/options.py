"""The caller's overrides, checked once."""

from collections.abc import Callable
from dataclasses import dataclass

from gd_core.data.limits import Limits
from gd_core.data.reader.layout import Layout, find_layout
from gd_core.data.reader.new_cases import Training
from gd_core.errors import DataError

SEPARATORS = {sign for sign in map(chr, range(1, 128)) if not sign.isalnum()} - set('"\r\n')


@dataclass(frozen=True)
class Options:
    limits: Limits
    progress: Callable[[float], None]
    missing: tuple[str, ...]
    numbers: tuple[str, ...]
    categories: tuple[str, ...]
    keep_written: bool
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None
    sheet: str | None = None
    encoding: str | None = None
    training: Training | None = None  # set when the file holds new cases

    def __post_init__(self) -> None:
        mark = self.separator
        if mark is not None and not (isinstance(mark, str) and mark in SEPARATORS):
            raise DataError(
                f"The separator must be one sign, such as a comma, tab or space, not {mark!r}."
            )
        if self.decimal not in (None, ".", ","):
            raise DataError(f"The decimal mark must be a point or a comma, not {self.decimal!r}.")
        row = self.header_row
        if row is not None and not (hasattr(row, "__index__") and row >= 0):
            raise DataError(f"The header row must be a row number, or 0 for none, not {row!r}.")

    def layout(self, head: list[list[str]]) -> Layout:
        return self.training.layout(head) if self.training else find_layout(head, self.header_row)
