"""Four learning rates that meet four different fates on the same problem."""

import math
from dataclasses import dataclass

from gd_core.analysis.cure import round_down, suggested_alpha
from gd_core.arrays import Floats
from gd_core.problem.problem import Problem
from gd_core.theory.closed_form import forecast
from gd_core.theory.stability import stability

LADDER = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
SHORT_RACE = 200


@dataclass(frozen=True)
class FourFates:
    alphas: tuple[float, float, float, float]  # too small, good, oscillating, diverging
    budget: int


def four_fates(problem: Problem, start: Floats, most: int) -> FourFates:
    """The four α, and iterations enough for the good one to arrive unless that is over `most`."""
    found = stability(problem)
    good = round_down(0.9 * found.alpha_overshoot)
    needed = forecast(problem, good, start)
    if needed is None or needed > SHORT_RACE:
        good = suggested_alpha(problem)
        needed = forecast(problem, good, start)
    budget = SHORT_RACE if needed is None or needed > most else max(20, _round_up(needed))
    # So near the limit that a tenth to nine tenths of the bounce outlasts the race.
    low, high = (found.alpha_limit * (1 + left ** (1 / budget)) / 2 for left in (0.1, 0.9))
    bouncing = next(a for digits in range(2, 16) if (a := round_down(high, digits)) >= low)
    diverging = float(f"{1.09 * found.alpha_limit:.2g}")
    return FourFates((round_down(good / 30, 1), good, bouncing, diverging), budget)


def _round_up(count: int) -> int:
    unit = 10 ** max(1, len(str(count)) - 2)
    return math.ceil(count / unit) * unit
