"""The ways in which a block's columns could be numbers of a run, and its rows iterations."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, product
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Ints
from gd_core.teaching.checking.blocks import Block, Column
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.labels import Hint, has_word
from gd_core.teaching.checking.recipes import HAND_STEPS, Recipe

_HINTS = {Kind.COEFFICIENT: Hint.COEFFICIENT, Kind.GRADIENT: Hint.GRADIENT}
_MEASURES = {
    Kind.MSE: "mse|error",
    Kind.RMSE: "rmse",
    Kind.SSE: "sse|rss",
    Kind.TEST_COST: r"test\w*|val\w*",
}
_MOST_BESIDE = 12  # columns of a block that are looked at, beyond its vectors


@dataclass(frozen=True, eq=False)
class Placing:
    """Some of a block's columns, and the numbers of a run that they may follow."""

    columns: tuple[int, ...]
    roles: tuple[Role, ...]
    is_labelled: bool = False  # their labels say that they are of this kind
    is_vector: bool = False  # they belong together, so if some are known, all are


class Numbering(NamedTuple):
    steps: Ints  # how many updates came before each row
    spent: float  # the digits of evidence that it took to choose it
    counts: Ints | None = None  # those in the paste that it follows


def placings(block: Block, right: Recipe) -> Iterator[Placing]:
    p, lead = right.problem.n_parameters, int(right.problem.intercept)
    columns = block.columns[: 2 * p + _MOST_BESIDE]
    groups = [
        [j for j, _ in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1].group)
    ]
    firsts = {group[0] for group in groups}
    for kind, hint in _HINTS.items():
        if block.kind not in (None, kind):
            continue
        labelled = [j for j, column in enumerate(columns) if column.label.hint is hint]
        # After "cost = 0.7", further numbers may be anything.
        free = [
            j
            for j, one in enumerate(columns)
            if one.label.hint in (hint, Hint.UNKNOWN)
            or (one.label.hint is Hint.COST and j not in firsts)
        ]
        vectors = {
            tuple(one)
            for one in (*groups, labelled[:p], labelled[-p:])
            if len(one) == p and set(one) <= set(free)
        }
        windows = {tuple(free[j : j + p]) for j in range(len(free) - p + 1)[:_MOST_BESIDE]}
        for chosen in sorted(vectors | windows):
            own, is_labelled = [columns[j] for j in chosen], set(chosen) <= set(labelled)
            natural = tuple(Role(kind, place) for place in range(p))
            named = _named(own, kind) if is_labelled and lead else None
            last = [natural[1:] + natural[:1]] if lead and own[0].label.subscript is None else []
            for roles in [named] if named else [natural, *last]:
                yield Placing(chosen, roles, is_labelled, chosen in vectors)
        slopes = tuple(Role(kind, place) for place in range(lead, p))
        for j in range(len(free) - len(slopes) + 1)[:_MOST_BESIDE] if lead else ():
            chosen = tuple(free[j : j + len(slopes)])
            if all(columns[one].label.place != 0 for one in chosen):
                yield Placing(chosen, slopes, set(chosen) <= set(labelled))
        in_vectors = {j for one in vectors for j in one}
        for j in [one for one in free if one not in in_vectors][:_MOST_BESIDE]:
            label = columns[j].label
            is_any = [j] in groups and label.hint is hint and p <= _MOST_BESIDE
            for place in [label.place] if label.place is not None else range(p if is_any else lead):
                if place < p:
                    yield Placing((j,), (Role(kind, place),), label.hint is hint)
    if block.kind is not Kind.COEFFICIENT:
        yield from _of_costs(columns, right)


def _named(columns: list[Column], kind: Kind) -> tuple[Role, ...] | None:
    """If a label names a coefficient, as b does the intercept, the rest keep their order."""
    said = [column.label.place for column in columns]
    known = [place for place in said if place is not None]
    if not known or len(set(known)) < len(known) or max(known) >= len(said):
        return None
    rest = (place for place in range(len(said)) if place not in known)
    return tuple(Role(kind, next(rest) if place is None else place) for place in said)


def _of_costs(columns: list[Column], right: Recipe) -> Iterator[Placing]:
    samples = right.plan.method.samples_rows(right.problem)
    likely = sorted(range(len(columns)), key=lambda j: columns[j].label.hint is not Hint.COST)
    for j in likely[:_MOST_BESIDE]:
        label = columns[j].label
        if label.hint is Hint.SETTING:
            continue
        measures = [kind for kind, words in _MEASURES.items() if has_word(words, label.words)]
        is_test = Kind.TEST_COST in measures and right.problem.test_summary is not None
        kinds = [
            *(k for k in measures if k is not Kind.TEST_COST),
            Kind.COST,
            *([Kind.STEP_COST] if samples else []),
        ]
        for kind in [Kind.TEST_COST] if is_test else [] if Kind.TEST_COST in measures else kinds:
            yield Placing((j,), (Role(kind),), label.hint is Hint.COST or is_test)


def numberings(block: Block, right: Recipe, opens_with_start: bool) -> Iterator[Numbering]:
    """The likeliest first. A count may start at 0 or 1, precede the update, or be of epochs."""
    per_epoch = math.ceil(right.problem.n_rows / right.plan.method.rows_per_step(right.problem))
    rows = np.arange(len(block))
    given = []
    for counter in block.counts[:3]:
        counts = np.array([min(cell.value, 1e9) for cell in counter.cells], int)
        is_index = not counter.label.words and counts[-1] <= len(block)
        given.append((counts, None if is_index else counts))
    ways = product({1: 0, per_epoch: 0}, given + [(rows + 1, None)] * (not block.is_numbered))
    for rank, (size, (counts, said)) in enumerate(ways):
        for later, (shift, lag) in enumerate([(0, 0), (-1, 0), (1, 0), (0, 1), (1, 1)]):
            yield Numbering((counts + shift) * size - lag, 0.05 * rank + 0.01 * later, said)
    if block.is_numbered:
        yield from (Numbering(own - own[0], 1, own) for own, _ in given if opens_with_start)
        return
    if len(block) == 1:
        yield from (Numbering(rows + t, math.log10(t)) for t in range(3, HAND_STEPS + 1))
    elif right.has_closed_form:
        for stride, (first, more) in product((10, 100), [(0, 0), (0, 1), (1, 0), (1, -1)]):
            yield Numbering(stride * (rows + first) + more, 1)
