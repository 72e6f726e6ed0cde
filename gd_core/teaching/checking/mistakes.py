"""The mistakes that students are known to make, each as the numbers that it would give."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from gd_core import rules
from gd_core.arrays import Floats, Ints
from gd_core.cost import weight
from gd_core.descent import RowsOfStep
from gd_core.methods import Batch, Stochastic
from gd_core.problem.scaling import SCALINGS, learn_scaler
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.recipes import Recipe, Update

Change = Callable[[Floats, Floats, RowsOfStep], Floats]  # from β, the right gradient and the rows


@dataclass(frozen=True)
class Mistake:
    names: tuple[str, ...]  # usually one
    gradient_factor: float = 1.0
    cost_factor: float = 1.0
    scaling: str | None = None  # the one that was used

    @property
    def changes_speed(self) -> bool:
        """Such a run keeps near the right path, so only the count of iterations shows it up."""
        return self.gradient_factor != 1 or self.names == ("never-moves",)


NO_MISTAKE = Mistake(())


class Suspect(NamedTuple):
    mistake: Mistake
    recipe: Recipe
    printed: Callable[[Floats, Ints], Floats] | None = None  # changes the recipe's numbers

    def at(self, steps: Ints, most_looped: int | None = None) -> Floats:
        """As `Recipe.at`. A step too late to be worth running gets numbers that fit nothing."""
        recipe, most = self.recipe, self.recipe.most_iterations
        is_needed = most_looped is None and (self.mistake.changes_speed or not self.mistake.names)
        if not (recipe.has_closed_form or is_needed):
            most = min(most // 10, most_looped or 1_001)
        reached = np.where(steps <= most, steps, 0)
        table = self.printed(recipe.at(reached), reached) if self.printed else recipe.at(reached)
        return np.where((steps <= most)[:, None], table, -1e29)

    def long_run(self) -> Floats:
        table = self.recipe.long_run
        return self.printed(table, np.arange(len(table))) if self.printed else table


def wrong_gradients(right: Recipe) -> Iterator[tuple[str, Change]]:
    """The mistakes that lie in the gradient alone, and so in a gradient function too."""
    problem, is_slope = right.problem, right.problem.is_slope
    n = right.plan.method.rows_per_step(problem)

    def times(factors: Any, order: Any = ...) -> Change:
        return lambda beta, gradient, rows: gradient[order] * factors

    def pulled(more: Floats) -> Change:
        """With this many more of the penalty's pull on each coefficient."""
        share = problem.ridge / problem.n_rows
        return lambda b, g, rows: g + weight(problem.cost, rows[2]) * rows[2] * share * b * more

    yield "wrong-sign", times(-1)
    yield "missing-x", partial(_without_x, right)
    yield "swapped-gradients", times(1, np.s_[::-1])
    if problem.intercept:
        for own, others in {(n, 1), (1, n), (2, 1), (1, 2), (10, 1), (0.1, 1)} - {(1, 1)}:
            yield "uneven-steps", times(np.where(is_slope, others, own))
        yield "no-intercept", times(is_slope)
    if problem.ridge:
        yield "no-penalty", pulled(-is_slope)
        yield "penalty-not-divided", pulled((problem.n_rows - 1) * is_slope)
        yield "penalty-subtracted", pulled(-2 * is_slope)
        if problem.intercept:
            yield "penalised-intercept", pulled(1 - is_slope)


def suspects(right: Recipe) -> Iterator[Suspect]:
    """All but the wrong factors, which factors.py has."""
    plan, problem, rule = right.plan, right.problem, right.plan.method.rule

    def updating(name: str, update: Update) -> Suspect:
        return Suspect(Mistake((name,)), replace(right, update=update))

    def with_gradient(name: str, change: Change) -> Suspect:
        return updating(name, lambda b, g, a, m, rows: rule(b, change(b, g, rows), a, m))

    yield updating("never-moves", lambda beta, *_: (beta, None))
    yield from (with_gradient(*one) for one in wrong_gradients(right))
    yield updating("stale-gradient", _first_gradient)
    for kept in (1, 1 / problem.n_rows):  # the old sum may be divided by n again
        yield updating("gradient-not-reset", partial(_piling_up, kept))
    for shift in (0, -1):
        yield updating("one-at-a-time", partial(_in_turn, problem.cost, shift))
    yield Suspect(
        Mistake(("stale-cost",)),
        right,
        lambda table, t: _with_costs(right, table, right.at(np.maximum(t - 1, 0))),
    )
    if problem.intercept and problem.scaling != "none":  # the features are then not shifted either
        bare = right.but(intercept=False, start=plan.first_beta(problem)[1:])
        yield Suspect(
            Mistake(("no-intercept",)),
            bare,
            lambda table, _: np.insert(table, [0, len(problem.design.terms)], 0, axis=1),
        )
    for scaling in (one for one in SCALINGS if one != problem.scaling):
        mistake = Mistake(("unscaled" if scaling == "none" else "other-scaling",), scaling=scaling)
        for ddof in (0, 1) if scaling == "standard" else (problem.ddof,):
            yield Suspect(mistake, right.but(scaling=scaling, ddof=ddof))
    if problem.scaling == "standard":
        yield Suspect(Mistake(("other-ddof",)), right.but(ddof=1 - problem.ddof))
    if problem.ridge:
        yield Suspect(Mistake(("no-penalty",)), right.but(ridge=0.0))
        yield Suspect(
            Mistake(("penalty-not-divided",)),
            right.but(ridge=min(problem.ridge * problem.n_rows, 1e70)),
        )
        yield Suspect(Mistake(("cost-without-penalty",)), right, partial(_unpenalised_costs, right))
    if plan.decay:
        yield Suspect(Mistake(("no-decay",)), right.but(decay=None))
    if not plan.method.is_batch(problem):
        yield Suspect(Mistake(("batch-instead",)), right.but(method=Batch()))
    elif problem.n_rows > 1:
        yield from _of_batch_descent(right)


