"""The bottom of the bowl, found from the summary without forming XᵀX."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import qr, solve_triangular

from gd_core.arrays import EPS, Floats
from gd_core.problem.summary import Summary, triangle

# NIST's Filip has full rank at a singular-value ratio of 2e-10, so the line is drawn well below.
RANK_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """In original units, so that every scaling shares one rank, one fit and one lowest cost."""

    slopes: Floats
    squared_error: float  # exactly 0 for a perfect fit
    free: Floats  # each column is a change of slopes that the intercept can make up for
    free_precision: float = 0.0  # the relative error of those columns

    @property
    def rank(self) -> int:
        return len(self.slopes) - self.free.shape[1]


def factor_of(summary: Summary, intercept: bool) -> Floats:
    """The triangular factor of the terms and the target, centred if there is an intercept."""
    if intercept:
        return summary.centred
    return triangle(summary.about(np.zeros_like(summary.shift))[:, 1:])


def penalised(summary: Summary, intercept: bool, weights: Floats) -> LeastSquares:
    """With (weight × slope)² added for each slope. There is then only one answer."""
    penalty = np.pad(np.diag(weights), ((0, 0), (0, 1)))
    rows = np.vstack([factor_of(summary, intercept), penalty])
    # Householder's method keeps the small rows' digits if the large rows come first.
    R = triangle(rows[np.argsort(-abs(rows[:, :-1]).max(axis=1))])
    slopes = solve_triangular(R[:-1, :-1], R[:-1, -1])
    return LeastSquares(slopes, float(R[-1, -1] ** 2), np.zeros((len(slopes), 0)))


def least_squares(summary: Summary, intercept: bool, rounded: Floats | float = 0.0) -> LeastSquares:
    """`rounded` is the relative error that each column has from the values it was made of."""
    R = factor_of(summary, intercept)
    lengths = np.linalg.norm(R[:-1, :-1], axis=0)
    lengths[lengths == 0] = 1
    unit, y = R[:-1, :-1] / lengths, R[:-1, -1]
    left, singular, right = np.linalg.svd(unit)
    # A column far from zero was rounded, when stored, by far more than its spread suggests.
    rounding = 4 * EPS * summary.rms[:-1] * np.sqrt(summary.n) / lengths + rounded
    real = singular > RANK_TOLERANCE * singular[0] + abs(right) @ rounding
    real[0] = singular[0] > 0
    real[summary.n - intercept :] = False
    if real.all():
        solution = solve_triangular(unit, y)
    else:
        solution = right[real].T @ (left[:, real].T @ y / singular[real])
    error = float(np.linalg.norm([R[-1, -1], *left[:, ~real].T @ y]))
    size = np.linalg.norm(abs(unit) @ abs(solution)) + summary.rms[-1] * np.sqrt(summary.n)
    squared_error = 0.0 if error < 50 * EPS * size else error**2
    precision = (16 * EPS * singular[0] + singular[~real].max(initial=0)) / singular[real].min(
        initial=np.inf
    )
    free = _relations(right[~real].T, min(precision, 1e-6))
    return LeastSquares(solution / lengths, squared_error, free / lengths[:, None], precision)


def _relations(free: Floats, precision: float) -> Floats:
    """The same space, as one relation for each spare column, with exact zeros for bystanders.

    A bystander's rounding error would otherwise be magnified by its units.
    """
    if not free.shape[1]:
        return free
    spare = qr(free.T, mode="r", pivoting=True)[-1][: free.shape[1]]
    relations = np.linalg.solve(free[spare].T, free.T).T
    return np.where(abs(relations) < precision, 0.0, relations)


def intercept_changes(fit: LeastSquares, means: Floats) -> Floats:
    """What the intercept must gain along each free column, for features with these means."""
    changes = -means @ fit.free
    # end − start − duration is exactly 0, but not when each is rounded at 1e15.
    return np.where(abs(changes) < fit.free_precision * (abs(means) @ abs(fit.free)), 0.0, changes)
