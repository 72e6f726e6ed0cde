"""Where each stopping rule would end the same run."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem
from gd_core.analysis.rule_stops import RuleStop
from gd_core.arrays import Floats
from gd_core.phrases import listed
from gd_core.theory.closed_form import iterates
from gd_core.theory.rounding import shown_costs
from gd_view.charts.figure import Figure, axis, head, iteration_axis, line, padded
from gd_view.charts.palette import BLUE, PENS, Pen
from gd_view.charts.show import Show
from gd_view.wording import labels

_LOG_FROM = 20  # times the first stop; beyond, early stops would crowd against the axis
_ROW = 0.08  # of the chart's height


def stopping_show(
    problem: Problem, alpha: float, start: Floats, stops: Sequence[RuleStop], symbol: str
) -> Show:
    end = 1.25 * max([30, *(stop.iteration for stop in stops)])
    is_log = end > max(100, _LOG_FROM * min(stop.iteration for stop in stops))
    steps = np.unique((np.geomspace(1, end, 200) if is_log else np.linspace(0, end, 200)).round())
    excess = problem.bowl.excess(iterates(problem, alpha, steps, start))
    floor = max(excess[0], 1e-250) * 1e-28
    excess = excess.clip(floor)
    low, high = padded(np.log10(excess.clip(max=floor * 1e40)))
    top = high + 0.6 * (high - low)  # room for the names
    extent = [10**low, 10**top]
    across = axis("iteration", [0.7, end**1.2], log=True) if is_log else iteration_axis(end)
    layout = {"xaxis": across, "yaxis": axis("J − J*", extent, log=True)}
    figure = Figure("Cost", "One run, and where each rule would end it.", layout)
    shown = (
        np.searchsorted(np.maximum.accumulate(excess), extent[1]) + 1
    )  # it then leaves the chart
    figure.add(
        x=steps[:shown], y=excess[:shown], mode="lines", line=line(Pen(BLUE)), hoverinfo="x+y"
    )
    in_order = sorted(stops, key=lambda stop: stop.iteration)
    lefts = sum(stop.iteration < (end**0.5 if is_log else end / 2) for stop in stops)
    for place, (stop, pen) in enumerate(zip(in_order, PENS[1:], strict=False)):
        x, y = max(float(stop.iteration), is_log), float(np.clip(stop.excess, floor, extent[1]))
        if stop.excess > extent[1]:
            continue
        figure.add(x=[x], y=[y], mode="markers", marker=head(pen, 14))
        # Rules often stop close together, so each name has a row of its own.
        is_left = place < lefts
        row = place if is_left else len(stops) - 1 - place + lefts
        height = 10 ** (top - (row + 0.6) * _ROW * (top - low))
        pole = {"x0": x, "x1": x, "y0": y, "y1": height, "line": {"color": pen.colour, "width": 1}}
        figure.layout.setdefault("shapes", []).append({"type": "line"} | pole)
        side = "left" if is_left else "right"
        figure.label(x, height, labels.stops(symbol)[stop.rule], pen.colour, xanchor=side)
    names = [labels.stops(symbol)[stop.rule] for stop in in_order]
    each = (f"“{name}” at {stop.iteration:,}" for name, stop in zip(names, in_order, strict=True))
    figure.describe(
        f"The iteration at which each rule stops: {listed(each)}.",
        ("rule", names),
        ("iteration", np.array([stop.iteration for stop in in_order], np.float64)),
        ("J − J*", shown_costs(problem, np.array([stop.excess for stop in in_order]))),
    )
    return Show([[figure]])
