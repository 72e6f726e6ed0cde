"""Find the header and the first data row among a table's first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from gd_core.data.reader.spelling import WITH_UNIT, is_quantity, is_word, read_number
from gd_core.errors import DataError
from gd_core.phrases import quoted, rows_named

HEAD_ROWS = 300
JUDGED_COLUMNS = 100  # enough to tell names from numbers, however wide the table
UNIT = re.compile(
    r"[(\[].*[)\]]|in .*|.*[%°$€£/²³].*|-+|[kcmµn]?(m|g|s|l|w|wh|j|n|pa|hz|v|a)[23]?|usd|eur|gbp"
    r"|sq\.? ?(ft|m)|ft2?|lbs?|mph|hp|deg ?[cf]?|min|h|years?|days?|count|units?|dollars|percent",
    re.IGNORECASE,
)
_TYPES = "int|float|double|numer|number|str|text|real$|contin|discr|categ"
NO_NAME = re.compile(rf"(?i)^({_TYPES})|( .+){{3}}")
YEAR = re.compile(r"(1[89]|20)\d\d|2100")
REMARK = re.compile(r"#.*|.*:")


@dataclass(frozen=True)
class Layout:
    header_row: int  # from 1; 0 means none
    names: list[str]  # as spelt; empty without a header
    body_start: int  # how many rows come before the data
    notes: list[str]
    width: int | None = None  # how many cells a row may have, where the file's form sets a bound
    lengths: ArrayLike = 0  # how many each has
    may_end_early: bool = False  # whether short rows only leave off blank cells
    above: Sequence[list[str]] = ()  # the rows before the data
    header_lines: int = 1
    end: int | None = None  # of the table's columns, where something else stands beside it


@dataclass(frozen=True)
class _Row:
    index: int
    cells: list[str]
    filled: list[str]
    numbers: int  # both counted only in the columns that hold numbers
    words: int


def find_layout(head: list[list[str]], header_row: int | None) -> Layout:
    if header_row == 0:
        return Layout(0, [], 0, [])
    if header_row and (header_row > len(head) or not "".join(head[header_row - 1]).strip()):
        raise DataError(f"Row {header_row} cannot be the header: it is empty or past the end.")
    if (folded := _under_groups(head)) and header_row in (None, folded[0]):
        header_row, head = folded[0], [*head[: folded[0] - 1], folded[1], *head[folded[0] :]]
    rows, numeric = _profile(head, header_row or 0)
    notes: list[str] = []
    if header_row:
        header, start = header_row - 1, header_row
        if len(rows) > 1 and _is_units(rows[0]) and not rows[0].numbers:
            start = rows[0].index + 1
    elif not rows:
        raise DataError("The file is empty: none of its cells holds anything.")
    else:
        header, start = _detect(rows, numeric, notes)

    notes[:0] = _skipped(head, 0, header if header >= 0 else start, "above the table")
    if header < 0:
        notes.append("No header was found, so the columns were given names.")
        return Layout(0, [], start, notes)
    lines = [head[header], *takewhile(_goes_on_naming, head[header + 1 : start])]
    notes += _skipped(head, header + len(lines), start, "under the header as units")
    names = [" ".join(filter(None, parts)) for parts in zip_longest(*lines)]
    return Layout(header + 1, names, start, notes, header_lines=len(lines))


def start_of_side_notes(head: list[list[str]]) -> int | None:
    """Where a full table ends in an empty column, if what follows is scattered or has no names."""
    columns = zip_longest(*(row[:JUDGED_COLUMNS] for row in head))
    is_filled = np.array([[*map(bool, cells)] for cells in columns], bool, ndmin=2).T
    margin = int(np.append(is_used := np.any(is_filled, 0), True).argmax())
    end = margin + int(np.append(is_used[margin:], False).argmin())
    table, rest = is_filled[:, margin:end], is_filled[:, end:][:, is_used[end:]]
    rows = np.flatnonzero(rest.any(1))
    if end - margin < 2 or len(rows) < 2 or table.sum() < 6 or table[table.any(1)].mean() <= 0.8:
        return None
    top = head[table.all(1).argmax()]
    beside = [cell for cell in top[end:] if cell and not YEAR.fullmatch(cell)]
    is_unnamed = beside and all(map(is_word, top[margin:end])) and not any(map(is_word, beside))
    is_scattered = rest[rows[0] : rows[-1] + 1].mean() < 0.6 and rest[rows[0]].mean() < 0.5
    return end if is_unnamed or (is_scattered and np.ptp(rows) >= len(rows)) else None


def starting_at(head: list[list[str]], found: Layout, first_row: int, may_move: bool) -> Layout:
    """With the data from this row on. Names right above it head a further table."""
    if first_row > len(head):
        raise DataError(f"Row {first_row} cannot be the first: it is past the end.")
    is_further = may_move and first_row > found.body_start + 1 and any(head[first_row - 2])
    if is_further and find_layout(head[first_row - 2 :], None).header_row == 1:
        return find_layout(head, first_row - 1)
    found = find_layout(head, 0) if found.header_row >= first_row else found
    notes = [f"The data start at row {first_row}, as you asked."]
    return replace(found, body_start=first_row - 1, notes=notes)


def _under_groups(head: list[list[str]]) -> tuple[int, list[str]] | None:
    """The header's row and its names, if names of groups, such as years, span those of columns."""
    for row, (upper, lower, below) in enumerate(zip(head, head[1:], head[2:], strict=False), 2):
        top, own, under = ([*filter(is_quantity, cells)] for cells in (upper, lower, below))
        pairs = list(zip_longest(upper, lower, fillvalue=""))
        groups = [next(filter(None, reversed(upper[: p + 1])), "") for p in range(len(pairs))]
        spanned = [name for (cell, name), g in zip(pairs, groups, strict=True) if g and not cell]
        is_named = all(map(YEAR.fullmatch, own)) and not (own and any(map(YEAR.fullmatch, under)))
        is_spanned = sum(map(bool, upper)) > 1 and any(spanned)
        if is_named and is_spanned and under and not any(map(UNIT.fullmatch, spanned)):
            names = [name or cell for cell, name in pairs]
            seen, grouped = Counter(filter(None, names)), zip(groups, names, strict=True)
            return row, [f"{g} {name}".strip() if seen[name] > 1 else name for g, name in grouped]
        if top or not is_named:
            break
    return None


