"""Measure an xlsx sheet from its cells' addresses, without expanding it.

The dimension that a sheet declares is often false, so it is never used.
"""

import re

from gd_core.data.limits import MOST_COLUMNS
from gd_core.data.reader.phrases import quoted
from gd_core.data.reader.xlsx_parts import XlsxParts, column_number, refusing_damage
from gd_core.errors import DataError

# Formatted cells without a value take no room, so they do not count.
FILLED_CELL = re.compile(
    rb"""r\s*+=\s*+["']([A-Za-z]++)(\d++)["'][^<>]*+(?<!/)>\s*<(?:\w+:)?(?:v|is|f)\b"""
)
UNADDRESSED_CELL = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^<>]*\br\s*=))")
ANY_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr\s*=\s*["'](\d+))?""")


@refusing_damage()
def check_xlsx_sheet(parts: XlsxParts, sheet: str) -> None:
    _count_values(parts, sheet)
    last_row = last_column = counted_row = 0
    for chunk in parts.whole_rows(sheet):
        if addresses := FILLED_CELL.findall(chunk):
            letters, rows = map(set, zip(*addresses, strict=True))
            last_row = max(last_row, *map(int, rows))
            last_column = max(last_column, *map(column_number, letters))
        is_usual = chunk.count(b"<c") == chunk.count(b'<c r="') > 0
        if not is_usual and UNADDRESSED_CELL.search(chunk):  # such cells follow one another
            pieces = ROW.split(chunk)
            for number, cells in zip(pieces[1::2], pieces[2::2], strict=True):
                counted_row = int(number) if number else counted_row + 1
                if count := len(ANY_CELL.findall(cells)):
                    last_row = max(last_row, counted_row)
                    last_column = max(last_column, count)
        # The header's row is not data.
        parts.limits.check_cells(last_row - 1, last_column, f"Sheet {quoted(sheet)}")


def _count_values(parts: XlsxParts, sheet: str) -> None:
    """Refuse a sheet that is simply too full, in a tenth of the time that addresses take."""
    values, most = 0, parts.limits.cells
    for chunk in parts.whole_rows(sheet):
        values += chunk.count(b"</c>")
        if values > most + MOST_COLUMNS:
            raise DataError(f"Sheet {quoted(sheet)} is past the limit of {most:,} cells.")
