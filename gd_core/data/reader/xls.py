"""Open an xls workbook with xlrd."""

import io

import numpy as np
import xlrd

from gd_core.data.limits import Limits
from gd_core.data.reader.sheet import Sheet, display_of
from gd_core.errors import DataError
from gd_core.phrases import quoted

LAST_DAY = 2_957_000  # in the year 9999, where dates end


class Xls:
    def __init__(self, data: bytes, limits: Limits) -> None:
        book = xlrd.open_workbook(
            file_contents=data if data.startswith(b"\t") else _workbook_stream(data),
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,  # so a far-away cell costs nothing before it is refused
        )
        self.is_visible: dict[str, bool] = {}
        self._sheets: dict[str, Sheet] = {}
        for name in book.sheet_names():
            sheet = book.sheet_by_name(name)
            self.is_visible[name], self._sheets[name] = not sheet.visibility, _sheet(sheet, limits)
            book.unload_sheet(name)
            if sum(held.grid[1:].size for held in self._sheets.values()) > limits.cells:
                raise DataError(f"The sheets are past the limit of {limits.cells:,} cells.")

    def sheet(self, name: str) -> Sheet:
        return self._sheets[name]


def _workbook_stream(data: bytes) -> bytes:
    class FollowedOnce(dict[int, int]):  # xlrd would follow a circle of short sectors for ever
        __getitem__ = dict.pop

    file = xlrd.compdoc.CompDoc(data, io.StringIO(), ignore_workbook_corruption=True)
    file.SSAT = FollowedOnce(enumerate(file.SSAT))
    names = {entry.name.lower() for entry in file.dirlist}
    if "encryptedpackage" in names:
        raise xlrd.XLRDError("Workbook is encrypted")  # as xlrd says of an xls file
    if not names & {"workbook", "book"}:
        raise DataError("The file is a damaged workbook, or an Office file of another kind.")
    stream, start, size = file.locate_named_stream("workbook" if "workbook" in names else "book")
    return stream[start : start + size]


def _sheet(sheet: xlrd.sheet.Sheet, limits: Limits) -> Sheet:
    book = sheet.book
    formats = (book.format_map.get(style.format_key) for style in book.xf_list)
    codes = [getattr(one, "format_str", None) or "" for one in formats]
    displays = dict(enumerate(map(display_of, codes)))
    # Formatted cells without a value take no room, so they do not count.
    filled = {
        row: places
        for row in range(sheet.nrows)
        if (places := [place for place, value in enumerate(sheet.row_values(row)) if value != ""])
    }
    height, width = max(filled, default=-1) + 1, max(map(max, filled.values()), default=-1) + 1
    limits.check_cells(height - 1, width, f"Sheet {quoted(sheet.name)}")
    grid = np.full((height, width), "", dtype=object)
    for row, places in filled.items():
        for place in places:
            value = _value(cell := sheet.cell(row, place), book.datemode)
            grid[row, place] = shown(value) if (shown := displays.get(cell.xf_index)) else value
    hidden = [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden and row in filled]
    return Sheet(sheet.name, grid, sheet.merged_cells, hidden)


def _value(cell: xlrd.sheet.Cell, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < LAST_DAY:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        return moment if cell.value >= 1 else moment.time()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
