"""How large a workbook's sheets are, which is known before a library expands them."""

import sys

from gd_core.data.limits import MOST_SHEETS, Limits
from gd_core.errors import DataError
from gd_core.phrases import quoted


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


def bytes_of(text: str) -> int:
    """In UTF-8 or in Python, where one emoji makes every letter take four."""
    return max(len(text.encode()), sys.getsizeof(text) - 80)
