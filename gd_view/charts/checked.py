"""A student's numbers over the right curve."""

import numpy as np

from gd_core import Diagnosis, Problem
from gd_view.charts.figure import Figure, axis, iteration_axis, line, padded
from gd_view.charts.line_labels import label_lines
from gd_view.charts.palette import PENS, RED
from gd_view.charts.show import Show
from gd_view.wording import labels

MOST_LINES = 5
MOST_MARKS = 200


def checked_show(problem: Problem, found: Diagnosis, are_costs: bool, symbol: str) -> Show:
    every = -(-len(found.steps) // MOST_MARKS)
    steps = found.steps[::every].astype(np.float64)
    given, expected = (
        np.where(abs(rows) < 1e200, rows, np.nan)[::every, :MOST_LINES]
        for rows in (found.given, found.expected)
    )
    both = np.append(given, expected)
    extent = padded(both[~np.isnan(both)] if not np.isnan(both).all() else [0], 0.15)
    layout = {
        "xaxis": iteration_axis(max(steps.max(), 1) + 0.3),
        "yaxis": axis("cost J" if are_costs else symbol, extent),
    }
    figure = Figure(
        "Yours and the right ones", "Rings are yours; dots and lines are right.", layout
    )
    lines = []
    for j, pen in zip(range(given.shape[1]), (PENS[0], *PENS[2:]), strict=False):
        dot = {"color": pen.colour, "size": 6}
        ring = dot | {"symbol": "circle-open", "size": 15, "line": {"width": 2}}
        right = expected[:, j]
        figure.add(
            x=steps, y=right, mode="lines+markers", line=line(pen), marker=dot, hoverinfo="y"
        )
        figure.add(x=steps, y=given[:, j], mode="markers", marker=ring, hoverinfo="y")
        name = "" if are_costs else labels.coefficient(problem, j, symbol)
        lines.append((name, pen.colour, steps, np.nan_to_num(right, nan=extent[1])))
    if found.first_wrong is not None:
        side = "right" if found.first_wrong > steps.max() / 2 else "left"
        figure.rule("x", found.first_wrong, RED)
        figure.label(found.first_wrong, 0.97, "first wrong", RED, yref="paper", xanchor=side)
    label_lines(figure, lines)
    return Show([[figure]])
