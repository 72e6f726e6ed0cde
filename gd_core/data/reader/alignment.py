"""Find rows of a text table whose cells may not be where they belong."""

import numpy as np

from gd_core.data.reader.blocks import UNCLOSED_QUOTE
from gd_core.data.reader.cells import Column
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.data.reader.spelling import is_number
from gd_core.errors import DataError


def check_quotes(columns: list[Column], first_row: int, dialect: Dialect, width: int) -> None:
    """Two stray quotation marks make one cell of all the rows between them."""
    if dialect.separator == WHITESPACE or width < 2:
        row_break = r"\d\s*[\r\n]"
    else:
        mark = f"\\x{ord(dialect.separator):02x}"
        number = r" ?-?\d[\d.,]*"
        row_break = rf"{mark}{number}{mark}?[\r\n]|[\r\n]([^\r\n]*{mark})?{number}{mark}\S"
    for column in columns:
        if column.text is not None and (swallowed := column.matches(row_break)).any():
            raise DataError(UNCLOSED_QUOTE.format(row=first_row + int(swallowed.argmax())))


def short_rows(
    columns: list[Column], head: list[list[str]], dialect: Dialect, width: int
) -> list[int]:
    """Rows with numbers and fewer than `width` cells.

    The parser pads short rows, so past the head they show only where no cell can be empty.
    """
    if dialect.separator != WHITESPACE:
        # Some programs end most lines with a separator, and the others without.
        width = min(width, max((n for row in head for n, c in enumerate(row, 1) if c), default=0))
        return [n for n, row in enumerate(head) if len(row) < width and any(map(is_number, row))]
    if not 1 < width <= len(columns):
        return []
    starts_with_number = ~np.isnan(columns[0].numbers) | columns[0].matches(r"^\W?\d")
    is_data = starts_with_number | ~np.isnan(columns[1].numbers) | columns[1].matches(r"^\W?\d")
    return [int(row) for row in np.flatnonzero(is_data & ~columns[width - 1].is_filled)]
