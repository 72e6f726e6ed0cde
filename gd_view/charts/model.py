"""Pictures of a finished model: its fit, its assumptions, and where a new row falls."""

from statistics import NormalDist

import numpy as np

from gd_core import Model, Problem, inference
from gd_core.analysis.assumptions import Assumptions
from gd_core.analysis.inference import why_no_intervals
from gd_core.analysis.scores import residuals
from gd_core.arrays import Floats
from gd_core.phrases import listed, short
from gd_core.problem.predictions import outside_training
from gd_core.theory.causes import HIGH_VIF
from gd_view.charts.columns import MOST_BARS, name_rows
from gd_view.charts.describing import describe_dots, describe_fit
from gd_view.charts.figure import Figure, axis, line, padded
from gd_view.charts.fit import sample_note
from gd_view.charts.palette import AMBER, BLUE, CONTOUR, MUTED, PAPER, Pen
from gd_view.charts.show import Show
from gd_view.wording.assumptions import SIGNIFICANCE
from gd_view.wording.numbers import number

MOST_LABELLED = 7  # intervals; more would leave their values no room
_MOST_BANDS, _LEAST_IN_A_BAND = 7, 4


def fit_show(problem: Problem, model: Model, sample: Floats, name: str) -> Show:
    actual, predicted = sample[:, -1], model.apply(sample[:, :-1])
    titles = f"actual {short(problem.design.target)}", "predicted"
    note = "Perfect is on the dashed line." + sample_note(len(sample), problem.n_rows)
    fit = _scatter(name, note, titles, actual, predicted, slope=1)
    describe_fit(fit, problem, actual, predicted, name.lower())
    has_intervals = not why_no_intervals(problem) and problem.fit.squared_error > 0
    return Show([[_intervals(problem), fit] if has_intervals else [fit]])


def _intervals(problem: Problem) -> Figure:
    """Each on its own scale, since each has its own units. Those least sure are never left out."""
    found = inference(problem)
    found = found.iloc[np.sort(np.argsort(-found.p_value.to_numpy(), kind="stable")[:MOST_BARS])]
    sizes = abs(found[["low", "high"]].to_numpy()).max(axis=1)
    low, middle, high = (found[name].to_numpy() / sizes for name in ("low", "estimate", "high"))
    across = axis("each on its own scale", [-1.1, 1.1], tickvals=[0], ticktext=["0"])
    some = f" The {len(found)} least sure." if len(found) < problem.n_parameters else ""
    note = f"A hollow dot's interval holds zero.{some}"
    figure = Figure("95% intervals", note, {"xaxis": across}).rule("x", 0)
    name_rows(figure, list(found.index))
    places, is_unsure = np.arange(len(found), dtype=np.float64), (low <= 0) & (high >= 0)
    for chosen, colour, inside in ((~is_unsure, BLUE, BLUE), (is_unsure, MUTED, PAPER)):
        bars = np.column_stack([low, high, low * np.nan])[chosen].ravel()
        figure.add(
            x=bars, y=np.repeat(places[chosen], 3), mode="lines", line={"color": colour, "width": 3}
        )
        figure.add(
            x=middle[chosen],
            y=places[chosen],
            mode="markers+text" if len(found) <= MOST_LABELLED else "markers",
            marker={"color": inside, "size": 10, "line": {"color": colour, "width": 2}},
            text=[number(value, 4) for value in found.estimate[chosen]],
            textposition="top center",
            cliponaxis=False,
        )
    unsure = listed(map(short, found.index[is_unsure]), MOST_BARS) or "none"
    return figure.describe(
        f"Of these {len(found)} intervals, those that hold zero are: {unsure}.",
        ("coefficient", list(map(str, found.index))),
        *((name, found[name].to_numpy()) for name in ("estimate", "low", "high")),
    )


