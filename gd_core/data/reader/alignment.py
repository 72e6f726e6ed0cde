"""Find rows of a text table whose cells may not be where they belong."""

from collections import Counter
from dataclasses import replace

import numpy as np

from gd_core.data.reader.blocks import UNCLOSED_QUOTE
from gd_core.data.reader.cells import Cells
from gd_core.data.reader.layout import Layout
from gd_core.data.reader.separators import WHITESPACE, Dialect
from gd_core.data.reader.spelling import is_number
from gd_core.errors import DataError


def check_quotes(columns: list[Cells], first_row: int, dialect: Dialect, width: int) -> None:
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


def usual_width(rows: list[list[str]]) -> int:
    widths = Counter(len(row) for row in rows if any(row))
    return max(widths, key=lambda width: (widths[width], width), default=0)


def with_short_rows(
    layout: Layout, columns: list[Cells], head: list[list[str]], dialect: Dialect
) -> Layout:
    """Add the rows that end before the last column of numbers.

    The parser pads short rows, so past the head they show only where no cell can be empty.
    """
    if not columns:
        return layout
    body = head[layout.body_start :]
    ends = (n for row in body for n, c in enumerate(row[: layout.width], 1) if c and is_number(c))
    width = max(ends, default=1)
    if dialect.separator == WHITESPACE:
        is_short = columns[0].is_filled & ~columns[width - 1].is_filled
        return replace(layout, short_rows=np.flatnonzero(is_short).tolist())
    short = [n for n, row in enumerate(body) if any(row) and len(row) < width]
    # A header shows which cells were left off, unless it spans lines as the records do.
    widths = [len(row) for row in body if any(row)][:12]
    named = sum(len(row) for row in head[layout.header_row - 1 : layout.body_start] if any(row))
    is_wrapped = any(
        widths[n:] == widths[:-n] != [] and sum(widths[:n]) == named for n in (2, 3, 4)
    )
    # Nor does it speak for most of the rows if they start anew below a gap.
    gap = max((n for n, row in enumerate(body[:-1]) if not any(row)), default=0)
    is_cut = 0 < gap < len(body) / 2 and set(short) >= set(range(gap + 1, len(body)))
    may_end_early = bool(layout.names) and not (is_wrapped or is_cut)
    return replace(layout, short_rows=short, may_end_early=may_end_early)
