"""A model of one raw feature, as a curve over the rows."""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from gd_core import Model, Problem
from gd_core.arrays import Floats
from gd_core.phrases import short
from gd_core.problem.rows import Rows, sample_positions
from gd_view.charts.describing import from_to
from gd_view.charts.figure import Figure, Json, axis, line, literal, padded
from gd_view.charts.palette import INK, TEST, Pen
from gd_view.wording.numbers import number

MOST_ROWS, CURVE_POINTS = 100, 90
TEST_ROWS: Json = {"color": TEST.colour, "size": 8, "symbol": "circle-open", "line": {"width": 2}}


def curve_input(problem: Problem) -> Hashable | None:
    """The one numeric column from which every feature is made, if there is just one."""
    (first, *others), design = problem.design.inputs, problem.design
    return None if others or first in design.levels or problem.rows is None else first


def _sample(problem: Problem, rows: Rows) -> tuple[Floats, Floats]:
    which = sample_positions(len(rows), MOST_ROWS)
    return rows.input(curve_input(problem), which), rows.take(which)[:, -1]


def _samples(problem: Problem) -> list[tuple[Floats, Floats]]:
    return [_sample(problem, rows) for rows in (problem.rows, problem.test_rows) if rows]


def points_along(problem: Problem) -> tuple[Floats, Floats]:
    """Evenly spaced values of the input, and the row of X that each makes."""
    x, raw = raw_points_along(problem)
    return x, problem.scale(raw)


def raw_points_along(problem: Problem) -> tuple[Floats, Floats]:
    seen = np.concatenate([x for x, _ in _samples(problem)])
    x = np.linspace(seen.min(), seen.max(), CURVE_POINTS)
    return x, problem.design.matrix(pd.DataFrame({curve_input(problem): x}))


def rows_and_curve(problem: Problem) -> tuple[Figure, list[float]]:
    """The rows, ready for a curve, and the chart's height."""
    samples = _samples(problem)
    x, y = (np.concatenate(part) for part in zip(*samples, strict=True))
    extent = padded(y, 0.3)
    layout = {
        "xaxis": axis(short(curve_input(problem)), padded(x, 0.04)),
        "yaxis": axis(short(problem.design.target, 20), extent),
    }
    note = "Solid dots are training rows, and hollow ones test rows." if len(samples) > 1 else ""
    if problem.n_rows > MOST_ROWS:
        note += f" A sample: {MOST_ROWS} of {problem.n_rows:,} rows."
    figure = Figure("Fit", note.strip(), layout)
    for (x, y), look in zip(samples, ({"color": INK, "size": 6}, TEST_ROWS), strict=False):
        figure.add(x=x, y=y, mode="markers", marker=look, hoverinfo="x+y")
    return figure, extent


def model_curves(named: Sequence[tuple[str, Problem, Model, Pen]]) -> Figure:
    """Each model's curve, over the first one's rows."""
    figure, (low, high) = rows_and_curve(named[0][1])
    for place, (name, problem, model, pen) in enumerate(named):
        x, raw = raw_points_along(problem)
        y = model.apply(raw).clip(low - 100 * (high - low), high + 100 * (high - low))
        look = line(pen, 2.5)
        figure.add(x=x, y=y, mode="lines", line=look, name=literal(name), meta=place)
        figure.name_line(name)
    return describe_curves(figure, named[0][1], [(one[0] or "the model", one[2]) for one in named])


def describe_curves(figure: Figure, problem: Problem, named: Sequence[tuple[str, Model]]) -> Figure:
    """Each model's predictions along the problem's input. It may lack some of the terms."""
    x = raw_points_along(problem)[0][np.linspace(0, CURVE_POINTS - 1, 11).astype(np.int64)]
    cases = pd.DataFrame({curve_input(problem): x})
    with np.errstate(all="ignore"):
        heights = [(name, model.apply(model.design.matrix(cases))) for name, model in named]
    across, ends = short(curve_input(problem)), f"{number(x[0], 4)} to {number(x[-1], 4)}"
    told = f"As {across} goes from {ends}, the prediction of {from_to(dict(heights))}."
    return figure.describe(told, (across, x), *heights)
