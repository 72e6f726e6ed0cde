"""Her numbers against right work first, and then against each mistake in turn."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.teaching.checking import by_hand
from gd_core.teaching.checking.blocks import Layout
from gd_core.teaching.checking.factors import factor_suspects, fitted_suspects
from gd_core.teaching.checking.findings import Checked, Diagnosis
from gd_core.teaching.checking.labels import Kind
from gd_core.teaching.checking.matching import Match, Reader, expected, match_parts, merit
from gd_core.teaching.checking.mistakes import Mistake, Suspect, suspects
from gd_core.teaching.checking.recipes import Recipe, Series
from gd_core.theory.closed_form import forecast

_MISTAKES_REACH = 1_001  # the latest iteration at which an unnumbered mistake is looked for
_TELLING_DIGITS = 3.5
Parts = list[list[Layout]]


@dataclass(frozen=True)
class Inquiry:
    ways: list[Parts]  # one for each reading of the text
    right: Recipe
    reader: Reader

    def diagnosis(self) -> Diagnosis:
        recipe, series, matches = self._as_right_work()
        if not matches:
            return Diagnosis([], [], [], False)
        is_clean = merit(matches)[0]
        if is_clean and not (self._is_searched(matches) or self._lacks_intercept(matches)):
            return self._told(matches, series, [])
        if is_clean:  # but a mistake's first steps could look the same
            tried = self._suspects(matches)
            if not self._is_searched(matches):
                tried = (one for one in tried if one[0].names == ("no-intercept",))
            rivals = self._explaining(tried, matches, self.reader, or_equal=True)
            return self._told(matches, series, [mistake for mistake, _ in rivals])
        far = replace(self.reader, reach=_MISTAKES_REACH)
        is_all_overflow = all(np.isinf(block.values).all() for block in self._blocks)
        for suspected, reader in (
            (self._suspects(matches), self.reader),
            (fitted_suspects(self.right, matches), self.reader),
            (self._suspects(matches), replace(self.reader, units=2.0)),  # rounded by hand as well
            (self._suspects(matches) if self._is_unnumbered else (), far),
        ):
            if not is_all_overflow and (found := self._explaining(suspected, matches, reader)):
                return self._told(
                    self._held_to(recipe, found[0][1]), recipe.run(0), [m for m, _ in found]
                )
        has_overflowed = any(
            (np.isinf(match.block.values) & ~match.is_right)[:, list(match.roles)].any()
            for match in matches
        )
        return self._told(
            self._without_the_doubtful(matches, series),
            series,
            [Mistake(("overflow",))] * has_overflowed,
        )

    @property
    def _blocks(self) -> Iterator[Any]:
        return (
            block for parts in self.ways for part in parts for layout in part for block in layout
        )

    @property
    def _is_unnumbered(self) -> bool:
        return self.reader.iteration is None and any(
            block.counter is None for block in self._blocks
        )

    def _last_step(self, reader: Reader) -> int:
        ends = (
            max(len(block.rows), reader.reach)
            if block.counter is None
            else int(block.counter.max())
            for block in self._blocks
        )
        return reader.iteration or max(ends, default=0) + 1

    def _match(self, series: Series, reader: Reader) -> list[Match]:
        return max((match_parts(parts, series, reader) for parts in self.ways), key=merit)

    def _as_right_work(self) -> tuple[Recipe, Series, list[Match]]:
        """The best of the ways in which right work can come out."""
        right, reader = self.right, self.reader
        recipes = [right]
        per_epoch = math.ceil(right.problem.n_rows / right.plan.method.rows_per_step(right.problem))
        if per_epoch > 1 and reader.iteration is None:
            recipes.append(replace(right, every=per_epoch))
        tried: list[tuple[Recipe, Series, list[Match]]] = []

        def is_met(recipe: Recipe, series: Series, how: Reader) -> bool:
            tried.append((recipe, series, self._match(series, how)))
            return bool(merit(tried[-1][2])[0])

        def best() -> tuple[Recipe, Series, list[Match]]:
            return max(tried, key=lambda one: merit(one[2]))

        for recipe in recipes:
            if is_met(recipe, recipe.run(self._last_step(reader)), reader):
                return tried[-1]
        recipe, exact, matches = best()
        self._refuse_if_too_late(exact, matches)
        if is_met(recipe, exact, replace(reader, cuts_off=True)):
            return tried[-1]
        del tried[len(recipes) :]
        if self._is_unnumbered:
            # Once it has arrived, a run has nothing new to show.
            arrival = forecast(right.problem, exact.alpha, exact.betas[0]) or _MISTAKES_REACH
            longest = max(len(block.rows) for block in self._blocks)
            for reach in sorted(
                {_MISTAKES_REACH, max(3 * arrival, _MISTAKES_REACH * min(longest, 10))}
            ):
                for one in recipes:
                    if is_met(one, one.run(reach), replace(reader, reach=reach)):
                        return tried[-1]
        recipe, exact, matches = best()
        if self._last_step(reader) <= by_hand.MOST_ITERATIONS:
            near = replace(
                reader,
                reach=by_hand.MOST_ITERATIONS if all(len(m.steps) == 1 for m in matches) else 2,
            )
            for series in by_hand.hand_series(recipe, matches):
                if merit(rounded := self._match(series, near))[0]:
                    return recipe, recipe.run(by_hand.MOST_ITERATIONS), rounded
        return recipe, exact, matches

    def _refuse_if_too_late(self, series: Series, matches: Sequence[Match]) -> None:
        most = len(series.costs) - 1
        for match in matches:
            if match.roles and match.steps.max() > most:
                raise DataError(
                    f"That reaches iteration {match.steps.max():,}; up to {most - 1:,} can be "
                    "checked."
                )

    def _is_searched(self, matches: Sequence[Match]) -> bool:
        return self.reader.iteration is None and any(
            match.block.counter is None and match.steps.max() > len(match.steps) + 1
            for match in matches
        )

    def _lacks_intercept(self, matches: Sequence[Match]) -> bool:
        """Bare slopes: she may have printed no intercept, or have fitted none."""
        placed = [(m.block.labels[c], role) for m in matches for c, role in m.roles.items()]
        slopes = [
            role.parameter
            for label, role in placed
            if role.kind is Kind.COEFFICIENT and not label.words
        ]
        return self.right.problem.intercept and min(slopes, default=0) > 0

    def _suspects(self, matches: Sequence[Match]) -> Iterable[Suspect]:
        has_costs = (
            any(role.kind is Kind.COST for match in matches for role in match.roles.values())
            or any(match.tally[3] for match in matches)
            or self._is_unnumbered
        )
        return itertools.chain(factor_suspects(self.right, has_costs), suspects(self.right))

    def _explaining(
        self,
        tried: Iterable[Suspect],
        as_right: list[Match],
        reader: Reader,
        or_equal: bool = False,
    ) -> list[tuple[Mistake, list[Match]]]:
        """The mistakes under which nothing is wrong and more is right, the simplest ones only."""
        _, right_before, _, unplaced_before = sum((m.tally for m in as_right), np.zeros(4, int))
        last = self._last_step(reader)
        in_question = self._not_yet_right([] if or_equal else as_right)
        found: dict[tuple[object, ...], tuple[Mistake, list[Match]]] = {}
        for mistake, series_to in tried:
            if (key := (mistake.names, mistake.scaling)) in found:
                continue
            if last > 200 and not self._begins_well(series_to, reader):
                continue
            if not _holds_any(series := series_to(last), *in_question):
                continue
            matches = self._match(series, reader)
            telling, right, wrong, unplaced = sum((m.tally for m in matches), np.zeros(4, int))
            is_evident = telling > 0 or (mistake.names == ("never-moves",) and right > 0)
            is_better = right > right_before or (or_equal and right == right_before)
            fits = (
                is_evident
                and is_better
                and not wrong
                and unplaced <= min(unplaced_before, right - 1)
            )
            # Among thousands of iterations of each mistake, a few digits are met by luck.
            fits &= reader.reach <= 2 or (not unplaced and _digits(matches) >= _TELLING_DIGITS)
            if fits and (reader.units < 1 or self._is_far_off(as_right)):
                found[key] = mistake, matches
        most = max((merit(matches) for _, matches in found.values()), default=())
        best = [one for one in found.values() if merit(one[1]) == most]
        simplest = min((_complexity(mistake) for mistake, _ in best), default=0)
        return [one for one in best if _complexity(one[0]) == simplest]

    def _not_yet_right(self, matches: Sequence[Match]) -> tuple[Floats, Floats]:
        """Some of the numbers that a mistake would have to explain, with their precision."""
        right = {value for match in matches for value in match.block.values[match.is_right]}
        left = {
            value: unit
            for block in self._blocks
            for value, unit in zip(block.values[:40].ravel(), block.units[:40].ravel(), strict=True)
            if value not in right
            or (len(block.rows) > 1 and (block.values == value).all(axis=0).any())
        }
        values = sorted(left, key=lambda value: left[value] / (abs(value) or 1e-300))[:20]
        return np.array(values), np.array([left[value] for value in values])

    def _begins_well(self, series_to: Any, reader: Reader) -> bool:
        """A quick look at the first numbered rows, which spares most suspects a long run."""
        early = [b for b in self._blocks if b.counter is not None and b.counter.min() < 100]
        heads = [replace(b, rows=b.rows[:1], counter=b.counter[:1]) for b in early]
        return not heads or any(
            not match_parts([[[head]]], series_to(101), reader)[0].tally[2] for head in heads
        )

    def _is_far_off(self, as_right: Sequence[Match]) -> bool:
        """A loose fit is believed only of numbers that are well away from the right ones."""
        loose = replace(self.reader, units=10.0)
        return not merit(self._match(self.right.run(self._last_step(loose)), loose))[0]

    def _held_to(self, right: Recipe, matches: list[Match]) -> list[Match]:
        """Her numbers in the places that a mistake gave them, against the right run."""
        series = right.run(max(int(match.steps.max()) for match in matches))
        return [match.against(series, self.reader) for match in matches]

    def _without_the_doubtful(self, matches: list[Match], series: Series) -> list[Match]:
        """Programs differ in what they print as a gradient, and as a stochastic step's cost."""
        kept = []
        for match in matches:
            # Part of one bare row may fit by luck, so the rest of it is not held against her.
            is_bare = len(match.steps) == 1 and not any(one.words for one in match.block.labels)
            if is_bare and match.tally[2] and match.tally[3]:
                match = replace(match, roles={})
            roles = dict(match.roles)
            for column, role in match.roles.items():
                ratios = match.block.values[:, column] / expected(series, role, match.steps)[0]
                is_multiple = np.ptp(ratios) < 1e-2 * abs(ratios).max() and abs(ratios[0] - 1) > 0.2
                is_moot = (role.kind is Kind.GRADIENT and is_multiple) or (
                    role.kind is Kind.COST
                    and self.right.plan.method.samples_rows(self.right.problem)
                )
                if is_moot and not match.is_right[:, column].all() and np.isfinite(ratios).all():
                    del roles[column]
            kept.append(replace(match, roles=roles))
        return kept

    def _told(self, matches: Sequence[Match], series: Series, mistakes: list[Mistake]) -> Diagnosis:
        checked, unplaced = [], []
        for match in matches:
            block = match.block
            for column, label in enumerate(block.labels):
                numbers = [row[column] for row in block.rows]
                if (role := match.roles.get(column)) is None:
                    unplaced += numbers
                    continue
                forms = expected(series, role, match.steps, label.words)
                right = min(forms, key=lambda form: np.nansum(abs(form - block.values[:, column])))
                steps = (match.steps - role.lag).clip(0).tolist()
                numbered = (match.steps if block.counter is None else block.counter).tolist()
                checked += [
                    Checked(
                        hers,
                        step,
                        role.kind,
                        role.parameter,
                        number.text,
                        number.value,
                        float(value),
                        bool(ok),
                    )
                    for hers, step, number, value, ok in zip(
                        numbered, steps, numbers, right, match.is_right[:, column], strict=True
                    )
                ]
        return Diagnosis(
            sorted(checked, key=lambda one: (one.iteration, one.kind.value, one.parameter)),
            [number.text for number in sorted(unplaced, key=lambda number: number.position)],
            mistakes,
            all(match.block.counter is not None for match in matches),
        )


def _holds_any(series: Series, values: Floats, units: Floats) -> bool:
    """A quick sieve: whether any of these numbers is anywhere in the series."""
    every = np.concatenate([series.costs, series.betas.ravel(), series.gradients.ravel()])
    if not len(values) or np.isinf(values).any() or series.step_costs is not None:
        return True
    return bool((abs(every - values[:, None]) <= (2 * units + 1e-4 * abs(values))[:, None]).any())


def _digits(matches: Sequence[Match]) -> float:
    """How many significant digits the right numbers have together."""
    sizes = ((abs(one.block.values) / one.block.units)[one.is_right] for one in matches)
    return float(sum(np.log10(size.clip(1, 1e17)).sum() for size in sizes))


def _complexity(mistake: Mistake) -> int:
    return len(mistake.names) + ("wrong-factor" in mistake.names)
