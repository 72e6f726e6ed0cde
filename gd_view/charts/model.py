"""Pictures of a finished model: its fit, its assumptions, and where a new row falls."""

from statistics import NormalDist

import numpy as np

from gd_core import Model, Problem
from gd_core.analysis.assumptions import Assumptions
from gd_core.analysis.scores import residuals
from gd_core.arrays import Floats
from gd_core.problem.predictions import outside_training
from gd_view.charts.columns import MOST_BARS, names_axis
from gd_view.charts.figure import Figure, axis, line, padded
from gd_view.charts.fit import sample_note
from gd_view.charts.palette import BLUE, CONTOUR, MUTED, RED, Pen
from gd_view.charts.show import Show
from gd_view.wording import labels
from gd_view.wording.assumptions import HIGH_VIF
from gd_view.wording.numbers import number


def fit_show(problem: Problem, model: Model, sample: Floats, name: str) -> Show:
    actual, predicted = sample[:, -1], model.apply(sample[:, :-1])
    titles = f"actual {labels.short(problem.design.target)}", "predicted"
    note = "Perfect is on the dashed line." + sample_note(len(sample), problem.n_rows)
    return Show([[_scatter(name, note, titles, actual, predicted, slope=1)]])


def assumptions_show(problem: Problem, exact: Model, found: Assumptions, sample: Floats) -> Show:
    errors = residuals(exact, sample) * (found.residual_sd > 0)
    note = sample_note(len(sample), problem.n_rows)
    fitted, along = exact.apply(sample[:, :-1]), "fitted"
    if sample.shape[1] == 2:  # the feature shows the same, and also where the best line is flat
        fitted, along = sample[:, 0], labels.short(problem.design.names[0])
    bend = _scatter("Linearity", note, (along, "residual"), fitted, errors, slope=0)
    titles = along, "size of residual"
    spread = _scatter("Constant variance", note, titles, fitted, abs(errors), slope=0)
    shares = (np.arange(len(errors)) + 0.5) / len(errors)
    normal = np.array([NormalDist().inv_cdf(share) for share in shares])
    titles = "normal quantile", "residual, sorted"
    shape = _scatter("Normal errors", note, titles, normal, np.sort(errors), found.residual_sd)
    return Show([[bend], [spread], [shape], [_inflation(found)]])


def new_row_show(problem: Problem, raw: Floats) -> Show:
    """Where each typed value lies within the range that the model learnt from."""
    low, high = problem.summary.minimum[:-1], problem.summary.maximum[:-1]
    is_outside = outside_training(problem, raw)
    shown = np.sort(np.argsort(~is_outside, kind="stable")[:MOST_BARS])
    places = ((raw - low) / np.where(high > low, high - low, 1.0))[shown].clip(-0.4, 1.4)
    across = axis("training range", [-0.5, 1.5], tickvals=[0, 1], ticktext=["lowest", "highest"])
    down = names_axis([problem.design.names[j] for j in shown]) | {"showgrid": False}
    figure = Figure(
        "Your row", "A cross is outside what the model has seen.", {"xaxis": across, "yaxis": down}
    )
    lines = np.arange(len(shown), dtype=np.float64)
    bars = np.tile([0, 1, np.nan], len(shown))
    figure.add(x=bars, y=np.repeat(lines, 3), mode="lines", line={"color": CONTOUR, "width": 7})
    marks = {
        "size": 14,
        "symbol": ["x" if outside else "circle" for outside in is_outside[shown]],
        "color": [RED if outside else BLUE for outside in is_outside[shown]],
    }
    return Show([[figure.add(x=places, y=lines, mode="markers", marker=marks)]])


def _scatter(
    name: str, note: str, titles: tuple[str, str], x: Floats, y: Floats, slope: float
) -> Figure:
    """Dots, and a dashed line through the origin that they should follow."""
    ends = np.array(padded(x))
    layout = {
        "xaxis": axis(titles[0], ends, nticks=5),
        "yaxis": axis(titles[1], padded([*y, *slope * ends])),
    }
    figure = Figure(name, note.strip(), layout)
    figure.add(x=ends, y=slope * ends, mode="lines", line=line(Pen(MUTED, "dash"), 1.2))
    dots = {"color": BLUE, "size": 6 if len(x) < 300 else 4, "opacity": 0.65}
    return figure.add(x=x, y=y, mode="markers", marker=dots, hoverinfo="x+y")


def _inflation(found: Assumptions) -> Figure:
    worst = found.vif.nlargest(MOST_BARS)
    values = worst.to_numpy(np.float64)
    right = 8 * max([HIGH_VIF, *values[np.isfinite(values)]])
    layout = {
        "xaxis": axis("VIF", [0.7, right], log=True),
        "yaxis": names_axis(list(worst.index)),
    }
    figure = Figure("Independent features", "", layout).rule("x", HIGH_VIF, RED)
    return figure.add(
        x=values.clip(max=right / 1.3),
        y=np.arange(len(values), dtype=np.float64),
        mode="markers+text",
        text=[number(value) for value in values.tolist()],
        textposition="top center",
        marker={"size": 11, "color": [RED if value > HIGH_VIF else BLUE for value in values]},
    )
