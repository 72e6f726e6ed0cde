"""Which part of the plane a map shows, and the rings of equal cost in it."""

from collections.abc import Sequence

import numpy as np

from gd_core import Verdict
from gd_core.arrays import Floats
from gd_core.running.history import STEPS_OF_A_BLOW_UP
from gd_core.theory.landscape import Plane
from gd_view.charts.figure import Json, padded
from gd_view.charts.palette import CONTOUR, WASH
from gd_view.charts.runner import Runner

RINGS, MOST_PULLED_BACK = 9, 15
FAR = 1e4  # windows away; browsers draw lines to points much further off wrongly


def window_around(plane: Plane, paths: Sequence[Floats], is_alone: bool = True) -> Floats:
    """The low and the high corner. Several paths need the whole map to be told apart."""
    # However near the start is, the view stays a fair part of what a run from zeros would need.
    least = 0.2 * (plane.project(0 * plane.optimum) - plane.centre)
    points = np.vstack([*paths, plane.centre])
    if np.ptp(points, axis=0).max() < abs(least).max():
        points = np.vstack([points, plane.centre + least, plane.centre - least])
    low, high = points.min(axis=0), points.max(axis=0)
    sides = high - low
    # A somewhat shorter side is widened to show the rings' true shape, as is one with no length.
    is_widened = (sides > sides.max() / (12 if is_alone else 2)) | (sides < 1e-13 * sides.max())
    least = np.where(is_widened, sides.max() / 2, 0)
    if sides.max() <= 1e-9 * abs(points).max():  # the run begins at the optimum
        least = np.full(2, abs(points).max() or 1.0)
    spare = np.maximum(np.maximum(least, 1e-9 * abs(points).max(axis=0)) - sides, 0) / 2
    return np.array([padded([low[i] - spare[i], high[i] + spare[i]], 0.14) for i in (0, 1)]).T


def is_square(window: Floats) -> bool:
    """On equal scales a round bowl looks round. Very unequal sides would leave nothing to see."""
    sides = np.ptp(window, axis=0)
    return bool(sides.max() < 4 * sides.min())


def is_inside(points: Floats, window: Floats) -> Floats:
    return ((points >= window[0]) & (points <= window[1])).all(axis=-1)


def within_reach(points: Floats, window: Floats) -> Floats:
    """Far points pulled in along their line to the window's middle."""
    middle = window.mean(axis=0)
    distance = (abs(points - middle) / np.ptp(window, axis=0)).max(axis=-1, keepdims=True)
    return np.where(distance > FAR, middle + (points - middle) * FAR / distance.clip(1), points)


def first_overshoots(runner: Runner, path: Floats, plane: Plane, alone: bool) -> Floats:
    """Of a run that blows up, the part that stays near the bowl's bottom."""
    if runner.run.verdict is not Verdict.DIVERGED:
        return path
    excess = plane.excess(path)
    beyond = np.flatnonzero(excess > (12 if alone else 2) * excess[0])
    return path[: max(beyond[0], 1)] if len(beyond) else path


def pulling_back(plane: Plane, path: Floats, window: Floats) -> dict[int, Floats]:
    """The window from each step on, so that the first overshoots are seen with the start."""
    windows = {0: window}
    for step, point in enumerate(path[: STEPS_OF_A_BLOW_UP + 1]):
        if not is_inside(point, window):
            reach = np.maximum(
                1.35 * abs(point - plane.centre), abs(window - plane.centre).max(axis=0)
            )
            if (reach > MOST_PULLED_BACK * np.ptp(windows[0], axis=0)).any():
                break
            window = windows[step] = plane.centre + np.outer([-1, 1], reach)
    return windows


def rings(plane: Plane, window: Floats, through: Floats, count: int = RINGS) -> list[Json]:
    """Evenly spaced, one of them through the point unless that is too near the middle.

    They are shapes, because every trace slows every frame.
    """
    sides, drawn = np.ptp(window, axis=0), window
    if is_square(window):  # the chart shows more of one axis than was asked for
        drawn = window.mean(axis=0) + np.outer([-1.6, 1.6], [sides.max()] * 2)
    outer, own = np.sqrt(plane.excess(_corners(window)).max()), np.sqrt(plane.excess(through))
    inside = round(count * own / outer)
    levels = ((own / inside if inside else outer / count) * np.arange(1, count * 4 // 3 + 1)) ** 2
    # In a narrow valley they all look straight, so one more shows the fall along its floor.
    along_the_floor = plane.excess(np.array([through[0], plane.centre[1]]))
    if plane.pair is None and 1e-3 * levels[0] < along_the_floor < 0.6 * levels[0]:
        levels = np.append(along_the_floor * np.array([0.2, 1.05]), levels)
    digits = 5 + int(np.log10((1 + abs(plane.centre) / sides).max()))
    style = {"line": {"color": CONTOUR, "width": 1}, "fillcolor": WASH, "layer": "below"}
    shapes = []
    for level in levels:
        curves = within_reach(plane.ellipse(level, _corners(drawn)), window).tolist()
        texts = [[f"{x:.{digits}g},{y:.{digits}g}" for x, y in curve] for curve in curves]
        path = "L".join(f"{first}C{' '.join(rest)}" for first, *rest in texts)
        shapes.append({"type": "path", "path": f"M{path}Z", **style})
    return shapes


def _corners(window: Floats) -> Floats:
    return np.array([[x, y] for x in window[:, 0] for y in window[:, 1]])
