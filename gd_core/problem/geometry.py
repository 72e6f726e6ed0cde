"""From a problem's summary to its bowl: the optimum, the curvatures and the flat directions."""

from typing import TYPE_CHECKING

import numpy as np

from gd_core.arrays import EPS, Floats
from gd_core.problem.bowl import Bowl, curvatures_of
from gd_core.problem.least_squares import LeastSquares, intercept_changes, penalised
from gd_core.problem.powers import lost_digits, require_penalty_holds

if TYPE_CHECKING:
    from gd_core.problem.problem import Problem


def bowl_of(problem: "Problem") -> Bowl:
    if problem.ridge:
        weights = np.sqrt(problem.ridge) * problem.scaler.spread
        if problem.loses_digits:
            require_penalty_holds(problem.design, problem.summary, problem.intercept, weights)
        fit = penalised(problem.summary, problem.intercept, weights)
    else:
        fit = problem.fit
        if problem.loses_digits:
            raise lost_digits(problem.design, problem.summary, "no descent can fit them")
    flat = fit.free * problem.scaler.spread[:, None]
    if problem.intercept:
        means = problem.scaled_means * problem.scaler.spread
        flat = np.vstack([intercept_changes(fit, means), flat])
    rank = problem.n_parameters - flat.shape[1]
    return Bowl(
        _shortest_optimum(problem, fit, flat),
        fit.squared_error * problem.weight / 2,
        *curvatures_of(problem.reduced[0], problem.weight, rank),
        np.linalg.qr(flat).Q,
    )


def _best_with(problem: "Problem", slopes: Floats) -> Floats:
    """β for these slopes in original units, with the intercept that suits them best."""
    scaled = slopes * problem.scaler.spread
    if not problem.intercept:
        return scaled
    return np.append(problem.summary.mean[-1] - problem.scaled_means @ scaled, scaled)


def _shortest_optimum(problem: "Problem", fit: LeastSquares, flat: Floats) -> Floats:
    """The shortest, unless its coefficients are so large that rounding would spoil the fit."""
    optimum = _best_with(problem, fit.slopes)
    if not flat.shape[1]:
        return optimum
    lengths, involved = np.linalg.norm(flat, axis=0), flat.any(axis=1)
    move = np.linalg.lstsq(flat[involved] / lengths, -optimum[involved])[0] / lengths
    shortest = fit.slopes + fit.free @ move
    rms = problem.summary.rms
    rounding = EPS * (abs(fit.free) @ abs(move)) @ rms[:-1]
    bearable = 1e-6 * problem.spreads[-1] + 10 * EPS * abs(fit.slopes) @ rms[:-1]
    return _best_with(problem, shortest) if rounding <= bearable else optimum


def standard_units_of(problem: "Problem") -> Floats:
    """The matrix that turns an error in β into errors in standard units."""
    slopes = np.diag(problem.spreads[:-1] / problem.scaler.spread)
    if problem.intercept:
        mean_prediction = np.append(1.0, problem.scaled_means)
        slopes = np.vstack([mean_prediction, np.pad(slopes, ((0, 0), (1, 0)))])
    return slopes / float(problem.spreads[-1])
