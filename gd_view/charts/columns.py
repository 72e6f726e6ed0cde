"""Pictures of the columns themselves: their ranges, the target against each, their correlations."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.phrases import short
from gd_core.theory.causes import correlations
from gd_core.theory.rounding import zero_if_rounding
from gd_view.charts.figure import Figure, Json, axis, literal, padded
from gd_view.charts.fit import sample_note
from gd_view.charts.palette import BLUE, INK, PAPER, RED
from gd_view.charts.show import Show
from gd_view.wording import labels
from gd_view.wording.numbers import number

MOST_BARS = 14
MOST_SCATTERS = 9


def names_axis(names: list[str]) -> Json:
    """One line for each name, the first at the top."""
    ticks = [literal(name) for name in labels.distinct(names, 18)]
    return axis("", [len(names) - 0.4, -0.7], tickvals=list(range(len(names))), ticktext=ticks)


def scaled_ranges(problem: Problem) -> Floats:
    """Each term's lowest and highest value after scaling, as two rows."""
    summary = problem.summary
    ends = problem.scaler.apply(np.array([summary.minimum, summary.maximum])[:, :-1])
    return zero_if_rounding(ends, abs(ends).max(axis=0))


def ranges_chart(problem: Problem, name: str) -> Figure:
    widths = (problem.summary.maximum - problem.summary.minimum)[:-1]
    order, half = np.argsort(-widths), MOST_BARS // 2
    is_cut = len(order) > MOST_BARS
    shown = np.sort(np.append(order[:half], order[-half:]) if is_cut else order)
    low, high = scaled_ranges(problem)[:, shown]
    extent = padded([0, *low, *high])
    names = names_axis([problem.design.names[j] for j in shown]) | {"showgrid": False}
    note = labels.scaling_formula(problem.scaling, problem.intercept)
    note += f". The {half} widest and the {half} narrowest." if is_cut else ""
    figure = Figure(
        name, note, {"xaxis": axis("value", extent, nticks=3, tickangle=0), "yaxis": names}
    )
    places = np.arange(len(shown), dtype=np.float64)
    figure.add(
        x=np.column_stack([low, high, places * np.nan]).ravel(),
        y=np.repeat(places, 3),
        mode="lines+markers",
        line={"color": BLUE, "width": 7},
        marker={"color": BLUE, "size": 7},
        hoverinfo="x",
    )
    for place, first, last in zip(places, low, high, strict=True):
        is_left = first < np.mean(extent)
        figure.label(
            first if is_left else last,
            place,
            f"{number(first)} to {number(last)}",
            xanchor="left" if is_left else "right",
            yshift=13,
        )
    return figure


def scatter_show(problem: Problem, sample: Floats) -> Show:
    """The target against each feature, the most correlated first."""
    with_target = correlations(problem)[:-1, -1]
    figures = []
    shown = np.argsort(-abs(with_target))[:MOST_SCATTERS]
    names = [problem.design.names[j] for j in shown]
    for j, name, tab in zip(shown, labels.distinct(names), labels.distinct(names, 14), strict=True):
        layout = {
            "xaxis": axis(name, padded(sample[:, j])),
            "yaxis": axis(short(problem.design.target), padded(sample[:, -1])),
        }
        note = f"r = {number(with_target[j], 2)}." + sample_note(len(sample), problem.n_rows)
        figure = Figure(tab, note, layout)
        dots = {"color": BLUE, "size": 6 if len(sample) < 300 else 4, "opacity": 0.6}
        figure.add(x=sample[:, j], y=sample[:, -1], mode="markers", marker=dots, hoverinfo="x+y")
        figures.append(figure)
    count = min(3, len(figures))
    arrangement = "feature" if count == 3 else "row"
    return Show([figures[first::count] for first in range(count)], arrangement=arrangement)


def correlation_chart(problem: Problem) -> Figure:
    matrix = correlations(problem)
    names = [*problem.design.names, str(problem.design.target)]
    shown = np.sort(np.argsort(-abs(matrix[-1]))[: MOST_BARS + 1])
    names, matrix = [names[j] for j in shown], matrix[np.ix_(shown, shown)]
    down = names_axis(names) | {"showgrid": False, "range": [len(names) - 0.5, -0.5]}
    layout = {"xaxis": down | {"range": [-0.5, len(names) - 0.5], "tickangle": -90}, "yaxis": down}
    note = "1 moves together, −1 opposite, 0 unrelated."
    if len(shown) <= len(problem.design.terms):
        note += f" The {MOST_BARS} features nearest the target."
    figure = Figure("Correlations", note, layout)
    figure.add(
        "heatmap",
        z=matrix,
        # Beyond ±1, so that even the strongest cells stay pale enough to read.
        zmin=-1.8,
        zmax=1.8,
        colorscale=[[0, RED], [0.5, PAPER], [1, BLUE]],
        showscale=False,
        text=[[_short(value) for value in row] for row in matrix.round(2) + 0.0],
        texttemplate="%{text}",
        textfont={"color": INK, "size": 14 if len(names) < 7 else 10},
        xgap=2,
        ygap=2,
    )
    return figure


def _short(correlation: float) -> str:
    """Such as −.38, which fits a narrow cell."""
    return f"{correlation:.2f}".replace("0.", ".").replace("1.00", "1").replace("-", "−")
