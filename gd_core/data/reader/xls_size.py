"""Measure an xls workbook before it is opened.

calamine expands every sheet of an xls file at once, and one far-away cell costs 500 MB.
"""

import struct

from gd_core.data.limits import Limits
from gd_core.data.reader.phrases import BROKEN_WORKBOOK
from gd_core.data.reader.xls_records import (
    CELL_RECORDS,
    END_OF_SHEET,
    RUN_OF_NUMBERS,
    records,
    workbook_stream,
)
from gd_core.errors import DataError


def check_xls(data: bytes, limits: Limits) -> None:
    try:
        rows = columns = earlier_cells = 0
        for kind, body in records(workbook_stream(data)):
            if kind in CELL_RECORDS:
                row, column = struct.unpack_from("<2H", body)
                if kind == RUN_OF_NUMBERS:
                    (column,) = struct.unpack("<H", body[-2:])
                if row > rows or column >= columns:
                    rows, columns = max(rows, row), max(columns, column + 1)
                    limits.check_cells(rows, columns, "A sheet")
                    if earlier_cells + rows * columns > limits.cells:
                        raise DataError(
                            f"The sheets together are past the limit of {limits.cells:,} cells."
                        )
            elif kind == END_OF_SHEET:
                earlier_cells += rows * columns
                rows = columns = 0
    except (struct.error, IndexError) as error:
        raise DataError(f"{BROKEN_WORKBOOK}.") from error
