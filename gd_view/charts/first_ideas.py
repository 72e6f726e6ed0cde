"""Charts for the first lessons: a bowl that tips over, and the gradient's arrow."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import gradient
from gd_core.theory.landscape import Plane
from gd_view.charts.figure import Figure, Json, axis, head, line
from gd_view.charts.palette import AMBER, CONTOUR, INK, MUTED, Pen
from gd_view.charts.path_map import describe_paths, path_map
from gd_view.charts.runner import Runner

_LEVELS, _HEIGHT = 7, 1.7  # of the bowl, in its rim's radius
_SKEW = 0.25


def tipping_bowl(runner: Runner, plane: Plane) -> Figure:
    """Seen from the side in the first frame, and from above by the middle of the run."""
    path, upto = plane.project(runner.betas), runner.timeline.upto
    top = float(plane.excess(path).max()) or 1.0
    half_axes = np.sqrt(2 * top / np.maximum(plane.curvatures, plane.curvatures.max() * 1e-6))
    turn, radii = np.linspace(0, 2 * np.pi, 41), np.linspace(0, 1, _LEVELS + 1)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    lines = [radius * circle for radius in radii[1:]] + [
        radii[:, None] * one for one in circle[::5]
    ]
    unit = np.vstack([part for one in lines for part in (one, [[np.nan, np.nan]])])
    mesh = (unit * half_axes) @ plane.rotation.T, (unit**2).sum(axis=1)
    walk = path - plane.centre, plane.excess(path) / top
    share = np.minimum(np.arange(len(upto)) / max(0.6 * len(upto), 1), 1)
    angles = np.radians(18 + 72 * share)[:, None]

    def seen(points: Floats, heights: Floats) -> dict[str, Floats]:
        x, y = points.T / half_axes.max()
        up = y * np.sin(angles) + _HEIGHT * (heights - 0.5) * np.cos(angles)
        return {"x": x + _SKEW * y * np.cos(angles), "y": up}

    hidden: Json = {"visible": False}
    layout = {"xaxis": axis("", [-1.45, 1.35], **hidden), "yaxis": axis("", [-1.3, 1.3], **hidden)}
    layout["yaxis"]["scaleanchor"] = "x"
    figure = Figure("The cost of every line", "Each ring joins equal costs.", layout)
    describe_paths(figure, [runner], plane, "β")
    figure.add_moving(seen(*mesh), mode="lines", line={"color": CONTOUR, "width": 1.5})
    # Three axes from the floor's near corner. The floor is seen askew until the view is from above.
    corner, ends = np.array([-1.0, -1.0, 0.0]), np.array([[1, -1, 0], [-1, 1, 0], [-1, -1, 1.0]])
    sides = {"β₀": "middle right", "β₁": "top right", "cost": "top center"}
    for end, (name, side) in zip(ends, sides.items(), strict=True):
        points = np.array([corner, end])
        shown = seen(points[:, :2] * half_axes.max(), points[:, 2])
        if name == "cost":  # from above it has no length
            shown = {k: np.where(share[:, None] < 0.85, one, np.nan) for k, one in shown.items()}
        look: Json = {"text": ["", name], "line": {"color": MUTED, "width": 1.5}}
        figure.add_moving(shown, mode="lines+text", textposition=side, cliponaxis=False, **look)
    star = {"symbol": "star", "size": 15, "color": INK}
    figure.add_moving(seen(np.zeros((1, 2)), np.zeros(1)), mode="markers", marker=star)
    so_far = np.minimum(np.arange(len(path)), upto[:, None])
    trail = {name: np.take_along_axis(one, so_far, 1) for name, one in seen(*walk).items()}
    figure.add_moving(trail, mode="lines", line=line(runner.pen))
    front = {name: one[:, -1] for name, one in trail.items()}
    return figure.add_moving(front, mode="markers", marker=head(runner.pen, 14))


def arrow_map(runner: Runner, plane: Plane, symbol: str) -> Figure:
    """The map, with the gradient drawn from the dot, α times as long."""
    run, problem = runner.run, runner.run.problem
    betas = run.betas[runner.timeline.frames]
    slopes = np.array([gradient(*problem.reduced, b, problem.cost, problem.n_rows) for b in betas])
    tails, tips = plane.project(betas), plane.project(betas + run.alpha * slopes)
    figure = path_map([runner], plane, symbol, around=tips[:1])
    ends = {name: np.column_stack([tails[:, i], tips[:, i]]) for i, name in enumerate("xy")}
    tip = {"symbol": "arrow", "angleref": "previous", "size": [0, 16], "color": AMBER, "opacity": 1}
    figure.add_moving(ends, mode="lines+markers", line=line(Pen(AMBER), 3), marker=tip)
    figure.show_label_during(0, 0)  # the arrow would run through the word "start"
    figure.note = "The arrow is the gradient, times the learning rate α."
    return figure
