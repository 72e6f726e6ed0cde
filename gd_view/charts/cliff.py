"""What every learning rate does to this data, from the closed form instead of from runs."""

from collections.abc import Callable

import numpy as np

import gd_core as gd
from gd_core.analysis.cure import suggested_alpha
from gd_core.arrays import Floats
from gd_view.charts.figure import Figure, axis, head, line
from gd_view.charts.palette import AMBER, BLUE, GREEN, INK, RED, Pen
from gd_view.wording.numbers import exact, number, roughly

Progress = Callable[[float], None]


def cliff_chart(
    problem: gd.Problem, alpha: float, start: Floats, progress: Progress
) -> Figure | None:
    """None if no learning rate ever arrives."""
    limit, best = gd.stability(problem).alpha_limit, suggested_alpha(problem)
    lowest = min(limit / 300, alpha / 2)
    near_the_edge = limit * (1 - np.geomspace(0.5, 1e-12, 30))
    below = [alpha] if alpha < limit else []
    alphas = np.unique([*np.geomspace(lowest, limit / 2, 16), *near_the_edge, best, *below])
    needed = _needed(problem, alphas, start, progress).clip(1)
    alphas, needed = alphas[~np.isnan(needed)], needed[~np.isnan(needed)]
    if not len(needed):
        return None
    bottom, top = needed.min() / 2.5, needed[0] * 3
    right = max(limit * 4, alpha * (alpha / lowest) ** 0.08)
    layout = {
        "xaxis": axis("learning rate α", [lowest, right], log=True),
        "yaxis": axis("iterations needed", [bottom, max(top, 10 * bottom)], log=True),
    }
    figure = Figure("The cliff", "From the formula, without running.", layout)
    figure.shade(limit, right, RED).rule("x", limit, RED, "solid")
    words = {"yref": "paper", "xanchor": "left", "xshift": 6}
    figure.label(limit, 0.95, f"limit {number(limit)}", RED, **words)
    figure.label(limit, 0.95, "diverges", RED, yshift=-17, **words)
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
    figure.label(alpha, here, f"α = {exact(alpha)}", INK, xanchor=side, yshift=20)
    rows = np.union1d(np.flatnonzero(alphas < 0.999 * limit)[::2], alphas.searchsorted([best]))
    rows = rows[rows < len(alphas)]
    return figure.describe(
        f"Iterations needed: {roughly(needed[0])} at α = {number(alphas[0])}, and "
        f"{roughly(at_best)} at the best safe α, {exact(best)}. Past {number(limit)} it diverges.",
        ("α", alphas[rows]),
        ("iterations needed", needed[rows]),
    )


def _needed(problem: gd.Problem, alphas: Floats, start: Floats, progress: Progress) -> Floats:
    """NaN where the run never arrives."""
    counts = np.full(len(alphas), np.nan)
    for i, alpha in enumerate(alphas):
        if (count := gd.forecast(problem, float(alpha), start)) is not None:
            counts[i] = float(count)
        progress(i / len(alphas))
    return counts
