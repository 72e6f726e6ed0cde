"""Read a table from a sheet of an xlsx, xls or ods workbook."""

from dataclasses import replace

from gd_core.data.reader.archive import Archive
from gd_core.data.reader.assembly import assemble, assemble_across
from gd_core.data.reader.layout import JUDGED_COLUMNS
from gd_core.data.reader.ods import Ods
from gd_core.data.reader.options import Options
from gd_core.data.reader.sheet import Sheet
from gd_core.data.reader.spelling import is_number
from gd_core.data.reader.xls import Xls
from gd_core.data.reader.xlsx import Xlsx
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError
from gd_core.phrases import listed, quoted, rows_named

CONVINCING_ROWS = 50  # a sheet with this many rows of numbers is no notes sheet


def read_workbook(data: bytes, options: Options) -> Table:
    try:
        zipped = Archive(data, options.limits, options.progress) if data.startswith(b"PK") else None
        kind = Ods if zipped and "content.xml" in zipped.parts else Xlsx
        book = kind(zipped) if zipped else Xls(data, options.limits)
        sheet, names = _choose_sheet(book, options), tuple(book.is_visible)
    except BaseException as error:  # the libraries meet damage with any error, even Rust's panic
        is_damage = isinstance(error, Exception) or type(error).__name__ == "PanicException"
        if isinstance(error, DataError) or not is_damage:
            raise
        if "is encrypted" in str(error):
            raise DataError("The workbook is protected by a password. Remove it.") from error
        raise DataError("The workbook is damaged or incomplete and cannot be opened.") from error
    del book
    options.progress(0.6)
    notes = []
    if sheet.uncomputed_rows:
        notes.append(
            f"Formulas in {rows_named(sheet.uncomputed_rows)} have no stored value and count as "
            "blank. Open the workbook in a spreadsheet program and save it again."
        )
    if rows := sheet.hidden_rows:
        notes.append(f"The sheet hides {rows_named(rows)}; hidden rows are read like others.")
    reading = Reading("workbook", sheet=sheet.name, sheets=names)
    try:
        if not any(map(any, head := sheet.head(options.rows_above))):
            raise DataError(f"Sheet {quoted(sheet.name)} is empty.")
        if not (table := assemble_across(head, reading, options)):
            layout = options.layout(head)
            columns = sheet.columns(layout.body_start)
            del sheet  # or the cells would be held twice
            table = assemble(columns, layout, reading, options)
    except DataError as error:
        raise type(error)(" ".join([str(error), *notes])) from error
    if len(names) > 1 and options.sheet is None:
        notes.insert(0, f"Read sheet {quoted(str(reading.sheet))}, one of {len(names)}.")
    return replace(table, notes=notes + table.notes)


def _choose_sheet(book: Xls | Xlsx | Ods, options: Options) -> Sheet:
    """The first with a fair share of the rows of numbers. For new cases, the model's names win."""
    names, training = list(book.is_visible), options.training
    if not names:
        raise DataError("The workbook has no worksheet.")
    if options.sheet is not None and options.sheet not in names:
        choice = listed([quoted(name) for name in names])
        raise DataError(f"There is no sheet called {options.sheet}. The sheets are {choice}.")
    names = [options.sheet] if options.sheet else [n for n in names if book.is_visible[n]] or names
    sheets, scores, named = {}, {}, []
    for name in names:
        sheet = sheets[name] = book.sheet(name)
        head = sheet.head()
        counts = [sum(map(is_number, row[:JUDGED_COLUMNS])) for row in head]
        scores[name] = sum(1 if n > 1 else 0.1 * n for n in counts) + 0.01 * bool(counts)
        # A report, such as a regression's, is several small tables.
        rows = zip(head, counts, counts[1:], strict=False)
        headers = sum(sum(map(bool, row)) > 1 and not own and below > 1 for row, own, below in rows)
        scores[name] /= max(headers, 1) ** 2
        if not training or any(map(training.is_named_in, head)):
            named.append(name)
        if len(names) == 1 or (name in named and scores[name] >= CONVINCING_ROWS):
            return sheet
    best = max(scores[name] for name in named or names)
    return next(sheets[name] for name in named or names if scores[name] >= best / 2)
