"""The path of the coefficients over the cost's level ellipses."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem, Run, Verdict
from gd_core.arrays import Floats, Ints
from gd_core.running.history import STEPS_OF_A_BLOW_UP
from gd_core.theory.landscape import Plane
from gd_core.theory.rounding import zero_if_rounding
from gd_view.charts import map_window
from gd_view.charts.describing import Columns, describe_coefficients, describe_runs
from gd_view.charts.figure import Figure, Json, axis, head, line, literal
from gd_view.charts.palette import INK, MUTED, PAPER
from gd_view.charts.planes import axis_titles, described
from gd_view.charts.runner import Runner
from gd_view.charts.timeline import ONE_BY_ONE
from gd_view.wording import labels
from gd_view.wording.numbers import number

STAR_SIZE = 0.04  # of the window
FAR_TO_GO = 0.25  # a gap that nobody would take for arrival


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
    if not true_shape:
        first_seen = map_window.window_around(plane, [np.array([start, 2 * plane.centre - start])])
        figure.opening = _stage(
            plane, axis_titles(first.run.problem, plane, symbol), first_seen, start
        )
    window, heads = windows[max(windows)], []
    # A blow-up's long strokes would blot out the others, so it is drawn first.
    pairs = zip(runners, paths, strict=True)
    for runner, path in sorted(pairs, key=lambda pair: pair[0].run.verdict is not Verdict.DIVERGED):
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
        ).name_line("" if alone else runner.name)
        if alone:
            dots, marker = min(shown, ONE_BY_ONE), {"color": colour, "size": 7 if blows_up else 5}
            figure.add(
                x=x[:dots], y=y[:dots], upto=upto, follow=follow, mode="markers", marker=marker
            )
        heads.append((runner, {"x": x[upto], "y": y[upto]}, follow))
    is_batch = all(runner.run.method.is_batch(runner.run.problem) for runner in runners)
    if not is_batch:  # a path that keeps wandering round the star would hide it
        star = {"symbol": "star", "size": 26, "color": PAPER, "line": {"color": INK, "width": 2}}
        figure.add(x=plane.centre[:1], y=plane.centre[1:], mode="markers", marker=star)
    for runner, front, follow in heads:
        figure.add_moving(
            front, follow=follow, mode="markers", marker=head(runner.pen, 13), meta=runner.place
        )
    if blows_up:
        figure.note += " Late steps are off the chart." if shown < len(paths[0]) else ""
        _number_the_steps(figure, paths[0], plane, windows, first.pen.colour)
    elif alone and (told := _left_off_the_map(first, paths[0], plane, window)):
        figure.note = told
    if len(plane.axes) > 2 and not (is_batch or plane.is_shadow):
        figure.note += " Only batch descent is sure to go downhill here."
    return describe_paths(figure, runners, plane, symbol)


def describe_paths(figure: Figure, runners: Sequence[Runner], plane: Plane, symbol: str) -> Figure:
    if plane.pair:
        return describe_coefficients(figure, runners, list(plane.pair), symbol)

    def at(run: Run, entries: Ints) -> Columns:
        places = zero_if_rounding(plane.project(run.betas[entries]), abs(plane.optimum).max())
        return dict(zip(axis_titles(run.problem, plane, symbol), places.T, strict=True))

    return describe_runs(figure, runners, at, "The optimum is at 0, 0.")


def _left_off_the_map(runner: Runner, path: Floats, plane: Plane, window: Floats) -> str:
    """Words for a dot that sits on the star while the run has far to go."""
    problem, is_on = runner.run.problem, abs(path - plane.centre) < STAR_SIZE * np.ptp(window, 0)
    if not is_on[0].all() or problem.gap(runner.betas[0]) < FAR_TO_GO:
        return ""
    error = problem.bowl.error(runner.betas[0])
    unseen = (error - plane.axes @ (plane.axes.T @ error)) * problem.column_lengths
    if not abs(unseen).max() > 0.5 * abs(error * problem.column_lengths).max():
        return ""
    j = int(abs(unseen).argmax())
    return (
        f"The start is on the star only on this map: {labels.parameter(problem, j)} must still go "
        f"from {number(runner.betas[0, j])} to {number(plane.optimum[j])}."
    )


def draggable(figure: Figure, runner: Runner, plane: Plane) -> Figure:
    figure.handle = runner.motion.handle("point", plane.axes.T, plane.project(runner.run.betas[0]))
    figure.note += " Drag the start."
    return figure


def _following(runner: Runner, plane: Plane, start: Floats, window: Floats) -> Json:
    limits = window + np.outer([-1, 1], map_window.FAR * np.ptp(window, axis=0))
    x, y = (runner.motion.linear(plane.axes[:, i], start[i], limits[:, i]) for i in (0, 1))
    return runner.motion.follow(x=x, y=y)


def _stage(
    plane: Plane, titles: list[str], window: Floats, at: Floats, is_far: bool = False
) -> Json:
    across, up = (axis(titles[i], window[:, i], showgrid=False) for i in (0, 1))
    across["nticks"] = 4 if is_far else across["nticks"]  # far out, the numbers are long
    up["scaleanchor"] = map_window.is_square(window) and "x"
    rings = map_window.rings(plane, window, at, 4 if is_far else map_window.RINGS)
    return {"xaxis": across, "yaxis": up, "shapes": rings}


def bare_map(
    problem: Problem, plane: Plane, windows: dict[int, Floats], path: Floats, symbol: str, name: str
) -> Figure:
    """The rings, the start and the optimum."""
    titles, start = axis_titles(problem, plane, symbol), path[0]
    stages = [
        _stage(plane, titles, window, path[step], step > 0) for step, window in windows.items()
    ]
    is_true_shape = all(map(map_window.is_square, windows.values()))
    note = described(problem, plane) + ("" if is_true_shape else " The axes' scales differ.")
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
        if later > step and (abs(point - plane.centre) < STAR_SIZE * np.ptp(window, axis=0)).all():
            return later
    return 10**6
