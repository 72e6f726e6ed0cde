"""Every intermediate number of one iteration. Vectors hold the first rows; sums cover all rows."""

from dataclasses import dataclass

import numpy as np

from gd_core.analysis.specks import shown_betas, shown_costs, without_specks
from gd_core.arrays import Floats
from gd_core.cost import cost, predict
from gd_core.problem.problem import Problem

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


def shown_rows(problem: Problem, rows: Floats) -> Floats:
    """Raw rows as rows of X. A value at its feature's mean is scaled to exactly 0."""
    X = problem.scale(rows[:, :-1])
    return X if problem.scaling == "none" else without_specks(X, 1.0)


def work_step(problem: Problem, alpha: float, beta: Floats, iteration: int) -> WorkedStep:
    rows = first_rows(problem)
    X, y = shown_rows(problem, rows), rows[:, -1]
    whole_X, whole_y = problem.compact
    beta = shown_betas(problem, beta, alpha)
    all_errors = predict(whole_X, beta) - whole_y
    sizes = abs(whole_X) @ abs(beta) + abs(whole_y)
    sums = without_specks(whole_X.T @ all_errors, abs(whole_X.T) @ sizes / 10)
    next_beta = shown_betas(problem, beta - alpha * problem.weight * sums, alpha)
    before, after = shown_costs(problem, problem.costs(np.array([beta, next_beta])))
    row_sizes = abs(X) @ abs(beta)
    return WorkedStep(
        iteration,
        alpha,
        beta,
        X,
        y,
        without_specks(predict(X, beta), row_sizes),
        without_specks(predict(X, beta) - y, row_sizes + abs(y)),
        float(2 * before / problem.weight),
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
    gram = without_specks(X.T @ X, np.outer(lengths, lengths))
    return gram, without_specks(X.T @ y, lengths * np.linalg.norm(y)), float(y @ y)


def check_gradient(problem: Problem, beta: Floats) -> tuple[Floats, Floats, Floats]:
    """The gradient by formula, by central differences, and the steps h that those took."""
    X, y = problem.compact
    natural = np.linalg.norm(y) / np.linalg.norm(X, axis=0)
    steps = 10 ** np.floor(np.log10(np.maximum(natural, abs(beta))) - 2)

    def cost_at(point: Floats) -> float:
        return float(cost(X, y, point, problem.cost, problem.n_rows))

    differences = np.array([cost_at(beta + h) - cost_at(beta - h) for h in np.diag(steps)])
    by_nudging = without_specks(differences, cost_at(beta + steps)) / (2 * steps)
    return work_step(problem, 0.0, beta, 1).gradient, by_nudging, steps
