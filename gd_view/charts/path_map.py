"""The path of the coefficients over the cost's level ellipses."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem, Verdict
from gd_core.arrays import Floats
from gd_core.running.history import STEPS_OF_A_BLOW_UP
from gd_core.theory.causes import leading_parameters
from gd_core.theory.landscape import Plane, coefficient_plane, natural_plane, steep_and_flat_plane
from gd_view.charts import map_window
from gd_view.charts.figure import Figure, Json, axis, head, line, literal
from gd_view.charts.palette import INK, MUTED
from gd_view.charts.runner import Runner
from gd_view.charts.timeline import ONE_BY_ONE
from gd_view.wording import labels

Axes = tuple[float, ...] | str | None  # two coefficients, or "directions"


def plane_for(problem: Problem, start: Floats, axes: Axes = None) -> Plane | None:
    """The map's plane: the coefficients `axes` if they exist. None for a single coefficient."""
    if problem.n_parameters == 1:
        return None
    optimum = problem.bowl.nearest_optimum(start)
    if isinstance(axes, str):
        return steep_and_flat_plane(problem, optimum)
    if axes and len(set(axes)) == 2 and all(j in range(problem.n_parameters) for j in axes):
        return coefficient_plane(problem, optimum, (int(axes[0]), int(axes[1])))
    return natural_plane(problem, optimum)


def path_map(
    runners: Sequence[Runner],
    plane: Plane,
    symbol: str,
    name: str = "Path",
    true_shape: bool = False,
    around: Floats | None = None,
) -> Figure:
    """With `true_shape`, the window is a square around the optimum whatever that hides.

    `around` are further points that must be in view.
    """
    paths, first = [plane.project(runner.betas) for runner in runners], runners[0]
    alone, start = len(runners) == 1, paths[0][0]
    near = [
        map_window.first_overshoots(runner, path, plane, alone)
        for runner, path in zip(runners, paths, strict=True)
    ]
    windows = {
        0: map_window.window_around(plane, near if around is None else [*near, around], alone)
    }
    blows_up = alone and not true_shape and first.run.verdict is Verdict.DIVERGED
    if true_shape:
        radius = np.linalg.norm(start - plane.centre) or 1.0
        windows = {0: plane.centre + np.outer([-1.2, 1.2], [radius, radius])}
    elif blows_up:
        windows = map_window.pulling_back(plane, paths[0], windows[0])
    figure = bare_map(first.run.problem, plane, windows, paths[0], symbol, name)
    window = windows[max(windows)]
    for runner, path in zip(runners, paths, strict=True):
        x, y = map_window.within_reach(path, window).T
        # Once a run has left for good, more strokes would only blot out the first.
        shown = int(np.flatnonzero(map_window.is_inside(path, window)).max(initial=0))
        shown += 1 if max(windows) else 2
        upto, colour = runner.timeline.upto, runner.pen.colour
        follow = _following(runner, plane, start, window)
        figure.add(
            x=x[:shown],
            y=y[:shown],
            upto=upto,
            follow=follow,
            mode="lines",
            line=line(runner.pen, 1.8),
            name=literal(runner.name),
            meta=runner.place,
            hoverinfo="x+y+name" if runner.name else "x+y",
        )
        if alone:
            dots, marker = min(shown, ONE_BY_ONE), {"color": colour, "size": 7 if blows_up else 5}
            figure.add(
                x=x[:dots], y=y[:dots], upto=upto, follow=follow, mode="markers", marker=marker
            )
        front = {"x": x[upto], "y": y[upto]}
        figure.add_moving(
            front, follow=follow, mode="markers", marker=head(runner.pen, 13), meta=runner.place
        )
    if blows_up:
        figure.note += " Late steps are off the chart." if shown < len(paths[0]) else ""
        _number_the_steps(figure, paths[0], plane, windows, first.pen.colour)
    return figure if alone else figure.add_key()


def draggable(figure: Figure, runner: Runner, plane: Plane) -> Figure:
    figure.handle = runner.motion.handle("point", plane.axes.T, plane.project(runner.run.betas[0]))
    figure.note += " Drag the start."
    return figure


