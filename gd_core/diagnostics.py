"""How well a model fits, and whether the exact fit meets the assumptions of least squares."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gd_core.arrays import Bools, Floats
from gd_core.data.rows import Rows
from gd_core.least_squares import least_squares
from gd_core.model import Model, solve
from gd_core.problem import Problem
from gd_core.summary import Summary, summarise

_PREDICT_ROWS = 20_000


@dataclass(frozen=True)
class Scores:
    r_squared: float  # 1 − SSE/SST, about the mean; NaN if the target does not vary
    rmse: float


def scores(model: Model, summary: Summary) -> Scores:
    """Over all the summary's rows, without reading them."""
    R = summary.about(np.append(model.origin, model.at_origin))
    errors = R[:, 1:] @ np.append(model.coef, -1.0)
    squared, total = float(errors @ errors), float(summary.sd()[-1] ** 2 * summary.n)
    r_squared = math.nan if summary.is_constant[-1] else 1 - squared / total
    return Scores(r_squared, math.sqrt(squared / summary.n))


def residuals(model: Model, rows: Floats) -> Floats:
    return rows[:, -1] - model.apply(rows[:, :-1])


def mean_absolute_error(model: Model, rows: Rows) -> float:
    return float(sum(abs(residuals(model, block)).sum() for block in rows.blocks())) / len(rows)


@dataclass(frozen=True, eq=False)
class Assumptions:
    """The p-values are NaN for a perfect fit, which leaves no errors to test."""

    vif: "pd.Series[float]"  # infinite for dependent columns
    breusch_pagan_p: float  # Koenker's version
    jarque_bera_p: float
    mean_residual: float
    residual_sd: float


def assumptions(problem: Problem) -> Assumptions:
    from scipy.special import chdtrc

    rows = problem.require_rows("Checking the assumptions")
    model, n = solve(problem), problem.n_rows
    rmse = scores(model, problem.summary).rmse
    if problem.bowl.lowest == 0 or rmse < 1e-11 * problem.spreads[-1]:
        return Assumptions(variance_inflation(problem), math.nan, math.nan, 0.0, 0.0)
    means = problem.summary.mean
    mean = 0.0 if problem.intercept else float(means[-1] - model.apply(means[:-1]))
    moments = np.zeros(3)

    def with_squared_residuals() -> Iterator[Floats]:
        for block in rows.blocks():
            errors = residuals(model, block) / rmse
            centred = errors - mean / rmse
            squares = centred * centred
            moments[:] += squares.sum(), squares @ centred, squares @ squares
            block[:, -1] = errors**2
            yield block

    # Breusch–Pagan regresses the squared residuals on the features: n R² is chi-squared.
    auxiliary = summarise(with_squared_residuals())
    fit = least_squares(auxiliary, intercept=True)
    explained, total = auxiliary.centred[:, :-1] @ fit.slopes, auxiliary.centred[:, -1]
    varies = total @ total > 1e-20 * n
    r_squared = (explained @ explained) / (total @ total) if varies else 0.0
    breusch_pagan = chdtrc(len(fit.slopes) - fit.free.shape[1], n * r_squared)
    second, third, fourth = moments / n
    second = max(second, 1e-30)
    jarque_bera = n / 6 * (third**2 / second**3 + (fourth / second**2 - 3) ** 2 / 4)
    return Assumptions(
        variance_inflation(problem),
        float(breusch_pagan),
        float(chdtrc(2, jarque_bera)),
        mean,
        rmse * math.sqrt(second),
    )


def variance_inflation(problem: Problem) -> "pd.Series[float]":
    """1/(1 − R²) of each term on the others: the diagonal of the inverse correlation matrix."""
    R = problem.summary.centred[:-1, :-1]
    _, singular, right = np.linalg.svd(R / np.linalg.norm(R, axis=0))
    free = least_squares(problem.summary, intercept=True).free
    rank = len(singular) - free.shape[1]
    inflation = ((right[:rank] / singular[:rank, None]) ** 2).sum(axis=0)
    return pd.Series(np.where(free.any(axis=1), np.inf, inflation), problem.design.names)


def outside_training(problem: Problem, raw: Floats) -> Bools:
    """For each value of these raw feature rows, whether the model never saw one so high or low."""
    return (raw < problem.summary.minimum[:-1]) | (raw > problem.summary.maximum[:-1])


def with_predictions(problem: Problem, model: Model, frame: pd.DataFrame) -> pd.DataFrame:
    """The table with two more columns: the prediction, and what lies outside the training range.

    A row with a missing value, or a level that the model never met, gets no prediction.
    """
    predictions, flags = np.empty(len(frame)), np.full(len(frame), "", dtype=object)
    for first in range(0, len(frame), _PREDICT_ROWS):
        part = slice(first, first + _PREDICT_ROWS)
        raw = problem.design.matrix(frame.iloc[part], strict=False)
        predictions[part] = model.apply(raw)
        for name, is_outside in zip(
            problem.design.names, outside_training(problem, raw).T, strict=True
        ):
            earlier = flags[part][is_outside]
            flags[part][is_outside] = np.where(earlier == "", name, earlier + ", " + name)
    names = [f"predicted {problem.design.target}", "outside the training range"]
    while any(name in frame.columns for name in names):
        names = [f"{name} (new)" for name in names]
    return frame.assign(**{names[0]: predictions}).assign(**{names[1]: pd.array(flags, "str")})
