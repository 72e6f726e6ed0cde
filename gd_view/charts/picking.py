"""From where a handle was let go to the start that it means."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.theory.start import LARGEST_START
from gd_view.charts.fit import line_ends
from gd_view.charts.path_map import Axes, plane_for

MOST_MOVED = 20  # times the present start's distance from the optimum, and the optimum's size


def picked_start(
    problem: Problem,
    start: Floats,
    sample: Floats,
    axes: Axes,
    handle: str,
    at: tuple[float, float],
) -> tuple[float, ...]:
    """In numbers short enough for a link. `at` is a point of the map, or a line's two heights."""
    values = np.nan_to_num(np.array(at, dtype=np.float64)).clip(-LARGEST_START, LARGEST_START)
    digits = 6
    if handle == "line" and len(problem.design.terms) == 1:
        ends = problem.scale(line_ends(sample)[:, None])
        start = start + np.linalg.lstsq(ends, values - ends @ start)[0]
        # Far from zero, a line is the small difference of a large intercept and a large product.
        digits += int(np.log10(1 + (abs(ends) @ abs(start)).max() / problem.spreads[-1] / 100))
    elif plane := plane_for(problem, start, axes):
        # A map that has pulled back from a blow-up spans 1e44, which is no place to start from.
        reach = MOST_MOVED * (
            abs(plane.project(start) - plane.centre).max() + abs(plane.centre).max() or 1.0
        )
        start = plane.moved_to(start, values.clip(plane.centre - reach, plane.centre + reach))
    kept = start.clip(-LARGEST_START, LARGEST_START)
    return tuple(float(f"{value:.{min(digits, 17)}g}") for value in kept)
