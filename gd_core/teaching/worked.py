"""Every intermediate number of one iteration. Vectors hold its first rows; sums cover all."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import cost, predict, weight
from gd_core.methods import Batch
from gd_core.problem.problem import Problem
from gd_core.rules import decayed
from gd_core.running.plan import Plan
from gd_core.theory.rounding import ROUNDING, shown_betas, shown_costs, zero_if_rounding

ALL_ROWS_UP_TO, FIRST_ROWS = 10, 4


@dataclass(frozen=True, eq=False)
class WorkedStep:
    iteration: int  # the step leads from iteration − 1 to this one
    alpha: float
    first_alpha: float
    decay: float | None
    rows: range  # the training rows that it uses
    beta: Floats
    X: Floats
    y: Floats
    predictions: Floats
    errors: Floats
    squared_error: float  # Σ e², over those rows
    step_cost: float  # likewise
    cost: float  # over all rows
    error_sums: Floats  # Xᵀe
    ridge: float  # those rows' share of λ
    slopes: Floats  # β with 0 for the intercept, which the penalty spares
    gradient: Floats
    momentum: float
    velocity: Floats
    next_velocity: Floats  # the gradient itself, without momentum
    next_beta: Floats
    next_cost: float

    @property
    def is_cut(self) -> bool:
        """Whether it uses more rows than its vectors hold."""
        return len(self.y) < len(self.rows)

    @property
    def squared_slopes(self) -> float:
        return float(self.slopes @ self.slopes)

    @property
    def next_predictions(self) -> Floats:
        return zero_if_rounding(predict(self.X, self.next_beta), abs(self.X) @ abs(self.next_beta))


def on_paper(plan: Plan) -> Plan:
    """The plan as it is worked on paper: rows in order, and batch descent in place of Adam."""
    method = Batch() if plan.method.velocity_share is None else plan.method
    return plan.but(method=method, shuffle=False, stop="iterations")


def worked_steps(plan: Plan, problem: Problem) -> Iterator[WorkedStep]:
    """From iteration 1, without end."""
    before = beta = plan.first_beta(problem)
    for iteration in itertools.count(1):
        yield (step := work_step(plan, problem, iteration, beta, before))
        before, beta = beta, step.next_beta


def first_rows(problem: Problem, rows: range | None = None) -> Floats:
    """The first few of these training rows, or of all: unscaled, with the target last."""
    rows = rows or range(problem.n_rows)
    count = len(rows) if len(rows) <= ALL_ROWS_UP_TO else FIRST_ROWS
    return problem.require_rows("A worked step").take(slice(rows.start, rows.start + count))


def shown_rows(problem: Problem, rows: Floats) -> Floats:
    """Raw rows as rows of X. A value at its feature's mean is scaled to exactly 0."""
    X = problem.scale(rows[:, :-1])
    return X if problem.scaling == "none" else zero_if_rounding(X, 1.0)


def work_step(
    plan: Plan, problem: Problem, iteration: int, beta: Floats, before: Floats
) -> WorkedStep:
    """The step from `beta`. The β `before` that one gives momentum its velocity."""
    method, first_alpha = on_paper(plan).method, plan.alpha_on(problem)
    alpha, earlier = (decayed(first_alpha, plan.decay, max(iteration - t, 0)) for t in (1, 2))
    size = method.rows_per_step(problem)
    first = (iteration - 1) % math.ceil(problem.n_rows / size) * size
    rows = range(first, min(first + size, problem.n_rows))
    listed = first_rows(problem, rows)
    X, y = shown_rows(problem, listed), listed[:, -1]
    whole_X, whole_y = problem.unpenalised.reduced
    if method.samples_rows(problem):
        own = problem.require_rows("A worked step").take(slice(rows.start, rows.stop))
        whole_X, whole_y = shown_rows(problem, own), own[:, -1]
    beta, factor = shown_betas(problem, beta, alpha), weight(problem.cost, len(rows))
    sizes = abs(whole_X) @ abs(beta) + abs(whole_y)
    all_errors = zero_if_rounding(predict(whole_X, beta) - whole_y, sizes / 10)
    sums = zero_if_rounding(whole_X.T @ all_errors, abs(whole_X.T) @ sizes / 10)
    momentum = method.velocity_share or 0.0
    velocity = zero_if_rounding(before - beta, abs(beta)) / earlier
    ridge, slopes = problem.ridge * len(rows) / problem.n_rows, beta * problem.is_slope
    gradient = factor * zero_if_rounding(sums + ridge * slopes, abs(sums))
    next_velocity = momentum * velocity + gradient
    next_beta = shown_betas(problem, beta - alpha * next_velocity, alpha)
    now, after = shown_costs(problem, problem.costs(np.array([beta, next_beta])))
    squared_error = float(zero_if_rounding(all_errors @ all_errors, ROUNDING * whole_y @ whole_y))
    row_sizes = abs(X) @ abs(beta)
    return WorkedStep(
        iteration,
        alpha,
        first_alpha,
        plan.decay,
        rows,
        beta,
        X,
        y,
        zero_if_rounding(predict(X, beta), row_sizes),
        zero_if_rounding(predict(X, beta) - y, row_sizes + abs(y)),
        squared_error,
        float(squared_error + ridge * slopes @ slopes) * factor / 2,
        float(now),
        sums,
        ridge,
        slopes,
        gradient,
        momentum,
        velocity,
        next_velocity,
        next_beta,
        float(after),
    )


def telling_cell(problem: Problem, step: WorkedStep) -> tuple[int, int]:
    """The row and column of X to explain with: the first feature, where it is least like 0 or 1."""
    j = min(int(problem.intercept), problem.n_parameters - 1)
    sizes = abs(step.X[:, j])
    return int(np.argmax(np.where(sizes == 1, 0, sizes))), j


def row_slopes(step: WorkedStep, i: int, j: int) -> tuple[float, float]:
    """Of row i's squared error: by that error, and by coefficient j."""
    by_error = 2 * float(step.errors[i])
    return by_error, by_error * float(step.X[i, j])


def cross_products(problem: Problem) -> tuple[Floats, Floats, float]:
    """XᵀX, Xᵀy and yᵀy, for display. The exact answer is never computed from them."""
    X, y = problem.unpenalised.reduced
    lengths = np.linalg.norm(X, axis=0)
    gram = zero_if_rounding(X.T @ X, np.outer(lengths, lengths))
    return gram, zero_if_rounding(X.T @ y, lengths * np.linalg.norm(y)), float(y @ y)


def nudged_costs(problem: Problem, beta: Floats, nudge: Floats) -> tuple[float, float]:
    """J(β + h) and J(β − h)."""
    X, y = problem.reduced
    above, below = (cost(X, y, beta + h, problem.cost, problem.n_rows) for h in (nudge, -nudge))
    return above, below


def check_gradient(problem: Problem, beta: Floats) -> tuple[Floats, Floats, Floats]:
    """The gradient by formula, by central differences, and the steps h that those took."""
    y = problem.reduced[1]
    natural = (np.linalg.norm(y) or 1.0) / problem.column_lengths
    steps = 10 ** np.floor(np.log10(np.maximum(natural, abs(beta))) - 2)

    above, below = np.array([nudged_costs(problem, beta, h) for h in np.diag(steps)]).T
    by_nudging = zero_if_rounding(above - below, nudged_costs(problem, beta, steps)[0]) / (
        2 * steps
    )
    return work_step(Plan(), problem, 1, beta, beta).gradient, by_nudging, steps
