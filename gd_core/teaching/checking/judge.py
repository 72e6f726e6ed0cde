"""The one judge, for a grid, arrays, Practice, a class's answers and a paste.

A number is right if it is within one unit of its own last digit of the exact value, or of the
value that follows from the student's own earlier numbers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gd_core.arrays import Bools, Floats
from gd_core.errors import DataError
from gd_core.lazy import lazy
from gd_core.problem.problem import Problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import Claim, Kind, Role
from gd_core.teaching.checking.factors import factor_suspects, fitted_suspects
from gd_core.teaching.checking.findings import Checked, Diagnosis
from gd_core.teaching.checking.mistakes import Mistake, Suspect, suspects
from gd_core.teaching.checking.recipes import (
    HAND_ROWS,
    HAND_STEPS,
    Numbers,
    Recipe,
    agree,
    sizes_of,
)
from gd_core.theory.closed_form import check_alpha

_FIRST_TRIED = 12  # claims, which rule out most suspects cheaply


class Judge:
    """Holds the right run and the known mistakes. Mini-batches take the rows in order."""

    def __init__(self, plan: Plan, problem: Problem) -> None:
        check_alpha(plan.alpha_on(problem))
        self.right = Recipe(plan.but(shuffle=False), problem)

    @lazy
    def sizes(self) -> Floats:
        return sizes_of(self.right)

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

    def diagnosis(self, claims: Sequence[Claim], unplaced: Sequence[str] = ()) -> Diagnosis:
        if not claims:
            return Diagnosis([], list(unplaced), [])
        with np.errstate(all="ignore"):
            table = _Table(self, sorted(claims, key=lambda claim: claim.updates))
            exact, is_right = table.marks()
            found = self._fewest(table.explanations(exact, is_right))
        checked = [
            Checked(c.iteration, c.updates, *c.role, c.written.text, c.written.value, value, mark)
            for c, value, mark in zip(table.claims, exact.tolist(), is_right.tolist(), strict=True)
        ]
        return Diagnosis(checked, list(unplaced), found)

    @staticmethod
    def _fewest(mistakes: Iterator[Mistake]) -> list[Mistake]:
        """One for each name, and no pair of mistakes where one will do."""
        found: dict[tuple[str, ...], Mistake] = {}
        for mistake in mistakes:
            found.setdefault(mistake.names, mistake)
        if len(found) > 1:
            found.pop(("wrong-factor",), None)
        fewest = min(map(len, found), default=0)
        return [mistake for names, mistake in found.items() if len(names) == fewest]


class _Table:
    """Claims as arrays, the earliest first."""

    def __init__(self, judge: Judge, claims: list[Claim]) -> None:
        self.judge, self.claims, right = judge, claims, judge.right
        self.steps = np.array([claim.updates for claim in claims])
        if self.steps[-1] > right.most_iterations:
            raise DataError(f"The lab checks up to iteration {right.most_iterations - 1:,} here.")
        self.columns = np.array([right.column(claim.role) for claim in claims])
        numbers = Numbers([claim.written for claim in claims])
        self.values = numbers.values
        self.tolerances = numbers.tolerances(judge.sizes[self.columns], self.steps)

    def of(self, source: Recipe | Suspect, count: int | None = None) -> Floats:
        """The source's value for each of the first claims."""
        steps, rows = np.unique(self.steps[:count], return_inverse=True)
        return source.at(steps)[rows, self.columns[:count]]

    def marks(self) -> tuple[Floats, Bools]:
        """The exact value of each claim, and whether the claim is right."""
        judge, early = self.judge, int((self.steps <= HAND_STEPS).sum())
        has_errors = any(claim.role.kind is Kind.ERROR for claim in self.claims)
        exact = self.of(judge.following([]) if has_errors else judge.right)
        is_right = agree(self.values, exact, self.tolerances)
        if is_right[:early].all():
            return exact, is_right
        values, tolerances = self.values[:early], self.tolerances[:early]
        follows = self.of(judge.following(self.claims), early)
        is_right[:early] |= np.isfinite(values) & agree(values, follows, tolerances)
        for rounding in () if is_right[:early].all() else judge.roundings:
            is_right[:early] |= agree(values, self.of(rounding, early), tolerances).all()
        return exact, is_right

    def explanations(self, exact: Floats, is_right: Bools) -> Iterator[Mistake]:
        """Those that give every number, and give the first wrong one clearly better."""
        given = {claim.role for claim in self.claims}
        if is_right.all():
            p = self.judge.right.problem.n_parameters
            if self.judge.right.problem.intercept and given == {
                Role(Kind.COEFFICIENT, j) for j in range(1, p)
            }:
                bare = (
                    one for one in self.judge.suspects if one.mistake.names == ("no-intercept",)
                )
                yield from (one.mistake for one in bare if self._fits(one))
            return
        wrong = int(is_right.argmin())
        kept = [j for j, claim in enumerate(self.claims) if claim.role.kind is not Kind.ERROR]
        if wrong not in kept:
            return
        if len(kept) < len(self.claims):
            others = _Table(self.judge, [self.claims[j] for j in kept])
            yield from others.explanations(exact[kept], is_right[kept])
            return

        def explains(suspect: Suspect) -> bool:
            if not self._fits(suspect):
                return False
            return not abs(self.of(suspect)[wrong] - exact[wrong]) <= self.tolerances[wrong]

        if not np.isfinite(self.values[: wrong + 1]).any():  # every blow-up would fit these
            yield Mistake(("overflow",))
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
        yield from named or ([] if np.isfinite(self.values).all() else [Mistake(("overflow",))])

    def _fits(self, suspect: Suspect) -> bool:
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
