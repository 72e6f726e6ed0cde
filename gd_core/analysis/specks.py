"""Numbers for display, with exact zeros where only a speck of rounding such as 4e-16 is left."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.model import Model
from gd_core.problem.problem import Problem

SPECK = 1e-13  # of the numbers that a value was computed from


def without_specks(values: Floats, sizes: Floats | float) -> Floats:
    return np.where(abs(values) < SPECK * sizes, 0.0, values)


def shown_betas(problem: Problem, betas: Floats, alpha: float) -> Floats:
    """Iterates of a descent. Short steps leave small specks, so a tiny true value is kept."""
    y, lengths = problem.compact[1], problem.column_lengths
    sizes = (abs(betas) * lengths).max(axis=-1, keepdims=True) + np.linalg.norm(y)
    return without_specks(betas, sizes * np.minimum(alpha * problem.weight * lengths, 1 / lengths))


def shown_optimum(problem: Problem) -> Floats:
    """The exact fit in the scaled space."""
    return _without_idle(problem, problem.bowl.optimum, problem.scaler.spread, problem.scaled_means)


def shown_coefficients(problem: Problem, model: Model) -> Floats:
    """In original units, the intercept first if there is one."""
    values = np.append([model.intercept] * problem.intercept, model.coef)
    return _without_idle(problem, values, 1.0, problem.summary.mean[:-1])


def _without_idle(
    problem: Problem, values: Floats, spread: Floats | float, means: Floats
) -> Floats:
    """A coefficient is a speck if it adds no more to the predictions than their rounding."""
    lead, target = int(problem.intercept), problem.summary.rms[-1]
    of_intercept = target + abs(values[lead:]) @ abs(means)
    of_slopes = target * spread / problem.spreads[:-1]
    return without_specks(values, np.append([of_intercept] * lead, of_slopes))


def shown_costs(problem: Problem, costs: Floats | float) -> Floats:
    """For J, or J − J*."""
    size = SPECK * float(np.linalg.norm(problem.compact[1])) ** 2 * problem.weight
    return without_specks(np.asarray(costs), size)
