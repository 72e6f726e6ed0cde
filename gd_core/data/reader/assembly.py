"""From raw columns to the finished table: the last steps, which every format shares."""

import re
from collections import defaultdict
from dataclasses import replace
from itertools import dropwhile

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.arrays import Bools, Floats
from gd_core.data.reader import spelling
from gd_core.data.reader.body import Body
from gd_core.data.reader.cells import Cells, read_numbers
from gd_core.data.reader.layout import HEAD_ROWS, Layout, runs_across
from gd_core.data.reader.names import one_spelling_each, unique_names
from gd_core.data.reader.options import Options
from gd_core.data.reader.trimming import room_to_trim, trim
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError
from gd_core.phrases import MOST_LISTED, columns_named, counted, listed, quoted

NO_ROWS = "The table has a header but no rows of data."
MOST_REMARKS = 30
MOST_NUMBERED_LEVELS = 20
LARGEST_EXACT_INTEGER = 2**53
MISSING_CODES = frozenset({-99_999.0, -9_999.0, -999.0, -200.0, -99.0, 999.0, 9_999.0, 99_999.0})


def assemble(columns: list[Cells], layout: Layout, reading: Reading, options: Options) -> Table:
    columns = columns[: layout.end]
    if not any(column.is_filled.any() for column in columns):
        raise DataError(NO_ROWS)
    matched, trained = {}, {}
    if training := options.training:
        matched = training.match(layout, [bool(c.is_filled.any()) for c in columns[: layout.width]])
        trained = {p: training.numbers[n] for p, n in matched.items() if n in training.numbers}
    cells = []
    for column in columns if options.keep_written else ():
        options.limits.reserve(column.room + 60 * int(column.is_number.sum()))
        cells.append(column.written())
    decimal = read_numbers(columns, options, reading, trained)
    options.limits.reserve(room_to_trim(columns))
    body = Body(columns, layout.body_start + 1)
    # Parquet holds only data, and among cases of one column an empty line is a blank cell.
    if reading.kind == "parquet" or (training and len(layout.names) == len(columns) == 1):
        body.keep[:] = True
    elif not options.is_verbatim:
        trim(body, layout, options)
    if not body.keep.any():
        raise DataError(NO_ROWS)
    excerpt = body.excerpt(layout) if reading.kind != "parquet" else []

    spelt = layout.names + [""] * (len(columns) - len(layout.names))
    places = [
        place
        for place, column in enumerate(columns[: layout.width])
        if spelt[place].strip() or place in matched or (column.is_filled & body.keep).any()
    ]
    notes = layout.notes + body.notes
    # A margin matters only where columns are known by their position. Markdown always has one.
    first = places[0] if layout.names or reading.separator == "|" else 0
    if gaps := places[-1] + 1 - first - len(places):
        notes.append(f"Skipped {counted(gaps, 'empty column')}.")
    columns = [columns[place] for place in places]
    options.limits.reserve(max(column.room for column in columns))
    is_numeric = [_holds_numbers(column, body.keep) for column in columns]
    invented = [f"x{place}" for place in range(1, len(places) + 1)]
    invented[-1] = "y" if is_numeric[-1] else invented[-1]
    names = unique_names([spelt[place] for place in places], notes) if layout.names else invented
    names = [matched.get(place, name) for place, name in zip(places, names, strict=True)]
    first_cell = columns[0].spelt(int(body.keep.argmax()))
    series, spellings = {}, {}
    for name, column, numeric in zip(names, columns, is_numeric, strict=True):
        options.limits.reserve(column.room)
        if name not in options.categories and (numeric or name in options.numbers):
            series[name], spellings[name] = _number_series(column, body), column.spelling
        else:
            series[name] = _text_series(column, body.keep, name in options.categories)
        if training and name not in training.used:
            column.remarks.clear()
    has_numbers = any(series[name].count() for name in spellings)
    if not (has_numbers or training or options.is_verbatim or set(names) & set(options.categories)):
        advice = " Check the separator and the decimal mark." if reading.kind == "text" else ""
        if reading.kind == "workbook" and re.search(r"\d[,;\t]", first_cell):
            advice = " Each row seems to be in one cell: split it into columns, or save it as CSV."
        start = f"its data start with {quoted(first_cell)}"
        raise DataError(f"The table has no column of numbers; {start}.{advice}")
    notes += _remarks(names, columns)
    if reading.kind != "parquet":
        reading = replace(reading, decimal=decimal, header_row=layout.header_row)
    written = None
    if options.keep_written:
        options.limits.reserve(sum(cells[place].nbytes * 2 + 5_000 for place in places))
        kept = [cells[place].filter(body.keep).fill_null("") for place in places]
        written = pa.table(kept, names).to_pandas()
    options.limits.reserve(3_000 * len(series))
    return Table(pd.DataFrame(series, copy=False), notes, reading, written, spellings, excerpt)


def assemble_across(rows: list[list[str]], reading: Reading, options: Options) -> Table | None:
    """The table, if its every row is a name followed by that variable's values."""
    if len(list(dropwhile(lambda row: not row, rows))) >= HEAD_ROWS:  # there may be more below
        return None
    options.limits.reserve(10 * sum(map(len, rows)))
    rows = [cells for row in rows if (cells := [cell.strip() for cell in row if cell.strip()])]
    names = [row[0].removesuffix(":") for row in rows]
    is_set = options.header_row is not None or options.first_row or options.last_row
    if is_set or not runs_across(rows):
        return None
    if options.training and not options.training.is_named_in(names):
        return None
    note = (
        "Each row was read as one variable, with its name first. To keep the rows as they are, "
        "set the header row."
    )
    layout = Layout(0, names, 0, [note])
    table = assemble([Cells.from_text(row[1:]) for row in rows], layout, reading, options)
    return replace(table, excerpt=[])


