"""The one judge, for a grid, arrays, Practice, a class's answers and a paste.

A number is right if it is within one unit of its own last digit of the exact value, or of the
value that follows from the student's own earlier numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.errors import DataError
from gd_core.lazy import lazy
from gd_core.problem.problem import Problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import Claim, Kind
from gd_core.teaching.checking.factors import factor_suspects, fitted_suspects
from gd_core.teaching.checking.findings import Checked
from gd_core.teaching.checking.mistakes import Mistake, Suspect, suspects
from gd_core.teaching.checking.recipes import HAND_ROWS, HAND_STEPS, Recipe, agree, as_arrays
from gd_core.theory.closed_form import check_alpha

DECISIVE = 4.5  # digits in which a mistake must foretell the error, for it to be no chance
_FIRST_TRIED = 12  # claims, which rule out most suspects cheaply


class Judge:
    """Holds the right run and the known mistakes. The start may be off by `blur`, if rounded."""

    def __init__(self, plan: Plan, problem: Problem, blur: float = 0.0) -> None:
        check_alpha(plan.alpha_on(problem))
        self.right, self.blur = Recipe(plan, problem), blur

    def tolerances(self, numbers: Floats, columns: Any, steps: Ints) -> Floats:
        """One unit of the last digit, and the rounding of a program's numbers of these sizes."""
        (values, units, precision), (sizes, blurs) = numbers, self._sizes[:, columns]
        return units + blurs + precision * np.sqrt(steps + 10) * (abs(values) + sizes)

    @lazy
    def _sizes(self) -> Floats:
        """For each column of a run: the size of what it is made from, and what `blur` does."""
        right, p = self.right, self.right.problem.n_parameters
        first, second = right.at(np.arange(2))
        largest = max(abs(first[:p]).max(), abs(second[:p]).max()), abs(first[p : 2 * p]).max()
        sizes = np.append(np.repeat(largest, p) / 10, abs(first[2 * p :]) / 1e4)
        blurs = 0 * sizes
        for nudge in self.blur * np.eye(p) if self.blur else ():
            blurs += abs(right.but(start=first[:p] + nudge).at(np.arange(1))[0] - first)
        blurs[:p] *= np.sqrt(p)
        return np.nan_to_num(np.pad([sizes, blurs], [(0, 0), (0, HAND_ROWS)]))

    @lazy
    def blows_up(self) -> bool:
        """Whether right code overflows too, given time."""
        plan, problem = self.right.plan, self.right.problem
        if (limit := plan.alpha_limit(problem)) is not None:
            return plan.alpha_on(problem) > limit
        return not (abs(self.right.long_run) < 1e30).all()

    @lazy
    def suspects(self) -> list[Suspect]:
        return [*factor_suspects(self.right), *suspects(self.right)]

    @lazy
    def roundings(self) -> list[Recipe]:
        """Right work whose rounding is not all on show: of β alone, or of every number."""
        right, p = self.right, self.right.problem.n_parameters
        size = abs(right.at(np.arange(3))[:, :p]).max()
        ways = [(np.round, False), (np.trunc, False), (np.round, True)]
        return [
            replace(right, carry=partial(_rounded, decimals, cut, is_throughout))
            for decimals in range(1, 7)
            for cut, is_throughout in ways[: 2 + (right.problem.n_rows <= HAND_ROWS)]
            if size >= 10.0 ** (1 - decimals)  # or it would round the whole step away
        ]

    def following(self, claims: Sequence[Claim]) -> Recipe:
        """The run that goes on from each number as it was written."""
        written: dict[tuple[int, Kind | None], dict[int, float]] = {}
        for claim in claims:
            if claim.updates <= HAND_STEPS:
                own = written.setdefault((claim.updates, claim.role.kind), {})
                own[claim.role.place] = claim.written.value

        def carry(step: int, kind: Kind | None, values: Floats) -> Floats:
            carried = values.copy()
            for place, value in written.get((step, kind), {}).items():
                carried[place] = value
            return carried

        return replace(self.right, carry=carry)

    def check_length(self, iterations: float) -> None:
        if iterations > (most := self.right.most_iterations):
            raise DataError(f"The lab checks up to iteration {most - 1:,} here.")


