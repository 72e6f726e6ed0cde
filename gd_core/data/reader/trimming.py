"""Find the rows below the header that are not data. Each kind that goes gets a note."""

import numpy as np

from gd_core.data.reader.body import Body
from gd_core.data.reader.cells import Cells
from gd_core.data.reader.layout import Layout
from gd_core.data.reader.options import Options
from gd_core.data.reader.summaries import MOST_COLUMNS, SAMPLE_ROWS, drop_summaries
from gd_core.data.reader.table_shape import check_widths, keep_first_table
from gd_core.phrases import counted

LONGEST_FOOTER = 30


def room_to_trim(columns: list[Cells]) -> int:
    """The bytes that a `Body` and its trimming may take. Most go on the search for summaries."""
    rows, judged = len(columns[0].numbers), min(len(columns), MOST_COLUMNS)
    words = max(int(min(c.is_word.sum(), 2 * c.is_number.sum())) for c in columns)  # among numbers
    search = judged * (400 * min(rows, SAMPLE_ROWS) + 16 * min(rows, 20 * SAMPLE_ROWS))
    return rows * (28 + 20 * min(judged, 3)) + 60 * words + 2_000 * len(columns) + search


def trim(body: Body, layout: Layout, options: Options) -> None:
    if last := options.last_row:
        body.leave_out(np.arange(max(last + 1 - body.first_row, 0), len(body.keep)), "as you asked")
    elif not options.training:
        keep_first_table(body, layout, options.header_row is not None or bool(options.first_row))
    if not body.keep.all() and (gaps := np.count_nonzero(~np.trim_zeros(body.keep))):
        body.notes.append(f"Skipped {counted(int(gaps), 'empty row')}.")
    if not (body.numeric or options.training):
        return
    _drop_repeated_headers(body, layout.names)
    footer = [] if last else _footer(body)
    # A new case may be unreadable or equal the sums, so it takes a gap or a label to lose one.
    if not options.training or (footer and not body.filled[min(footer) - 1]):
        body.leave_out(footer, "as a footer")
    if not options.training and len(body.used) > 1 and body.used[0].is_word.any():
        # Comments and section titles: text in the first cell and nothing that fits the table.
        first, is_numeric = body.used[0], body.used[0] in body.numeric
        is_comment = first.matches(r"^(#|//)") & (is_numeric | (body.numbers == 0))
        is_alone = (body.filled == 1) & is_numeric
        body.leave_out(np.flatnonzero(first.is_word & (is_comment | is_alone)), "as a remark")
    if body.numeric and np.count_nonzero(body.keep) > 2:
        drop_summaries(body, options)
    check_widths(body, layout)


def _drop_repeated_headers(body: Body, names: list[str]) -> None:
    same = body.keep & any(map(str.strip, names))
    for column, name in zip(body.columns, names, strict=False):
        if name.strip() and same.any():
            same &= column.is_among(frozenset({name.strip().lower()}))
    if (body.words[same] > 0).all() or len(names) > 3:
        body.leave_out(np.flatnonzero(same), "as a repeat of the header")


def _footer(body: Body) -> list[int]:
    """The last rows that open with words, and have words or nothing in place of the numbers."""
    footer: list[int] = []
    for row in np.flatnonzero(body.keep)[:0:-1][:LONGEST_FOOTER]:
        opening = next(column for column in body.used if column.is_filled[row])
        text, numbers, filled = opening.spelt(row), body.numbers[row], body.filled[row]
        is_prose = ":" in text or text.startswith(("*", "(", "©")) or len(text.split()) > 2
        is_set_off = is_prose or body.follows_gap[max(row - 3, 0) : row + 1].any()
        if opening in body.numeric:
            is_footer = is_prose or body.words[row] > numbers
        else:
            is_short = body.words[row] and not numbers and filled < len(body.used)
            is_footer = is_short or (is_set_off if filled == 1 else filled == 2 and text[-1] == ":")
        is_level = numbers and opening.is_among(frozenset({text.lower()})).sum() > 1  # "5 or more"
        if is_level or not (opening.is_word[row] and is_footer):
            break
        footer.append(row)
    return footer
