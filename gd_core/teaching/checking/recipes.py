"""One way to carry out a descent, right or wrong, and the numbers that it gives at each step."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.cost import weight
from gd_core.descent import RowsOfStep
from gd_core.lazy import lazy
from gd_core.problem.problem import Problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import Kind, Role, Written
from gd_core.theory.closed_form import iterates

LOOPED, BY_CLOSED_FORM = 10_001, 100_001  # the most iterations that are checked
SEARCHED = {False: 1_201, True: 20_001}  # for rows with no count: looped, and by closed form
HAND_STEPS, HAND_ROWS = 12, 30  # nobody does more on paper
_SCALARS = (Kind.COST, Kind.STEP_COST, Kind.MSE, Kind.RMSE, Kind.SSE, Kind.TEST_COST)

# A rule that also sees the step's rows.
Update = Callable[[Floats, Floats, float, Any, RowsOfStep], tuple[Floats, Any]]
# From the step, a kind of number (None for any other) and its values, those that are carried on.
Carry = Callable[[int, Kind | None, Floats], Floats]


@dataclass(frozen=True, eq=False)
class Recipe:
    plan: Plan
    problem: Problem
    update: Update | None = None
    carry: Carry | None = None
    target: tuple[float, float] = (1.0, 0.0)  # y is multiplied by the first, and gains the second
    every: int = 1  # how many steps count as one iteration

    def but(self, **changes: Any) -> "Recipe":
        """With some of the plan's or the problem's options changed."""
        of_plan = {name: changes.pop(name) for name in vars(self.plan) if name in changes}
        problem = replace(self.problem, **changes) if changes else self.problem
        return replace(self, plan=self.plan.but(**of_plan), problem=problem)

    def column(self, role: Role) -> int:
        """Where `at` puts that number: β, ∇J, the costs and then the errors."""
        p = self.problem.n_parameters
        if role.kind in _SCALARS:
            return 2 * p + _SCALARS.index(role.kind)
        return role.place + {Kind.COEFFICIENT: 0, Kind.GRADIENT: p}.get(role.kind, 2 * p + 6)

    @lazy
    def has_closed_form(self) -> bool:
        is_plain = not (self.update or self.carry) and self.target == (1, 0)
        return is_plain and self.plan.is_forecastable(self.problem)

    @lazy
    def most_iterations(self) -> int:
        by_time = self.plan.method.iterations_in(self.problem, 0.1) // self.every
        return BY_CLOSED_FORM if self.has_closed_form else min(LOOPED, by_time)

    @lazy
    def whole(self) -> tuple[Floats, Floats, Floats]:
        """X, y and the column of ones: the rows themselves if they are few, else their summary."""
        problem = self.problem
        (X, y), ones = problem.reduced, problem.summary.R[:, 0]
        if problem.rows is not None and problem.n_rows <= HAND_ROWS:
            scaled, targets = problem.every_row
            X, y = problem.with_penalty(self._carried(0, None, scaled), targets, len(targets))
            ones = np.ones(len(targets))
        ones = np.concatenate([ones, np.zeros(len(y) - len(ones))])
        return X, self.target[0] * y + self.target[1] * ones, ones

    def at(self, steps: Ints) -> Floats:
        """A row of numbers for each step. They may overflow, as a student's do."""
        if len(steps) > HAND_STEPS:
            return self._table_at(steps)
        # Many suspects share a recipe, and each asks for the same few steps.
        if (key := tuple(steps.tolist())) not in self._short_tables:
            self._short_tables[key] = table = self._table_at(steps)
            table.flags.writeable = False
        return self._short_tables[key]

    @lazy
    def _short_tables(self) -> dict[tuple[int, ...], Floats]:
        return {}

    def _table_at(self, steps: Ints) -> Floats:
        problem, (X, y, _) = self.problem, self.whole
        if self.has_closed_form and steps.max() > 2 * HAND_STEPS:
            alpha, start = self.plan.alpha_on(problem), self.plan.first_beta(problem)
            betas, of_step = iterates(problem, alpha, steps, start, np.inf), None
        else:
            made, loop = self._loop
            made.extend(itertools.islice(loop, max(steps.max() + 1 - len(made), 0)))
            betas, carried, *of_step = (
                np.array(part) for part in zip(*(made[t] for t in steps), strict=True)
            )
        errors = (betas if of_step is None else carried) @ X.T - y
        squares = (errors**2).sum(axis=1)
        costs = squares * problem.weight / 2
        slopes, step_costs, own_errors = of_step or (
            errors @ X * problem.weight,
            costs,
            errors[:, :0],
        )
        if self.carry and not self.plan.method.samples_rows(problem):
            costs = step_costs
        sse = (
            np.maximum(squares - problem.ridge * betas**2 @ problem.is_slope, 0)
            if problem.ridge
            else squares
        )
        mse, tested = sse / problem.n_rows, problem.test_costs(betas)
        scalars = [costs, step_costs, mse, np.sqrt(mse), sse, 0 * sse if tested is None else tested]
        return np.concatenate([betas, slopes, np.array(scalars).T, own_errors], axis=1)

    @lazy
    def long_run(self) -> Floats:
        most = min(SEARCHED[self.has_closed_form], 100_000 // self.problem.n_parameters)
        return self.at(np.arange(min(most, self.most_iterations) + 1))

    def _carried(self, step: int, kind: Kind | None, values: Floats) -> Floats:
        return self.carry(step, kind, values) if self.carry else values

    @lazy
    def _loop(self) -> tuple[list[tuple[Any, ...]], Iterator[tuple[Any, ...]]]:
        return [], itertools.islice(self._steps(), 0, None, self.every)

    def _steps(self) -> Iterator[tuple[Any, ...]]:
        """β as computed and as carried on, then the gradient, cost and errors that follow."""
        plan, problem, rule = self.plan, self.problem, self.plan.method.rule
        batches = plan.rows_of_steps(problem)
        if not plan.method.samples_rows(problem):
            batches = itertools.repeat((*self.whole[:2], problem.n_rows))
        listed = min(plan.method.rows_per_step(problem), HAND_ROWS) if self.carry else 0
        beta, memory = plan.first_beta(problem), None
        for t, (X, y, n), alpha in zip(itertools.count(), batches, plan.alphas(problem)):
            carried, factor = self._carried(t, Kind.COEFFICIENT, beta), weight(problem.cost, n)
            errors = X @ carried - y
            own = self._carried(t, Kind.ERROR, errors)
            slope, squares = own @ X * factor, self._carried(t, None, own * own)
            yield (
                beta,
                carried,
                slope,
                squares.sum() * factor / 2,
                np.resize(errors, listed) if listed else errors[:0],
            )
            given = carried, self._carried(t, Kind.GRADIENT, slope), alpha, memory
            beta, memory = self.update(*given, (X, y, n)) if self.update else rule(*given)


def as_arrays(written: list[Written]) -> Floats:
    """Three rows: the values, the units of their last digits, and a program's relative error."""
    values, units = np.array([(one.value, one.unit) for one in written]).T
    # A number that single precision could have printed may carry its errors.
    is_single = (abs(values.astype(np.float32) - values) <= units) & (units > 0)
    return np.array([values, units, np.where(is_single, 5e-7, 1e-11)])


def agree(values: Floats, references: Floats, tolerances: Floats) -> Bools:
    both_overflowed = ~np.isfinite(values) & ~(abs(references) < 1e30)
    return (np.isfinite(values) & (abs(values - references) <= tolerances)) | both_overflowed
