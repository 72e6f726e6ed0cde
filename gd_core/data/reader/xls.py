"""Open an xls workbook with xlrd, once its records have been measured."""

import io
import struct

import xlrd

from gd_core.data.limits import Limits
from gd_core.data.reader.displays import Display, as_moment, display_of
from gd_core.data.reader.grid import Extent, Gatherer, Value
from gd_core.data.reader.sheet import Sheet
from gd_core.errors import DataError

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
        displays = {n: display_of(code, book.datemode) for n, code in enumerate(codes)}
        self.is_visible: dict[str, bool] = {}
        self._sheets: dict[str, Sheet] = {}
        cells = Gatherer(limits)
        for name in book.sheet_names():
            limits.reserve(room)
            sheet = book.sheet_by_name(name)
            self.is_visible[name], merged = not sheet.visibility, sheet.merged_cells
            hidden = _gather(sheet, displays, cells)
            book.unload_sheet(name)
            del sheet
            self._sheets[name] = Sheet(name, cells.finish(), limits, merged, hidden)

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


def _gather(
    sheet: xlrd.sheet.Sheet, displays: dict[int, Display | None], cells: Gatherer
) -> list[int]:
    """Put the sheet's cells, and return its hidden rows."""
    cells.extent.next_sheet(sheet.name)
    hidden = []
    for row in range(sheet.nrows):
        # Formatted cells without a value take no room, so they do not count.
        values = sheet.row_values(row)
        filled = [place for place, value in enumerate(values) if value != ""]
        letters = sum(len(values[place]) for place in filled if type(values[place]) is str)
        cells.limits.reserve(50 * len(filled) + 3 * letters)
        for place in filled:
            cell = sheet.cell(row, place)
            cells.put(row, place, _value(cell, displays.get(cell.xf_index), sheet.book.datemode))
        if filled and row in sheet.rowinfo_map and sheet.rowinfo_map[row].hidden:
            hidden.append(row + 1)
    return hidden


def _value(cell: xlrd.sheet.Cell, shown: Display | None, date_mode: int) -> Value:
    if cell.ctype == xlrd.XL_CELL_TEXT:
        return str(cell.value)
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return "TRUE" if cell.value else "FALSE"
    if cell.ctype == xlrd.XL_CELL_DATE:
        return as_moment(date_mode, cell.value)
    return shown(float(cell.value)) if shown else float(cell.value)
