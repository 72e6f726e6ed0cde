"""The two 3-D views: the cost as a bowl, and the model as a plane through the rows."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.theory.landscape import Plane
from gd_view.charts.describing import describe_fit
from gd_view.charts.figure import Figure, Json, literal, padded
from gd_view.charts.fit import FEW_ROWS, sample_note
from gd_view.charts.map_window import first_overshoots
from gd_view.charts.palette import BLUE, CONTOUR, GRID, INK, PAPER
from gd_view.charts.path_map import describe_paths
from gd_view.charts.planes import axis_titles
from gd_view.charts.runner import Runner
from gd_view.wording import labels

RINGS, SPOKES = 9, 29
MOST_POINTS = 200


def bowl_chart(runner: Runner, plane: Plane, symbol: str) -> Figure:
    problem, upto, colour = runner.run.problem, runner.timeline.upto, runner.pen.colour
    path = plane.project(runner.betas)
    path = path[: max(2, len(first_overshoots(runner, path, plane, alone=True)))]
    # A mesh along the bowl's own axes stays smooth however narrow the valley is.
    along = (path - plane.centre) @ plane.rotation
    rim = np.sqrt(2 * plane.excess(path).max()) / np.sqrt(plane.curvatures)
    reach = 1.15 * np.minimum(rim, [np.inf, 5 * abs(along).max()])
    reach = np.where(reach > 0, reach, 1.0)
    radii, angles = np.linspace(0, 1, RINGS), np.linspace(0, 2 * np.pi, SPOKES)
    grid = radii[:, None, None] * np.column_stack([np.cos(angles), np.sin(angles)]) * reach
    surface = grid @ plane.rotation.T + plane.centre

    def heights(points: Floats) -> Floats:
        return problem.bowl.lowest + plane.excess(points)

    x, y, z = surface[..., 0], surface[..., 1], heights(surface)
    titles = [title.split(" (")[0] for title in axis_titles(problem, plane, symbol, 18)]
    scene = _scene([*titles, "cost J" if problem.n_parameters == 2 else "slice cost"], [x, y, z])
    held = " The other directions are held at their best." if problem.n_parameters > 2 else ""
    held += " The path is a shadow, which can climb while the cost falls." * plane.is_shadow
    figure = Figure("Bowl", f"Drag to turn it.{held}", scene)
    describe_paths(figure, [runner], plane, symbol)
    figure.add(
        "surface",
        x=x,
        y=y,
        z=z,
        opacity=0.4,
        showscale=False,
        colorscale=[[0, BLUE], [1, CONTOUR]],
        contours={"z": {"show": True, "color": PAPER, "highlight": False}},
    )
    best = {"x": plane.centre[:1], "y": plane.centre[1:], "z": [problem.bowl.lowest]}
    mark = {"symbol": "diamond", "size": 5, "color": INK}
    figure.add("scatter3d", None, None, mode="markers", marker=mark, **best)
    return figure.add(
        "scatter3d",
        upto,
        x=path[:, 0],
        y=path[:, 1],
        z=heights(path),
        mode="lines+markers",
        line={"color": colour, "width": 5},
        marker={"color": colour, "size": 3},
    )


def plane_chart(runner: Runner, sample: Floats) -> Figure:
    """For exactly two features."""
    problem = runner.run.problem
    sample = sample[:: -(-len(sample) // MOST_POINTS)]
    (left, right), (near, far) = padded(sample[:, 0], 0.03), padded(sample[:, 1], 0.03)
    corners = np.array([[left, near], [right, near], [right, far], [left, far]])
    heights = runner.run.betas[runner.timeline.frames] @ problem.scale(corners).T
    target = sample[:, -1]
    extent = np.array([*target, *heights[0]])
    heights = heights.clip(*(np.mean(extent) + np.array([-50, 50]) * np.ptp(extent)))
    names = labels.distinct([*problem.design.names, problem.design.target], 18)
    scene = _scene(names, [corners[:, 0], corners[:, 1], extent])
    figure = Figure("Plane", "Drag to turn it." + sample_note(len(sample), problem.n_rows), scene)
    predicted = problem.scale(sample[:, :-1]) @ runner.run.betas[-1]
    describe_fit(figure, problem, target, predicted, "the last plane")
    dots = {"color": INK, "size": 2.5 if len(sample) > FEW_ROWS else 6}
    figure.add("scatter3d", x=sample[:, 0], y=sample[:, 1], z=target, mode="markers", marker=dots)
    return figure.add_moving(
        {"z": heights},
        "mesh3d",
        x=corners[:, 0],
        y=corners[:, 1],
        i=[0, 0],
        j=[1, 2],
        k=[2, 3],
        color=runner.pen.colour,
        opacity=0.45,
    )


def _scene(titles: list[str], values: list[Floats]) -> Json:
    axes = {
        f"{name}axis": {
            "title": {"text": literal(title), "font": {"size": 12}},
            "range": padded(shown, 0.12 if name == "z" else 0.03),  # or two ticks meet at a corner
            "gridcolor": GRID,
            "showbackground": False,
            "zeroline": False,
            "showspikes": False,
            "nticks": 5,
            "exponentformat": "e",  # or 4e9 is written 4B
            "minexponent": 5,
            "tickfont": {"size": 11},
        }
        for name, title, shown in zip("xyz", titles, values, strict=True)
    }
    camera = {"eye": {"x": -1.35, "y": -1.7, "z": 1.25}, "center": {"x": 0, "y": 0, "z": -0.15}}
    shape = {"aspectmode": "manual", "aspectratio": {"x": 1, "y": 1, "z": 0.75}}
    return {"scene": axes | shape | {"camera": camera}, "margin": dict.fromkeys("lrtb", 0)}
