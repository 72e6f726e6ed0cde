"""Find the rows below the header that are not data. Each kind that goes gets a note."""

import re

import numpy as np

from gd_core.data.reader.body import Body
from gd_core.data.reader.cells import Mask
from gd_core.data.reader.layout import Layout
from gd_core.data.reader.options import Options
from gd_core.data.reader.phrases import counted
from gd_core.data.reader.shape import check_widths, keep_first_table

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
    if not options.training:
        _drop_remarks(body)
    _drop_labelled_summaries(body, with_statistics=not options.training)
    if not options.training:
        _drop_unlabelled_totals(body)
    check_widths(body, layout)


def _drop_repeated_headers(body: Body, names: list[str]) -> None:
    if not any(name.strip() for name in names):
        return
    same = body.keep.copy()
    for column, name in zip(body.columns, names, strict=False):
        if name.strip() and same.any():
            same &= column.is_among(frozenset({name.strip().lower()}))
    if (body.words[same] > 0).all() or len(names) > 3:
        body.leave_out(np.flatnonzero(same), "as a repeat of the header")


def _drop_remarks(body: Body) -> None:
    """Comments and section titles: text in the first cell and nothing that fits the table."""
    first = body.used[0]
    if first.text is None or len(body.used) < 2:
        return
    is_numeric = any(first is column for column in body.numeric)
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
        is_misplaced = any(opening is column for column in body.numeric)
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
    totals = np.zeros_like(body.keep)
    statistics, misplaced = totals.copy(), totals.copy()
    for column in [column for column in body.used if column.is_word.any()][:3]:
        is_total, is_statistic = column.matches(TOTAL), column.matches(STATISTIC) & with_statistics
        if any(column is numeric for numeric in body.numeric):
            if column is body.used[0] or column is body.used[-1]:
                misplaced |= is_total | is_statistic
            continue
        # A label that keeps coming back, as in Good, Average, Poor, is a category.
        if is_total.sum() <= max(3, min(1_000, body.keep.sum() / 3)):
            totals |= is_total
        if is_statistic.sum() <= 8:
            statistics |= is_statistic
    totals, statistics = totals & body.keep & ~misplaced, statistics & body.keep & ~misplaced
    data = body.keep & ~(totals | statistics | misplaced)
    if not data.any():
        return
    last_data_row = np.flatnonzero(data)[-1] if statistics.any() or totals.any() else 0
    summaries, doubtful = np.flatnonzero(misplaced).tolist(), []
    previous = 0
    for row in np.flatnonzero(totals).tolist():
        if _sums_up(body, row, data, previous) or _sums_up(body, row, data, 0, len(data)):
            summaries.append(row)
        elif row > last_data_row:
            doubtful.append(row)
        previous = row
    for row in np.flatnonzero(statistics).tolist():
        if row > last_data_row and _is_statistic(body, row, data):
            summaries.append(row)
    body.leave_out(summaries, "as totals or other summaries")
    if doubtful:
        body.notes.append(
            f"Kept {body.named(doubtful)} as data: it is labelled as a total, but does not hold "
            "the sums."
        )


def _agreeing_sums(body: Body, row: int, data: Mask, rows: slice, tolerance: float) -> list[bool]:
    with np.errstate(invalid="ignore", over="ignore"):
        return [
            bool(np.isclose(value, np.nansum(column.numbers[rows][data[rows]]), tolerance, 0))
            for column in body.numeric
            if np.isfinite(value := column.numbers[row]) and value != 0
        ]


def _sums_up(body: Body, row: int, data: Mask, start: int, stop: int | None = None) -> bool:
    # One column is enough: the others may hold means, or sums of unrounded values.
    return any(_agreeing_sums(body, row, data, slice(start, stop or row), 0.005))


def _is_statistic(body: Body, row: int, data: Mask) -> bool:
    label = " ".join(c.spelt(row) for c in body.used if c.is_word[row]).lower()
    agree = []
    for column in body.numeric:
        values = column.numbers[data & np.isfinite(column.numbers)]
        if len(values) < 3 or not np.isfinite(column.numbers[row]):
            continue
        with np.errstate(invalid="ignore", over="ignore"):
            if "min" in label or "max" in label:
                expected = [values.min() if "min" in label else values.max()]
            elif "count" in label or "median" in label:
                expected = [len(values) if "count" in label else np.median(values)]
            elif label.startswith("s"):
                expected = [values.std(), values.std(ddof=1)]
            else:
                expected = [values.mean()]
            agree.append(bool(np.isclose(column.numbers[row], expected, 0.01, 0).any()))
    return 2 * sum(agree) > len(agree)


def _drop_unlabelled_totals(body: Body) -> None:
    kept = np.flatnonzero(body.keep)
    if len(kept) < 4:
        return
    row, data = int(kept[-1]), body.keep
    # The first column settles most tables, and spares a pass over all the others.
    first = next((c.numbers for c in body.numeric if abs(c.numbers[row]) > 0), None)
    with np.errstate(invalid="ignore", over="ignore"):
        if first is None or not np.isclose(first[row], np.nansum(first[kept[:-1]]), 1e-4, 0):
            return
    agree = _agreeing_sums(body, row, data, slice(0, row), 1e-4)
    if not agree or not all(agree):
        return
    has_blank_label = body.filled[row] < body.filled[kept[:-1]].min()
    if has_blank_label or (len(kept) > TINY_TABLE_ROWS and len(agree) > 1):
        body.leave_out([row], "as totals, since it holds the sums of the rows above")
    else:
        body.notes.append(
            f"Kept {body.named([row])} as data, though it equals the sums of the rows above."
        )
