"""The cost along one line through the optimum: a parabola, its tangent, and the step."""

import numpy as np

from gd_core import Run
from gd_core.arrays import Floats, Ints
from gd_core.running.history import STEPS_OF_A_BLOW_UP
from gd_core.theory.rounding import shown_costs, zero_if_rounding
from gd_view.charts.describing import Columns, describe_runs
from gd_view.charts.figure import Figure, Json, axis, head, line, padded
from gd_view.charts.map_window import MOST_PULLED_BACK
from gd_view.charts.palette import AMBER, CONTOUR, INK, Pen
from gd_view.charts.runner import Runner
from gd_view.wording import labels
from gd_view.wording.numbers import number


def parabola(runner: Runner, symbol: str) -> Figure:
    """The bowl cut along its steepest direction, where a run overshoots first."""
    problem, upto, pen = runner.run.problem, runner.timeline.upto, runner.pen
    curvature, lowest = problem.bowl.curvatures[0], problem.bowl.lowest
    positions, best = problem.bowl.coordinates(runner.betas)[:, 0], 0.0
    across, up = "along the steepest direction", "cost on this line"
    if problem.n_parameters == 1:
        positions, best = runner.betas[:, 0], float(problem.bowl.optimum[0])
        across, up = labels.coefficient(problem, 0, symbol), "cost J"

    def height(position: Floats) -> Floats:
        return np.asarray(lowest + 0.5 * curvature * (position - best) ** 2)

    def stage(reach: float) -> Json:
        along = np.array([best - reach, best, best + reach])
        return {"xaxis": axis(across, along[[0, 2]]), "yaxis": axis(up, padded(height(along)))}

    distances = abs(positions - best)
    near = 1.15 * min(distances.max(), 3.5 * distances[0]) or 1.0
    # The view pulls back, so that each of the first overshoots is seen.
    early = 1.15 * distances[np.minimum(upto, STEPS_OF_A_BLOW_UP)]
    early = np.where(early > MOST_PULLED_BACK * near, near, early)
    reaches = np.maximum.accumulate(np.where(early > near, early, near))
    reach = reaches[-1]
    positions = positions.clip(best - 100 * reach, best + 100 * reach)
    figure = Figure("Side view", "Each step goes against the gradient.", stage(reach))
    figure.opening = stage(1.15 * distances[0] or 1.0)
    widened = np.flatnonzero(np.diff(reaches))
    figure.stages = [{"until": int(frame) + 1, **stage(reaches[frame])} for frame in widened]
    curves = best + np.outer(reaches if len(widened) else [reach], np.linspace(-1, 1, 41))
    look: Json = {"mode": "lines", "line": {"color": CONTOUR, "width": 3}}
    if len(widened):
        figure.add_moving({"x": curves, "y": height(curves)}, **look)
    else:
        figure.add(x=curves[0], y=height(curves[0]), **look)
    figure.add(
        x=[best], y=[lowest], mode="markers", marker={"symbol": "star", "size": 14, "color": INK}
    )
    now, follow = positions[upto], None
    if problem.n_parameters == 1 and not len(widened):
        beside = runner.motion.linear([1.0], limits=[best - 100 * reach, best + 100 * reach])
        follow, figure.trial = runner.motion.follow(x=beside, y=runner.motion.cost()), {}
    shown = int(np.flatnonzero(distances <= reach).max()) + 2
    ends = np.outer(reaches, [-0.3, 0.3])
    tangent = height(now)[:, None] + curvature * (now - best)[:, None] * ends
    figure.add_moving(
        {"x": now[:, None] + ends, "y": tangent}, mode="lines", line=line(Pen(AMBER, "dash"))
    )
    figure.add(
        x=positions[:shown],
        y=height(positions[:shown]),
        upto=upto,
        follow=follow,
        mode="lines+markers",
        line=line(pen, 1.5),
        marker={"color": pen.colour, "size": 5},
    )
    front = {"x": now, "y": height(now)}
    figure.add_moving(front, follow=follow, mode="markers", marker=head(pen, 13))

    def at(run: Run, entries: Ints) -> Columns:
        betas = run.betas[entries]
        places = (betas if problem.n_parameters == 1 else problem.bowl.coordinates(betas))[:, 0]
        with np.errstate(over="ignore"):
            costs = shown_costs(problem, height(places))
        return {across: zero_if_rounding(places, abs(problem.bowl.optimum).max()), up: costs}

    return describe_runs(figure, [runner], at, f"The bottom is at {number(best, 4)}.")