def assumptions_show(problem: Problem, exact: Model, found: Assumptions, sample: Floats) -> Show:
    errors = residuals(exact, sample) * (found.residual_sd > 0)
    note = sample_note(len(sample), problem.n_rows)
    fitted, along = exact.apply(sample[:, :-1]), "fitted"
    if sample.shape[1] == 2:  # the feature shows the same, and also where the best line is flat
        fitted, along = sample[:, 0], short(problem.design.names[0])
    p, column = found.bend
    x, title = fitted, along
    if column and p < SIGNIFICANCE:
        x, title = sample[:, problem.design.names.index(column)], short(column)
    bend = _scatter("Linearity", note, (title, "residual"), x, errors, slope=0)
    if found.residual_sd > 0 and len(x) >= _LEAST_IN_A_BAND**2:
        _add_averages(bend, x, errors)
    titles = along, "size of residual"
    spread = _scatter("Constant variance", note, titles, fitted, abs(errors), slope=0)
    shares = (np.arange(len(errors)) + 0.5) / len(errors)
    normal = np.array([NormalDist().inv_cdf(share) for share in shares])
    titles = "normal quantile", "residual, sorted"
    shape = _scatter("Normal errors", note, titles, normal, np.sort(errors), found.residual_sd)
    return Show([[bend], [spread], [shape], [_inflation(found)]])


def _add_averages(figure: Figure, x: Floats, y: Floats) -> None:
    """In bands of equally many dots, since a slight bend cannot be seen in a cloud."""
    bands = np.array_split(
        np.argsort(x, kind="stable"), min(_MOST_BANDS, len(x) // _LEAST_IN_A_BAND)
    )
    across, up = (np.array([values[band].mean() for band in bands]) for values in (x, y))
    figure.add(x=across, y=up, mode="lines", line=line(Pen(AMBER), 3)).name_line("average")


def new_row_show(problem: Problem, raw: Floats) -> Show:
    """Where each typed value lies within the range that the model learnt from."""
    low, high = problem.summary.minimum[:-1], problem.summary.maximum[:-1]
    is_outside = outside_training(problem, raw)
    shown = np.sort(np.argsort(~is_outside, kind="stable")[:MOST_BARS])
    places = ((raw - low) / np.where(high > low, high - low, 1.0))[shown].clip(-0.4, 1.4)
    across = axis("", [-0.5, 1.5], tickvals=[0, 1], ticktext=["lowest seen", "highest seen"])
    names = [problem.design.names[j] for j in shown]
    figure = Figure("Your row", "A cross is outside what the model has seen.", {"xaxis": across})
    name_rows(figure, names)
    lines = np.arange(len(shown), dtype=np.float64)
    bars = np.tile([0, 1, np.nan], len(shown))
    figure.add(x=bars, y=np.repeat(lines, 3), mode="lines", line={"color": CONTOUR, "width": 7})
    marks = {
        "size": 14,
        "symbol": ["x" if outside else "circle" for outside in is_outside[shown]],
        "color": [AMBER if outside else BLUE for outside in is_outside[shown]],
    }
    outside = [short(name) for name, one in zip(names, is_outside[shown], strict=True) if one]
    figure.describe(
        f"Outside the training range: {listed(outside) or 'none'}.",
        ("feature", names),
        ("yours", raw[shown]),
        ("lowest", low[shown]),
        ("highest", high[shown]),
    )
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
    figure = describe_dots(Figure(name, note.strip(), layout), (titles[0], x), (titles[1], y))
    figure.add(x=ends, y=slope * ends, mode="lines", line=line(Pen(MUTED, "dash"), 1.2))
    dots = {"color": BLUE, "size": 6 if len(x) < 300 else 4, "opacity": 0.65}
    return figure.add(x=x, y=y, mode="markers", marker=dots, hoverinfo="x+y")


def _inflation(found: Assumptions) -> Figure:
    worst = found.vif.nlargest(MOST_BARS)
    values = worst.to_numpy(np.float64)
    right = 8 * max([HIGH_VIF, *values[np.isfinite(values)]])
    layout = {"xaxis": axis("VIF", [0.7, right], log=True)}
    figure = Figure("Independent features", "", layout).rule("x", HIGH_VIF, AMBER)
    name_rows(figure, list(worst.index)).layout["yaxis"]["showgrid"] = True
    figure.describe(
        f"The highest VIF is {number(values[0])}, for {short(worst.index[0])}.",
        ("feature", list(map(str, worst.index))),
        ("VIF", values),
    )
    return figure.add(
        x=values.clip(max=right / 4),
        y=np.arange(len(values), dtype=np.float64),
        mode="markers+text",
        text=[number(value) for value in values.tolist()],
        textposition="middle right",
        cliponaxis=False,
        marker={"size": 11, "color": [AMBER if value > HIGH_VIF else BLUE for value in values]},
    )
