"""Charts of cross-validation: its errors, its folds, and the paths of penalised slopes."""

from collections.abc import Sequence

import numpy as np

from gd_core import CrossValidation, Problem
from gd_core.analysis.cross_validation import within_one_standard_error
from gd_core.arrays import Floats
from gd_view.charts.columns import name_rows
from gd_view.charts.figure import Figure, Json, axis, head, line, literal, padded
from gd_view.charts.palette import BLUE, CONTOUR, GREEN, INK, MUTED, PAPER, PENS, TEST, Pen
from gd_view.wording import labels
from gd_view.wording.numbers import number

_WORST_SHOWN, MOST_FOLDS_DRAWN, MOST_PATHS = 30, 10, 30  # the first: times the lowest MSE


def errors_chart(
    name: str, across: Json, along: Floats, training: Floats, results: Sequence[CrossValidation]
) -> Figure:
    """The cross-validated MSE, its standard error and each fold's own, over the training MSE."""
    mse, spread = np.array([(one.mse, one.std_error) for one in results]).T
    top = max(min((mse + spread).max(), _WORST_SHOWN * mse.min()), training.max()) or 1.0
    bottom = max(min(training.min(), (mse - spread).clip(mse / 3).min()), top * 1e-4)
    extent = 10 ** np.array(padded(np.log10([bottom, top]), 0.15))
    note = "The band, one standard error, is how unsure the mean is."
    figure = Figure(name, note, {"xaxis": across, "yaxis": axis("MSE", extent, log=True)})

    def seen(values: Floats) -> Floats:
        return values.clip(bottom / 1e3, top * 1e3)

    band: Json = {"fill": "toself", "fillcolor": TEST.colour, "opacity": 0.18, "mode": "none"}
    figure.add(
        x=np.append(along, along[::-1]),
        y=seen(np.append(mse + spread, (mse - spread)[::-1])),
        **band,
    )
    if (count := len(results[0].fold_mse)) <= MOST_FOLDS_DRAWN:
        figure.note += " Specks are folds."
        each = seen(np.concatenate([one.fold_mse for one in results]))
        specks = {"color": TEST.colour, "size": 3, "opacity": 0.5}
        figure.add(x=np.repeat(along, count), y=each, mode="markers", marker=specks)
    for label, values, colour in (
        ("training", training, BLUE),
        ("cross-validated", mse, TEST.colour),
    ):
        figure.add(
            x=along,
            y=seen(values),
            mode="lines",
            line=line(Pen(colour)),
            name=label,
            hoverinfo="x+y",
        ).name_line(label)
    title = across["title"]["text"]
    return figure.describe(
        f"From {title} {number(along[0])} to {number(along[-1])}, the cross-validated MSE is "
        f"lowest, {number(mse.min(), 4)}, at {number(along[mse.argmin()])}.",
        (title, along),
        ("training MSE", training),
        ("cross-validated MSE", mse),
        ("standard error", spread),
    )


def mark_the_choice(
    figure: Figure, along: Floats, results: Sequence[CrossValidation], simplest: int
) -> Figure:
    """`simplest` is 0 if models get more complex from left to right, and −1 if simpler."""
    best, tied = within_one_standard_error(results)
    low, high = 10 ** np.array(figure.layout["yaxis"]["range"])
    figure.rule(
        "y", np.clip(results[best].mse + results[best].std_error, low, high), GREEN, "2px,3px"
    )
    place = tied[simplest]
    arrow: Json = {"showarrow": True, "arrowcolor": GREEN, "arrowhead": 2, "ax": 0, "ay": -40}
    height = float(np.clip(results[place].mse, low, high))
    return figure.label(along[place], height, "simplest good one", GREEN, bgcolor=PAPER, **arrow)


def with_cursor(figure: Figure, places: Floats) -> Figure:
    """A line at these x, one for each frame. NaN hides it."""
    ends = np.array(figure.layout["yaxis"]["range"])
    ends = 10**ends if figure.layout["yaxis"].get("type") == "log" else ends
    look = line(Pen(INK, "2px,3px"), 1.5)
    cursor = {"x": np.repeat(places[:, None], 2, axis=1)}
    return figure.add_moving(cursor, y=ends, mode="lines", line=look)


