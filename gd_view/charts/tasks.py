"""The pictures on which a student works in a lesson."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem, Run
from gd_core.analysis.cure import round_down
from gd_core.arrays import Floats
from gd_core.teaching.fill_in import steps_in_turn
from gd_view.charts.describing import from_to, some_of
from gd_view.charts.figure import Figure, Json, axis, head, iteration_axis, line, padded
from gd_view.charts.fit import fit_chart
from gd_view.charts.palette import AMBER, CONTOUR, MUTED, PENS, Pen
from gd_view.charts.parabolas import draggable_parabolas
from gd_view.charts.runner import alone
from gd_view.charts.show import Dial, Readout, Show
from gd_view.charts.timeline import holds
from gd_view.wording import labels
from gd_view.wording.numbers import number

FOG_DIAL = "beta"
_MOST_CLIMB = 1e3  # times the first cost; a curve that goes higher leaves the chart


def fog_places(problem: Problem, start: float) -> Floats:
    """Round values of the one coefficient, with the bottom at no telling place among them."""
    way = float(problem.bowl.optimum[0]) - start or 1.0
    stride = round_down(abs(way) / 25, 1)
    count = round(abs(way) / stride)
    return np.sort(start + np.sign(way) * stride * np.arange(-count // 4, 1.5 * count)).round(12)


def fog_show(problem: Problem, stops: Sequence[float], stood: Sequence[float]) -> Show:
    """Only the tilt of the ground is seen: where she has stood, and at last stands."""
    places = np.array(stops)
    *visited, at = (int(abs(places - one).argmin()) for one in stood)
    slopes = problem.bowl.curvatures[0] * (places - problem.bowl.optimum[0])
    reach, tilts = 0.09 * np.ptp(places), 0.6 * slopes / abs(slopes).max()
    symbol, (left, right) = labels.coefficient_symbol(problem, 0, "β"), padded(places, 0.11)
    layout = {
        "xaxis": axis(symbol, [left, right]),
        "yaxis": axis("", [-1, 1], visible=False),
    }
    note = "The cost is hidden. The line is the tilt of the ground under the dot."
    figure = Figure("In the fog", note, layout).shade(left, right, CONTOUR, 0.25)
    ends, before = np.array([-1, 1, np.nan]), list(dict.fromkeys([*visited, at]))
    figure.add(
        x=(places[before, None] + 0.3 * reach * ends).ravel(),
        y=(0.3 * tilts[before, None] * ends).ravel(),
        mode="lines",
        line=line(Pen(MUTED)),
    )
    ground = {"x": places[:, None] + reach * ends[:2], "y": tilts[:, None] * ends[:2]}
    figure.add_moving(ground, mode="lines", line=line(Pen(AMBER), 5))
    figure.add_moving({"x": places, "y": 0 * places}, mode="markers", marker=head(PENS[0], 18))
    figure.describe(
        f"At {symbol} = {number(places[at], 6)} the gradient is {number(slopes[at])}.",
        (symbol, places[before]),
        ("gradient", slopes[before]),
    )
    return Show(
        [[figure]],
        [Readout("gradient", [number(slope) for slope in slopes.tolist()])],
        holds=[70] * len(places),
        rest_at=at,
        dials=[Dial(FOG_DIAL, symbol, 0, [number(one, 6) for one in places.tolist()], at)],
    )


def dots_show(run: Run, sample: Floats) -> Show:
    """The run's start, to be fitted by hand. The run itself only sets the panels' widths."""
    race = alone(run)
    (runner,) = race.runners
    dots, fit = draggable_parabolas(runner, "β"), fit_chart(runner, sample)
    assert dots.handle
    assert dots.parabolas
    dots.handle["challenge"] = "Drag each dot down its curve."
    dots.parabolas["panels"] = [panel | {"tags": []} for panel in dots.parabolas["panels"]]
    dots.describe("Each coefficient on its own curve of the cost. Move them with the arrow keys.")
    fit.describe("Each row's prediction against its true value, as the coefficients are moved.")
    motions = race.timing["motions"] | {"steps": [0]}
    return Show([[dots], [fit]], [runner.cost_readout(4)], "led", motions=motions)


def loop_show(curves: Sequence[tuple[str, Floats]], lowest: float, iterations: int) -> Show:
    """The costs of loops that may be wrong, each from iteration 0."""
    first, every = curves[0][1][0], np.concatenate([costs for _, costs in curves])
    bottom = max(min(lowest, every.min()), 1e-6 * first) or 1.0
    top = np.clip(every.max(), 2 * bottom, _MOST_CLIMB * max(first, bottom))
    up = axis("cost J", 10 ** np.array(padded(np.log10([bottom, top]))), log=True)
    layout = {"xaxis": iteration_axis(iterations), "yaxis": up}
    figure = Figure("Cost", "Each grid line multiplies the cost.", layout)
    if lowest >= bottom:
        place: Json = {"xref": "paper", "xanchor": "left", "yanchor": "bottom", "yshift": 4}
        figure.rule("y", lowest).label(0, lowest, f"minimum J* = {number(lowest, 4)}", **place)
    frames = np.arange(max(len(costs) for _, costs in curves))
    for (name, costs), pen in zip(curves, PENS, strict=False):
        x, y = np.arange(len(costs), dtype=np.float64), costs.clip(bottom / 10, 10 * top)
        upto = frames.clip(max=len(costs) - 1)
        figure.add(x=x, y=y, upto=upto, mode="lines", line=line(pen, 3)).name_line(name)
        figure.add_moving({"x": x[upto], "y": y[upto]}, mode="markers", marker=head(pen))
    rows = some_of(min(len(costs) for _, costs in curves))
    low = "; ".join(f"{name}, {number(costs.min(), 4)}" for name, costs in curves)
    figure.describe(
        f"The cost of {from_to(dict(curves))}. At its lowest: {low}.",
        ("iteration", rows * 1.0),
        *((name, costs[rows]) for name, costs in curves),
    )
    steps = [Readout("iteration", list(map(str, frames)))] if len(frames) > 1 else []
    return Show([[figure]], steps, holds=[hold // 2 + 20 for hold in holds(len(frames))])


def turns_chart(run: Run) -> Figure:
    """The first step of descent, and what it becomes if the coefficients move one at a time."""
    problem, names = run.problem, ("all at once", "β₀ first", "β₀ last")
    steps = [run.betas[min(1, run.iterations)], *steps_in_turn(run.plan, problem)]
    places = np.arange(problem.n_parameters, dtype=np.float64)
    symbols = [labels.coefficient_symbol(problem, j, "β") for j in range(len(places))]
    layout = {
        "xaxis": axis("", padded(places, 0.15), tickvals=places.tolist(), ticktext=symbols),
        "yaxis": axis("after one iteration", padded(np.concatenate([[0], *steps]))),
    }
    figure = Figure("The first step", "Dotted ones were updated one at a time.", layout)
    for name, values, pen in zip(names, steps, PENS, strict=False):
        stroke = line(Pen(pen.colour, "solid" if name == names[0] else "dot"))
        figure.add(x=places, y=values, mode="lines+markers", line=stroke, marker=head(pen))
        figure.name_line(name)
    each = (f"{name}, {number(values[-1])}" for name, values in zip(names, steps, strict=True))
    told = f"After one iteration {symbols[-1]} is: {'; '.join(each)}."
    return figure.describe(told, ("coefficient", symbols), *zip(names, steps, strict=True))
