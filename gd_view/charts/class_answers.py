"""Every student's answer in one picture."""

from collections.abc import Sequence

import numpy as np

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.phrases import counted, listed, short
from gd_core.teaching.class_runs import class_runs
from gd_view.charts import map_window
from gd_view.charts.figure import Figure, Json, axis, padded
from gd_view.charts.palette import BLUE, CONTOUR, INK, PAPER, RED
from gd_view.charts.path_map import bare_map
from gd_view.charts.planes import plane_for
from gd_view.charts.show import Readout, Show
from gd_view.charts.timeline import holds
from gd_view.wording.numbers import exact, number

RACE, DESCENT = 40, 25  # iterations
LINE_STEP = 0.25  # the share of its way that a line goes in each step


def rates_show(
    problem: gd.Problem, start: Floats, needed: dict[float, int | None], picks: Sequence[float]
) -> Show:
    """`needed` has the iterations for every α that could be picked."""
    alphas, counts = np.unique(picks, return_counts=True)
    betas = class_runs(problem, alphas, start[None], RACE)
    flies_off = alphas >= gd.stability(problem).alpha_limit
    sizes = 10 + 16 * np.sqrt(counts / counts.max(initial=1)) * (counts.max(initial=1) > 1)
    figure, places = _bowl(problem, betas, np.array([start, 2 * problem.bowl.optimum - start]))
    figure.note = "One dot for each α, larger if more chose it. Red ones fly off." * (
        len(picks) > 1
    )
    figure.describe(
        f"Of {counted(len(alphas), 'learning rate')}, {flies_off.sum():,} fly off.",
        ("α", alphas),
        ("chosen by", counts * 1.0),
        ("fate", ["flies off" if one else "closes in" for one in flies_off]),
    )
    before = np.vstack([places[:1], places[:-1]])
    strokes = np.stack([before, places, places * np.nan], axis=2)
    for chosen, colour in ((~flies_off, BLUE), (flies_off, RED)):
        if chosen.any():
            tails = {name: strokes[:, chosen][..., i] for i, name in enumerate("xy")}
            figure.add_moving(tails, mode="lines", line={"color": colour, "width": 1}, opacity=0.5)
            heads = {name: places[:, chosen, i] for i, name in enumerate("xy")}
            figure.add_moving(heads, mode="markers", marker=_dots(colour, sizes[chosen].tolist()))
    return _played([figure, _landings(problem, needed, alphas, sizes)], RACE)


def _landings(
    problem: gd.Problem, needed: dict[float, int | None], alphas: Floats, sizes: Floats
) -> Figure:
    rates, limit = np.array(list(needed)), gd.stability(problem).alpha_limit
    counts = np.array([np.nan if n is None else max(n, 1) for n in needed.values()])
    top = 4 * float(np.nanmax([*counts, 10]))
    layout = {
        "xaxis": axis("α", [rates[0] / 1.3, rates[-1] * 1.3], log=True),
        "yaxis": axis("iterations needed", [np.nanmin([*counts, top]) / 2, 3 * top], log=True),
    }
    figure = Figure("Steps needed", "Lower is quicker.", layout)
    figure.shade(limit, rates[-1] * 1.3, RED).label(
        rates[-1], 2 * top, "never", RED, xanchor="right"
    )
    figure.add(x=rates, y=counts, mode="lines", line={"color": CONTOUR, "width": 2})
    own = counts[rates.searchsorted(alphas)]
    for chosen, colour in ((np.isfinite(own), BLUE), (np.isnan(own), RED)):
        marker = _dots(colour, sizes[chosen].tolist())
        figure.add(
            x=alphas[chosen],
            y=np.nan_to_num(own[chosen], nan=top),
            mode="markers",
            marker=marker,
            hoverinfo="x",
        )
    texts = ["never" if (count := needed[alpha]) is None else f"{count:,}" for alpha in alphas]
    each = (f"{text} at α = {exact(alpha)}" for text, alpha in zip(texts, alphas, strict=True))
    return figure.describe(
        f"Iterations needed: {listed(each)}.", ("α", alphas), ("iterations needed", texts)
    )


def lines_show(problem: gd.Problem, rows: Floats, window: Floats, starts: Floats) -> Show:
    """`problem` is a standardised line. `window` has two corners of the rows' chart."""
    betas = class_runs(problem, LINE_STEP / problem.bowl.curvatures[:1], starts, DESCENT)
    heights = betas @ problem.scale(window[:, :1]).T
    layout = {
        "xaxis": axis(short(problem.design.names[0]), window[:, 0]),
        "yaxis": axis(short(problem.design.target, 20), window[:, 1]),
    }
    fit = Figure("Everyone's line" if len(starts) > 1 else "The line", "", layout)
    faint = max(0.3, 1 - len(starts) / 30)
    fit.add_moving(
        {"y": np.pad(heights, ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)},
        x=np.tile([*window[:, 0], np.nan], len(starts)),
        mode="lines",
        line={"color": BLUE, "width": 1.5},
        opacity=faint,
    )
    fit.add(x=rows[:, 0], y=rows[:, 1], mode="markers", marker={"color": INK, "size": 8})
    bowl, places = _bowl(problem, betas, starts)
    bowl.note = "Each dot is one line."
    bowl.add_moving(
        {"x": places[..., 0], "y": places[..., 1]}, mode="markers", marker=_dots(BLUE, 10)
    )
    costs = problem.costs(starts)
    for figure in (fit, bowl):
        figure.describe(
            f"{counted(len(starts), 'line')}, which cost from {number(costs.min())} to "
            f"{number(costs.max())}. The best possible costs {number(problem.bowl.lowest)}.",
            ("line", np.arange(1.0, len(starts) + 1)),
            ("cost J", np.sort(costs)),
        )
    return _played([fit, bowl], DESCENT, first_hold=3000)


def _bowl(problem: gd.Problem, betas: Floats, around: Floats) -> tuple[Figure, Floats]:
    """The empty bowl with `around` in view, and where each β lies on it."""
    if (plane := plane_for(problem, around[0])) is None:
        (left, right), (low, high) = padded(around, 0.3), padded(around, 20)
        across = np.linspace(left, right, 61)
        costs, flat = problem.costs(across[:, None]), betas.reshape(-1, 1).clip(low, high)
        figure = Figure(
            "The bowl",
            "",
            {"xaxis": axis("β", across[[0, -1]]), "yaxis": axis("cost J", padded(costs))},
        )
        figure.add(x=across, y=costs, mode="lines", line={"color": CONTOUR, "width": 3})
        return figure, np.column_stack([flat, problem.costs(flat)]).reshape(*betas.shape[:2], 2)
    window = map_window.window_around(plane, [plane.project(around)])
    figure = bare_map(problem, plane, {0: window}, plane.project(around), "β", "The bowl")
    if len(np.unique(betas[0], axis=0)) > 1:  # there is no one start
        figure.show_label_during(0, 0).data[0]["marker"]["size"] = [0, 22]
    figure.trial = None
    places = map_window.within_reach(plane.project(betas.reshape(-1, betas.shape[2])), window)
    return figure, places.reshape(*betas.shape[:2], 2)


def _dots(colour: str, size: float | list[float]) -> Json:
    return {"color": colour, "size": size, "opacity": 0.8, "line": {"color": PAPER, "width": 1}}


def _played(figures: list[Figure], iterations: int, first_hold: int = 800) -> Show:
    steps = Readout("iteration", [str(step) for step in range(iterations + 1)])
    timing = [first_hold, *(3 * hold for hold in holds(iterations + 26)[:iterations])]
    return Show([[figure] for figure in figures], [steps], holds=timing)
