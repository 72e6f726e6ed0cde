"""Whether the exact fit meets the assumptions of least squares."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gd_core.analysis.bends import column_bend_p
from gd_core.analysis.scores import residuals, summary_scores
from gd_core.arrays import Floats
from gd_core.problem.least_squares import least_squares
from gd_core.problem.model import Model, solve
from gd_core.problem.problem import Problem, require_problem
from gd_core.problem.rows import Rows
from gd_core.problem.summary import summarise
from gd_core.theory.causes import variance_inflation


@dataclass(frozen=True, eq=False)
class Assumptions:
    """A p-value is NaN where its test cannot be made, as on a perfect fit."""

    reset_p: float  # Ramsey's test of linearity
    vif: "pd.Series[float]"  # infinite for dependent columns
    breusch_pagan_p: float  # Koenker's version
    jarque_bera_p: float
    mean_residual: float
    residual_sd: float
    column_p: "pd.Series[float]"  # of adding each term's own square and cube

    @property
    def bend(self) -> tuple[float, str | None]:
        """The p-value for any bend, and the term along which it shows; None for the fitted values.

        Half the chance of a false alarm goes to RESET, and the columns share the rest.
        """
        tested = self.column_p.dropna()
        if len(self.column_p) == 1 or tested.empty:  # one column is the fitted values
            return self.reset_p, None
        by_column = min(2 * len(tested) * tested.min(), 1.0)
        if 2 * self.reset_p <= by_column:
            return 2 * self.reset_p, None
        return by_column, str(tested.idxmin())


def assumptions(problem: Problem) -> Assumptions:
    from scipy.special import chdtrc

    require_problem(problem, "assumptions")
    problem = problem.unpenalised
    rows = problem.require_rows("Checking the assumptions")
    model, n = solve(problem), problem.n_rows
    rmse = summary_scores(model, problem.summary).rmse
    if problem.bowl.lowest == 0 or rmse < 1e-11 * problem.spreads[-1]:
        vif = variance_inflation(problem)
        return Assumptions(math.nan, vif, math.nan, math.nan, 0.0, 0.0, vif * math.nan)
    means = problem.summary.mean
    mean = 0.0 if problem.intercept else float(means[-1] - model.apply(means[:-1]))
    moments = np.zeros(3)
    for block in rows.blocks():
        centred = (residuals(model, block) - mean) / rmse
        squares = centred * centred
        moments += squares.sum(), squares @ centred, squares @ squares

    def with_squared_residuals(block: Floats) -> Floats:
        block[:, -1] = (residuals(model, block) / rmse) ** 2
        return block

    # Breusch–Pagan regresses the squared residuals on the features: n R² is chi-squared.
    auxiliary = summarise(rows, with_squared_residuals)
    fit = least_squares(auxiliary, intercept=True)
    explained, total = auxiliary.centred[:, :-1] @ fit.slopes, auxiliary.centred[:, -1]
    varies = total @ total > 1e-20 * n
    r_squared = (explained @ explained) / (total @ total) if varies else 0.0
    breusch_pagan = chdtrc(fit.rank, n * r_squared)
    second, third, fourth = moments / n
    second = max(second, 1e-30)
    jarque_bera = n / 6 * (third**2 / second**3 + (fourth / second**2 - 3) ** 2 / 4)
    return Assumptions(
        _reset_p(problem, model, rows),
        variance_inflation(problem),
        float(breusch_pagan),
        float(chdtrc(2, jarque_bera)),
        mean,
        rmse * math.sqrt(second),
        column_bend_p(problem),
    )


def _reset_p(problem: Problem, model: Model, rows: Rows) -> float:
    """The F test of adding ŷ² and ŷ³ to the model."""
    from scipy.special import fdtrc

    # Standardised, ŷ gives the same test, and keeps a direction even where the fit is flat:
    # the best line through a symmetric parabola has no slope at all.
    spreads = problem.spreads[:-1]
    slopes = problem.fit.slopes if problem.fit.slopes.any() else 1 / spreads
    slopes = slopes / np.linalg.norm(slopes * spreads)
    centre = problem.summary.mean[:-1] * problem.intercept

    def with_powers(block: Floats) -> Floats:
        fitted = (block[:, :-1] - centre) @ slopes
        return np.column_stack([block[:, :-1], fitted**2, fitted**3, residuals(model, block)])

    bent = least_squares(summarise(rows, with_powers), problem.intercept)
    added = bent.rank - problem.fit.rank
    spare = problem.n_rows - bent.rank - problem.intercept
    if added < 1 or spare < 1:
        return math.nan
    if bent.squared_error == 0:
        return 0.0
    gain = max(problem.fit.squared_error / bent.squared_error - 1, 0)
    return float(fdtrc(added, spare, gain * spare / added))
