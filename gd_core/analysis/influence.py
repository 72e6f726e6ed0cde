"""The one row, if there is one, that changes the least-squares fit by itself."""

from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.model import Model
from gd_core.problem.problem import Problem

LEAST_DISTANCE = 1.0  # Cook's usual mark
CHANCE = 0.002  # that some row of a normally distributed table lies so far off
LEAST_CHANGE = 0.05  # of a coefficient, and of the fitted values in the target's σ
WORST_CONDITION = 1e8


class Influence(NamedTuple):
    position: int  # in the table, from 0
    term: str | None  # the one whose slope changes most surely; None for the intercept
    with_it: float
    without_it: float


def influential_row(problem: Problem) -> Influence | None:
    """The training row with the largest Cook's distance, with σ taken from the other rows.

    In a small table the row at either end often passes Cook's mark, so its error or its leverage
    must also be beyond chance. In a large one a tiny change passes, so the change must be one that
    can be seen. Any penalty is set aside.
    """
    from scipy.special import betaincinv, stdtrit

    problem = problem.unpenalised.rescaled("standard")
    rows, n, size = problem.require_rows("Influence"), problem.n_rows, problem.n_parameters
    spare = n - size - 1
    X, y = problem.reduced
    if spare < 2 or np.linalg.cond(X) > WORST_CONDITION:
        return None
    inverse = np.linalg.inv(np.linalg.qr(X, mode="r"))  # (XᵀX)⁻¹ is this times its transpose
    beta, squares = np.linalg.lstsq(X, y)[0].astype(np.float64), problem.fit.squared_error
    if squares <= 1e-20 * (y @ y):
        return None
    parts = []
    for block in rows.blocks():
        scaled = problem.scale(block[:, :-1])
        parts.append((scaled @ beta - block[:, -1], ((scaled @ inverse) ** 2).sum(axis=1)))
    errors, leverage = np.concatenate(parts, axis=1)
    # A row that alone settles a coefficient, such as a level's only one, has no fit to differ from.
    rest = np.where(leverage < 1 - 1e-10, 1 - leverage, np.inf)
    variances = np.maximum(squares - errors**2 / rest, 1e-14 * squares) / spare
    t_squared = errors**2 / rest / variances
    is_far_off = t_squared > stdtrit(spare, CHANCE / 2 / n) ** 2
    is_far_off |= leverage > betaincinv(size / 2, (n - size) / 2, 1 - CHANCE / n)
    distances = is_far_off * t_squared * leverage / rest / size
    worst = int(distances.argmax())
    raw = rows.take(np.array([worst]))
    # Sums of squares over the other rows: of how far their fit moves, and of their targets.
    moved = errors[worst] ** 2 * leverage[worst] / rest[worst]
    own = (raw[0, -1] - problem.summary.mean[-1]) ** 2 * n / (n - 1)
    spread = n * problem.summary.sd()[-1] ** 2 - own
    if distances[worst] <= LEAST_DISTANCE or moved < LEAST_CHANGE**2 * spread:
        return None
    row = problem.scale(raw[:, :-1])[0]
    shift = inverse @ inverse.T @ row * errors[worst] / rest[worst]
    before, after = _coefficients(problem, beta), _coefficients(problem, beta + shift)
    standard_errors = np.linalg.norm(inverse, axis=1) * np.sqrt(variances[worst])
    sureness = abs(shift) / standard_errors * (abs(after - before) > LEAST_CHANGE * abs(after))
    if not sureness.any():
        return None
    slopes = sureness * problem.is_slope
    j = int((slopes if slopes.max() > 1 else sureness).argmax())
    term = problem.parameter_names[j] if problem.is_slope[j] else None
    return Influence(int(rows.positions[worst]), term, float(before[j]), float(after[j]))


def _coefficients(problem: Problem, beta: Floats) -> Floats:
    model = Model.from_beta(problem, beta)
    return np.append([model.intercept] * problem.intercept, model.coef)
