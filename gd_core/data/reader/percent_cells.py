"""Find the cells that a sheet shows as percentages: it stores 7.5% as 0.075.

calamine gives no number formats, and the libraries that do would load the workbook a second time.
"""

import re
import struct
from collections.abc import Iterator, Sequence
from xml.parsers import expat

from gd_core.data.reader.phrases import BROKEN_WORKBOOK
from gd_core.data.reader.xls_records import (
    END_OF_SHEET,
    NUMBER_RECORDS,
    RUN_OF_NUMBERS,
    records,
    workbook_stream,
)
from gd_core.data.reader.xlsx_parts import XlsxParts, column_number
from gd_core.errors import DataError

Place = tuple[int, int]  # row and column, from 0

BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
# A quoted or escaped % is only a label: the number is shown as it is stored.
LITERAL_TEXT = re.compile(r'"[^"]*"|\[[^\[\]]*\]|[\\_*].')
XLS_FORMAT, XLS_STYLE, XLS_SHEET = 0x041E, 0x00E0, 0x0085
XLS_97 = b"\x00\x06"
STYLED_CELL = re.compile(
    rb"""<(?:\w+:)?c\b(?=[^<>]*?\ss=["'](\d+))[^<>]*?\sr=["']([A-Z]+)(\d{1,7})["']"""
)


def percent_cells_of_xlsx(parts: XlsxParts, sheet: str) -> Iterator[Place]:
    styles = {b"%d" % style for style in _percent_styles(*_xlsx_formats(parts.styles()))}
    if not styles:
        return
    for chunk in parts.whole_rows(sheet):
        for style, letters, row in STYLED_CELL.findall(chunk):
            if style in styles:
                yield int(row) - 1, column_number(letters) - 1


def _xlsx_formats(xml: bytes) -> tuple[list[str], dict[str, str]]:
    """The format number of each cell style, and the workbook's own formats by their numbers."""
    numbers: list[str] = []
    codes: dict[str, str] = {}
    section = ""

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal section
        name, number = tag.rpartition(":")[2], attributes.get("numFmtId", "0")
        if name in ("numFmts", "cellStyleXfs", "cellXfs", "dxfs"):
            section = name
        elif (section, name) == ("numFmts", "numFmt"):
            codes[number] = attributes.get("formatCode", "")
        elif (section, name) == ("cellXfs", "xf"):
            numbers.append(number)

    parser = expat.ParserCreate()  # streamed: old workbooks gather styles by the ten thousand
    parser.StartElementHandler = start
    try:
        parser.Parse(xml)
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise DataError(f"{BROKEN_WORKBOOK}.") from error
    return numbers, codes


def percent_cells_of_xls(data: bytes, sheet_index: int) -> Iterator[Place]:
    stream = workbook_stream(data)
    numbers: list[str] = []
    codes: dict[str, str] = {}
    sheet_starts: list[int] = []
    try:
        for kind, body in records(stream):
            if kind == XLS_STYLE:
                numbers.append(str(struct.unpack_from("<H", body, 2)[0]))
            elif kind == XLS_FORMAT:
                codes[str(struct.unpack_from("<H", body)[0])] = _xls_code(body, stream[4:6])
            elif kind == XLS_SHEET:
                sheet_starts += struct.unpack_from("<I", body)
            elif kind == END_OF_SHEET:
                break
        if styles := _percent_styles(numbers, codes):
            yield from _xls_cells(stream, sheet_starts[sheet_index], styles)
    except (struct.error, IndexError) as error:
        raise DataError(f"{BROKEN_WORKBOOK}.") from error


def _xls_code(body: bytes, version: bytes) -> str:
    if version != XLS_97:
        return body[3:].decode("latin-1")
    return body[5:].decode("utf-16-le" if body[4] & 1 else "latin-1", "replace")


def _xls_cells(stream: bytes, sheet_start: int, styles: set[int]) -> Iterator[Place]:
    for kind, body in records(stream, sheet_start):
        if kind == END_OF_SHEET:
            return
        if kind in NUMBER_RECORDS or kind == RUN_OF_NUMBERS:
            row, first = struct.unpack_from("<2H", body)
            cells = body[4:-2] if kind == RUN_OF_NUMBERS else body[4:10]
            for column, (style,) in enumerate(struct.iter_unpack("<H4x", cells), first):
                if style in styles:
                    yield row, column


def _percent_styles(numbers: Sequence[str], codes: dict[str, str]) -> set[int]:
    formats = (BUILT_IN_FORMATS | codes).items()
    percent = {number for number, code in formats if "%" in LITERAL_TEXT.sub("", code)}
    return {style for style, number in enumerate(numbers) if number in percent}