def _goes_on_naming(cells: list[str]) -> bool:
    """Whether a row under the header holds the rest of the names, not units, types or prose."""
    filled = [cell for cell in cells if cell]
    others = sum(bool(UNIT.fullmatch(cell) or NO_NAME.search(cell)) for cell in filled)
    is_capitalised = any(cell[0].isupper() for cell in filled)
    return 3 * others < len(filled) and all(map(is_word, filled)) and is_capitalised


def runs_across(rows: list[list[str]]) -> bool:
    """Whether each row of filled cells is a name and its values, as exam papers print x and y."""
    if not 2 <= len(rows) <= 6 or len({len(row) for row in rows}) > 1:
        return False
    names = [row[0] for row in rows]
    needed = 3 if names[-1].lower() == "y" else len(rows) + 2
    return (
        len(rows[0]) >= needed
        and len(set(names)) == len(names)
        and all(is_word(row[0]) and not is_quantity(row[0]) for row in rows)
        and not any(is_word(cell) for row in rows for cell in row[1:])
        and (len(rows) == 2 or not _are_years(rows[0][1:]))
    )


def listed_names(head: list[list[str]], layout: Layout, width: int) -> Layout:
    """The layout with the names that stand one a line above rows of spaced cells, if they do."""
    rows = _filled_rows(head, 0, layout.body_start)
    run = list(takewhile(lambda row: all(map(is_word, head[row - 1])), reversed(rows)))[::-1]
    last = head[run[-1] - 1] if run else []
    if not len(last) < width == len(run) > 2 or all(map(UNIT.fullmatch, last)):
        return layout
    notes = [f"The names were read from {rows_named(run)}, one a line."]
    notes += _skipped(head, 0, run[0] - 1, "above the table")
    names = [" ".join(head[row - 1]) for row in run]
    return replace(layout, header_row=run[0], names=names, notes=notes, header_lines=width)


def _filled_rows(head: list[list[str]], start: int, stop: int) -> list[int]:
    return [index + 1 for index in range(start, stop) if "".join(head[index]).strip()]


