"""Which series of a run each column of a block is, and at which iterations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.lazy import lazy
from gd_core.teaching.checking.blocks import Block, Layout
from gd_core.teaching.checking.labels import Kind
from gd_core.teaching.checking.recipes import Series

Hint = Literal["betas", "costs"] | None  # what the numbers were given as
_STRIDES = np.array([*range(2, 51), 100, 150, 200, 250, 500, 1000, 2000, 2500, 5000, 10_000])
_PROBED_ROWS, _PROBED_COLUMNS, _CLOCKS_TRIED = 4, 6, 4


class Role(NamedTuple):
    kind: Kind
    parameter: int = 0
    lag: int = 0  # a cost or a gradient is often printed from before the update


@dataclass(frozen=True)
class Reader:
    """How strictly numbers are held to a run."""

    hint: Hint = None
    iteration: int | None = None  # if every number is known to be from this one
    reach: int = 2  # the latest iteration at which numbers without a counter are looked for
    units: float = 0.5  # how far off a number may be, in its last place
    cuts_off: bool = False  # digits are dropped, not rounded


@dataclass(frozen=True, eq=False)
class Match:
    block: Block
    steps: Ints
    roles: dict[int, Role]  # by column
    is_right: Bools  # for each number; False where it has no role

    @lazy
    def tally(self) -> Ints:
        """How many numbers are telling and right, right, wrong, and without a place."""
        right, placed = int(self.is_right.sum()), len(self.roles) * len(self.steps)
        telling = int((self.is_right & self.block.is_telling).sum())
        return np.array([telling, right, placed - right, self.is_right.size - placed])

    def against(self, series: Series, reader: Reader) -> "Match":
        """The same places, held to another run."""
        is_right = np.zeros_like(self.is_right)
        for column, role in self.roles.items():
            is_right[:, column] = _agreement(self.block, column, series, role, self.steps, reader)
        return replace(self, is_right=is_right)


def merit(matches: Sequence[Match]) -> tuple[int, ...]:
    telling, right, wrong, unplaced = sum((match.tally for match in matches), np.zeros(4, int))
    return not (wrong or unplaced) and right > 0, telling, -unplaced, -wrong


def match_parts(parts: Sequence[Sequence[Layout]], series: Series, reader: Reader) -> list[Match]:
    """For each part of a printout, the layout that fits this run best."""
    matches: list[Match] = []
    for layouts in parts:
        tried: list[list[Match]] = []
        for layout in layouts:
            tried.append([match_block(block, series, reader) for block in layout])
            if merit(tried[-1])[0]:
                break
        matches += max(tried, key=merit)
    return matches


def match_block(block: Block, series: Series, reader: Reader) -> Match:
    best = None
    for steps, is_assumed in _clocks(block, series, reader):
        match = _place(block, series, steps, reader)
        # A place far into the run is believed only if most numbers bear it out.
        slipped = (~match.is_right[:, list(match.roles)]).any(axis=1).sum()
        is_borne_out = match.tally[2] <= 1 or 4 * slipped <= len(steps) or len(steps) == 1
        is_credible = is_assumed or (is_borne_out and 2 * match.tally[1] > match.is_right.size)
        if best is None or (is_credible and merit([match]) > merit([best])):
            best = match
        if merit([best])[0]:
            break
    assert best is not None
    return best


def expected(series: Series, role: Role, steps: Ints, words: str = "") -> list[Floats]:
    """What a column may hold. Only the cost has more than one form."""
    at = (steps - role.lag).clip(0, len(series.costs) - 1)
    if role.kind is not Kind.COST:
        table = series.betas if role.kind is Kind.COEFFICIENT else series.gradients
        return [table[at, role.parameter]]
    squared = 2 * series.costs[at] / series.problem.weight
    mean = squared / series.problem.n_rows
    named = {"mse": mean, "sse": squared, "rss": squared, "rmse": np.sqrt(mean)}
    forms = [named[word] for word in words.split() if word in named]
    own = [] if series.step_costs is None else [series.step_costs[at]]
    return forms if "rmse" in words else [series.costs[at], *forms, *own]


def _clocks(block: Block, series: Series, reader: Reader) -> Iterator[tuple[Ints, bool]]:
    """Iterations that the rows may be from, and whether that needs no evidence."""
    rows, counter = np.arange(len(block.rows)), block.counter
    if reader.iteration is not None:
        yield np.full(len(rows), reader.iteration), True
    elif counter is not None:
        # Courses call the first update 0 or 1, and print before it or after it.
        shifts = {0: (1, 0), 1: (0, -1)}.get(int(counter.min()), (0, 1, -1))
        yield from ((counter + shift, True) for shift in shifts)
    else:
        yield from ((rows + first, True) for first in (1, 0))
        if reader.reach > 2:
            yield from ((steps, False) for steps in _searched_clocks(block, series, reader))


def _searched_clocks(block: Block, series: Series, reader: Reader) -> Iterator[Ints]:
    """Steady strides, and stretches anywhere in the run, by how many numbers they meet."""
    last, count = min(reader.reach, len(series.costs) - 1), len(block.rows)
    strides = np.tile(_STRIDES, 4) if count > 1 else _STRIDES[:0]
    firsts = np.concatenate([_STRIDES * 0, _STRIDES * 0 + 1, _STRIDES, _STRIDES + 1])[
        : len(strides)
    ]
    firsts, strides = (
        np.append(firsts, np.arange(last + 1)),
        np.append(strides, np.ones(last + 1, int)),
    )
    fits = firsts + strides * (count - 1) <= last
    firsts, strides = firsts[fits], strides[fits]
    every = np.column_stack([series.costs[: last + 1], series.betas[: last + 1]])
    met = np.zeros(len(firsts))
    for row in np.unique(np.linspace(0, count - 1, _PROBED_ROWS).astype(int)):
        for value, unit in list(zip(block.values[row], block.units[row], strict=True))[
            :_PROBED_COLUMNS
        ]:
            off = (
                abs(every - value) / (unit + 1e-6 * abs(value))
                if np.isfinite(value)
                else np.isfinite(every) * 9.0
            )
            nearest = np.fmin.reduce(off, axis=1, initial=9.0)
            met += np.maximum(0, 1 - np.maximum(nearest - 0.5, 0) / 3)[firsts + strides * row]
    for best in np.argsort(-met, kind="stable")[:_CLOCKS_TRIED]:
        if met[best]:
            yield firsts[best] + strides[best] * np.arange(count)


def _slack(block: Block, series: Series, role: Role, steps: Ints, values: Floats) -> Floats:
    """Below this, two right programs differ by their own rounding alone."""
    X, y = series.problem.reduced
    weight, size = series.problem.weight, np.linalg.norm(y)
    share = 1.2e-7 * (3 + steps**0.75 / 2) if block.may_be_single_precision else 1e-11 + 0 * steps
    if role.kind is Kind.COST:
        return (
            share * (abs(values) + np.sqrt(abs(values) * weight) * size)
            + (share * size) ** 2 * weight
        )
    length = float(np.linalg.norm(X[:, role.parameter]))
    if role.kind is Kind.GRADIENT:
        return share * (abs(values) + weight * length * size)
    moved = np.minimum(series.alpha * weight * length * (steps + 1), 1 / max(length, 1e-300)) * size
    return share * (abs(values) + moved) + 1e-13 * abs(series.problem.bowl.optimum).max()


def _agreement(
    block: Block, column: int, series: Series, role: Role, steps: Ints, reader: Reader
) -> Bools:
    given, units = block.values[:, column], block.units[:, column]
    ways = []
    for values in expected(series, role, steps, block.labels[column].words):
        aim = values - np.sign(values) * units / 2 * reader.cuts_off
        is_near = abs(given - aim) <= reader.units * units + _slack(
            block, series, role, steps, values
        )
        has_overflowed = ~(series.costs[steps.clip(0, len(series.costs) - 1)] < 1e36)
        ways.append(np.where(np.isinf(given), has_overflowed, is_near & np.isfinite(values)))
    return max(ways, key=np.sum) & (steps >= role.lag) & (steps < len(series.costs))


def _place(block: Block, series: Series, steps: Ints, reader: Reader) -> Match:
    """A column gets a role from its label, from its values, or as the only one left."""
    placing = _Placing(block, series, steps, reader, {})
    placing.scalar_cost()
    placing.vector(Kind.COEFFICIENT)
    placing.vector(Kind.GRADIENT)
    placing.what_is_left()
    is_right = np.zeros(block.values.shape, dtype=bool)
    for column, role in placing.roles.items():
        is_right[:, column] = placing.agreement(column, role)
    return Match(block, steps, placing.roles, is_right)


@dataclass(frozen=True)
class _Placing:
    block: Block
    series: Series
    steps: Ints
    reader: Reader
    roles: dict[int, Role]

    @lazy
    def known(self) -> dict[tuple[int, Role], Bools]:
        return {}

    @property
    def lags(self) -> tuple[int, ...]:
        is_alone = len(self.block.labels) == 1
        return (0,) if is_alone or self.reader.iteration is not None else (0, 1)

    def agreement(self, column: int, role: Role) -> Bools:
        if (column, role) not in self.known:
            self.known[column, role] = _agreement(
                self.block, column, self.series, role, self.steps, self.reader
            )
        return self.known[column, role]

    def free(self, kind: Kind) -> list[int]:
        labels = enumerate(self.block.labels)
        return [
            column for column, label in labels if label.kind is kind and column not in self.roles
        ]

    def hits(self, roles: dict[int, Role]) -> int:
        return sum(int(self.agreement(column, role).sum()) for column, role in roles.items())

    def is_borne_out(self, roles: dict[int, Role]) -> bool:
        hits, size = self.hits(roles), len(roles) * len(self.steps)
        is_telling = any(
            (self.agreement(c, r) & self.block.is_telling[:, c]).any() for c, r in roles.items()
        )
        return hits == size or (2 * hits >= size and is_telling)

    def scalar_cost(self) -> None:
        named = self.free(Kind.COST)
        for column in named or self.free(Kind.UNKNOWN):
            best = max(({column: Role(Kind.COST, lag=lag)} for lag in self.lags), key=self.hits)
            if named or (self.is_borne_out(best) and self.block.values[:, column].any()):
                self.roles.update(best)

    def vector(self, kind: Kind) -> None:
        named = self.free(kind)
        lags = self.lags if kind is Kind.GRADIENT else (0,)
        ways = [
            {column: Role(kind, parameter, lag) for column, parameter in way.items()}
            for way in self._arrangements(named, self.free(Kind.UNKNOWN))
            for lag in lags
        ]
        # Where the words leave no doubt, the numbers are understood even if all are wrong.
        ways = [way for way in ways if (named and set(way) == set(named)) or self.is_borne_out(way)]
        if ways:
            self.roles.update(max(ways, key=lambda way: (self.hits(way), len(way))))

    def _arrangements(self, named: list[int], unknown: list[int]) -> Iterator[dict[int, int]]:
        """Columns to coefficients. The slopes keep their order; the intercept is first or last."""
        labels, problem = self.block.labels, self.series.problem
        lead, count = int(problem.intercept), problem.n_parameters
        fixed = {
            c: place for c in named if (place := labels[c].parameter) is not None and place < count
        }
        indexed = sorted((labels[c].index, c) for c in named if labels[c].index is not None)
        open_places = [place for place in range(count) if place not in fixed.values()]
        if len(indexed) == len(open_places):
            fixed |= {
                column: place for (_, column), place in zip(indexed, open_places, strict=True)
            }
        else:
            fixed |= {
                c: i - 1 + lead for i, c in indexed if i is not None and 0 <= i - 1 + lead < count
            }
        pool = [column for column in named if column not in fixed] or unknown
        slopes = [place for place in range(lead, count) if place not in fixed.values()]
        lacks_intercept = lead and 0 not in fixed.values()
        if fixed:
            yield fixed
        for first in range(len(pool) - len(slopes) + 1):
            window = pool[first : first + len(slopes)]
            way = fixed | dict(zip(window, slopes, strict=True))
            others = [c for c in (*named, *unknown) if c not in way] if lacks_intercept else []
            for column in others:
                is_beside = bool(window) and column in (window[0] - 1, window[-1] + 1)
                is_of_them = is_beside and labels[column] == labels[window[0]]
                if is_of_them or self.is_borne_out(
                    {column: Role(labels[named[0]].kind if named else Kind.COEFFICIENT)}
                ):
                    yield way | {column: 0}
            if way:
                yield way

    def what_is_left(self) -> None:
        left, kinds = self.free(Kind.UNKNOWN), {role.kind for role in self.roles.values()}
        labels, count = self.block.labels, self.series.problem.n_parameters
        if len({labels[column] for column in left}) != 1 or not self._is_plainly_data(left):
            return
        is_vector = Kind.COEFFICIENT not in kinds and (self.reader.hint != "costs" or count > 1)
        if (
            len(left) == count
            and is_vector
            and (self.reader.hint != "costs" or len(self.steps) > 1)
        ):
            self.roles.update({column: Role(Kind.COEFFICIENT, j) for j, column in enumerate(left)})
        elif len(left) == len(labels) == 1 and self.reader.hint != "betas":
            self.roles[left[0]] = Role(Kind.COST)

    def _is_plainly_data(self, columns: list[int]) -> bool:
        """A number under a word that the lab does not know could be anything."""
        return not self.block.labels[columns[0]].words or (
            len(columns) > 1 and bool(self.block.rows[0][columns[0]].bracket)
        )


def rescaled_costs(series: Series, factor: float) -> Series:
    own = None if series.step_costs is None else series.step_costs * factor
    return replace(series, costs=series.costs * factor, step_costs=own)
