"""The mistakes that students are known to make, each as the numbers that it would print."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from gd_core import rules
from gd_core.arrays import Floats
from gd_core.cost import gradient, weight
from gd_core.descent import RowsOfStep
from gd_core.methods import Batch, Stochastic
from gd_core.problem.problem import Problem
from gd_core.problem.scaling import SCALINGS, learn_scaler
from gd_core.teaching.checking.recipes import Recipe, Series


@dataclass(frozen=True)
class Mistake:
    names: tuple[str, ...]  # usually one
    gradient_factor: float = 1.0
    cost_factor: float = 1.0
    scaling: str | None = None  # the one that she used


# A mistake, and its series up to a given iteration.
Suspect = tuple[Mistake, Callable[[int], Series]]


def suspects(right: Recipe) -> Iterator[Suspect]:
    """All but the wrong factors, which are fitted."""
    plan, problem = right.plan, right.problem

    def named(name: str, recipe: Recipe) -> Suspect:
        return Mistake((name,)), recipe.run

    def with_rule(name: str, rule: rules.Rule) -> Suspect:
        return named(name, replace(right, rule=lambda rows: rule))

    yield with_rule("never-moves", lambda beta, slope, alpha, memory: (beta, None))
    yield with_rule(
        "wrong-sign", lambda b, slope, a, memory: plan.method.rule(b, -slope, a, memory)
    )
    yield with_rule("stale-gradient", _first_gradient)
    for kept in (1, 1 / problem.n_rows):  # the old sum may be divided by n again
        yield with_rule("gradient-not-reset", partial(rules.heavy_ball, mu=kept))
    for shift in (0, -1):
        yield named("one-at-a-time", replace(right, rule=partial(_in_turn, problem.cost, shift)))
    yield Mistake(("stale-cost",)), partial(_with_late_costs, right)
    yield named("missing-x", replace(right, rule=partial(_without_x, right)))
    if problem.intercept:
        yield with_rule(
            "no-intercept",
            lambda b, slope, a, m: plan.method.rule(b, np.append(0, slope[1:]), a, m),
        )
        if problem.scaling != "none":  # and then the features are not shifted either
            yield Mistake(("no-intercept",)), partial(_through_the_origin, right)
    for scaling in SCALINGS:
        if scaling != problem.scaling:
            name = "unscaled" if scaling == "none" else "other-scaling"
            for ddof in (
                {problem.ddof, 1 - problem.ddof} if scaling == "standard" else {problem.ddof}
            ):
                yield (
                    Mistake((name,), scaling=scaling),
                    _under(right, scaling=scaling, ddof=ddof).run,
                )
    if problem.scaling == "standard":
        yield named("other-ddof", _under(right, ddof=1 - problem.ddof))
    if problem.ridge:
        yield named("no-penalty", _under(right, ridge=0.0))
        if problem.intercept:
            yield named("penalised-intercept", replace(right, rule=partial(_shrinking_all, right)))
    if plan.decay:
        yield named("no-decay", _under(right, decay=None))
    if plan.method.is_batch(problem):
        yield from _of_batch_descent(right)
    else:
        yield named("batch-instead", _under(right, method=Batch()))


def _of_batch_descent(right: Recipe) -> Iterator[Suspect]:
    problem, n = right.problem, right.problem.n_rows
    if n == 1:
        return
    for scaling in dict.fromkeys([problem.scaling, "standard"]):
        if scaling != "none":
            yield (
                Mistake(("scaled-target",)),
                replace(right, target=_scaled_target(problem, scaling)).run,
            )
    if problem.rows is not None:
        for alpha, every in ((1, n), (1 / n, n), (1, 1)):
            by_row = _under(right, method=Stochastic(), alpha=alpha * right.plan.alpha_on(problem))
            yield Mistake(("update-per-row",)), replace(by_row, every=every).run
    for summed in (1, n):
        for variant in ("matrix", "mean", "cost"):
            yield Mistake(("broadcast",)), partial(_broadcast, right, variant, summed)


def _under(right: Recipe, **changes: Any) -> Recipe:
    of_plan = {name: changes.pop(name) for name in vars(right.plan) if name in changes}
    problem = replace(right.problem, **changes) if changes else right.problem
    return replace(right, plan=right.plan.but(**of_plan), problem=problem, every=1)


def _first_gradient(beta: Floats, slope: Floats, alpha: float, first: Any) -> tuple[Floats, Any]:
    first = slope if first is None else first
    return beta - alpha * first, first


def _in_turn(convention: str, shift: int, rows: Iterator[RowsOfStep]) -> rules.Rule:
    """Each coefficient is updated from those already changed; the intercept first or last."""

    def update(beta: Floats, slope: Floats, alpha: float, memory: None) -> tuple[Floats, None]:
        (X, y, n), beta = next(rows), beta.copy()
        for j in np.roll(np.arange(len(beta)), shift):
            beta[j] -= alpha * gradient(X, y, beta, convention, n)[j]
        return beta, None

    return update


def _without_x(right: Recipe, rows: Iterator[RowsOfStep]) -> rules.Rule:
    """Every coefficient moves by the mean error alone."""
    plan, problem = right.plan, right.problem

    def update(beta: Floats, slope: Floats, alpha: float, memory: Any) -> tuple[Floats, Any]:
        X, y, n = next(rows)
        ones = np.ones(n) if plan.method.samples_rows(problem) else problem.summary.R[:, 0]
        ones = np.pad(ones, (0, len(y) - len(ones)))  # a penalty's rows have none
        of_ones = gradient(ones[:, None], y - X @ beta, np.zeros(1), problem.cost, n)
        return plan.method.rule(beta, np.repeat(of_ones, len(beta)), alpha, memory)

    return update


def _shrinking_all(right: Recipe, rows: Iterator[RowsOfStep]) -> rules.Rule:
    problem = right.problem

    def update(beta: Floats, slope: Floats, alpha: float, memory: Any) -> tuple[Floats, Any]:
        n = next(rows)[2]
        pull = weight(problem.cost, n) * problem.ridge * n / problem.n_rows
        return right.plan.method.rule(
            beta, slope + pull * beta * (1 - problem.is_slope), alpha, memory
        )

    return update


def _with_late_costs(right: Recipe, iterations: int) -> Series:
    series = right.run(iterations)
    return replace(series, costs=np.append(series.costs[0], series.costs[:-1]))


def _through_the_origin(right: Recipe, iterations: int) -> Series:
    start = right.plan.first_beta(right.problem)[1:]
    series = _under(right, intercept=False, start=start).run(iterations)
    betas, gradients = (
        np.pad(table, ((0, 0), (1, 0))) for table in (series.betas, series.gradients)
    )
    return replace(series, problem=right.problem, betas=betas, gradients=gradients)


def _scaled_target(problem: Problem, scaling: str) -> Floats:
    target = len(problem.design.terms)
    # The scaler leaves the last column alone, so the target is listed twice.
    twice = problem.summary.select([target, target])
    scaler = learn_scaler(twice, scaling, problem.ddof, problem.intercept)
    R = problem.summary.about(np.full(target + 1, scaler.centre[0]))
    return _as_a_column(problem, R[:, -1] / scaler.spread[0])


def _as_a_column(problem: Problem, values: Floats) -> Floats:
    """With zeros for the penalty's rows."""
    return np.pad(values, (0, len(problem.reduced[1]) - len(values)))


def _broadcast(right: Recipe, variant: str, summed: int, iterations: int) -> Series:
    """A column minus a flat array is a table of every prediction minus every target.

    Its mean is the error of fitting the targets' mean. Left as it is, it turns β into a matrix,
    each column of which fits one target. `summed` is n if she sums the table, and 1 for its mean.
    """
    problem, summary = right.problem, right.problem.summary
    ones = _as_a_column(problem, summary.R[:, 0])
    mean, variance = summary.mean[-1], summary.sd()[-1] ** 2
    if variant == "matrix":
        series = replace(right, target=ones * summary.rms[-1]).run(iterations)
        return replace(series, costs=series.costs * summed, betas=series.betas * np.nan)
    stepping = _under(right, alpha=right.plan.alpha_on(problem) * summed)
    series = (right if variant == "cost" else replace(stepping, target=ones * mean)).run(iterations)
    errors = series.betas @ problem.reduced[0].T - ones * mean
    squares = (errors**2).sum(axis=1) + problem.n_rows * variance
    return replace(series, costs=squares * summed * problem.weight / 2)
