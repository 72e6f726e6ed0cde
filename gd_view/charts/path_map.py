"""The path of the coefficients over the cost's level ellipses."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem, Verdict
from gd_core.analysis.causes import leading_parameters
from gd_core.analysis.landscape import Plane
from gd_core.arrays import Floats
from gd_view.charts.cost_curve import Runner
from gd_view.charts.figure import Figure, axis, head, line, literal, padded
from gd_view.charts.line_labels import label_lines
from gd_view.charts.palette import INK, MUTED
from gd_view.charts.timeline import ONE_BY_ONE
from gd_view.wording import labels

RINGS = 9
FAR = 1e4  # windows away; browsers draw lines to points much further off wrongly


def path_map(
    runners: Sequence[Runner],
    plane: Plane,
    symbol: str,
    name: str = "Path",
    true_shape: bool = False,
) -> Figure:
    """With `true_shape`, the window is a square around the optimum whatever that hides."""
    paths = [plane.project(runner.betas) for runner in runners]
    alone = len(runners) == 1
    in_view = [
        first_overshoots(runner, path, plane, alone)
        for runner, path in zip(runners, paths, strict=True)
    ]
    window = window_around(plane, in_view)
    if true_shape:
        radius = np.linalg.norm(paths[0][0] - plane.centre) or 1.0
        window = plane.centre + np.outer([-1.2, 1.2], [radius, radius])
    figure = bare_map(runners[0].run.problem, plane, window, paths[0][0], symbol, name)
    lines = []
    for runner, path in zip(runners, paths, strict=True):
        x, y = within_reach(path, window).T
        upto = runner.timeline.upto
        name, colour = literal(runner.name), runner.pen.colour
        shown = _until_gone(path, window)
        figure.add(
            x=x[:shown],
            y=y[:shown],
            upto=upto,
            mode="lines",
            line=line(runner.pen, 1.8),
            name=name,
            hoverinfo="x+y+name" if name else "x+y",
        )
        lines.append((runner.name, colour, x[:shown], y[:shown]))
        if alone:  # a dot for each of the first steps, numbered where they cross each other
            dots = min(shown, ONE_BY_ONE)
            is_numbered = runner.run.verdict is Verdict.DIVERGED
            figure.add(
                x=x[:dots],
                y=y[:dots],
                upto=upto,
                mode="markers+text" if is_numbered else "markers",
                marker={"color": colour, "size": 7 if is_numbered else 5},
                text=["", *map(str, range(1, min(dots, 7)))],
                textposition="top left",
                textfont={"color": colour},
            )
        figure.add_moving({"x": x[upto], "y": y[upto]}, mode="markers", marker=head(runner.pen, 13))
    if not alone:
        label_lines(figure, lines)
    return figure


def bare_map(
    problem: Problem, plane: Plane, window: Floats, start: Floats, symbol: str, name: str = "Path"
) -> Figure:
    """The ellipses, the start and the optimum. `window` holds the low and the high corner."""
    titles = axis_titles(problem, plane, symbol)
    across, up = (axis(titles[i], window[:, i], showgrid=False) for i in (0, 1))
    sides = np.ptp(window, axis=0)
    # On equal scales a round bowl looks round. Very unequal sides would leave nothing to see.
    is_true_shape = sides.max() < 4 * sides.min()
    drawn = window
    if is_true_shape:
        up["scaleanchor"] = "x"
        drawn = window.mean(axis=0) + np.outer([-1.6, 1.6], [sides.max()] * 2)
    figure = Figure(name, _note(problem, plane, is_true_shape), {"xaxis": across, "yaxis": up})
    for excess in _levels(plane, window, start):
        figure.ring(within_reach(plane.ellipse(excess, _corners(drawn)), window), sides)
    x, y = np.column_stack([start, plane.centre])
    marks = {"symbol": ["circle-open", "star-open"], "size": [12, 22], "color": [MUTED, INK]}
    figure.add(x=x, y=y, mode="markers", marker=marks | {"line": {"width": 1.5}}, hoverinfo="x+y")
    # A path sets off up or down the steep side, and arrives from there: the labels keep clear.
    away = (plane.centre - start) / sides
    side = 1 if away[1] >= 0 else -1
    arrival = -side if abs(away[0]) > abs(away[1]) else side
    figure.label(plane.centre[0], plane.centre[1], "optimum", INK, yshift=23 * arrival)
    return figure.label(start[0], start[1], "start", yshift=-17 * side)


def axis_titles(problem: Problem, plane: Plane, symbol: str, most: int = 28) -> list[str]:
    if plane.pair is not None:
        scaled = " (scaled)" * (problem.scaling != "none")
        return [labels.coefficient(problem, j, symbol, most) + scaled for j in plane.pair]
    titles = []
    for word, direction in zip(("flattest", "steepest"), plane.axes.T, strict=True):
        leading = leading_parameters(direction)
        names = labels.distinct((problem.parameter_names[j] for j in leading), 14)
        titles.append(f"{word} direction ({', '.join(names[:2])}{', …' * (len(names) > 2)})")
    return titles


def window_around(plane: Plane, paths: Sequence[Floats]) -> Floats:
    points = np.vstack([*paths, plane.centre])
    low, high = points.min(axis=0), points.max(axis=0)
    sides = high - low
    # A somewhat shorter side is widened to show the rings' true shape, as is one with no length.
    is_widened = (sides > sides.max() / 12) | (sides < 1e-13 * sides.max())
    least = np.where(is_widened, sides.max() / 2, 0)
    if sides.max() <= 1e-9 * abs(points).max():  # the run begins at the optimum
        least = np.full(2, abs(points).max() or 1.0)
    spare = np.maximum(np.maximum(least, 1e-9 * abs(points).max(axis=0)) - sides, 0) / 2
    return np.array([padded([low[i] - spare[i], high[i] + spare[i]], 0.14) for i in (0, 1)]).T


def within_reach(points: Floats, window: Floats) -> Floats:
    """Far points pulled in along their line to the window's middle."""
    middle = window.mean(axis=0)
    distance = (abs(points - middle) / np.ptp(window, axis=0)).max(axis=-1, keepdims=True)
    return np.where(distance > FAR, middle + (points - middle) * FAR / distance.clip(1), points)