def axis_titles(problem: Problem, plane: Plane, symbol: str, most: int = 28) -> list[str]:
    if plane.pair is not None:
        scaled = " (scaled)" if problem.scaling != "none" else ""
        return [labels.coefficient(problem, j, symbol, most) + scaled for j in plane.pair]
    titles = []
    for word, direction in zip(("flattest", "steepest"), plane.axes.T, strict=True):
        leading = leading_parameters(direction)
        names = labels.distinct((problem.parameter_names[j] for j in leading), 14)
        titles.append(f"{word} direction ({', '.join(names[:2])}{', …' if len(names) > 2 else ''})")
    return titles


def _following(runner: Runner, plane: Plane, start: Floats, window: Floats) -> Json:
    limits = window + np.outer([-1, 1], map_window.FAR * np.ptp(window, axis=0))
    x, y = (runner.motion.linear(plane.axes[:, i], start[i], limits[:, i]) for i in (0, 1))
    return runner.motion.follow(x=x, y=y)


def bare_map(
    problem: Problem, plane: Plane, windows: dict[int, Floats], path: Floats, symbol: str, name: str
) -> Figure:
    """The rings, the start and the optimum."""
    titles, start = axis_titles(problem, plane, symbol), path[0]
    stages = []
    for step, window in windows.items():
        across, up = (axis(titles[i], window[:, i], showgrid=False) for i in (0, 1))
        across["nticks"] = 4 if step else across["nticks"]  # far out, the numbers are long
        up["scaleanchor"] = map_window.is_square(window) and "x"
        rings = map_window.rings(plane, window, path[step], 4 if step else map_window.RINGS)
        stages.append({"xaxis": across, "yaxis": up, "shapes": rings})
    note = _note(problem, plane, all(map(map_window.is_square, windows.values())))
    figure = Figure(name, note, stages[-1], trial=stages[0] if len(stages) > 1 else {})
    figure.stages = [
        {"until": end, **stage} for end, stage in zip(list(windows)[1:], stages, strict=False)
    ]
    x, y = np.column_stack([start, plane.centre])
    marks = {"symbol": ["circle-open", "star-open"], "size": [12, 22], "color": [MUTED, INK]}
    figure.add(x=x, y=y, mode="markers", marker=marks | {"line": {"width": 1.5}}, hoverinfo="x+y")
    # A path sets off up or down the steep side, and arrives from there: the labels keep clear.
    away = (plane.centre - start) / np.ptp(windows[0], axis=0)
    side = 1 if away[1] >= 0 else -1
    arrival = -side if abs(away[0]) > abs(away[1]) else side
    figure.label(plane.centre[0], plane.centre[1], "optimum", INK, yshift=23 * arrival)
    figure.label(start[0], start[1], "start", yshift=-17 * side)
    return figure.show_label_during(0, _lost_at(start, plane, windows))


def _number_the_steps(
    figure: Figure, path: Floats, plane: Plane, windows: dict[int, Floats], colour: str
) -> None:
    for step, point in enumerate(path[1 : STEPS_OF_A_BLOW_UP + 1], 1):
        if not map_window.is_inside(point, windows[max(windows)]):
            return
        outwards = 13 * np.sign(point - plane.centre)
        figure.label(
            point[0], point[1], str(step), colour, xshift=outwards[0], yshift=outwards[1] / 2
        )
        figure.show_label_during(step, _lost_at(point, plane, windows, step))


def _lost_at(point: Floats, plane: Plane, windows: dict[int, Floats], step: int = 0) -> int:
    """The step at which the view has pulled back so far that the point merges with the optimum."""
    for later, window in windows.items():
        if later > step and (abs(point - plane.centre) < 0.04 * np.ptp(window, axis=0)).all():
            return later
    return 10**6


def _note(problem: Problem, plane: Plane, is_true_shape: bool) -> str:
    note = "Each ring joins equal costs"
    if plane.pair is not None and problem.n_parameters > 2:
        is_intercept = problem.intercept and 0 not in plane.pair and problem.n_parameters == 3
        note += f", given the best fit's {'intercept' if is_intercept else 'other coefficients'}"
    return note + ("." if is_true_shape else ". The axes' scales differ.")
