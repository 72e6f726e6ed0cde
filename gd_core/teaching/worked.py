"""Every intermediate number of one iteration. Vectors hold the first rows; sums cover all rows."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import cost, gradient, predict
from gd_core.problem import Problem

ALL_ROWS_UP_TO, FIRST_ROWS = 6, 4


@dataclass(frozen=True, eq=False)
class WorkedStep:
    iteration: int  # the step leads from iteration − 1 to this one
    alpha: float
    beta: Floats
    X: Floats
    y: Floats
    predictions: Floats
    errors: Floats
    squared_error: float  # Σ e²
    cost: float
    error_sums: Floats  # Xᵀe
    gradient: Floats
    next_beta: Floats
    next_cost: float


def first_rows(problem: Problem) -> Floats:
    """Raw, the target last."""
    count = problem.n_rows if problem.n_rows <= ALL_ROWS_UP_TO else FIRST_ROWS
    return problem.require_rows("A worked step").take(slice(count))


def work_step(problem: Problem, alpha: float, beta: Floats, iteration: int) -> WorkedStep:
    rows = first_rows(problem)
    X, y = problem.scale(rows[:, :-1]), rows[:, -1]
    whole_X, whole_y = problem.compact
    all_errors = predict(whole_X, beta) - whole_y
    sums = _without_rounding(whole_X.T @ all_errors, abs(whole_X.T) @ abs(all_errors))
    next_beta = beta - alpha * problem.weight * sums
    before, after = problem.costs(np.array([beta, next_beta]))
    return WorkedStep(
        iteration,
        alpha,
        beta,
        X,
        y,
        predict(X, beta),
        predict(X, beta) - y,
        float(all_errors @ all_errors),
        float(before),
        sums,
        problem.weight * sums,
        next_beta,
        float(after),
    )


def cross_products(problem: Problem) -> tuple[Floats, Floats, float]:
    """XᵀX, Xᵀy and yᵀy, for display. The exact answer is never computed from them."""
    X, y = problem.compact
    lengths = np.linalg.norm(X, axis=0)
    gram = _without_rounding(X.T @ X, np.outer(lengths, lengths))
    return gram, _without_rounding(X.T @ y, lengths * np.linalg.norm(y)), float(y @ y)


def check_gradient(problem: Problem, beta: Floats) -> tuple[Floats, Floats, Floats]:
    """The gradient by formula, by central differences, and the steps h that those took."""
    X, y = problem.compact
    natural = np.linalg.norm(y) / np.linalg.norm(X, axis=0)
    steps = 10 ** np.floor(np.log10(np.maximum(natural, abs(beta))) - 2)

    def cost_at(point: Floats) -> float:
        return float(cost(X, y, point, problem.cost, problem.n_rows))

    differences = [cost_at(beta + h) - cost_at(beta - h) for h in np.diag(steps)]
    return gradient(X, y, beta, problem.cost, problem.n_rows), differences / (2 * steps), steps


def _without_rounding(sums: Floats, sizes: Floats) -> Floats:
    """A sum that cancels exactly by hand should read 0, not 3e-17."""
    return np.where(abs(sums) < 1e-14 * sizes, 0.0, sums)
