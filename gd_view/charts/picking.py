"""From where a handle was let go to the start that it means."""

from collections.abc import Mapping

import numpy as np

from gd_core import Problem, Run
from gd_core.arrays import Floats
from gd_core.theory.closed_form import iterates
from gd_core.theory.rounding import ROUNDING
from gd_core.theory.start import LARGEST_START
from gd_view.charts.fit import line_ends
from gd_view.charts.planes import Axes, plane_for

MOST_MOVED = 20  # times the distance from the optimum of the present start, and of zeros


def picked_start(
    problem: Problem,
    start: Floats,
    sample: Floats,
    axes: Axes,
    handle: str,
    at: tuple[float, float],
) -> tuple[float, ...]:
    """`at` is a point of the map, or a line's two heights."""
    values = np.nan_to_num(np.array(at, dtype=np.float64)).clip(-LARGEST_START, LARGEST_START)
    if handle == "line" and len(problem.design.terms) == 1:
        ends = problem.scale(line_ends(sample)[:, None])
        start = start + np.linalg.lstsq(ends, values - ends @ start)[0]
    elif plane := plane_for(problem, start, axes):
        # A map that has pulled back from a blow-up spans 1e44, which is no place to start from.
        ways = abs(plane.project(np.array([start, 0 * start])) - plane.centre)
        reach = MOST_MOVED * (ways.max(axis=1).sum() or 1.0)
        start = plane.moved_to(start, values.clip(plane.centre - reach, plane.centre + reach))
    return _for_a_link(problem, start)


def placed_start(run: Run, iteration: float, placed: Mapping[int, float]) -> tuple[float, ...]:
    """The run's β at this iteration, with some of its coefficients put where a hand left them."""
    step = min(max(iteration, 0), run.iterations)
    start = run.betas[np.searchsorted(run.steps, step)].copy()
    if run.is_forecastable and step not in run.steps:
        start = iterates(run.problem, run.alpha, np.array([step]), run.betas[0])[0]
    for j in placed.keys() & range(len(start)):
        start[j] = placed[j]
    return _for_a_link(run.problem, np.nan_to_num(start))


def _for_a_link(problem: Problem, start: Floats) -> tuple[float, ...]:
    """In as few digits as leave its cost alone. A line far from zero needs many."""
    start = start.clip(-LARGEST_START, LARGEST_START)
    effects = abs(start) * problem.column_lengths
    start = np.where(effects < ROUNDING * effects.max(), 0.0, start)
    for digits in range(6, 18):
        rounded = [float(f"{value:.{digits}g}") for value in start]
        before, after = problem.costs(np.array([start, rounded]))
        if abs(after - before) <= 1e-5 * before:
            break
    return tuple(rounded)