def _holds_numbers(column: Cells, keep: Bools) -> bool:
    if column.text is None or not (words := column.is_word & keep).any():
        return True
    numbers = column.numbers[keep & column.is_number]
    word_count = int(words.sum())
    if not len(numbers):
        return False
    kinds = pd.Series(column.text.filter(words), dtype="str").value_counts()
    if len(kinds) < min(word_count, MOST_NUMBERED_LEVELS) and _are_levels(numbers):
        column.has_levels = True
        column.why_text = (
            f"{quoted(str(kinds.index[0]))} recurs among a few numbers, so all were read as levels "
            "of a category; if it means missing, set the column as numbers"
        )
        return False
    are_markers = len(kinds) <= 3 and (word_count <= len(numbers) or len(np.unique(numbers)) > 10)
    if are_markers or word_count <= len(numbers) / 4:
        return True
    if len(numbers) >= word_count / 4:
        column.why_text = "numbers and words are mixed, so all were read as text"
    return False


def _are_levels(numbers: Floats) -> bool:
    """Whether there are few, and they repeat or count up in small steps, unlike measurements."""
    distinct = pd.unique(numbers)
    is_step = np.isin(distinct, np.arange(0, MOST_NUMBERED_LEVELS, 0.5))
    are_small = bool(is_step.all() and np.ptp(distinct) <= 1.5 * len(distinct))
    repeat = len(distinct) <= len(numbers) / 1.5
    return len(distinct) <= MOST_NUMBERED_LEVELS and (are_small or repeat)


def _number_series(column: Cells, body: Body) -> pd.Series:
    unread = body.keep & column.is_filled & ~column.is_number
    if len(strays := np.flatnonzero(unread & column.is_word)):
        shown = [f"{quoted(column.spelt(n))} in {body.named([n])}" for n in strays[:MOST_LISTED]]
        column.remarks.append(f"text was read as missing: {listed(shown, count=len(strays))}")
    if len(markers := np.flatnonzero(unread & ~column.is_word)):
        marker = "as you asked" if column.marked_missing[markers[0]] else None
        column.remarks.append(
            f"{counted(len(markers), 'cell')} marked {marker or quoted(column.spelt(markers[0]))} "
            f"{'is' if len(markers) == 1 else 'are'} missing ({body.named(markers)})"
        )
    is_number = body.keep & column.is_number
    if (column.is_percent & is_number).any():
        column.remarks.append("percent signs were dropped, so 7.5% reads as 7.5")
        if len(bare := np.flatnonzero(is_number & ~column.is_percent & (column.numbers != 0))):
            column.remarks[-1] += (
                f"; numbers without one, such as {quoted(column.spelt(bare[0]))}, were left as "
                f"they are ({body.named(bare)})"
            )
    values = column.numbers if body.keep.all() else column.numbers[body.keep]
    column.numbers = values  # frees the cells of a large table as it goes
    if (code := _likely_missing_code(values)) is not None:
        column.remarks.append(
            f"{code:g} stands far from the other values and was kept; if it means missing, set it "
            "as a missing marker"
        )
    is_whole = all(  # the first few settle most columns
        ((abs(some) <= LARGEST_EXACT_INTEGER) & (some == np.rint(some))).all()
        for some in (values[:100], values)
    )
    return pd.Series(values.astype(np.int64) if is_whole else values, copy=False)


def _likely_missing_code(values: Floats) -> float | None:
    sample = values[:: 1 + len(values) // 20_000]
    sample = sample[np.isfinite(sample)]
    for code in MISSING_CODES.intersection((sample.min(), sample.max()) if len(sample) > 9 else ()):
        others = sample[sample != code]
        if len(others) and (np.abs(others).max() < abs(code) / 2 or code < 0 <= others.min()):
            return float(code)
    return None


def _text_series(column: Cells, keep: Bools, is_category: bool) -> pd.Series:
    """A column that was set as a category keeps its spellings, and NA as a level."""
    column.remarks[:] = [column.why_text] if column.why_text and not is_category else []
    text, missing = column.written(), column.marked_missing
    if not is_category:
        missing = missing | column.is_among(spelling.MISSING_ANYWHERE)
    if len(rows := np.flatnonzero(missing & keep)):
        marker, advice = "as you asked", ""
        if len(unasked := rows[~column.marked_missing[rows]]):
            marker = quoted(column.spelt(unasked[0]))
            advice = "; setting the column as a category keeps them as a level"
        column.remarks.append(f"cells marked {marker} are missing ({len(rows):,} in all){advice}")
        text = pc.if_else(missing, None, text)
    series = pd.Series(text if keep.all() else text.filter(keep), dtype="str")
    if not is_category:
        series = one_spelling_each(series, column.remarks)
    return series.astype("category") if is_category or column.has_levels else series


def _remarks(names: list[str], columns: list[Cells]) -> list[str]:
    """One note for each remark, however many columns share it."""
    shared: defaultdict[str, list[str]] = defaultdict(list)
    for name, column in zip(names, columns, strict=True):
        for remark in column.remarks:
            shared[remark].append(name)
    # Stray words come first, so that they are never the ones cut.
    ordered = sorted(shared.items(), key=lambda item: not item[0].startswith("text was read"))
    notes = [f"In {columns_named(where)}, {remark}." for remark, where in ordered[:MOST_REMARKS]]
    if rest := [name for _, where in ordered[MOST_REMARKS:] for name in where]:
        notes.append(f"There are more such cells in {columns_named(list(dict.fromkeys(rest)))}.")
    return notes
