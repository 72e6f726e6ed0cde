"""A gradient or a cost that is off by a constant factor: a known one, or one that is fitted."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.mistakes import Mistake, Suspect
from gd_core.teaching.checking.recipes import Recipe
from gd_core.theory.closed_form import share_left

_GRID = np.geomspace(1e-5, 1e5, 500)
_SUMS = ("half-sse", "sse")


def named_factors(right: Recipe) -> dict[float, list[tuple[str, ...]]]:
    """The factors that have known causes. A cause may be two mistakes together."""
    plan, problem = right.plan, right.problem
    n, features = plan.method.rows_per_step(problem), len(problem.design.terms)
    mean = 1 / n if problem.cost in _SUMS else n
    sum_and_two = "sum-not-mean", "factor-two"
    causes = [
        (2, ("factor-two",)),
        (0.5, ("factor-two",)),
        (mean, ("sum-not-mean",)),
        (2 * mean, sum_and_two),
        (mean / 2, sum_and_two),
        *([(1 / n**2, ("divided-twice",))] if problem.cost in _SUMS else []),
        (1 / n, ("divided-twice",)),
        *((n / p, ("divided-by-features",)) for p in {problem.n_parameters, features} - {1}),
        (n / problem.n_rows, ("divided-by-all-rows",)),
        *((factor, ("wrong-factor",)) for factor in (n * n, 10, 0.1)),
    ]
    named: dict[float, list[tuple[str, ...]]] = {1.0: [()]}
    for factor, names in causes:
        if factor != 1 and (factor not in named or "wrong-factor" not in names):
            named.setdefault(float(factor), []).append(names)
    return named


def factor_suspects(right: Recipe) -> Iterator[Suspect]:
    named = named_factors(right)
    for factor, causes in named.items():
        recipe = right.but(alpha=right.plan.alpha_on(right.problem) * factor)
        for of_cost in (
            named if factor == 1 else dict.fromkeys([factor, 1.0, 2 * factor, factor / 2])
        ):
            others = [()] if of_cost == factor else named.get(of_cost, [])
            for first, second in product(causes, others):
                if names := tuple(dict.fromkeys(first + second)):
                    yield _suspect(Mistake(names, factor, of_cost), recipe)


def nearest_factors(right: Recipe, steps: int) -> Iterator[Suspect]:
    """Those that get as far as `steps` right steps do: in one step, in one less, or in one more."""
    for factor in {steps / max(own, 1) for own in (1, steps - 1, steps + 1)} - {1}:
        recipe = right.but(alpha=right.plan.alpha_on(right.problem) * factor)
        yield _suspect(Mistake(("wrong-factor",), factor), recipe)


def fitted_suspects(
    right: Recipe, steps: Ints, roles: list[Role], values: Floats
) -> Iterator[Suspect]:
    """Any other factor, in as few digits as will do, from the first numbers of one kind."""
    kind, alpha = roles[0].kind, right.plan.alpha_on(right.problem)
    if (
        len(values) < 2
        or kind not in (Kind.COEFFICIENT, Kind.COST)
        or not np.isfinite(values).all()
    ):
        return
    pairs = []
    if kind is Kind.COST:
        pairs.append((1.0, values[0] / right.at(steps[:1])[0, right.column(roles[0])]))
    for scales_cost in (False, True)[: 1 + (kind is Kind.COST)] if right.has_closed_form else ():
        misfits = partial(_misfits, right, steps, roles, values, scales_cost)
        coarse = misfits(_GRID)
        dips = 1 + np.flatnonzero((coarse[1:-1] < coarse[:-2]) & (coarse[1:-1] <= coarse[2:]))
        for best in dips[np.argsort(coarse[dips])[:3]]:
            grid = _GRID
            for _ in range(4):
                grid = np.linspace(grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)], 60)
                best = (fine := misfits(grid)).argmin()
            if fine[best] < 1e-3 * (values @ values):
                pairs += [(grid[best], 1.0), (grid[best], grid[best])]
    for pair in pairs:
        rounded = (tuple(float(f"{value:.{n}g}") for value in pair) for n in (1, 2, 3, 5, 9))
        for k, f in dict.fromkeys(rounded):
            if f > 0 and max(abs(k - 1), abs(f - 1)) > 0.02 and np.allclose((k, f), pair, 0.02, 0):
                yield _suspect(Mistake(("wrong-factor",), k, f), right.but(alpha=alpha * k))


def _suspect(mistake: Mistake, recipe: Recipe) -> Suspect:
    p, factors = recipe.problem.n_parameters, (1, mistake.gradient_factor, mistake.cost_factor, 1)
    return Suspect(mistake, recipe, partial(_times, np.repeat(factors, (p, p, 2, 4))))


def _times(factors: Floats, table: Floats, steps: Ints) -> Floats:
    return table * factors


def _misfits(
    right: Recipe,
    steps: Ints,
    roles: list[Role],
    values: Floats,
    scales_cost: bool,
    factors: Floats,
) -> Floats:
    """For each factor, how far the values are from batch descent with steps that much longer."""
    problem, bowl = right.problem, right.problem.bowl
    start, places = right.plan.first_beta(problem), [role.place for role in roles]
    shrink = right.plan.alpha_on(problem) * factors[:, None, None] * bowl.curvatures
    left = bowl.coordinates(start) * share_left(shrink, steps[:, None])
    if roles[0].kind is Kind.COST:
        fitted = (bowl.lowest + 0.5 * left**2 @ bowl.curvatures) * factors[:, None] ** scales_cost
    else:
        fitted = bowl.nearest_optimum(start)[places] + (left * bowl.directions[places]).sum(axis=-1)
    return np.nan_to_num(((fitted - values) ** 2).sum(axis=1), nan=np.inf)
