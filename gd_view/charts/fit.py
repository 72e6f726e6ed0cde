"""How the model of the moment fits the rows, and how each coefficient got there."""

from typing import Any

import numpy as np

from gd_core import Model
from gd_core.arrays import Floats
from gd_core.phrases import counted, short
from gd_view.charts.curve import curve_input, describe_curves, points_along, rows_and_curve
from gd_view.charts.describing import describe_fit
from gd_view.charts.figure import Figure, axis, head, line, padded
from gd_view.charts.packing import Json, pack
from gd_view.charts.palette import AMBER, CONTOUR, INK, MUTED, SHADE, Pen
from gd_view.charts.runner import Runner

MOST_POINTS, FEW_ROWS = 100, 10
MOST_FOLLOWED = 50  # coefficients


def sample_note(shown: int, total: int) -> str:
    return f" A sample: {shown:,} of {total:,} rows." if shown < total else ""


def fit_chart(runner: Runner, sample: Floats, by_hand: bool = False) -> Figure:
    """`sample` holds raw rows, the target last. With `by_hand`, a line can be dragged."""
    problem = runner.run.problem
    if problem.design.formulas and curve_input(problem) is not None:
        return curve_chart(runner)
    rows = sample[:: -(-len(sample) // MOST_POINTS)]
    X, y = problem.scale(rows[:, :-1]), rows[:, -1]
    predicted = runner.run.betas[runner.timeline.frames] @ X.T
    extent = room_for(y, predicted)
    if X.shape[1] - problem.intercept > 1:
        figure = _against_the_actual(runner, X, y, predicted, extent)
    else:
        figure = _through_the_rows(runner, rows, extent, line_ends(sample) if by_hand else None)
    figure.note += sample_note(len(rows), problem.n_rows)
    return describe_fit(figure, problem, y, predicted[-1], _at_the_end(runner))


def _at_the_end(runner: Runner) -> str:
    return f"the model after {counted(runner.run.iterations, 'iteration')}"


def squares_chart(runner: Runner, sample: Floats, by_hand: bool = False) -> Figure:
    """A line through the rows, with each error drawn as a square. For any other model, the fit."""
    figure, rows = fit_chart(runner, sample, by_hand), sample[:: -(-len(sample) // MOST_POINTS)]
    if figure.tracks[0].pop("stemsFrom", None) is None:
        return figure
    across, up = figure.layout["xaxis"], figure.layout["yaxis"]
    across["range"] = padded(across["range"], 0.12)
    aspect = float(np.ptp(across["range"]) / np.ptp(up["range"])) / 1.2
    predicted = runner.run.betas[runner.timeline.frames] @ runner.run.problem.scale(rows[:, :1]).T
    far_sides = rows[:, 0] + (predicted.clip(*up["range"]) - rows[:, 1]) * aspect
    across["range"] = padded([*padded(across["range"], -0.03), *far_sides.ravel()], 0.03)
    up |= {"scaleanchor": "x", "scaleratio": aspect}
    figure.tracks[0]["squares"] = {"x": pack(rows[:, 0]), "y": pack(rows[:, 1]), "aspect": aspect}
    figure.data[1]["marker"]["size"] = 8
    figure.data[0] |= {"fill": "toself", "fillcolor": SHADE, "line": {"color": AMBER, "width": 1}}
    figure.note = f"{'Drag the line. ' if by_hand else ''}Each square stands on one error."
    return figure


def curve_chart(runner: Runner) -> Figure:
    figure, (low, high) = rows_and_curve(runner.run.problem)
    x, X = points_along(runner.run.problem)
    limits, figure.trial = [low - 100 * (high - low), high + 100 * (high - low)], {}
    _add_predictions(figure, runner, X, limits, x=x, mode="lines", line=line(runner.pen, 2.5))
    model = Model.from_beta(runner.run.problem, runner.run.betas[-1])
    return describe_curves(figure, runner.run.problem, [(_at_the_end(runner), model)])


def line_ends(sample: Floats) -> Floats:
    """The two x at which a hand holds the line."""
    return np.array(padded(sample[:, 0], -0.1))


def _add_predictions(
    figure: Figure, runner: Runner, X: Floats, limits: list[float], **still: Any
) -> None:
    """Adds a trace of X's predictions. The browser computes them if that is less to send."""
    follow = runner.motion.follow(y=runner.motion.linear(X, limits=limits))
    if runner.motion.knows_every_step and X.shape[1] <= MOST_FOLLOWED:
        figure.add(y=(X @ runner.run.betas[0]).clip(limits[0], limits[1]), follow=follow, **still)
    else:
        frames = (runner.run.betas[runner.timeline.frames] @ X.T).clip(limits[0], limits[1])
        figure.add_moving(
            {"y": frames}, follow=follow if X.shape[1] <= MOST_FOLLOWED else None, **still
        )


def _against_the_actual(
    runner: Runner, X: Floats, y: Floats, predicted: Floats, extent: list[float]
) -> Figure:
    target, ends = short(runner.run.problem.design.target, 20), np.array(padded(y))
    layout = {"xaxis": axis(f"actual {target}", ends), "yaxis": axis("predicted", extent)}
    limits = padded(extent, -0.02)
    is_off = (predicted.clip(limits[0], limits[1]) != predicted).any()
    hint = "Dots at the edge are off the chart." if is_off else "Perfect is on the dashed line."
    figure = Figure("Fit", hint, layout, trial={} if X.shape[1] <= MOST_FOLLOWED else None)
    figure.add(x=ends, y=ends, mode="lines", line=line(Pen(MUTED, "dash"), 1.2))
    dots = {"color": runner.pen.colour, "size": 6 if len(y) > FEW_ROWS else 13, "opacity": 0.7}
    hover = "skip" if is_off else "x+y"
    _add_predictions(figure, runner, X, limits, x=y, mode="markers", marker=dots, hoverinfo=hover)
    if follow := figure.tracks[-1].get("follow"):
        follow["y"] |= {"edges": limits, "limits": padded(extent, 100)}
    return figure


def _through_the_rows(
    runner: Runner, rows: Floats, extent: list[float], held_at: Floats | None
) -> Figure:
    problem, pen, (x, y) = runner.run.problem, runner.pen, rows.T
    ends, far = np.array(padded(x)), 1e4 * (extent[1] - extent[0])
    layout = {
        "xaxis": axis(short(problem.design.names[0]), ends),
        "yaxis": axis(short(problem.design.target, 20), extent),
    }
    figure = Figure("Fit", "Each grey line is one row's error.", layout, trial={})
    limits, grey = [extent[0] - far, extent[1] + far], {"color": CONTOUR, "width": 1}
    stems = {"x": np.repeat(x, 3), "mode": "lines", "line": grey}
    _add_predictions(figure, runner, problem.scale(x[:, None]), limits, **stems)
    figure.tracks[-1]["stemsFrom"] = pack(y)
    figure.add(x=x, y=y, mode="markers", marker={"color": INK, "size": 5}, hoverinfo="x+y")
    along = ends if held_at is None else np.array([ends[0], *held_at, ends[1]])
    look: Json = {"x": along, "mode": "lines", "line": line(pen, 2.5)}
    if held_at is not None:
        look |= {
            "mode": "lines+markers",
            "marker": head(pen) | {"size": [0, 14, 14, 0], "opacity": 1},
        }
        figure.handle = runner.motion.handle("line", problem.scale(held_at[:, None]))
        figure.handle |= {"ends": held_at.tolist(), "isPinned": not problem.intercept}
        figure.note = "Drag the line. " + figure.note
    _add_predictions(figure, runner, problem.scale(along[:, None]), limits, **look)
    return figure


def room_for(goal: Floats, frames: Floats) -> list[float]:
    """Room for the goal, the start and the first overshoots, but not for a blow-up."""
    low, high = min(goal.min(), frames[0].min()), max(goal.max(), frames[0].max())
    room = 2.5 * (high - low)
    return padded(np.clip([low, high, frames.min(), frames.max()], low - room, high + room))
