"""A student's numbers over the right curve."""

import numpy as np

from gd_core import Diagnosis, Problem
from gd_core.teaching.checking.claims import Kind
from gd_view.charts.figure import Figure, axis, iteration_axis, line, padded
from gd_view.charts.palette import PENS, RED
from gd_view.charts.show import Show
from gd_view.wording import labels

MOST_LINES = 5
MOST_MARKS = 200


def checked_show(problem: Problem, found: Diagnosis, symbol: str) -> Show | None:
    """Of the costs or the coefficients, whichever goes wrong first. None for a single iteration."""
    drawable = [one for one in found.checked if one.kind in (Kind.COEFFICIENT, Kind.COST)]
    lead = next((one for one in drawable if not one.is_right), drawable[0] if drawable else None)
    chosen = [one for one in drawable if lead and one.kind is lead.kind]
    if lead is None or len({one.updates for one in chosen}) < 3:
        return None
    table = np.array([(c.parameter, c.updates, c.value, c.right_value) for c in chosen], float)
    table[~(abs(table) < 1e200)] = np.nan
    known = table[:, 2:][~np.isnan(table[:, 2:])]
    extent, last = padded(known if len(known) else [0], 0.15), table[:, 1].max()
    is_cost = lead.kind is Kind.COST
    layout = {
        "xaxis": iteration_axis(last + 0.3),
        "yaxis": axis("cost J" if is_cost else symbol, extent),
    }
    figure = Figure(
        "Yours and the right ones", "Rings are yours; dots and lines are right.", layout
    )
    for j, pen in zip(np.unique(table[:, 0])[:MOST_LINES], PENS, strict=False):
        own = table[table[:, 0] == j]
        _, steps, given, right = own[:: -(-len(own) // MOST_MARKS)].T
        dot = {"color": pen.colour, "size": 6}
        ring = dot | {"symbol": "circle-open", "size": 15, "line": {"width": 2}}
        figure.add(
            x=steps, y=right, mode="lines+markers", line=line(pen), marker=dot, hoverinfo="y"
        ).name_line("" if is_cost else labels.coefficient(problem, int(j), symbol))
        figure.add(x=steps, y=given, mode="markers", marker=ring, hoverinfo="y")
    if not lead.is_right:
        side = "right" if lead.updates > last / 2 else "left"
        figure.rule("x", lead.updates, RED)
        figure.label(lead.updates, 0.97, "first wrong", RED, yref="paper", xanchor=side)
    names = [labels.coefficient(problem, one.parameter, symbol) for one in chosen[:MOST_MARKS]]
    figure.describe(
        f"{sum(one.is_right for one in chosen):,} of your {len(chosen):,} "
        f"{'costs' if is_cost else 'coefficients'} are right."
        + f" The first wrong one is at iteration {lead.updates:,}."
        * (not lead.is_right),
        ("iteration", table[:MOST_MARKS, 1]),
        ("number", ["cost J"] * len(names) if is_cost else names),
        ("yours", table[:MOST_MARKS, 2]),
        ("right", table[:MOST_MARKS, 3]),
    )
    return Show([[figure]])