class Marks:
    """Claims, the earliest first, each with its exact value and whether it is right."""

    @np.errstate(all="ignore")
    def __init__(self, judge: Judge, claims: Sequence[Claim]) -> None:
        self.judge, self.claims = judge, sorted(claims, key=lambda claim: claim.updates)
        judge.check_length(self.claims[-1].updates)
        self.steps = np.array([claim.updates for claim in self.claims])
        self._distinct, self._rows = np.unique(self.steps, return_inverse=True)
        self.columns = np.array([judge.right.column(claim.role) for claim in self.claims])
        numbers = as_arrays([claim.written for claim in self.claims])
        self.values = numbers[0]
        self.tolerances = judge.tolerances(numbers, self.columns, self.steps)
        has_errors = any(claim.role.kind is Kind.ERROR for claim in claims)
        self.exact = self.of(judge.following([]) if has_errors else judge.right)
        self.is_exact = agree(self.values, self.exact, self.tolerances)
        self.is_right = self._allowing_for_rounding()

    @property
    def checked(self) -> list[Checked]:
        marks = zip(*(a.tolist() for a in (self.exact, self.is_right, self.is_exact)), strict=True)
        return [
            Checked(c.iteration, c.updates, *c.role, c.written.text, c.written.value, *mark)
            for c, mark in zip(self.claims, marks, strict=True)
        ]

    def of(self, source: Recipe | Suspect, count: int | None = None) -> Floats:
        """The source's value for each of the first claims."""
        rows = self._rows[:count]  # the steps are in order, so the last of these is the highest
        return source.at(self._distinct[: rows[-1] + 1])[rows, self.columns[:count]]

    def _allowing_for_rounding(self) -> Bools:
        judge, early = self.judge, int((self.steps <= HAND_STEPS).sum())
        is_right = self.is_exact.copy()
        if is_right[:early].all():
            return is_right
        values, tolerances = self.values[:early], self.tolerances[:early]
        follows = self.of(judge.following(self.claims), early)
        is_right[:early] |= np.isfinite(values) & agree(values, follows, tolerances)
        for rounding in () if is_right[:early].all() else judge.roundings:
            is_right[:early] |= agree(values, self.of(rounding, early), tolerances).all()
        return is_right

    @lazy
    @np.errstate(all="ignore")
    def mistakes(self) -> list[Mistake]:
        """One for each name, and no pair of mistakes where one will do."""
        found: dict[tuple[str, ...], Mistake] = {}
        has_costs = any(one.role.kind in (Kind.COST, Kind.STEP_COST) for one in self.claims)
        for one in () if self.is_right.all() else self._explanations():
            found.setdefault(one.names, one if has_costs else replace(one, cost_factor=1.0))
        if any("wrong-factor" not in names for names in found):
            found.pop(("wrong-factor",), None)
        fewest = min(map(len, found), default=0)
        return [mistake for names, mistake in found.items() if len(names) == fewest]

    def _explanations(self) -> Iterator[Mistake]:
        """Those that give every number, and give the first wrong one clearly better."""
        wrong = int(self.is_right.argmin())
        if self.claims[wrong].role.kind is Kind.ERROR:
            return
        others = [claim for claim in self.claims if claim.role.kind is not Kind.ERROR]
        if len(others) < len(self.claims):
            yield from Marks(self.judge, others).mistakes
            return

        def explains(suspect: Suspect) -> bool:
            if not self.are_given_by(suspect):
                return False
            return not abs(self.of(suspect)[wrong] - self.exact[wrong]) <= self.tolerances[wrong]

        has_overflowed = not np.isfinite(self.values[self.steps == self.steps[-1]]).all()
        overflow = [Mistake(("overflow",))] if has_overflowed and not self.judge.blows_up else []
        if not np.isfinite(self.values[: wrong + 1]).any():  # every blow-up would fit these
            yield from overflow
            return
        named = [suspect.mistake for suspect in self.judge.suspects if explains(suspect)]
        kind = self.claims[wrong].role.kind
        alike = [
            j
            for j, claim in enumerate(self.claims)
            if claim.role.kind is kind and (claim.updates or kind is Kind.COST)
        ][:_FIRST_TRIED]
        roles = [self.claims[j].role for j in alike]
        fitted = (
            fitted_suspects(self.judge.right, self.steps[alike], roles, self.values[alike])
            if alike and not named
            else ()
        )
        named += [suspect.mistake for suspect in fitted if explains(suspect)]
        yield from named or overflow

    @np.errstate(all="ignore")
    def are_given_by(self, suspect: Suspect) -> bool:
        # On paper, each step may carry the rounding of the one before.
        slack = np.where((self.steps > 1) & (self.steps <= HAND_STEPS), 1.5, 1) * self.tolerances
        return all(
            agree(self.values[:count], self.of(suspect, count), slack[:count]).all()
            for count in (2, _FIRST_TRIED, None)
        )


def _rounded(
    decimals: int, cut: Any, is_throughout: bool, step: int, kind: Kind | None, values: Floats
) -> Floats:
    if kind is not Kind.COEFFICIENT and not is_throughout:
        return values
    return cut(values * (1 + 1e-12) * 10**decimals) / 10**decimals
