"""A whole class's runs of batch descent, worked out at once."""

import math

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.problem import Problem
from gd_core.theory.closed_form import share_left
from gd_core.theory.stability import stability

_DIGITS = (10, 11, 12, 14, 16, 18, 20, 22, 25, 28, 30, 35, 40, 45, 50, 55, 60, 70, 80, 90)
_LARGEST_GROWTH = 1e12  # for drawing


def rates_to_pick_from(problem: Problem) -> list[float]:
    """Three whole decades, whose ends say little about where the limit on α lies."""
    top = math.ceil(math.log10(1.5 * stability(problem).alpha_limit))
    below = (float(f"{digits}e{power}") for power in range(top - 4, top - 1) for digits in _DIGITS)
    return [*below, float(f"1e{top}")]


def class_runs(problem: Problem, alphas: Floats, starts: Floats, iterations: int) -> Floats:
    """β by iteration and then by student. Either the rates or the starts may be a single one."""
    bowl, steps = problem.bowl, np.arange(iterations + 1)[:, None, None]
    left = share_left(np.outer(alphas, bowl.curvatures), steps, _LARGEST_GROWTH)
    moved = (left - 1) * bowl.coordinates(starts)
    return np.asarray(starts + moved @ bowl.directions.T)
