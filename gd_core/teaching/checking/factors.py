"""A gradient or a cost that is off by a constant factor: the factor is fitted, then named."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.teaching.checking.labels import Kind
from gd_core.teaching.checking.matching import Match, Role, expected, rescaled_costs
from gd_core.teaching.checking.mistakes import Mistake, Suspect
from gd_core.teaching.checking.recipes import Recipe, Series

_GRID = np.geomspace(1e-5, 1e5, 1201)


def named_factors(right: Recipe) -> dict[float, list[tuple[str, ...]]]:
    """The factors that have known causes. A cause may be two mistakes together."""
    plan, problem = right.plan, right.problem
    n, features = plan.method.rows_per_step(problem), len(problem.design.terms)
    mean = 1 / n if problem.cost == "half-sse" else n
    sum_and_two = "sum-not-mean", "factor-two"
    causes = [
        (2, ("factor-two",)),
        (0.5, ("factor-two",)),
        (mean, ("sum-not-mean",)),
        (2 * mean, sum_and_two),
        (mean / 2, sum_and_two),
        *([(1 / n**2, ("divided-twice",))] if problem.cost == "half-sse" else []),
        (1 / n, ("divided-twice",)),
        *((n / p, ("divided-by-features",)) for p in {problem.n_parameters, features} - {1}),
        (n / problem.n_rows, ("divided-by-all-rows",)),
        (n * n, ("wrong-factor",)),
    ]
    named: dict[float, list[tuple[str, ...]]] = {1.0: [()]}
    for factor, names in causes:
        if factor != 1 and (factor not in named or "wrong-factor" not in names):
            named.setdefault(float(factor), []).append(names)
    return named


def factor_suspects(right: Recipe, has_costs: bool) -> Iterator[Suspect]:
    """The named factors, which need no fitting to be tried."""
    named = named_factors(right)
    for factor, causes in named.items():
        recipe = _with_steps_times(right, factor)
        of_cost = named if factor == 1 else dict.fromkeys([factor, 1.0, 2 * factor, factor / 2])
        for cost_factor in of_cost if has_costs else [1.0]:
            others = [()] if cost_factor == factor else named.get(cost_factor, [])
            for first, second in product(causes, others):
                if names := tuple(dict.fromkeys(first + second)):
                    yield (
                        Mistake(names, factor, cost_factor),
                        partial(_series, recipe, factor, cost_factor),
                    )


def fitted_suspects(right: Recipe, matches: Sequence[Match]) -> Iterator[Suspect]:
    """Any other factor, in as few digits as will do. It takes two numbers to bear one out."""
    for match in matches:
        if (match.block.is_telling[:, list(match.roles)]).sum() < 2:
            continue
        for shift in (0, 1, -1):
            if match.steps.min() + shift < 0:
                continue
            for factor, cost_factor in _fits(right, match, match.steps + shift):
                for digits in (1, 2, 3, 5, 12):
                    k, f = (float(f"{value:.{digits}g}") for value in (factor, cost_factor))
                    if (
                        max(abs(k - 1), abs(f - 1)) > 0.02
                        and abs(k / factor - 1) + abs(f / cost_factor - 1) < 0.02
                    ):
                        yield (
                            Mistake(("wrong-factor",), k, f),
                            partial(_series, _with_steps_times(right, k), k, f),
                        )


def _with_steps_times(right: Recipe, factor: float) -> Recipe:
    if factor == 1:
        return right
    return replace(right, plan=right.plan.but(alpha=right.plan.alpha_on(right.problem) * factor))


def _series(recipe: Recipe, factor: float, cost_factor: float, iterations: int) -> Series:
    series = rescaled_costs(recipe.run(iterations), cost_factor)
    return replace(series, gradients=series.gradients * factor)


def _fits(right: Recipe, match: Match, steps: Ints) -> Iterator[tuple[float, float]]:
    from scipy.optimize import minimize_scalar

    rows = np.flatnonzero(steps <= right.most_iterations)[:6]
    costs = [column for column, role in match.roles.items() if role.kind is Kind.COST]
    if costs and len(rows):
        exact = expected(right.run(int(steps[rows].max())), match.roles[costs[0]], steps[rows])[0]
        if np.isfinite(ratio := match.block.values[rows[0], costs[0]] / exact[0]) and ratio > 0:
            yield 1.0, float(ratio)
    slopes = {c: role for c, role in match.roles.items() if role.kind is Kind.COEFFICIENT}
    roles = slopes or {column: match.roles[column] for column in costs}
    if not (roles and len(rows) and right.plan.is_forecastable(right.problem)):
        return
    orders = [roles]
    if slopes and right.problem.intercept:  # the intercept may have been printed last
        orders.append(
            dict(zip(roles, [*list(roles.values())[1:], *list(roles.values())[:1]], strict=True))
        )
    for order, scales_cost in [(order, False) for order in orders] + [(roles, True)] * (not slopes):
        misfit = partial(_misfit, right, match.block.values[rows], order, steps[rows], scales_cost)
        best = int(np.nan_to_num(misfit(_GRID), nan=np.inf).argmin())
        around = np.log(_GRID[[max(best - 1, 0), min(best + 1, len(_GRID) - 1)]])
        found = minimize_scalar(
            lambda log, misfit=misfit: misfit(np.exp([log]))[0],
            bounds=(around[0], around[1]),
            options={"xatol": 1e-13},
        )
        if found.fun < 1e-3:
            factor = float(np.exp(found.x))
            yield from [(factor, factor)] * (scales_cost or bool(slopes and costs)) + [
                (factor, 1.0)
            ] * (not scales_cost)


def _misfit(
    right: Recipe,
    given: Floats,
    roles: dict[int, Role],
    steps: Ints,
    scales_cost: bool,
    factors: Floats,
) -> Floats:
    """For each factor, how far batch descent with steps that much longer is from her numbers."""
    problem = right.problem
    bowl, start = problem.bowl, right.plan.first_beta(problem)
    shrink = right.plan.alpha_on(problem) * factors[:, None, None] * bowl.curvatures
    left = bowl.coordinates(start) * (1 - shrink) ** steps[:, None]
    betas = bowl.nearest_optimum(start) + left @ bowl.directions.T
    costs = (bowl.lowest + 0.5 * left**2 @ bowl.curvatures) * (
        factors[:, None] if scales_cost else 1
    )
    total = np.zeros(len(factors))
    for column, role in roles.items():
        values = costs if role.kind is Kind.COST else betas[:, :, role.parameter]
        total += ((values - given[:, column]) ** 2).sum(axis=1) / (
            (given[:, column] ** 2).sum() or 1
        )
    return total
