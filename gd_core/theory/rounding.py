"""Numbers for display, with exact zeros where only a rounding error such as 4e-16 is left."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.model import Model
from gd_core.problem.problem import Problem

ROUNDING = 1e-13  # of the numbers that a value was computed from


def zero_if_rounding(values: Floats, sizes: Floats | float) -> Floats:
    """`values`, with 0 for each that is negligible beside the `sizes` it was computed from."""
    return np.where(abs(values) < ROUNDING * sizes, 0.0, values)


def shown_betas(problem: Problem, betas: Floats, alpha: float) -> Floats:
    """Iterates of a descent. Short steps leave small errors, so a tiny true value is kept."""
    return zero_if_rounding(betas, sizes_of_betas(problem, betas, alpha))


def sizes_of_betas(problem: Problem, betas: Floats, alpha: float) -> Floats:
    """Of the numbers that each coefficient of these iterates was computed from."""
    y, lengths = problem.reduced[1], problem.column_lengths
    sizes = (abs(betas) * lengths).max(axis=-1, keepdims=True) + np.linalg.norm(y)
    return sizes * np.minimum(alpha * problem.weight * lengths, 1 / lengths)


def shown_optimum(problem: Problem) -> Floats:
    """The exact fit in the scaled space."""
    return _without_idle(problem, problem.bowl.optimum, problem.scaler.spread, problem.scaled_means)


def shown_coefficients(problem: Problem, model: Model) -> Floats:
    """In original units, the intercept first if there is one."""
    values = np.append(([model.intercept] if problem.intercept else []), model.coef)
    return _without_idle(problem, values, 1.0, problem.summary.mean[:-1])


def _without_idle(
    problem: Problem, values: Floats, spread: Floats | float, means: Floats
) -> Floats:
    """A coefficient is shown as 0 if it adds no more to the predictions than their rounding."""
    lead, target = int(problem.intercept), problem.summary.rms[-1]
    of_intercept = target + abs(values[lead:]) @ abs(means)
    of_slopes = target * spread / problem.spreads[:-1]
    return zero_if_rounding(values, np.append([of_intercept] if lead else [], of_slopes))


def shown_costs(problem: Problem, costs: Floats | float) -> Floats:
    """For J, or J − J*."""
    size = ROUNDING * float(np.linalg.norm(problem.reduced[1])) ** 2 * problem.weight
    return zero_if_rounding(np.asarray(costs), size)
