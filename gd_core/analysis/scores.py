"""How well a model fits."""

import math
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.model import Model
from gd_core.problem.rows import Rows
from gd_core.problem.summary import Summary


@dataclass(frozen=True)
class Scores:
    r_squared: float  # 1 − SSE/SST, about the mean; NaN if the target does not vary
    uncentred_r_squared: float  # 1 − SSE/Σy², which R and statsmodels give without an intercept
    rmse: float


def scores(model: Model, summary: Summary) -> Scores:
    """Over all the summary's rows, without reading them."""
    R = summary.about(np.append(model.origin, model.at_origin))
    errors = R[:, 1:] @ np.append(model.coef, -1.0)
    squared, total = float(errors @ errors), float(summary.sd()[-1] ** 2 * summary.n)
    r_squared = math.nan if summary.is_constant[-1] else 1 - squared / total
    uncentred = 1 - squared / (summary.rms[-1] ** 2 * summary.n or math.nan)
    return Scores(r_squared, uncentred, math.sqrt(squared / summary.n))


def residuals(model: Model, rows: Floats) -> Floats:
    return rows[:, -1] - model.apply(rows[:, :-1])


def mean_absolute_error(model: Model, rows: Rows) -> float:
    return float(sum(abs(residuals(model, block)).sum() for block in rows.blocks())) / len(rows)