def _of_batch_descent(right: Recipe) -> Iterator[Suspect]:
    problem, n, alpha = right.problem, right.problem.n_rows, right.plan.alpha_on(right.problem)
    summary, target = problem.summary, len(problem.design.terms)
    for scaling in {problem.scaling, "standard"} - {"none"}:
        # The scaler leaves the last column alone, so the target is listed twice.
        scaler = learn_scaler(
            summary.select([target] * 2), scaling, problem.ddof, problem.intercept
        )
        times = 1 / float(scaler.spread[0])
        yield Suspect(
            Mistake(("scaled-target",)), replace(right, target=(times, -times * scaler.centre[0]))
        )
    for row in problem.rows.take(np.array([0, n - 1])) if problem.rows is not None else ():
        skipping = partial(
            _without_a_row, problem.scale(row[None, :-1])[0], row[-1], problem.weight
        )
        yield Suspect(Mistake(("skips-a-row",)), replace(right, update=skipping))
    for share, every in ((1, n), (1 / n, n), (1, 1)) if problem.rows is not None else ():
        by_row = replace(right.but(method=Stochastic(), alpha=share * alpha), every=every)
        yield Suspect(Mistake(("update-per-row",)), by_row)
    # A column minus a flat array is a table of every prediction minus every target. Its mean is
    # the error of fitting the targets' mean. Left as it is, each column of β fits one target.
    for summed in (1, n):
        mistake, to_the_mean = Mistake(("broadcast",)), (0.0, float(summary.mean[-1]))
        yield Suspect(
            mistake,
            replace(right, target=(0.0, float(summary.rms[-1]))),
            partial(_of_a_matrix, right, summed),
        )
        for recipe in (right, replace(right.but(alpha=alpha * summed), target=to_the_mean)):
            yield Suspect(mistake, recipe, partial(_broadcast_costs, right, summed))


def _first_gradient(
    beta: Floats, slope: Floats, alpha: float, first: Any, _: Any
) -> tuple[Floats, Any]:
    first = slope if first is None else first
    return beta - alpha * first, first


def _without_a_row(x: Floats, y: float, factor: float, *given: Any) -> tuple[Floats, None]:
    beta, slope, alpha, *_ = given
    return beta - alpha * (slope - factor * x * (x @ beta - y)), None


def _piling_up(kept: float, *given: Any) -> tuple[Floats, Any]:
    beta, slope, alpha, memory, _ = given
    return rules.heavy_ball(beta, slope, alpha, memory, kept)


def _in_turn(convention: str, shift: int, *given: Any) -> tuple[Floats, None]:
    """Each coefficient is updated from those already changed; the intercept first or last."""
    beta, _, alpha, _, (X, y, n) = given
    beta = beta.copy()
    errors, step = X @ beta - y, alpha * weight(convention, n)
    for j in range(-shift, len(beta) - shift):
        column = X[:, j % len(beta)]
        beta[j % len(beta)] -= (change := step * (column @ errors))
        errors -= change * column
    return beta, None


def _without_x(right: Recipe, beta: Floats, slope: Floats, rows: RowsOfStep) -> Floats:
    """Every coefficient moves by the mean error alone."""
    X, y, n = rows
    ones = right.whole[2] if n == right.problem.n_rows else np.arange(len(y)) < n
    return np.full(len(beta), ones @ (X @ beta - y) * weight(right.problem.cost, n))


def _with_costs(right: Recipe, table: Floats, costs: Floats) -> Floats:
    """`costs` is another table, or one cost for each row."""
    first = right.column(Role(Kind.COST))
    changed = table.copy()
    changed[:, first : first + 2] = (
        costs[:, first : first + 2] if costs.ndim == 2 else costs[:, None]
    )
    return changed


def _unpenalised_costs(right: Recipe, table: Floats, steps: Ints) -> Floats:
    return _with_costs(
        right, table, table[:, right.column(Role(Kind.SSE))] * right.problem.weight / 2
    )


def _of_a_matrix(right: Recipe, summed: int, table: Floats, steps: Ints) -> Floats:
    return _with_costs(right, 0 * table - 1e29, table * summed)


def _broadcast_costs(right: Recipe, summed: int, table: Floats, steps: Ints) -> Floats:
    problem, (X, _, ones) = right.problem, right.whole
    errors = table[:, : problem.n_parameters] @ X.T - ones * problem.summary.mean[-1]
    squares = (errors**2).sum(axis=1) + problem.n_rows * problem.summary.sd()[-1] ** 2
    return _with_costs(right, table, squares * summed * problem.weight / 2)
