"""How well a model fits."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.problem.model import Model, solve
from gd_core.problem.problem import Problem, require_problem
from gd_core.problem.rows import Rows
from gd_core.problem.summary import Summary


@dataclass(frozen=True)
class Scores:
    r_squared: float  # 1 − SSE/SST, about the mean; NaN if the target does not vary
    uncentred_r_squared: float  # 1 − SSE/Σy², which R and statsmodels give without an intercept
    mse: float

    @property
    def rmse(self) -> float:
        return math.sqrt(self.mse)


def scores(problem: Problem, model: Model | None = None) -> pd.DataFrame:
    """MSE, RMSE, MAE and R² of `model`, by default the exact fit, on the training and test rows.

    There is no "test" row without a test share, and MAE is NaN if the rows were not kept.
    """
    require_problem(problem, "scores")
    model = solve(problem) if model is None else model
    if not isinstance(model, Model) or model.design.terms != problem.design.terms:
        raise DataError("scores takes a Model with this problem's terms, such as run.model.")
    model.require_usable()
    parts = {
        "training": (problem.summary, problem.rows),
        "test": (problem.test_summary, problem.test_rows),
    }
    table = {}
    for name, (summary, rows) in parts.items():
        if summary is not None:
            if model.curve and (basis := model.curve.columns.basis) is not problem.design.basis:
                summary = basis.added_to(summary, rows or problem.require_rows("Scoring powers"))
            found = summary_scores(model, summary)
            mae = mean_absolute_error(model, rows) if rows else math.nan
            table[name] = found.mse, found.rmse, mae, found.r_squared
    return pd.DataFrame(table, ["mse", "rmse", "mae", "r2"]).T


def summary_scores(model: Model, summary: Summary) -> Scores:
    """Over all the summary's rows, without reading them."""
    if model.curve:
        squared = model.curve.squared_error(summary)
    else:
        R = summary.about(np.append(model.origin, model.at_origin))
        errors = R[:, 1:] @ np.append(model.coef, -1.0)
        squared = float(errors @ errors)
    total = float(summary.sd()[-1] ** 2 * summary.n)
    r_squared = math.nan if summary.is_constant[-1] else 1 - squared / total
    uncentred = 1 - squared / (summary.rms[-1] ** 2 * summary.n or math.nan)
    return Scores(r_squared, uncentred, squared / summary.n)


def residuals(model: Model, rows: Floats) -> Floats:
    return rows[:, -1] - model.apply(rows[:, :-1])


def mean_absolute_error(model: Model, rows: Rows) -> float:
    return float(sum(abs(residuals(model, block)).sum() for block in rows.blocks())) / len(rows)
