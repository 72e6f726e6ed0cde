"""What every learning rate does to this data, from the closed form instead of from runs."""

from collections.abc import Callable

import numpy as np

import gd_core as gd
from gd_core.analysis.closed_form import iterates
from gd_core.analysis.cure import suggested_alpha
from gd_core.analysis.landscape import Plane
from gd_core.analysis.verdict import judge
from gd_core.arrays import Floats
from gd_core.methods import Batch
from gd_view.charts.figure import Figure, Json, axis, head, iteration_axis, line
from gd_view.charts.palette import AMBER, BLUE, GREEN, INK, RED, Pen
from gd_view.charts.path_map import bare_map, window_around, within_reach
from gd_view.charts.show import Show
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number, roughly

ITERATIONS = 40
Progress = Callable[[float], None]


def drag_show(
    problem: gd.Problem,
    alpha: float,
    start: Floats,
    plane: Plane | None,
    symbol: str,
    progress: Progress,
) -> Show:
    """The timeline runs over α: each frame is a whole run."""
    limit = gd.stability(problem).alpha_limit
    shares = np.append(np.geomspace(0.003, 0.4, 36), np.linspace(0.42, 1.2, 53))
    alphas = np.unique([alpha, *(float(f"{share * limit:.3g}") for share in shares)])
    steps = np.arange(ITERATIONS + 1)
    runs = np.array([iterates(problem, a, steps, start) for a in alphas])
    pen = Pen(BLUE)
    style: Json = {
        "mode": "lines+markers",
        "line": line(pen, 1.8),
        "marker": {"color": BLUE, "size": 5},
    }

    excess = problem.bowl.excess(runs)
    first = float(excess[0, 0]) or 1.0
    extent = [first * 1e-8, first * 1e4]
    layout = {"xaxis": iteration_axis(ITERATIONS), "yaxis": axis("J − J*", extent, log=True)}
    cost = Figure("Cost", "Above the dashed line is worse than the start.", layout).rule("y", first)
    cost.add_moving({"y": excess.clip(extent[0] / 1e3, extent[1] * 1e3)}, x=steps * 1.0, **style)
    panels = [[cost]]
    if plane is not None:
        window = window_around(plane, [plane.project(iterates(problem, limit, steps, start))])
        figure = bare_map(problem, plane, window, plane.project(start), symbol)
        paths = within_reach(plane.project(runs), window)
        figure.add_moving({"x": paths[..., 0], "y": paths[..., 1]}, **style)
        ends = {"x": paths[:, -1, 0], "y": paths[:, -1, 1]}
        panels.insert(0, [figure.add_moving(ends, mode="markers", marker=head(pen, 13))])

    verdicts = [judge(problem, Batch(), a, steps, b) for a, b in zip(alphas, runs, strict=True)]
    needed = _needed(problem, alphas, start, progress)
    readout = {
        "drag α": [exact(a) for a in alphas],
        f"after {ITERATIONS} iterations": [
            labels.verdict(verdict, count <= ITERATIONS)
            for verdict, count in zip(verdicts, needed, strict=True)
        ],
        "iterations needed": [
            "never arrives" if np.isnan(count) else roughly(count) for count in needed
        ],
    }
    return Show(panels, [90] * len(alphas), readout, rest_at=int(np.searchsorted(alphas, alpha)))


def cliff_show(problem: gd.Problem, alpha: float, start: Floats, progress: Progress) -> Show:
    limit, best = gd.stability(problem).alpha_limit, suggested_alpha(problem)
    lowest = min(limit / 300, alpha / 2)
    near_the_edge = limit * (1 - np.geomspace(0.5, 1e-12, 60))
    below = [alpha] * (alpha < limit)
    alphas = np.unique([*np.geomspace(lowest, limit / 2, 40), *near_the_edge, best, *below])
    needed = _needed(problem, alphas, start, progress).clip(1)
    alphas, needed = alphas[~np.isnan(needed)], needed[~np.isnan(needed)]
    if not len(needed):
        raise gd.DataError("No learning rate arrives on this problem. Standardise the features.")
    bottom, top = needed.min() / 2.5, needed[0] * 3
    right = max(limit * 4, alpha * (alpha / lowest) ** 0.08)
    layout = {
        "xaxis": axis("learning rate α", [lowest, right], log=True),
        "yaxis": axis("iterations needed", [bottom, max(top, 10 * bottom)], log=True),
    }
    figure = Figure("Iterations needed", "From the formula, without running.", layout)
    figure.shade(limit, right, RED).rule("x", limit, RED, "solid")
    words = {"yref": "paper", "xanchor": "left", "xshift": 6}
    figure.label(limit, 0.95, f"limit {number(limit)}", RED, **words)
    figure.label(limit, 0.88, "diverges", RED, **words)
    figure.add(x=alphas, y=needed, mode="lines", line=line(Pen(BLUE), 2.5), hoverinfo="x+y")
    at_best = float(np.interp(best, alphas, needed))
    star = {"symbol": "star", "size": 16, "color": GREEN}
    figure.add(x=[best], y=[at_best], mode="markers", marker=star)
    figure.label(
        best, at_best, f"best safe α = {exact(best)}", GREEN, xanchor="right", xshift=-8, yshift=-15
    )
    here = float(np.interp(alpha, alphas, needed)) if alpha < limit else np.sqrt(bottom * top)
    here = min(here, top / 1.5)
    figure.add(x=[alpha], y=[here], mode="markers", marker=head(Pen(AMBER, symbol="diamond"), 16))
    side = "left" if alpha < 0.55 * limit else "right" if alpha < limit else "center"
    figure.label(alpha, here, "you are here", INK, xanchor=side, yshift=20)
    return Show([[figure]])


def _needed(problem: gd.Problem, alphas: Floats, start: Floats, progress: Progress) -> Floats:
    """NaN where the run never arrives."""
    counts = np.full(len(alphas), np.nan)
    for i, alpha in enumerate(alphas):
        if (count := gd.forecast(problem, float(alpha), start)) is not None:
            counts[i] = float(count)
        progress(i / len(alphas))
    return counts
