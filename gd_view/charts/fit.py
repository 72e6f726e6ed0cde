"""How the model of the moment fits the rows, and how each coefficient got there."""

import numpy as np

from gd_core import Problem
from gd_core.arrays import Floats
from gd_view.charts.cost_curve import Runner
from gd_view.charts.figure import Figure, axis, head, iteration_axis, line, literal, padded
from gd_view.charts.palette import CONTOUR, INK, MUTED, PENS, Pen
from gd_view.wording import labels

MOST_POINTS = 100
MOST_COEFFICIENTS = 8


def sample_note(shown: int, total: int) -> str:
    return f" Seeded sample: {shown:,} of {total:,} rows." if shown < total else ""


def fit_chart(runner: Runner, sample: Floats) -> Figure:
    """`sample` holds raw rows, the target last."""
    problem, pen = runner.run.problem, runner.pen
    sample = sample[:: -(-len(sample) // MOST_POINTS)]
    raw, y = sample[:, :-1], sample[:, -1]
    betas = runner.run.betas[runner.timeline.frames]
    predicted = betas @ problem.scale(raw).T
    extent = _extent(y, predicted)
    target = labels.short(problem.design.target, 20)
    note = sample_note(len(sample), problem.n_rows)
    far = extent[1] - extent[0]
    if raw.shape[1] > 1:
        layout = {
            "xaxis": axis(f"actual {target}", padded(y)),
            "yaxis": axis("predicted", extent),
        }
        low, high = padded(extent, -0.02)
        pinned = predicted.clip(low, high)
        is_off = (pinned != predicted).any()
        hint = "Dots at the edge are off the chart." if is_off else "Perfect is on the dashed line."
        figure = Figure("Fit", hint + note, layout)
        ends = np.array(padded(y))
        figure.add(x=ends, y=ends, mode="lines", line=line(Pen(MUTED, "dash"), 1.2))
        dots = {"color": pen.colour, "size": 6, "opacity": 0.7}
        hover = "skip" if is_off else "x+y"
        return figure.add_moving({"y": pinned}, x=y, mode="markers", marker=dots, hoverinfo=hover)

    x, ends = raw[:, 0], np.array(padded(raw))
    layout = {
        "xaxis": axis(labels.short(problem.design.names[0]), ends.tolist()),
        "yaxis": axis(target, extent),
    }
    figure = Figure("Fit", "Each grey line is one row's error." + note, layout)
    stems = np.stack(
        np.broadcast_arrays(y, predicted.clip(extent[0] - far, extent[1] + far), np.nan)
    )
    figure.add_moving(
        {"y": stems.transpose(1, 2, 0)},
        x=np.repeat(x, 3),
        mode="lines",
        line={"color": CONTOUR, "width": 1},
    )
    figure.add(x=x, y=y, mode="markers", marker={"color": INK, "size": 5}, hoverinfo="x+y")
    heights = betas @ problem.scale(ends[:, None]).T
    heights /= np.maximum(
        abs(heights).max(axis=1, keepdims=True) / (1e4 * max(map(abs, extent))), 1
    )
    return figure.add_moving({"y": heights}, x=ends, mode="lines", line=line(pen, 2.5))


def coefficient_chart(runner: Runner, symbol: str) -> Figure:
    run, upto = runner.run, runner.timeline.upto
    shown = _most_travelled(run.problem, run.destination - run.betas[0])
    steps, betas = run.steps[runner.timeline.points] * 1.0, runner.betas[:, shown]
    extent = _extent(run.destination[shown], betas)
    far = 100 * (extent[1] - extent[0])
    end = max(steps[-1], 1)
    escaped = np.flatnonzero((abs(betas - np.mean(extent)) > far / 100).any(axis=1))
    if len(escaped):
        end = min(end, 1.5 * steps[escaped[0]] + 1)
    title = symbol + " (scaled)" * (run.problem.scaling != "none")
    layout = {
        "xaxis": iteration_axis(end),
        "yaxis": axis(title, extent),
        "showlegend": True,
        "legend": {"itemclick": False, "itemdoubleclick": False, "tracegroupgap": 0},
    }
    some = f"The {len(shown)} that travel furthest. " * (len(shown) < run.problem.n_parameters)
    figure = Figure("Coefficients", f"{some}Thin lines mark the optimum.", layout)
    for j, values, pen in zip(
        shown, betas.T.clip(extent[0] - far, extent[1] + far), PENS, strict=False
    ):
        name = literal(labels.coefficient(run.problem, j, symbol, 16))
        figure.rule("y", run.destination[j], pen.colour, "1px,3px")
        figure.add(
            x=steps,
            y=values,
            upto=upto,
            mode="lines",
            line=line(pen),
            name=name,
            hoverinfo="x+y+name",
        )
        frames = {"x": steps[upto], "y": values[upto]}
        figure.add_moving(frames, mode="markers", marker=head(pen, 9), showlegend=False)
    return figure


def _most_travelled(problem: Problem, journey: Floats) -> list[int]:
    sizes = abs(journey) * np.linalg.norm(problem.compact[0], axis=0)
    return sorted(np.argsort(-sizes)[:MOST_COEFFICIENTS].tolist())


def _extent(goal: Floats, frames: Floats) -> list[float]:
    """Room for the goal, the start and the first overshoots, but not for a blow-up."""
    low, high = min(goal.min(), frames[0].min()), max(goal.max(), frames[0].max())
    room = 2.5 * (high - low)
    return padded(np.clip([low, high, frames.min(), frames.max()], low - room, high + room))
