"""How uncertain the exact fit is, from the summary alone."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import solve_triangular

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.problem.arrays_in import table_of_cases
from gd_core.problem.least_squares import factor_of
from gd_core.problem.model import solve
from gd_core.problem.problem import Problem, require_problem
from gd_core.problem.summary import Summary

CONFIDENCE = 0.95


def why_no_intervals(problem: Problem) -> str:
    """Empty if there are intervals."""
    if problem.ridge:
        return "A ridge penalty biases the fit on purpose, so the usual intervals do not hold."
    if problem.n_rows <= problem.n_parameters:
        return "Intervals need more rows than coefficients."
    if problem.fit.free.size:
        return "Dependent columns leave no one answer to put an interval around."
    return ""


def inference(problem: Problem) -> pd.DataFrame:
    """Each coefficient in original units, with its standard error, p-value and 95% interval."""
    from scipy.special import stdtr

    require_problem(problem, "inference")
    sigma, critical = _noise(problem)
    model, count = solve(problem), len(problem.design.terms)
    slopes, zero = np.eye(count), np.zeros(count)
    if curve := problem.curve:
        slopes, zero = curve.columns.in_terms.T, -curve.columns.constants
    errors = sigma * np.linalg.norm(_whitened(problem, slopes), axis=0)
    estimates = model.coef.to_numpy(np.float64)
    if problem.intercept:
        errors = np.append(sigma * np.sqrt(_leverage(problem, zero[None])), errors)
        estimates = np.append(model.intercept, estimates)
    with np.errstate(divide="ignore", invalid="ignore"):
        p_values = 2 * stdtr(problem.n_rows - problem.n_parameters, -abs(estimates / errors))
    columns = {
        "estimate": estimates,
        "std_error": errors,
        "p_value": p_values,
        "low": estimates - critical * errors,
        "high": estimates + critical * errors,
    }
    return pd.DataFrame(columns, problem.parameter_names)


def prediction_margins(problem: Problem, raw: Floats) -> Floats:
    """For each raw row, half the width of the 95% interval for one new target."""
    sigma, critical = _noise(problem)
    rows = problem.curve.columns.of(raw) if problem.curve else raw
    return critical * sigma * np.sqrt(1 + _leverage(problem, rows))


def _noise(problem: Problem) -> tuple[float, float]:
    """The errors' σ, and how many standard errors an interval reaches."""
    from scipy.special import stdtrit

    if reason := why_no_intervals(problem):
        raise DataError(reason)
    spare = problem.n_rows - problem.n_parameters
    return (problem.fit.squared_error / spare) ** 0.5, float(stdtrit(spare, (1 + CONFIDENCE) / 2))


def _fitted_from(problem: Problem) -> Summary:
    return problem.curve.columns.summarised(problem.summary) if problem.curve else problem.summary


def _whitened(problem: Problem, vectors: Floats) -> Floats:
    """R⁻ᵀv for each column v, whose squared length is vᵀ(XᵀX)⁻¹v."""
    R = factor_of(_fitted_from(problem), problem.intercept)[:-1, :-1]
    return solve_triangular(R, vectors, trans="T", check_finite=False)


def _leverage(problem: Problem, rows: Floats) -> Floats:
    centred = rows - _fitted_from(problem).mean[:-1] * problem.intercept
    return (_whitened(problem, centred.T) ** 2).sum(axis=0) + problem.intercept / problem.n_rows


def prediction_intervals(problem: Problem, cases: Any) -> pd.DataFrame:
    """The exact fit's `prediction` for each raw row, and the `low` and `high` of its 95% interval.

    The interval is for one new observation. Raises DataError where no interval holds.
    """
    require_problem(problem, "prediction_intervals")
    if reason := why_no_intervals(problem):
        raise DataError(reason)
    design = problem.design
    frame = table_of_cases(cases, design.inputs_of(design.chosen))
    raw = design.matrix(frame)
    predicted, margins = solve(problem).apply(raw), prediction_margins(problem, np.nan_to_num(raw))
    ends = {"prediction": predicted, "low": predicted - margins, "high": predicted + margins}
    return pd.DataFrame(ends, frame.index)
