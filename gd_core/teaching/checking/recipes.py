"""One way to carry out a descent, right or wrong, and the series of numbers that it prints."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import cost, gradient
from gd_core.descent import RowsOfStep, gradient_descent
from gd_core.problem.problem import Problem
from gd_core.rules import Rule
from gd_core.running.plan import Plan
from gd_core.running.without_the_loop import has_closed_form
from gd_core.theory.closed_form import iterates

LOOPED, BY_CLOSED_FORM = 10_001, 100_001  # the most iterations that are checked
_LOOP_UP_TO = 60
_MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Series:
    """Aligned from iteration 0. They may overflow, as hers did."""

    problem: Problem
    alpha: float
    betas: Floats
    costs: Floats
    gradients: Floats  # the one that the next step takes
    step_costs: Floats | None  # of the next step's own rows, where those are not all


@dataclass(frozen=True, eq=False)
class Recipe:
    plan: Plan
    problem: Problem
    rule: Callable[[Iterator[RowsOfStep]], Rule] | None = None  # it may look at each step's rows
    target: Floats | None = None  # in place of the summary's y
    every: int = 1  # how many steps she calls one iteration
    carry: Callable[[int, Floats], Floats] | None = None  # what is written down after a step
    _longest: list[Series] = field(default_factory=list, init=False)

    @property
    def most_iterations(self) -> int:
        by_time = self.plan.method.iterations_in(self.problem, 0.5) // self.every
        most = BY_CLOSED_FORM if self._has_closed_form else min(LOOPED, by_time)
        return min(most, _MOST_CELLS // self.problem.n_parameters)

    @property
    def _has_closed_form(self) -> bool:
        is_plain = self.rule is None and self.target is None and self.carry is None
        return is_plain and has_closed_form(self.plan, self.problem)

    def run(self, iterations: int) -> Series:
        """At least this many, if that can be afforded."""
        iterations = min(iterations, self.most_iterations)
        if not self._longest or len(self._longest[0].costs) <= iterations:
            self._longest[:] = [self._series(iterations)]
        return self._longest[0]

    def _series(self, iterations: int) -> Series:
        plan, problem = self.plan, self.problem
        X, y = problem.reduced
        y = y if self.target is None else self.target
        start, alpha = plan.first_beta(problem), plan.alpha_on(problem)
        if iterations > _LOOP_UP_TO and self._has_closed_form:
            betas = iterates(problem, alpha, np.arange(iterations + 1), start)
            betas[0] = start
        else:
            steps = itertools.islice(self._path(start), self.every - 1, None, self.every)
            betas = np.array([start, *itertools.islice(steps, iterations)])
        errors = betas @ X.T - y
        costs, gradients = (errors**2).sum(axis=1) * problem.weight / 2, errors @ X * problem.weight
        step_costs = None
        if plan.method.samples_rows(problem) and self.every == 1:
            seen = [
                (X, y, beta, problem.cost, n)
                for (X, y, n), beta in zip(self._rows(), betas, strict=False)
            ]
            step_costs = np.array([cost(*step) for step in seen])
            gradients = np.array([gradient(*step) for step in seen])
        return Series(problem, alpha, betas, costs, gradients, step_costs)

    def _rows(self) -> Iterator[RowsOfStep]:
        if self.target is None:
            return self.plan.rows_of_steps(self.problem)
        return itertools.repeat((self.problem.reduced[0], self.target, self.problem.n_rows))

    def _path(self, start: Floats) -> Iterator[Floats]:
        rule = self.rule(self._rows()) if self.rule else self.plan.method.rule
        steps, carry = itertools.count(1), self.carry

        def written_down(
            beta: Floats, slope: Floats, alpha: float, memory: Any
        ) -> tuple[Floats, Any]:
            beta, memory = rule(beta, slope, alpha, memory)
            return (carry(next(steps), beta) if carry else beta), memory

        alphas = self.plan.alphas(self.problem)
        return gradient_descent(start, self._rows(), alphas, written_down, self.problem.cost)