def first_overshoots(runner: Runner, path: Floats, plane: Plane, alone: bool) -> Floats:
    """Of a run that blows up, the window holds only the first overshoots."""
    if runner.run.verdict is not Verdict.DIVERGED:
        return path
    excess = plane.excess(path)
    beyond = np.flatnonzero(excess > (12 if alone else 2) * excess[0])
    return path[: max(beyond[0], 2 if alone else 1)] if len(beyond) else path


def _until_gone(path: Floats, window: Floats) -> int:
    """Points to draw. Once a run has left for good, more strokes would only blot out the first."""
    inside = np.flatnonzero(((path >= window[0]) & (path <= window[1])).all(axis=1))
    return min(len(path), int(inside.max(initial=0)) + 2)


def _corners(window: Floats) -> Floats:
    return np.array([[x, y] for x in window[:, 0] for y in window[:, 1]])


def _levels(plane: Plane, window: Floats, start: Floats) -> Floats:
    """Evenly spaced rings, one of them through the start if it is not too near the middle."""
    outer, own = np.sqrt(plane.excess(_corners(window)).max()), np.sqrt(plane.excess(start))
    inside = round(RINGS * own / outer)
    levels: Floats = ((own / inside if inside else outer / RINGS) * np.arange(1, RINGS + 4)) ** 2
    return levels


def _note(problem: Problem, plane: Plane, is_true_shape: bool) -> str:
    note = "Rings of equal cost"
    if plane.pair is not None and problem.n_parameters > 2:
        others = "intercept" if problem.intercept and 0 not in plane.pair else "other coefficient"
        note += f", {others if problem.n_parameters == 3 else 'the rest'} held at the optimum"
    return note + ("." if is_true_shape else ". The axes' scales differ.")
