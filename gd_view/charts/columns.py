"""Pictures of the columns themselves: their ranges, the target against each, their correlations."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.phrases import short
from gd_core.theory.causes import correlations
from gd_core.theory.rounding import zero_if_rounding
from gd_view.charts.describing import describe_dots
from gd_view.charts.figure import Figure, axis, literal, padded
from gd_view.charts.fit import sample_note
from gd_view.charts.palette import BLUE, INK, PAPER, RED
from gd_view.charts.show import Show
from gd_view.wording import labels
from gd_view.wording.numbers import number

MOST_BARS = 14
MOST_SCATTERS = 12
SHORT_NAME = 2  # letters


def name_rows(figure: Figure, names: list[str], numbered: bool = False) -> Figure:
    """Gives it one line for each name, the first at the top."""
    figure.row_names = [
        [f"{literal(name)}{f' ({j})' * numbered}" for j, name in enumerate(each, 1)]
        for each in (labels.distinct(names, most) for most in (40, 28, 18, 11))
    ]
    ticks = {"tickvals": list(range(len(names))), "ticktext": figure.row_names[2]}
    figure.layout["yaxis"] = axis("", [len(names) - 0.4, -0.7], showgrid=False) | ticks
    return figure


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
    note = labels.scaling_formula(problem.scaling, problem.intercept)
    note += f". The {half} widest and the {half} narrowest." if is_cut else ""
    figure = Figure(name, note, {"xaxis": axis("value", extent, nticks=3)})
    name_rows(figure, [problem.design.names[j] for j in shown])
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
    terms, widest, narrowest = problem.design.names, (high - low).argmax(), (high - low).argmin()
    each = (
        f"{short(terms[shown[k]])}, from {number(low[k])} to {number(high[k])}"
        for k in (widest, narrowest)
    )
    return figure.describe(
        "The widest is {}. The narrowest is {}.".format(*each),
        ("feature", [terms[j] for j in shown]),
        ("lowest", low),
        ("highest", high),
    )


def scatter_show(problem: Problem, sample: Floats) -> Show:
    """The target against each feature, the most correlated first."""
    with_target = correlations(problem)[:-1, -1]
    figures = []
    shown = np.argsort(-abs(with_target))[:MOST_SCATTERS]
    names = [problem.design.names[j] for j in shown]
    for j, name, tab in zip(shown, labels.distinct(names), labels.distinct(names, 14), strict=True):
        layout = {
            "xaxis": axis(f"{name} (r = {number(with_target[j], 2)})", padded(sample[:, j])),
            "yaxis": axis(short(problem.design.target), padded(sample[:, -1])),
        }
        note = sample_note(len(sample), problem.n_rows).strip()
        if len(shown) < len(with_target):
            note += f" Of the {len(shown)} features nearest the target."
        figure = Figure(tab, note, layout)
        dots = {"color": BLUE, "size": 6 if len(sample) < 300 else 4, "opacity": 0.6}
        figure.add(x=sample[:, j], y=sample[:, -1], mode="markers", marker=dots, hoverinfo="x+y")
        target = short(problem.design.target), sample[:, -1]
        figures.append(describe_dots(figure, (name, sample[:, j]), target))
    count = min(3, len(figures))
    arrangement = "feature" if count == 3 else "row"
    return Show([figures[first::count] for first in range(count)], arrangement=arrangement)


def correlation_chart(problem: Problem) -> Figure:
    matrix = correlations(problem)
    names = [*problem.design.names, str(problem.design.target)]
    shown = np.sort(np.argsort(-abs(matrix[-1]))[: MOST_BARS + 1])
    names, matrix = [names[j] for j in shown], matrix[np.ix_(shown, shown)]
    # Long names under the columns would take the cells' room, so their numbers stand there.
    numbered, count = max(map(len, names)) > SHORT_NAME, len(names)
    under = [str(j + 1) for j in range(count)] if numbered else list(map(literal, names))
    across = axis("", [-0.5, count - 0.5], showgrid=False, tickvals=[*range(count)], ticktext=under)
    note = "1 moves together, −1 opposite, 0 unrelated."
    if len(shown) <= len(problem.design.terms):
        note += f" The {MOST_BARS} features nearest the target."
    figure = name_rows(Figure("Correlations", note, {"xaxis": across}), names, numbered)
    figure.layout["yaxis"]["range"] = [count - 0.5, -0.5]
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
        textfont={"color": INK},  # as large as the cells allow
        xgap=2,
        ygap=2,
    )
    first, second = np.unravel_index(abs(np.triu(matrix, 1)).argmax(), matrix.shape)
    told = labels.distinct(names)
    return figure.describe(
        f"The strongest is {number(matrix[first, second], 2)}, between {told[first]} and "
        f"{told[second]}."
        if first != second
        else "No two columns are correlated.",
        ("with", told),
        *zip(told, zero_if_rounding(matrix, 1.0), strict=True),
    )


def _short(correlation: float) -> str:
    """Such as −.38, which fits a narrow cell."""
    return f"{correlation:.2f}".replace("0.", ".").replace("1.00", "1").replace("-", "−")
