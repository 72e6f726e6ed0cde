"""Find the rows below the header that are not data. Each kind that goes gets a note."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.data.reader.body import Body, Rows
from gd_core.data.reader.cells import Mask
from gd_core.data.reader.layout import JUDGED_COLUMNS, Layout
from gd_core.data.reader.options import Options
from gd_core.data.reader.table_shape import check_widths, keep_first_table
from gd_core.phrases import counted

LONGEST_FOOTER, MOST_SUMMARIES = 30, 12
TINY_TABLE_ROWS = 10  # up to here, a last row can equal the sums by chance
TOTAL = (
    r"(?i)^\W*((grand|sub|overall)[- ]?)?(totals?|totale|totaal|totaux|sum|sums|summe|suma|somme"
    r"|gesamt|insgesamt|итого|всего|合计|合計|Σ|∑)(\W*$|[ :(])|(?i) (sub)?total:?$"
)
STATISTIC = (
    r"(?i)^\W*(mean|average|avg|mittelwert|moyenne|median|min|minimum|max|maximum|count"
    r"|sd|std|stdev|std\.? ?dev|standard deviation|sse|r?mse)\W*$"
)
AVERAGE = r"(?i)\b(mean|average|avg)\b"
Measure = Callable[[Floats], Any]
MEASURES: list[Measure] = [np.sum, np.mean, np.median, np.min, np.max, len, np.std, np.var]
MEASURES += [partial(np.std, ddof=1), partial(np.var, ddof=1)]
FOOTER_LABEL = re.compile(
    r"(?i)\b(rows|records|count|source|notes?|page|version|exported|generated|created|updated)\b"
)


def trim(body: Body, layout: Layout, options: Options) -> None:
    if last := options.last_row:
        body.leave_out(np.arange(max(last + 1 - body.first_row, 0), len(body.keep)), "as you asked")
    elif not options.training:
        keep_first_table(body, layout, options.header_row is not None or bool(options.first_row))
    kept = np.flatnonzero(body.keep)
    if len(kept) and (gaps := int(kept[-1] - kept[0]) + 1 - len(kept)):
        body.notes.append(f"Skipped {counted(gaps, 'empty row')}.")
    if not (body.numeric or options.training):
        return
    _drop_repeated_headers(body, layout.names)
    footer = [] if last else _footer(body)
    # A new case may be unreadable or equal the sums, so it takes a gap or a label to lose one.
    if not options.training or (footer and not body.filled[min(footer) - 1]):
        body.leave_out(footer, "as a footer")
    if not options.training:
        _drop_remarks(body)
    dropped = _drop_totals(body, last)
    if not (options.training or last):
        _drop_summaries_at_the_end(body, max(dropped, default=len(body.keep)))
    check_widths(body, layout)


def _drop_repeated_headers(body: Body, names: list[str]) -> None:
    same = body.keep & any(map(str.strip, names))
    for column, name in zip(body.columns, names, strict=False):
        if name.strip() and same.any():
            same &= column.is_among(frozenset({name.strip().lower()}))
    if (body.words[same] > 0).all() or len(names) > 3:
        body.leave_out(np.flatnonzero(same), "as a repeat of the header")


def _drop_remarks(body: Body) -> None:
    """Comments and section titles: text in the first cell and nothing that fits the table."""
    first = body.used[0]
    if not first.is_word.any() or len(body.used) < 2:
        return
    is_numeric = first in body.numeric
    is_comment = first.is_word & first.matches(r"^(#|//)") & (is_numeric | (body.numbers == 0))
    is_alone = first.is_word & (body.filled == 1) & is_numeric
    body.leave_out(np.flatnonzero(is_comment | is_alone), "as a remark")


def _footer(body: Body) -> list[int]:
    if not len(kept := np.flatnonzero(body.keep)):
        return []
    width = float(np.median(body.filled[kept[:1000]]))
    footer: list[int] = []
    pending: list[int] = []  # these go only if a gap or a clearer footer row comes above them
    for row in kept[:0:-1][:LONGEST_FOOTER]:
        opening = next(column for column in body.used if column.is_filled[row])
        if not opening.is_word[row]:
            break
        text = opening.spelt(row)
        is_alone, has_numbers = body.filled[row] == 1, body.numbers[row] > 0
        if has_numbers and opening.is_among(frozenset({text.lower()})).sum() > 1:
            break  # a level, such as "5 or more"
        is_prose = ":" in text or text.startswith(("*", "(", "©")) or len(text.split()) > 2
        is_misplaced = opening in body.numeric
        if (
            (is_alone and (is_prose or is_misplaced))
            or (not has_numbers and body.words[row] and (is_misplaced or body.filled[row] < width))
            or (is_misplaced and (is_prose or body.words[row] > body.numbers[row]))
            or (text.endswith(":") and body.filled[row] <= 2)
        ):
            footer += [*pending, row]
            pending = []
        elif body.filled[row] <= 2 and (is_alone or FOOTER_LABEL.search(text)):
            pending.append(row)
            if not body.filled[row - 1]:
                footer += pending
                pending = []
        else:
            break
    return footer


def _labelled(body: Body, pattern: str, most: float) -> Mask:
    """A label that keeps coming back, as in Good, Average, Poor, is a category."""
    found = np.zeros_like(body.keep)
    for column in [column for column in body.used if column.is_word.any()][:JUDGED_COLUMNS]:
        is_label = column.matches(pattern)
        found |= is_label & (column in body.numeric or is_label.sum() <= most)
    return found & body.keep


def _drop_totals(body: Body, last_row: int | None) -> list[int]:
    """Rows anywhere that say so, and hold sums or means. One that was set as the last stays."""
    most = max(3, min(1_000, body.keep.sum() / 3))
    is_total, is_average = (_labelled(body, label, most) for label in (TOTAL, AVERAGE))
    is_either = is_total | is_average
    is_either[last_row - body.first_row if last_row else len(is_total) :] = False
    is_data = body.keep & ~is_either & ~_labelled(body, STATISTIC, 8)
    if not len(data := np.flatnonzero(is_data)):
        return []
    totals, doubtful, previous = [], [], 0
    for row in np.flatnonzero(is_either).tolist():
        # One column is enough: the others may hold means, or sums of unrounded values.
        group, previous = data[slice(*np.searchsorted(data, [previous, row]))], row
        if not is_total[row]:
            means = (_agreement(body, row, rows, np.mean, 0.005) for rows in (group, data))
            totals += [row] if any(len(agree) > 1 and all(agree) for agree in means) else []
            continue
        has_sums = any(any(_agreement(body, row, rows, np.sum, 0.005)) for rows in (group, data))
        if has_sums or (row > data[-1] and body.words[row]):
            totals.append(row)
        elif row > data[-1]:
            doubtful.append(row)
    body.leave_out(totals, "as totals or other summaries")
    if doubtful:
        body.notes.append(
            f"Kept {body.named(doubtful)} as data: it is labelled as a total, but does not hold "
            "the sums."
        )
    return totals


def _agreement(body: Body, row: int, rows: Rows, measure: Measure, tolerance: float) -> list[bool]:
    """For each number in the row, whether it is this measure of its column's `rows`."""
    agree = []
    for column in body.numeric[:JUDGED_COLUMNS]:
        if np.isfinite(value := column.numbers[row]) and value:
            values = (values := column.numbers[rows])[np.isfinite(values)]
            with np.errstate(all="ignore"):
                expected = measure(values) if len(values) > (measure is not np.sum) else np.nan
                agree.append(bool(np.isclose(value, expected, tolerance, 0)))
        if len(rows) > 10_000 and agree == [False] * 3:  # each column of a long table takes a while
            break
    return agree


