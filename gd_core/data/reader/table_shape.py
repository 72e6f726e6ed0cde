"""Hold the rows to one shape. A few misfits get a note; many would make a wrong model."""

import numpy as np

from gd_core.data.reader.body import Body
from gd_core.data.reader.layout import Layout, find_layout
from gd_core.data.reader.spelling import is_word
from gd_core.errors import DataError
from gd_core.phrases import counted, rows_named

MOST_MISFITS = 0.2
MOST_HEADINGS = 100
LONGEST_HEADING = 20


def keep_first_table(body: Body, layout: Layout, is_chosen: bool) -> None:
    """Leave out further tables. Unless the first was chosen, it must be the largest."""
    if not (headings := _headings(body, layout.names)):
        return
    starts, headers = zip(*headings, strict=True)
    sizes = [part.sum() for part in np.split(body.numbers > 0, starts)]
    rows = [layout.header_row, *(header + body.first_row for header in headers)]
    if (largest := int(np.argmax(sizes))) and not is_chosen:
        raise DataError(
            f"The file holds more than one table, with headers in "
            f"{rows_named(filter(None, rows))}. To read the largest, set the header row to "
            f"{rows[largest]} ({body.quoted(headers[largest - 1])})."
        )
    body.keep[starts[0] :] = False
    body.notes.append(
        f"Left out row {starts[0] + body.first_row} and all below it, where another table follows. "
        f"To read that one, set the header row to {rows[1]}."
    )


def _headings(body: Body, names: list[str]) -> list[tuple[int, int]]:
    """Where each further table starts, with its title if it has one, and where its header is."""
    is_text = (body.numbers == 0) & (body.words > 0) & (body.filled > 1)
    is_text[:1] = False
    # Strays lie among the data; a heading follows a gap or a title, or has several words.
    is_text[1:] &= (body.numbers[:-1] == 0) | (body.words[1:] > 1)
    data = np.flatnonzero(body.numbers if is_text.any() else [])  # a long table takes a while
    runs = np.unique(np.searchsorted(data, np.flatnonzero(is_text)))
    runs = runs[(runs > 0) & (runs < len(data))][:MOST_HEADINGS]
    found = [_heading(body, names, int(data[run - 1]) + 1, int(data[run])) for run in runs]
    return [heading for heading in found if heading]


def _heading(body: Body, names: list[str], start: int, stop: int) -> tuple[int, int] | None:
    """Judge the rows without numbers from `start` to `stop`, where the data go on."""
    start = max(start, stop - LONGEST_HEADING)
    head = [body.cells(row) for row in range(start, min(stop + 5, len(body.keep)))]
    if not start <= (header := start + find_layout(head, None).header_row - 1) < stop:
        return None
    cells = [cell.lower() for cell in head[header - start] if cell]
    own = [name.strip().lower() for name in names if name.strip()]
    title = [row for row in range(start, header) if body.filled[row]]
    if body.words[start - 1] and body.follows_gap[start - 1]:  # such as "Results for 2019"
        title.insert(0, start - 1)
    found = min([*title, header]), header
    if cells == own:  # without a title, it only joins two exports
        return found if title else None
    if len(set(cells)) < len(cells) or not all(map(is_word, cells)) or cells[0].startswith("#"):
        return None
    spare = len(cells) - cells[0].endswith(":") - int(body.filled[stop : stop + 5].max())
    fits = spare == 0 or (spare == -1 and not head[header - start][0])
    has_title = any(body.filled[row] < len(cells) or body.follows_gap[row] for row in title)
    is_like_header = body.words[header] > 2 or set(own) & set(cells)
    is_set_off = has_title or body.follows_gap[header]
    return found if (fits and (is_set_off or is_like_header)) or (spare > 0 and has_title) else None


def check_widths(body: Body, layout: Layout) -> None:
    """A row with too many or too few cells may have them in the wrong columns."""
    if (width := layout.width) is None:
        return
    is_long, is_remarked = np.zeros_like(body.keep), body.keep.copy()
    for column in body.columns[width:]:
        is_long |= column.is_filled & body.keep
        is_remarked &= column.is_word | ~column.is_filled
    # After a full row of numbers, words are a remark and have shifted nothing.
    is_remarked &= is_long & (body.words == 0) & body.columns[width - 1].is_number
    if is_remarked.any() and len(rows := np.flatnonzero(is_remarked)) <= body.keep.sum() / 2:
        body.notes.append(f"Ignored the words after the last column in {body.named(rows)}.")
        is_long &= ~is_remarked
    # A row is short if it ends before the last column of numbers.
    ends = [end for end, column in enumerate(body.columns[:width], 1) if column.is_number.any()]
    long = np.flatnonzero(is_long)
    short = np.flatnonzero(body.keep & np.less(layout.lengths, max(ends, default=1)))
    most = MOST_MISFITS * body.keep.sum()
    if len(long) > most:
        raise DataError(
            f"There are more than the expected {counted(width, 'cell')} in {body.named(long)}. Put "
            "each record on one line and quotes around cells that hold the separator, or set the "
            "separator or the header row."
        )
    if len(short) >= max(3, most) and not layout.may_end_early:
        raise DataError(
            f"There are too few cells in {body.named(short)}, so the rows do not form one table. "
            "If a record spans several lines, put it on one; if values are missing, write NA for "
            "them; if other lines stand above the table, delete them or set the header row."
        )
    body.leave_out(long, f"for having more than {counted(width, 'cell')}")
    if len(short):
        body.notes.append(f"There are too few cells in {body.named(short)}; the rest are missing.")
