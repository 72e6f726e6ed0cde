"""Read a table from a sheet of an xlsx or xls workbook."""

import datetime
import io
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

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
from gd_core.data.reader.cells import TEXT, Column, Floats, Mask
from gd_core.data.reader.layout import HEAD_ROWS, JUDGED_COLUMNS, find_layout
from gd_core.data.reader.options import Options
from gd_core.data.reader.percent_cells import Place, percent_cells_of_xls, percent_cells_of_xlsx
from gd_core.data.reader.phrases import BROKEN_WORKBOOK, listed, quoted
from gd_core.data.reader.spelling import is_number
from gd_core.data.reader.xls_size import check_xls
from gd_core.data.reader.xlsx_parts import XlsxParts
from gd_core.data.reader.xlsx_size import check_xlsx_sheet
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError

BATCH_CELLS = 100_000
CONVINCING_ROWS = 50  # a sheet with this many rows of numbers is no notes sheet


def read_workbook(data: bytes, options: Options) -> Table:
    # calamine holds a sheet as a full grid, so its span is judged first.
    parts = XlsxParts(data, options.limits) if data.startswith(b"PK") else None
    if parts is None:
        check_xls(data, options.limits)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))

        def open_sheet(name: str) -> CalamineSheet:
            if parts:
                check_xlsx_sheet(parts, name)
            return book.get_sheet_by_name(name, load_merged_cells=True)

        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = tuple(sheet.name for sheet in sheets)
        if options.sheet is None:
            visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
            if (training := options.training) and len(visible) > 1:
                heads = ((name, _head(open_sheet(name), HEAD_ROWS)) for name in visible)
                visible = [
                    n for n, head in heads if any(map(training.is_named_in, head))
                ] or visible
            sheet = _choose_sheet(visible or list(names), open_sheet)
        elif options.sheet in names:
            sheet = open_sheet(options.sheet)
        else:
            choice = listed([quoted(name) for name in names] or ["none"])
            raise DataError(f"There is no sheet called {options.sheet}. The sheets are {choice}.")
    except (CalamineError, OSError) as error:
        raise DataError(f"{BROKEN_WORKBOOK} ({error}).") from error
    except BaseException as error:
        if type(error).__name__ != "PanicException":  # Rust's, which cannot be imported
            raise
        raise DataError(f"{BROKEN_WORKBOOK}.") from error

    unseen = parts.unseen(sheet.name) if parts else []
    if parts:
        percent_cells = percent_cells_of_xlsx(parts, sheet.name)
    else:
        percent_cells = percent_cells_of_xls(data, book.sheet_names.index(sheet.name))
    reading = Reading("workbook", header_row=0, sheet=sheet.name, sheets=names)
    try:
        if not sheet.start:
            raise DataError(f"Sheet {quoted(sheet.name)} is empty.")
        is_percent = _marked(sheet, percent_cells)
        head = _head(sheet, HEAD_ROWS + (options.header_row or 0), is_percent)
        table = assemble_across(head, reading, options) if sheet.height < HEAD_ROWS else None
        if table is None:
            training = options.training
            layout = training.layout(head) if training else find_layout(head, options.header_row)
            columns = _columns(sheet, layout.body_start, is_percent, options)
            del sheet
            reading = replace(reading, header_row=layout.header_row)
            table = assemble(columns, layout, reading, options)
    except DataError as error:
        raise DataError(" ".join([str(error), *unseen])) from error
    if len(names) > 1 and options.sheet is None:
        unseen.insert(0, f"Read sheet {quoted(str(reading.sheet))}, one of {len(names)}.")
    return replace(table, notes=unseen + table.notes)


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


def _rows(sheet: CalamineSheet, body_start: float = np.inf) -> Iterator[Sequence[object]]:
    """Every row from the sheet's first, so that positions are the row numbers people see.

    A merged cell fills the rows that it spans, and the columns too once the data have started.
    One with nothing beside it is a title or a remark, and stays one cell.
    """
    if not sheet.start:
        return
    margin, waiting = sheet.start[1], sorted(sheet.merged_cell_ranges, reverse=True)
    merged: list[tuple[int, range, Any]] = []  # its last row, its columns and its value
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
    for number, row in enumerate(rows):
        merged = [cell for cell in merged if cell[0] >= number]
        while waiting and waiting[-1][0][0] <= number:
            (_, left), (bottom, right) = waiting.pop()
            if left < margin or not (places := range(len(row))[left - margin : right + 1 - margin]):
                continue
            if merged or row.count("") < len(row) - 1:
                merged.append(
                    (bottom, places if number >= body_start else places[:1], row[places[0]])
                )
            elif len(places) > 1 and body_start == np.inf:
                row = row[: places[0] + 1]  # or it could pass for a header with a blank name
        for _, places, value in merged:
            row[places.start : places.stop] = [value] * len(places)
        yield row


def _marked(sheet: CalamineSheet, places: Iterator[Place]) -> Mask:
    """A mask in the shape of `_rows`."""
    assert sheet.start is not None
    assert sheet.end is not None
    height, width, margin = sheet.end[0] + 1, sheet.width, sheet.start[1]
    mask = np.zeros((height, width), dtype=bool)
    for row, column in places:
        if 0 <= row < height and 0 <= column - margin < width:  # empty cells have formats too
            mask[row, column - margin] = True
    for (top, left), (bottom, right) in sheet.merged_cell_ranges:
        if top < height and 0 <= left - margin < width and mask[top, left - margin]:
            mask[top : bottom + 1, left - margin : right + 1 - margin] = True
    return mask


def _head(sheet: CalamineSheet, count: int, is_percent: Mask | None = None) -> list[list[str]]:
    blank = sheet.start[0] if sheet.start else 0
    rows = islice(_rows(sheet), blank, blank + count)
    return [[]] * blank + [
        [
            _as_text(cell, is_percent is not None and is_percent[row, place])
            for place, cell in enumerate(cells)
        ]
        for row, cells in enumerate(rows, blank)
    ]


def _as_text(cell: object, is_percent: bool = False) -> str:
    if isinstance(cell, bool):
        return str(cell).upper()
    if is_percent and isinstance(cell, float | int):
        return f"{100 * cell:.15g}%"
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, CellError):
        return cell.value
    if isinstance(cell, datetime.datetime) and cell.time() == datetime.time():
        return str(cell.date())
    return str(cell)


def _columns(sheet: CalamineSheet, start: int, is_percent: Mask, options: Options) -> list[Column]:
    assert sheet.end is not None
    height, width = max(0, sheet.end[0] + 1 - start), sheet.width
    numbers = [np.full(height, np.nan) for _ in range(width)]
    text: list[list[pa.Array]] = [[] for _ in range(width)]
    rows, done = islice(_rows(sheet, start), start, None), 0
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
        _column(values, parts, percent)
        for values, parts, percent in zip(numbers, text, is_percent[start:].T, strict=True)
    ]


def _column(numbers: Floats, text: list[pa.Array], is_percent: Mask) -> Column:
    is_percent = is_percent & ~np.isnan(numbers)
    # A sheet's own 15 digits, or 7% would be 7.000000000000001.
    numbers[is_percent] = [float(f"{100 * value:.15g}") for value in numbers[is_percent].tolist()]
    column = Column(numbers, pa.concat_arrays(text) if np.isnan(numbers).any() else None)
    column.is_percent = is_percent
    return column
