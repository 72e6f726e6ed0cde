"""Rows that are alike, set under one another, so that each column is one series of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.lazy import lazy
from gd_core.teaching.checking.labels import Kind, Label
from gd_core.teaching.checking.printout import Number, Row


@dataclass(frozen=True, eq=False)
class Block:
    """One row for each iteration that was reported."""

    rows: Sequence[Row]
    counter: Ints | None = None  # the iterations as she numbered them

    @lazy
    def values(self) -> Floats:
        return np.array([[number.value for number in row] for row in self.rows])

    @lazy
    def labels(self) -> list[Label]:
        labels = [number.label for number in self.rows[0]]
        # A name such as "cost" is the first number's alone, unless another layout makes a list.
        labels = [
            Label() if one.names_one_number and one in labels[:i] else one
            for i, one in enumerate(labels)
        ]
        if any(label.words == "a" for label in labels):  # y = a + bx, or y = ax + b
            return [Label() if label.words in ("a", "b") else label for label in labels]
        return labels

    @lazy
    def units(self) -> Floats:
        """One in each number's last place.

        A whole number borrows the others' precision: 7 among 15.333 means 7.000, and 43500 among
        35200 means three digits.
        """
        places = np.array([[n.place or 0 for n in row] for row in self.rows])
        is_whole = np.array([[n.place is None for n in row] for row in self.rows])
        is_sized = np.isfinite(self.values) & (self.values != 0)
        leading = np.floor(np.log10(abs(np.where(is_sized, self.values, 1))))
        whole_digits = [
            len(n.text.strip("-+.0")) for row in self.rows for n in row if n.place is None
        ]
        digits = max([3, *whole_digits, *(leading - places + 1)[is_sized & ~is_whole]])
        finest = places[is_sized].min() if is_sized.any() else -8
        finest = np.where(
            leading < 1, min(finest, -1 - is_whole.all()), finest
        )  # or 1 passes for 0.6
        borrowed = np.where(
            is_sized, np.maximum(finest, leading - digits + 1), np.minimum(finest, -2)
        )
        return 10.0 ** np.where(is_whole, borrowed, places)

    @lazy
    def is_telling(self) -> Bools:
        """A zero or a single digit would fit some series or other by luck."""
        return np.isfinite(self.values) & (abs(self.values) >= 5 * self.units)

    @lazy
    def may_be_single_precision(self) -> bool:
        values = np.where(abs(self.values) < 1e38, self.values, 0)
        return bool(
            (
                abs(values.astype(np.float32) - values) <= 0.51 * self.units + 1e-15 * abs(values)
            ).all()
        )


Layout = list[Block]  # one way to arrange a part of the printout


def parts_of(rows: list[Row], width: int) -> list[list[Layout]]:
    """The printout's parts, each with its possible layouts, the likeliest first.

    `width` is the number of coefficients.
    """
    rows = [piece for row in rows for piece in _records(row, width)]
    alike: dict[tuple[object, ...], list[Row]] = {}
    for row in rows:
        alike.setdefault(_shape(row), []).append(row)
    repeated = [group for group in alike.values() if len(group) > 1]
    parts = [_layouts(group, width) for group in _side_by_side(repeated, rows)]
    for is_single, run in groupby(rows, lambda row: len(alike[_shape(row)]) == 1):
        if is_single:
            parts += [_layouts_of_singles(record, width) for record in _single_records(list(run))]
    return parts


def _joined(rows: Sequence[Row]) -> Row:
    return [number for row in rows for number in row]


def _shape(row: Row) -> tuple[object, ...]:
    """What is left of a row once its numbers are masked."""
    labels = tuple(number.label for number in row)
    has_counter = any(label.kind is Kind.COUNTER for label in labels)
    is_numbered = has_counter or (len(row) > 1 and row[0].place is None and row[0].value > 1)
    # Bare rows of any length may be one wrapped list, but after "..." their place is unknown.
    return (labels if len(set(labels)) > 1 else labels[:1]), 0 if has_counter else row[
        0
    ].stretch * (not is_numbered)


def _records(row: Row, width: int) -> Iterator[Row]:
    """A line that holds several iterations, as a list of arrays does, is cut into them."""
    if width == 1:  # so w1 and w2 can only be one coefficient at two iterations
        row = [replace(n, label=replace(n.label, index=None)) for n in row]
    marks = [(n.label, i == 0 or n.bracket != row[i - 1].bracket) for i, n in enumerate(row)]
    marks = marks if all(n.bracket for n in row) else [(label, False) for label, _ in marks]
    sizes = (
        size for size in range(2, min(len(row) // 2, 2 * width + 3) + 1) if len(row) % size == 0
    )
    size = next((s for s in sizes if len(set(marks[:s])) > 1 and marks[s:] == marks[:-s]), len(row))
    return (row[first : first + size] for first in range(0, len(row), size))


def _side_by_side(groups: list[list[Row]], rows: list[Row]) -> Iterator[list[Row]]:
    """Lines that take turns are one record. Others take the number of the line that opens them."""
    order = sorted((row[0].position, g) for g, group in enumerate(groups) for row in group)
    counters = [n for row in rows for n in row if n.label.kind is Kind.COUNTER]
    left = list(range(len(groups)))
    while left:
        turns = [left.pop(0)]
        for other in [g for g in left if len(groups[g]) == len(groups[turns[0]])]:
            seen = [g for _, g in order if g in (*turns, other)]
            if seen == [*turns, other] * len(groups[other]):
                turns.append(left.pop(left.index(other)))
        merged = [_joined(lines) for lines in zip(*(groups[g] for g in turns), strict=True)]
        if counters and not any(n.label.kind is Kind.COUNTER for n in merged[0]):
            places = (
                np.searchsorted([n.position for n in counters], [r[0].position for r in merged]) - 1
            )
            opened = [[counters[place], *row] for place, row in zip(places, merged, strict=True)]
            if places[0] >= 0 and (np.diff(places) > 0).all():
                merged = opened
            elif places[0] >= 0 and len({len(row) for row in merged}) == 1:
                # Each counter is followed by a vector printed downwards.
                merged = [
                    [counters[place], *(n for row in same for n in row[1:])]
                    for place, same in (
                        (p, [r for q, r in zip(places, opened, strict=True) if q == p])
                        for p in np.unique(places)
                    )
                ]
        yield merged


def _single_records(rows: list[Row]) -> Iterator[list[Row]]:
    """Neighbouring lines that occur once, cut where one says again what an earlier one said."""
    record: list[Row] = []
    for row in rows:
        said = {_role(n.label) for line in record for n in line} - {None}
        if any(_role(n.label) in said for n in row):
            yield record
            record = []
        record.append(row)
    yield record


def _role(label: Label) -> object:
    if label.kind in (Kind.COEFFICIENT, Kind.GRADIENT):
        return label.kind, label.index, label.parameter
    return label.kind if label.kind in (Kind.COUNTER, Kind.COST) else None


def _layouts_of_singles(lines: list[Row], width: int) -> list[Layout]:
    if len(lines) == 1:
        return _layouts(lines, width)
    together = _layouts([_joined(lines)], width)
    if len({len(line) for line in lines}) == 1 < len(lines[0]):  # a line for each series
        together += _with_counters([list(column) for column in zip(*lines, strict=True)], width)
    if any(
        n.label.kind is Kind.COUNTER and not n.label.words.endswith("s") for n in _joined(lines)
    ):
        return together
    # "Initial cost" above "final θ" is of another iteration. The coefficients stay together.
    own = [line for line in lines if any(n.label.kind is Kind.COEFFICIENT for n in line)]
    apart = [[_joined(own)]] * bool(own) + [[line] for line in lines if line not in own]
    return [*together, [block for rows in apart for block in _layouts(rows, width)[0]]]


def _layouts(rows: list[Row], width: int) -> list[Layout]:
    lengths = {len(row) for row in rows}
    flat = _joined(rows)
    tables = [rows] * (len(lengths) == 1)
    if len({number.label for number in flat}) == 1:
        if len(lengths) > 1 or len(rows) == 1 or lengths == {1}:  # a plain list
            sizes = [size for size in dict.fromkeys([width, 1, width + 1, width - 1]) if size]
            tables += [_reshaped(flat, size) for size in sizes if len(flat) % size == 0]
        elif len(rows) in (width, width + 1):  # a column for each iteration, as in Octave
            tables.append([list(column) for column in zip(*rows, strict=True)])
    if lengths == {2} and len(rows) == width and _counts_up([row[0] for row in rows]):
        tables.append([[row[1] for row in rows]])  # a pandas Series
    layouts = [layout for table in tables for layout in _with_counters(table, width)]
    if len(lengths) > 1:
        sized = ([row for row in rows if len(row) == length] for length in sorted(lengths))
        layouts.append([block for same in sized for block in _with_counters(same, width)[0]])
    return layouts


def _reshaped(flat: Row, size: int) -> list[Row]:
    return [flat[first : first + size] for first in range(0, len(flat), size)]


def _with_counters(rows: list[Row], width: int) -> list[Layout]:
    """The block under each choice of the column that counts iterations."""
    columns = [list(column) for column in zip(*rows, strict=True)]
    named = [column for column in columns if column[0].label.kind is Kind.COUNTER]
    kept = [
        c
        for c in columns
        if c[0].label.kind not in (Kind.COUNTER, Kind.ASIDE) and not _is_constant(c)
    ]

    def without(counter: Row | None) -> Layout:
        left = [column for column in kept if column is not counter]
        steps = (
            None
            if counter is None
            else np.array([min(n.value, 1e15) for n in counter], dtype=np.int64)
        )
        return [Block([list(row) for row in zip(*left, strict=True)], steps)] if left else []

    if named:
        # Of an epoch and a step, the one that changes in every row.
        return [without(max(named, key=lambda column: len({n.value for n in column})))]
    likely = [
        column
        for column in kept
        if column[0].label.kind is Kind.UNKNOWN
        and _counts_up(column)
        and (len(rows) > 1 or column[0].label.words or len(kept) > width)
    ]
    return [without(counter) for counter in (*likely[:2], None)]


def _counts_up(column: Row) -> bool:
    is_whole = all(n.place is None and "." not in n.text and n.value >= 0 for n in column)
    return is_whole and all(a.value < b.value for a, b in pairwise(column))


def _is_constant(column: Row) -> bool:
    """The same count in every row, as in "of 1000", or a count in a line of prose."""
    first: Number = column[0]
    is_count = first.label.kind is Kind.UNKNOWN and first.place is None and "." not in first.text
    return (
        is_count
        and len(column) > 1
        and first.value > 0
        and {n.value for n in column} == {first.value}
    )
