"""Exact fits under ridge and lasso penalties, from a summary of the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import require_number
from gd_core.problem.design import LARGEST
from gd_core.problem.least_squares import factor_of, least_squares, penalised
from gd_core.problem.model import Model, solve
from gd_core.problem.powers import require_penalty_holds
from gd_core.problem.problem import Problem, require_problem
from gd_core.problem.scaling import learn_scaler
from gd_core.problem.summary import Summary

_WELL_CONDITIONED = 1e-6  # singular values' ratio, down to which one SVD serves every λ


class Penalty(NamedTuple):
    ridge: float = 0.0
    lasso: float = 0.0


def lasso(problem: Problem, penalty: float) -> Model:
    """The model that minimises SSE/2n + penalty × Σ|βⱼ| over the scaled slopes.

    `penalty` is scikit-learn's `Lasso(alpha=…)`. Any ridge of the problem is added to the SSE.
    """
    require_problem(problem, "lasso")
    require_lasso(penalty)
    return models_under(problem, [Penalty(problem.ridge, penalty)])[0]


def require_lasso(penalty: float) -> None:
    require_number("The lasso penalty λ", penalty, 0, LARGEST, "a number from 0 up")


def models_under(problem: Problem, penalties: Sequence[Penalty]) -> list[Model]:
    """The exact fit under each penalty, which takes the place of the problem's own."""
    return [
        Model.from_beta(problem, beta)
        if any(penalty) or not problem.curve
        else solve(problem.unpenalised)
        for penalty, beta in zip(penalties, betas_under(problem, penalties), strict=True)
    ]


def betas_under(problem: Problem, penalties: Sequence[Penalty]) -> Floats:
    """The scaled coefficients under each penalty, as rows."""
    slopes = slopes_under(problem, problem.summary, penalties) * problem.scaler.spread
    if not problem.intercept:
        return slopes
    return np.column_stack([problem.summary.mean[-1] - slopes @ problem.scaled_means, slopes])


def slopes_under(like: Problem, summary: Summary, penalties: Sequence[Penalty]) -> Floats:
    """Slopes in original units, learnt from `summary` alone, with the conventions of `like`."""
    spread = learn_scaler(summary, like.scaling, like.ddof, like.intercept).spread
    R = factor_of(summary, like.intercept)
    X, y = R[:, :-1] / spread, R[:, -1]
    left, singular, right = np.linalg.svd(X, full_matrices=False)

    def under(ridge: float, lasso: float) -> Floats:
        if (ridge or lasso) and like.loses_digits:
            # Lasso holds at zero any direction whose pull on the errors is below λn.
            weight = np.sqrt(ridge) + lasso * summary.n / (np.linalg.norm(y) or 1.0)
            require_penalty_holds(like.design, summary, like.intercept, weight * spread)
        if lasso:
            rows = np.vstack([X, np.sqrt(ridge) * np.eye(len(spread))])
            return _lasso(rows, np.append(y, 0 * spread), lasso * summary.n) / spread
        if singular[-1] > _WELL_CONDITIONED * singular[0]:
            shrunk: Floats = y @ left * singular / (singular**2 + ridge)
            return shrunk @ right / spread
        if ridge:
            return penalised(summary, like.intercept, np.sqrt(ridge) * spread).slopes
        return least_squares(summary, like.intercept).slopes

    return np.array([under(*penalty) for penalty in penalties])


def largest_lasso(problem: Problem) -> float:
    """The λ from which every slope is zero."""
    R = factor_of(problem.summary, problem.intercept)
    return float(abs(R[:, -1] @ R[:, :-1] / problem.scaler.spread).max() / problem.n_rows)


def _lasso(X: Floats, y: Floats, weight: float) -> Floats:
    """Minimises ½‖Xβ − y‖² + weight × Σ|βⱼ|.

    Its dual is the nearest point to y within |Xᵀθ| ≤ weight, which non-negative least squares finds
    exactly (Lawson and Hanson, chapter 23). The multipliers are β's positive and negative parts.
    """
    from scipy.optimize import nnls  # slow to import

    lengths, size = np.linalg.norm(X, axis=0), float(np.linalg.norm(y)) or 1.0
    lengths[lengths == 0] = 1
    signed = np.hstack([X / lengths, -X / lengths])
    slack = (y @ signed - np.tile(weight / lengths, 2)) / size
    system = np.vstack([signed, slack.clip(min=-1e6)])
    parts = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(slack))[0]
    positive, negative = np.split(parts / (1 - system[-1] @ parts), 2)
    return np.asarray((positive - negative) * size / lengths)