def _skipped(head: list[list[str]], start: int, stop: int, where: str) -> list[str]:
    rows = _filled_rows(head, start, stop)
    examples = (quoted(" ".join(head[row - 1])) for row in rows[:1])
    return [f"Skipped {rows_named(rows)} {where} ({example})." for example in examples]


def _profile(head: list[list[str]], start: int) -> tuple[list[_Row], list[int]]:
    rows = ((index, head[index][:JUDGED_COLUMNS]) for index in range(start, len(head)))
    stripped = {index: list(map(str.strip, row)) for index, row in rows if "".join(row).strip()}
    numbers, words = {}, {}
    for index, cells in stripped.items():
        numbers[index] = {p for p, cell in enumerate(cells) if cell and is_quantity(cell)}
        words[index] = {p for p, c in enumerate(cells) if p not in numbers[index] and is_word(c)}
    # A word that recurs beside numbers, such as 4+, is a level and names nothing.
    seen = Counter((p, stripped[row][p]) for row in stripped if numbers[row] for p in words[row])
    # Titles and headers have no say in which columns hold numbers.
    most = max(map(len, numbers.values()), default=0)
    voters = [index for index in stripped if len(numbers[index]) > most // 2]
    number_votes = Counter(place for index in voters for place in numbers[index])
    word_votes = Counter(place for index in voters for place in words[index])
    numeric = {place for place, votes in number_votes.items() if votes >= word_votes[place]}
    profile = []
    for index, cells in stripped.items():
        names = [p for p in words[index] & numeric if not numbers[index] or seen[p, cells[p]] < 2]
        filled = [cell for cell in cells if cell]
        profile.append(_Row(index, cells, filled, len(numbers[index] & numeric), len(names)))
    return profile, sorted(numeric)


def _detect(rows: list[_Row], numeric: list[int], notes: list[str]) -> tuple[int, int]:
    """The index of the header (-1 for none) and of the row where the data start."""
    if not numeric:
        widest = max(rows, key=lambda row: len(row.filled))
        return widest.index, widest.index + 1
    sizes = sorted(len(row.filled) for row in rows if row.numbers)
    width = sizes[len(sizes) // 2]
    data = (n for n, row in enumerate(rows) if row.numbers and not _is_preamble(rows, n, width))
    first = next(data, 0)
    row, below = rows[first], rows[first + 1 :]
    above = [r for r in rows[:first] if _can_name(r, width)]
    has_full_header = bool(above) and len(above[-1].filled) >= len(row.filled) - (width > 2)
    if below and not has_full_header and _numbers_are_names(row, below, numeric):
        notes.append(f"Row {row.index + 1} was taken as the header, though it holds numbers.")
        return row.index, row.index + 1
    if not above and first and (last := rows[first - 1]).words >= min(2, width - 1) > 0:
        above = [last] if len(last.cells) >= width else []  # some columns have no name
    if not above:
        # A row with only labels and missing markers is still data.
        while first and not rows[first - 1].words and len(rows[first - 1].filled) >= width:
            first -= 1
        return -1, rows[first].index
    header = _best_header(above, sizes[len(sizes) * 4 // 5])
    start = header.index + 1
    for later in rows[:first]:
        if later.index >= start and (later.words > 1 or _is_units(later)):
            start = later.index + 1
    if row.index == start and below and row.words > row.numbers and _is_units(row):
        start += 1  # units such as "m, 1000, kg"
    return header.index, start


def _can_name(row: _Row, width: int) -> bool:
    if len(row.filled) == 1 and not row.cells[0] and width == 2:
        return row.words > 0  # R leaves the row numbers' name blank
    return row.words > 0 and len(row.filled) >= max(min(2, width), width / 2)


def _is_preamble(rows: list[_Row], position: int, width: int) -> bool:
    """Whether a row with a number in it is a title, or a detail such as "Rows: 392"."""
    row = rows[position]
    named_above = max((len(r.filled) for r in rows[:position] if _can_name(r, width)), default=0)
    is_short = len(row.filled) <= max(2, width // 2) and len(row.filled) < width
    is_remark = bool(REMARK.fullmatch(row.filled[0])) and is_word(row.filled[0])
    if named_above < width and (is_remark or len(row.cells) == 1 < width):
        return True
    if not (is_remark or row.words or (is_short and named_above < width)):
        return False
    for later, after in pairwise(rows[position + 1 : position + 40]):
        if _can_name(later, width) and later.words > later.numbers and after.numbers:
            return True
        if not later.words and later.numbers >= (1 if len(later.filled) >= width > 2 else 2):
            break
    return is_short and named_above < width and row.words > 0


def _best_header(candidates: list[_Row], width: int) -> _Row:
    """Group names come above the header and units below it; both have fewer distinct cells."""
    header = candidates[-1]
    for row in reversed(candidates[-4:-1]):
        if row.index != header.index - 1 and not _is_units(header):
            break
        is_prose = len(row.filled) > len(header.filled) >= width and not _is_units(header)
        if is_prose or row.numbers or REMARK.fullmatch(row.filled[0]):
            break
        distinct, own = len(set(row.filled)), len(set(header.filled))
        is_dated = any(re.match(r"\d+[-/.]\d+[-/.]\d+", cell) for cell in row.filled)
        is_blank_corner = not row.cells[0] and distinct == own - 1 and _is_units(header)
        text, lower = " ".join(row.filled), " ".join(header.filled)
        capitals = [line[0].isupper() and line[1:].islower() for line in (text, lower)]
        is_sentence = capitals == [True, False] and header.words > 1
        is_phrase = is_sentence or text.count(" ") > lower.count(" ") + 1
        is_title = is_phrase and distinct == own and not any(map(UNIT.fullmatch, header.filled))
        if is_dated or is_title or (distinct < own and not is_blank_corner):
            break
        header = row
    return header


def _is_units(row: _Row) -> bool:
    units = sum(bool(UNIT.fullmatch(cell)) for cell in row.filled)
    if not row.words:  # dashes can also be a data row's missing values
        return units == len(row.filled) and row.filled.count("-") > 1
    return 2 * units > len(row.filled)


def _numbers_are_names(row: _Row, below: list[_Row], numeric: list[int]) -> bool:
    """Years, wavelengths or pandas' 0, 1, 2… can name columns that hold nothing like them."""
    if row.words >= min(row.numbers, 2):
        return not any(WITH_UNIT.fullmatch(c) or re.search(r" \d+\.?\d*$", c) for c in row.filled)
    places = [place for place in numeric if _value(row, place) is not None]
    if not (places and all(row.cells[place].isdigit() for place in places)):
        return False
    values = np.array([[_value(one, p) for p in places] for one in (row, *below[:20])], float)
    names, under = values[0], values[1:][np.isfinite(values[1:])]
    has_label, fractions = len(row.filled) > len(names) or not row.cells[0], under != under.round()
    if _are_years([row.cells[place] for place in places]):
        if len(names) == 1:
            return has_label and not ((under >= 500) & (under <= 8000)).any()
        like_years = ((under >= 1800) & (under <= 2100) & ~fractions).sum()
        return bool((has_label or len(names) > 2) and like_years <= len(under) / 2)
    is_even = [len(set(steps)) == 1 and steps[0] for steps in np.diff(values[:2])]
    if len(names) < 2 or (names != np.arange(len(names))).any():
        is_apart = row.words > 0 or (has_label and 2 * fractions.sum() > len(under))
        return bool(len(names) > 2 and is_even[0] and not is_even[1] and is_apart)
    if not row.cells[0] and below[0].cells[0]:
        return True
    if len(names) == 2:  # (0, 1) also begins many a curve, whose x then only rises
        return bool(len(under) > 10 and fractions.all() and (np.diff(values[1:, 0]) < 0).any())
    return bool(not is_even[1] and (fractions.any() or (under > 10 * len(names)).all()))


def _value(row: _Row, place: int) -> float | None:
    cell = row.cells[place] if place < len(row.cells) else ""
    return read_number(cell, "," if cell.rfind(",") > cell.rfind(".") else ".")


def _are_years(cells: list[str]) -> bool:
    return all(map(YEAR.fullmatch, cells)) and sorted(set(cells)) in (cells, cells[::-1])
