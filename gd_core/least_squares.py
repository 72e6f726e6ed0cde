"""The bottom of the bowl, found from the summary without forming XᵀX."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve_triangular

from gd_core.arrays import EPS, Floats
from gd_core.summary import Summary, triangle

# NIST's Filip has full rank at a singular-value ratio of 2e-10, so the line is drawn well below.
RANK_TOLERANCE = 1e-12


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """In original units, so that every scaling shares one decision on the rank."""

    slopes: Floats
    free: Floats  # each column is a change of slopes that changes no prediction


def least_squares(summary: Summary, intercept: bool) -> LeastSquares:
    if intercept:
        R = summary.centred
    else:
        R = triangle(summary.about(np.zeros_like(summary.shift))[:, 1:])
    lengths = np.linalg.norm(R[:-1, :-1], axis=0)
    unit, y = R[:-1, :-1] / lengths, R[:-1, -1]
    left, singular, right = np.linalg.svd(unit)
    # A column far from zero was rounded, when stored, by far more than its spread suggests.
    rounding = 4 * EPS * summary.rms[:-1] * np.sqrt(summary.n) / lengths
    real = singular > RANK_TOLERANCE * singular[0] + abs(right) @ rounding
    real[0] = True
    real[max(1, summary.n - intercept) :] = False
    if real.all():
        return LeastSquares(solve_triangular(unit, y) / lengths, np.zeros((len(y), 0)))
    solution = right[real].T @ (left[:, real].T @ y / singular[real])
    free = right[~real].T
    free[np.linalg.norm(free, axis=1) < 1e-9] = 0  # columns that take no part
    return LeastSquares(solution / lengths, free / lengths[:, None])