def log_axis(title: str, values: Floats) -> Json:
    return axis(title, 10 ** np.array(padded(np.log10(values), 0.03)).clip(-300, 300), log=True)


def folds_chart(count: int) -> Figure:
    shown = min(count, MOST_FOLDS_DRAWN)
    layout = {
        "xaxis": axis("the training rows", [0, count], showticklabels=False, showgrid=False),
        "yaxis": axis("round", [shown + 0.6, 0.4], showgrid=False, tickvals=[1, shown]),
    }
    note = f"Each of {count} rounds learns from the grey rows, and is scored on the purple."
    figure = Figure("Folds", note, layout)
    figure.layout["shapes"] = [
        {"type": "rect", "x0": left, "x1": right, "y0": turn + 0.65, "y1": turn + 1.35}
        | {"fillcolor": colour, "line": {"width": 0}}
        for turn in range(shown)
        for left, right, colour in ((0, count, CONTOUR), (turn, turn + 1, TEST.colour))
    ]
    turns = np.arange(1.0, shown + 1)
    told = f"The rows are cut into {count} folds, and each is held out once."
    figure.describe(told, ("round", turns), ("fold held out", turns))
    return figure.add(x=np.zeros(1), y=np.zeros(1), mode="none")


def paths_chart(name: str, problem: Problem, along: Floats, slopes: Floats, top: Floats) -> Figure:
    """Each scaled slope against λ. `top` holds slopes that fix the height and the colours."""
    layout = {
        "xaxis": log_axis(f"{name.lower()} λ", along),
        "yaxis": axis(
            "coefficient" if problem.scaling == "none" else "scaled coefficient", padded([0, *top])
        ),
    }
    largest = np.argsort(-abs(top))[:MOST_PATHS]
    note = "Each line is one coefficient." + " The smallest are grey." * (len(top) > len(PENS))
    figure = Figure(name, note, layout).rule("y", 0, MUTED, "solid")
    names = [labels.distinct(problem.design.names, most) for most in (28, 14, 8)]
    for rank, j in reversed(list(enumerate(largest))):
        colour = PENS[rank].colour if rank < len(PENS) else CONTOUR
        look: Json = {"line": line(Pen(colour), 2), "meta": rank, "name": literal(names[1][j])}
        figure.add(x=along, y=slopes[:, j], mode="lines", hoverinfo="x+y+name", **look)
        if rank < len(PENS):
            figure.name_line(*(each[j] for each in names))
    first, last = np.count_nonzero(slopes[[0, -1]], axis=1)
    return figure.describe(
        f"Of {len(top):,} coefficients, {first:,} are not zero at λ = {number(along[0])}, and "
        f"{last:,} at λ = {number(along[-1])}.",
        ("λ", along),
        *((names[0][j], slopes[:, j]) for j in largest),
    )


def ranking_chart(
    named: Sequence[tuple[str, CrossValidation, Pen]], traits: Sequence[Sequence[str]]
) -> Figure:
    """Under each name stand as many of its `traits` as fit. One that was cut could mislead."""
    ends = [one.mse + sign * one.std_error for _, one, _ in named for sign in (-1, 1)]
    names = [name for name, _, _ in named]
    layout = {"xaxis": axis("cross-validated MSE", padded(ends))}
    figure = name_rows(Figure("MSE", "Each bar is one standard error either way.", layout), names)
    figure.row_names = [
        [
            "<br>".join(map(literal, filter(None, [name, ", ".join(own[:most])])))
            for name, own in zip(names, traits, strict=True)
        ]
        for most in (2, 1, 0)
    ]
    for place, (_, one, pen) in enumerate(named):
        x, y = one.mse + one.std_error * np.array([-1.0, 1.0]), np.full(2, float(place))
        figure.add(x=x, y=y, mode="lines", line=line(Pen(pen.colour)), meta=place)
        figure.add(
            x=[one.mse], y=[place], mode="markers", marker=head(pen), hoverinfo="x", meta=place
        )
    best = min(named, key=lambda entry: entry[1].mse)
    return figure.describe(
        f"{best[0]} has the lowest cross-validated MSE, {number(best[1].mse, 4)}.",
        ("model", [name for name, _, _ in named]),
        ("MSE", np.array([one.mse for _, one, _ in named])),
        ("standard error", np.array([one.std_error for _, one, _ in named])),
    )