def _drop_summaries_at_the_end(body: Body, last_total: int) -> None:
    """Last rows that are labelled or short, and hold one measure of the columns above."""
    kept, is_named = np.flatnonzero(body.keep), _labelled(body, STATISTIC, 8)
    is_labelled, usual = is_named | (body.words > 0), body.filled[kept[:3]].min(initial=2**14)

    def is_summary(row: int, data: Rows, is_among_them: bool = False) -> bool:
        if is_named[row] and body.words[row]:
            return True
        if is_labelled[row] or is_among_them:
            marks = (_agreement(body, row, data, measure, 0.01) for measure in MEASURES)
            enough = 0.5 if is_named[row] else 0.99
            return any(sum(agree) > max(enough * len(agree), 1 - is_named[row]) for agree in marks)
        is_odd = body.filled[row] < usual or body.follows_gap(row)
        marks = (_agreement(body, row, data, measure, 1e-4) for measure in (np.sum, np.mean))
        return bool(is_odd) and any(agree and all(agree) for agree in marks)

    for count in range(max(len(kept) - MOST_SUMMARIES, 2), len(kept)):
        if is_summary(kept[count], kept[:count], kept[count] == last_total + 1):
            found = [row for row in kept[count + 1 :] if is_summary(row, kept[:count], True)]
            body.leave_out([kept[count], *found], "as totals or other summaries")
            return
    if len(kept) < 4:
        return
    if all((agree := _agreement(body, kept[-1], kept[:-1], np.sum, 1e-4)) or [False]):
        if len(kept) > TINY_TABLE_ROWS and len(agree) > 1:
            body.leave_out(kept[-1:], "as totals, since it holds the sums of the rows above")
        else:
            body.notes.append(
                f"Kept {body.named(kept[-1:])} as data, though it equals the sums above it."
            )
