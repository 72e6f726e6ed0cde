"""Find the rows below the header that are not data. Each kind that goes gets a note."""

import re
from collections.abc import Callable, Iterator

import numpy as np

from gd_core.arrays import Floats
from gd_core.data.reader.body import Body, Rows
from gd_core.data.reader.layout import Layout
from gd_core.data.reader.options import Options
from gd_core.data.reader.table_shape import check_widths, keep_first_table
from gd_core.phrases import counted

LONGEST_FOOTER = 30
TINY_TABLE_ROWS = 10  # up to here, a last row can equal the sums by chance
TOTAL = (
    r"(?i)^\W*((grand|sub|overall)[- ]?)?(totals?|totale|totaal|totaux|sum|sums|summe|suma|somme"
    r"|gesamt|insgesamt|итого|всего|合计|合計|Σ|∑)(\W*$|[ :(])|(?i) (sub)?total:?$"
)
STATISTIC = (
    r"(?i)^\W*(mean|average|avg|mittelwert|moyenne|median|min|minimum|max|maximum|count"
    r"|sd|std|stdev|std\.? ?dev|standard deviation)\W*$"
)
Measure = Callable[[Floats], float]
MEASURES: dict[str, list[Measure]] = {  # by the first pattern that is in the label
    "min": [np.min],
    "max": [np.max],
    "count": [len],
    "median": [np.median],
    "^s": [np.std, lambda values: values.std(ddof=min(1, len(values) - 1))],
    "": [np.mean],
}
FOOTER_LABEL = re.compile(
    r"(?i)\b(rows|records|count|source|notes?|page|version|exported|generated|created|updated)\b"
)


def trim(body: Body, layout: Layout, options: Options) -> None:
    if not options.training:
        keep_first_table(body, layout, is_chosen=options.header_row is not None)
    kept = np.flatnonzero(body.keep)
    if len(kept) and (gaps := int(kept[-1] - kept[0]) + 1 - len(kept)):
        body.notes.append(f"Skipped {counted(gaps, 'empty row')}.")
    if not (body.numeric or options.training):
        return
    _drop_repeated_headers(body, layout.names)
    footer = _footer(body)
    # A new case may be unreadable or equal the sums, so it takes a gap or a label to lose one.
    if not options.training or (footer and not body.filled[min(footer) - 1]):
        body.leave_out(footer, "as a footer")
    if options.training:
        _drop_labelled_summaries(body, with_statistics=False)
    else:
        _drop_remarks(body)
        _drop_labelled_summaries(body, with_statistics=True)
        _drop_unlabelled_totals(body)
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


def _drop_labelled_summaries(body: Body, with_statistics: bool) -> None:
    totals, statistics, misplaced = np.zeros((3, len(body.keep)), dtype=bool)
    for column in [column for column in body.used if column.is_word.any()][:3]:
        is_total, is_statistic = column.matches(TOTAL), column.matches(STATISTIC) & with_statistics
        if column not in body.numeric:
            # A label that keeps coming back, as in Good, Average, Poor, is a category.
            totals |= is_total & (is_total.sum() <= max(3, min(1_000, body.keep.sum() / 3)))
            statistics |= is_statistic & (is_statistic.sum() <= 8)
        elif column in (body.used[0], body.used[-1]):
            misplaced |= is_total | is_statistic
    is_labelled = body.keep & (totals | statistics | misplaced)
    if not is_labelled.any() or not len(data := np.flatnonzero(body.keep & ~is_labelled)):
        return
    summaries, doubtful, previous = [], [], 0
    for row in np.flatnonzero(is_labelled).tolist():
        if totals[row] and not misplaced[row]:
            # One column is enough: the others may hold means, or sums of unrounded values.
            group, previous = data[slice(*np.searchsorted(data, [previous, row]))], row
            if any(any(_agreement(body, row, rows, [np.sum], 0.005)) for rows in (group, data)):
                summaries.append(row)
            elif row > data[-1]:
                doubtful.append(row)
        elif misplaced[row] or (row > data[-1] and _is_statistic(body, row, data)):
            summaries.append(row)
    body.leave_out(summaries, "as totals or other summaries")
    if doubtful:
        body.notes.append(
            f"Kept {body.named(doubtful)} as data: it is labelled as a total, but does not hold "
            "the sums."
        )


def _agreement(
    body: Body, row: int, rows: Rows, measures: list[Measure], tolerance: float
) -> Iterator[bool]:
    """For each number in the row, whether it is one of these measures of its column's `rows`."""
    for column in body.numeric:
        if np.isfinite(value := column.numbers[row]) and value:
            values = column.numbers[rows]
            values = values[np.isfinite(values)]
            with np.errstate(all="ignore"):
                expected = [measure(values) for measure in measures if len(values)]
                agrees = np.isclose(value, expected, tolerance, 0).any()
            yield bool(agrees)


def _is_statistic(body: Body, row: int, data: Rows) -> bool:
    label = " ".join(c.spelt(row) for c in body.used if c.is_word[row]).lower()
    measures = next(MEASURES[pattern] for pattern in MEASURES if re.search(pattern, label))
    agree = list(_agreement(body, row, data, measures, 0.01))
    return len(data) > 2 and 2 * sum(agree) > len(agree)


def _drop_unlabelled_totals(body: Body) -> None:
    if len(kept := np.flatnonzero(body.keep)) < 4:
        return
    row, data = kept[-1], kept[:-1]
    count = sum(0 < abs(column.numbers[row]) < np.inf for column in body.numeric)
    if not count or not all(_agreement(body, row, data, [np.sum], 1e-4)):
        return
    if body.filled[row] < body.filled[data].min() or (len(kept) > TINY_TABLE_ROWS and count > 1):
        body.leave_out([row], "as totals, since it holds the sums of the rows above")
    else:
        body.notes.append(
            f"Kept {body.named([row])} as data, though it equals the sums of the rows above."
        )
