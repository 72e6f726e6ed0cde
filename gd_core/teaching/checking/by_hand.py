"""Right work that is not the lab's to the last digit, because it was rounded along the way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import weight
from gd_core.descent import RowsOfStep
from gd_core.rules import Rule
from gd_core.teaching.checking.labels import Kind
from gd_core.teaching.checking.matching import Match
from gd_core.teaching.checking.recipes import Recipe, Series

MOST_ITERATIONS = 12  # nobody does more by hand
_MOST_ROWS = 30


def hand_series(right: Recipe, matches: Sequence[Match]) -> Iterator[Series]:
    """Each way to round."""
    exact = right.run(MOST_ITERATIONS)
    written = _written(matches)
    if written:
        yield replace(right, carry=partial(_as_she_wrote, written)).run(MOST_ITERATIONS)
    size = abs(exact.betas[1:3]).max()
    for decimals in range(1, 7):
        if size < 10.0 ** (1 - decimals):  # it would round the whole step away
            continue
        for cut in (_rounded, _cut_off):
            carry = partial(cut, decimals)
            yield replace(right, carry=carry).run(MOST_ITERATIONS)
        # Carried in the calculator, but the cost is worked from what was written down.
        shown = _rounded(decimals, 0, exact.betas[: MOST_ITERATIONS + 1])
        yield replace(exact, costs=right.problem.costs(shown))
        if right.problem.rows is not None and right.problem.n_rows <= _MOST_ROWS:
            yield _rounded_throughout(right, decimals)


def _rounded(decimals: int, step: int, values: Floats) -> Floats:
    return np.round(values * (1 + 1e-12), decimals)


def _cut_off(decimals: int, step: int, values: Floats) -> Floats:
    return np.trunc(values * (1 + 1e-12) * 10**decimals) / 10**decimals


def _written(matches: Sequence[Match]) -> dict[tuple[int, int], tuple[float, float]]:
    """Her coefficients with their precision, by iteration and place."""
    return {
        (int(step), role.parameter): (
            match.block.values[row, column],
            match.block.units[row, column],
        )
        for match in matches
        for column, role in match.roles.items()
        for row, step in enumerate(match.steps[: MOST_ITERATIONS + 1])
        if role.kind is Kind.COEFFICIENT
    }


def _as_she_wrote(
    written: dict[tuple[int, int], tuple[float, float]], step: int, beta: Floats
) -> Floats:
    """Each step starts from her own rounded one before, if that was a fair rounding."""
    carried = beta.copy()
    for place, value in enumerate(beta):
        hers, unit = written.get((step, place), (value, 0.0))
        carried[place] = hers if abs(hers - value) <= 0.5001 * unit < abs(value) else value
    return carried


def _rounded_throughout(right: Recipe, decimals: int) -> Series:
    """The scaled features, the errors, the gradient and β, all to the same decimals."""
    problem, plan, tidy = right.problem, right.plan, partial(_rounded, decimals, 0)
    raw = problem.require_rows("Work by hand").take()
    X, y = tidy(problem.scale(raw[:, :-1])), raw[:, -1]

    def rule(rows: Iterator[RowsOfStep]) -> Rule:
        def update(beta: Floats, slope: Floats, alpha: float, memory: Any) -> tuple[Floats, Any]:
            some_X, some_y, n = next(rows) if plan.method.samples_rows(problem) else (X, y, len(y))
            if not plan.method.samples_rows(problem):
                some_X, some_y = problem.with_penalty(some_X, some_y, n)
            slope = tidy(some_X.T @ tidy(some_X @ beta - some_y) * weight(problem.cost, n))
            return plan.method.rule(beta, slope, alpha, memory)

        return update

    series = replace(right, rule=rule, carry=partial(_rounded, decimals)).run(MOST_ITERATIONS)
    whole_X, whole_y = problem.with_penalty(X, y, len(y))
    squares = tidy(tidy(series.betas @ whole_X.T - whole_y) ** 2)
    return replace(series, costs=squares.sum(axis=1) * problem.weight / 2)
