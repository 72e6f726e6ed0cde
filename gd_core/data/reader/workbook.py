"""Read a table from a sheet of an xlsx or xls workbook."""

import datetime
import io
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from gd_core.data.reader.assembly import assemble, assemble_across
from gd_core.data.reader.cells import TEXT, Column
from gd_core.data.reader.layout import HEAD_ROWS, JUDGED_COLUMNS, find_layout, runs_across
from gd_core.data.reader.options import Options
from gd_core.data.reader.phrases import listed, quoted
from gd_core.data.reader.spelling import is_number
from gd_core.data.reader.xls_size import check_xls
from gd_core.data.reader.xlsx_size import BROKEN, XlsxSizes
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError

BATCH_CELLS = 100_000
CONVINCING_ROWS = 50  # a sheet with this many rows of numbers is no notes sheet


def read_workbook(data: bytes, options: Options) -> Table:
    # calamine holds a sheet as a full grid, so its span is judged first.
    check_sheet: Callable[[str], None] | None = None
    if data.startswith(b"PK"):
        check_sheet = XlsxSizes(data, options.limits).check
    else:
        check_xls(data, options.limits)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))

        def open_sheet(name: str) -> CalamineSheet:
            if check_sheet:
                check_sheet(name)
            return book.get_sheet_by_name(name, load_merged_cells=False)

        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if options.sheet is None:
            visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            sheet = _choose_sheet(visible or list(names), open_sheet)
        elif options.sheet in names:
            sheet = open_sheet(options.sheet)
        else:
            choice = listed([quoted(name) for name in names] or ["none"])
            raise DataError(f"There is no sheet called {options.sheet}. The sheets are {choice}.")
    except (CalamineError, OSError) as error:
        raise DataError(f"{BROKEN} ({error}).") from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported
            raise
        raise DataError(f"{BROKEN}.") from error

    head = _head(sheet, HEAD_ROWS + (options.header_row or 0))
    if not head:
        raise DataError(f"Sheet {quoted(sheet.name)} is empty.")
    if options.header_row is None and sheet.height < HEAD_ROWS and runs_across(head):
        reading = Reading("workbook", header_row=0, sheet=sheet.name, sheets=names)
        return assemble_across(head, reading, options)
    layout = find_layout(head, options.header_row)
    if len(names) > 1 and options.sheet is None:
        layout.notes.insert(0, f"Read sheet {quoted(sheet.name)}, one of {len(names)}.")
    reading = Reading("workbook", header_row=layout.header_row, sheet=sheet.name, sheets=names)
    columns = _columns(sheet, layout.body_start, options)
    del sheet
    return assemble(columns, layout, reading, options)


def _choose_sheet(names: list[str], open_sheet: Callable[[str], CalamineSheet]) -> CalamineSheet:
    """The first sheet with a fair share of the rows of numbers. Only one is held at a time."""
    if not names:
        raise DataError("The workbook has no worksheet.")
    scores = {}
    for name in names:
        sheet = open_sheet(name)
        counts = [sum(map(is_number, row[:JUDGED_COLUMNS])) for row in _head(sheet, HEAD_ROWS)]
        scores[name] = sum(1 if n > 1 else 0.1 * n for n in counts) + 0.01 * bool(counts)
        if scores[name] >= CONVINCING_ROWS or len(names) == 1:
            return sheet
        del sheet
    return open_sheet(next(name for name in names if scores[name] >= max(scores.values()) / 2))


def _rows(sheet: CalamineSheet) -> Iterator[Sequence[object]]:
    """Every row from the sheet's first, so that positions are the row numbers people see."""
    return sheet.iter_rows(preserve_errors=True) if sheet.start else iter(())


def _head(sheet: CalamineSheet, count: int) -> list[list[str]]:
    blank = sheet.start[0] if sheet.start else 0
    rows = islice(_rows(sheet), blank, blank + count)
    return [[]] * blank + [[_as_text(cell) for cell in row] for row in rows]


def _as_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def _columns(sheet: CalamineSheet, start: int, options: Options) -> list[Column]:
    assert sheet.end is not None
    height, width = max(0, sheet.end[0] + 1 - start), sheet.width
    numbers = [np.full(height, np.nan) for _ in range(width)]
    text: list[list[pa.Array]] = [[] for _ in range(width)]
    rows, done = islice(_rows(sheet), start, None), 0
    while batch := list(islice(rows, max(100, BATCH_CELLS // width))):
        for place in range(width):
            cells = [row[place] for row in batch]
            numbers[place][done : done + len(batch)] = [
                cell if type(cell) in (float, int) else np.nan for cell in cells
            ]
            words = [None if type(cell) in (float, int) else _as_text(cell) for cell in cells]
            text[place].append(pa.array(words, TEXT))
        done += len(batch)
        options.progress(0.8 * done / height)
    return [
        Column(values, pa.concat_arrays(parts) if np.isnan(values).any() else None)
        for values, parts in zip(numbers, text, strict=True)
    ]
