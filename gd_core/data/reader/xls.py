"""Open an xls workbook with xlrd, once its records have been measured."""

import io
import struct

import xlrd

from gd_core.data.limits import Limits
from gd_core.data.reader.displays import Display, display_of
from gd_core.data.reader.extent import Extent
from gd_core.data.reader.sheet import Sheet, blank_grid
from gd_core.errors import DataError

LAST_DAY = 2_957_000  # in the year 9999, where dates end
# The kinds of record, from Excel 2 on.
SHEET_STARTS = {0x009, 0x209, 0x409, 0x809}
FILLED = {0x02, 0x03, 0x04, 0x05, 0x06, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x206, 0x27E, 0x406}
CELLS = FILLED | {0x01, 0xBE, 0x201}
CELLS_IN_A_RUN = {0xBD: 6, 0xBE: 2}  # with the bytes of each
PASSWORD, MERGED, SHARED_TEXTS, ROW = 0x2F, 0xE5, 0xFC, 0x208


class Xls:
    def __init__(self, data: bytes, limits: Limits) -> None:
        limits.reserve(4 * len(data))
        records = data if data.startswith(b"\t") else _workbook_stream(data)
        limits.reserve(room := _measure(records, Extent(limits)))
        book = xlrd.open_workbook(
            file_contents=records,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        formats = (book.format_map.get(style.format_key) for style in book.xf_list)
        codes = [getattr(one, "format_str", None) or "" for one in formats]
        displays = dict(enumerate(map(display_of, codes)))
        self.is_visible: dict[str, bool] = {}
        self._sheets: dict[str, Sheet] = {}
        extent = Extent(limits)  # again, since many names can stand for the same records
        for name in book.sheet_names():
            limits.reserve(room)
            sheet = book.sheet_by_name(name)
            self.is_visible[name] = not sheet.visibility
            self._sheets[name] = _sheet(sheet, displays, extent)
            book.unload_sheet(name)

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


def _measure(records: bytes, extent: Extent) -> int:
    """The bytes that xlrd will take. It pads each row up to its last cell, even a blank one."""
    at, size, widths = 0, 3 * len(records), dict[int, int]()
    unpack, end = struct.Struct("<4H").unpack_from, len(records) - 12
    while at <= end:
        kind, length, row, place = unpack(records, at)
        if kind in CELLS:
            count = max((length - 6) // CELLS_IN_A_RUN[kind], 0) if kind in CELLS_IN_A_RUN else 1
            if (more := place + count - widths.get(row, 0)) > 0:
                widths[row], size = place + count, size + 13 * more + 400 * (row not in widths)
            if kind in FILLED:
                size += 32 * count
                if row >= extent.height or place + count > extent.width:
                    extent.reach(row + 1, place + count)
        elif kind in SHEET_STARTS:
            if extent.height:
                extent.next_sheet()
            widths.clear()
        elif kind == PASSWORD:  # the rest is noise, and xlrd stops here too
            break
        elif kind == SHARED_TEXTS:
            size += 90 * min(struct.unpack_from("<I", records, at + 8)[0], len(records) // 3)
        elif kind:
            size += 300 if kind == ROW else 25 * length if kind == MERGED else 1_500
        at += 4 + length
    return size


def _sheet(sheet: xlrd.sheet.Sheet, displays: dict[int, Display | None], extent: Extent) -> Sheet:
    def filled(row: int) -> list[int]:  # formatted cells without a value do not count
        return [place for place, value in enumerate(sheet.row_values(row)) if value != ""]

    widths = {row: places[-1] + 1 for row in range(sheet.nrows) if (places := filled(row))}
    extent.next_sheet(sheet.name)
    extent.reach(max(widths, default=-1) + 1, max(widths.values(), default=0))
    grid = blank_grid(extent.height, extent.width, extent.limits)
    for row, width in widths.items():
        extent.limits.reserve(60 * width)
        for place in filled(row):
            value = _value(cell := sheet.cell(row, place), sheet.book.datemode)
            grid[row, place] = shown(value) if (shown := displays.get(cell.xf_index)) else value
    hidden = [row + 1 for row, about in sheet.rowinfo_map.items() if about.hidden and row in widths]
    return Sheet(sheet.name, grid, extent.limits, sheet.merged_cells, hidden)


def _value(cell: xlrd.sheet.Cell, date_mode: int) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE and 0 <= cell.value < LAST_DAY:
        moment = xlrd.xldate_as_datetime(cell.value, date_mode)
        return moment if cell.value >= 1 else moment.time()
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
