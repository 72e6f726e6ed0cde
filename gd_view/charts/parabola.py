"""The cost along one line through the optimum: a parabola, its tangent, and the step."""

import numpy as np

from gd_core.arrays import Floats
from gd_view.charts.cost_curve import Runner
from gd_view.charts.figure import Figure, axis, head, line, padded
from gd_view.charts.palette import AMBER, CONTOUR, INK, Pen
from gd_view.wording import labels


def parabola(runner: Runner, symbol: str) -> Figure:
    """The bowl cut along its steepest direction, where a run overshoots first."""
    problem, upto, pen = runner.run.problem, runner.timeline.upto, runner.pen
    curvature, lowest = problem.bowl.curvatures[0], problem.bowl.lowest
    positions, best = problem.bowl.coordinates(runner.betas)[:, 0], 0.0
    across, up = "distance along the steepest direction", "cost on this line"
    if problem.n_parameters == 1:
        positions, best = runner.betas[:, 0], float(problem.bowl.optimum[0])
        across, up = labels.coefficient(problem, 0, symbol), "cost J"

    def height(position: Floats) -> Floats:
        return np.asarray(lowest + 0.5 * curvature * (position - best) ** 2)

    distances = abs(positions - best)
    reach = 1.15 * min(distances.max(), max(3.5 * distances[0], distances[:2].max())) or 1.0
    positions = positions.clip(best - 100 * reach, best + 100 * reach)
    along = np.linspace(best - reach, best + reach, 81)
    layout = {"xaxis": axis(across, along[[0, -1]]), "yaxis": axis(up, padded(height(along)))}
    figure = Figure("Side view", "Each step goes against the slope.", layout)
    figure.add(x=along, y=height(along), mode="lines", line={"color": CONTOUR, "width": 3})
    figure.add(
        x=[best], y=[lowest], mode="markers", marker={"symbol": "star", "size": 14, "color": INK}
    )
    now = positions[upto]
    shown = int(np.flatnonzero(distances <= reach).max()) + 2
    ends = np.array([-0.3, 0.3]) * reach
    tangent = height(now)[:, None] + np.outer(curvature * (now - best), ends)
    frames = {"x": now[:, None] + ends, "y": tangent}
    figure.add_moving(frames, mode="lines", line=line(Pen(AMBER, "dash")))
    figure.add(
        x=positions[:shown],
        y=height(positions[:shown]),
        upto=upto,
        mode="lines+markers",
        line=line(pen, 1.5),
        marker={"color": pen.colour, "size": 5},
    )
    return figure.add_moving({"x": now, "y": height(now)}, mode="markers", marker=head(pen, 13))
