"""The mistakes that students are known to make, each as the run that it produces."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import gradient
from gd_core.problem.problem import Problem
from gd_core.problem.scaling import learn_scaler


@dataclass(frozen=True, eq=False)
class Recipe:
    """One way to carry out batch descent, right or wrong."""

    problem: Problem
    X: Floats
    y: Floats
    start: Floats
    alpha: float
    cost_factor: float = 1.0
    order: str = "together"  # or one coefficient at a time: "forward", or "intercept last"
    cost_lag: float = 0  # how many iterations old the recorded cost is

    def step(self, beta: Floats) -> Floats:
        convention, n = self.problem.cost, self.problem.n_rows
        if self.order == "together":
            return beta - self.alpha * gradient(self.X, self.y, beta, convention, n)
        beta, error = beta.copy(), self.X @ beta - self.y
        for j in np.roll(np.arange(len(beta)), -(self.order == "intercept last")):
            change = -self.alpha * self.problem.weight * (self.X[:, j] @ error)
            beta[j] += change
            error += change * self.X[:, j]
        return beta

    def run(self, iterations: int) -> tuple[Floats, Floats]:
        """Coefficients and recorded costs from iteration 0. They may overflow, as hers did."""
        path = [self.start]
        for _ in range(iterations):
            path.append(self.step(path[-1]))
        betas = np.array(path)
        costs = ((betas @ self.X.T - self.y) ** 2).sum(axis=1) * self.problem.weight / 2
        recorded = np.maximum(np.arange(len(costs)) - self.cost_lag, 0).astype(np.int64)
        return betas, self.cost_factor * costs[recorded]


def right_recipe(problem: Problem, alpha: float, start: Floats) -> Recipe:
    return Recipe(problem, *problem.compact, start, alpha)


def wrong_recipes(right: Recipe) -> Iterator[tuple[str, Recipe]]:
    """Each mistake's name with every way in which it is made."""
    problem, alpha, start = right.problem, right.alpha, right.start

    def off_by(factor: float) -> Iterator[Recipe]:
        yield replace(right, alpha=alpha * factor, cost_factor=factor)
        yield replace(right, alpha=alpha * factor)
        yield replace(right, cost_factor=factor)

    n = problem.n_rows
    for recipe in off_by(1 / n if problem.cost == "half-sse" else n):
        yield "sum-not-mean", recipe
    for recipe in (*off_by(2), *off_by(0.5)):
        yield "factor-two", recipe
    yield "one-at-a-time", replace(right, order="forward")
    yield "one-at-a-time", replace(right, order="intercept last")
    yield "wrong-sign", replace(right, alpha=-alpha)
    if problem.intercept:
        yield "no-intercept", replace(right, X=right.X[:, 1:], start=start[1:])
        yield "no-intercept", right_recipe(replace(problem, intercept=False), alpha, start[1:])
    if problem.scaling != "none":
        yield "unscaled", right_recipe(problem.rescaled("none"), alpha, start)
    if problem.scaling == "standard":
        yield "other-ddof", right_recipe(replace(problem, ddof=1 - problem.ddof), alpha, start)
    for scaling in dict.fromkeys([problem.scaling, "standard"]):
        if scaling != "none":
            yield "scaled-target", replace(right, y=_scaled_target(problem, scaling))
    yield "stale-cost", replace(right, cost_lag=1)
    yield "stale-cost", replace(right, cost_lag=np.inf)


def _scaled_target(problem: Problem, scaling: str) -> Floats:
    target = len(problem.design.terms)
    # The scaler leaves the last column alone, so the target is listed twice.
    twice = problem.summary.select([target, target])
    scaler = learn_scaler(twice, scaling, problem.ddof, problem.intercept)
    R = problem.summary.about(np.full(target + 1, scaler.centre[0]))
    return R[:, -1] / scaler.spread[0]
