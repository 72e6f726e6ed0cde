"""Cost against iteration."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gd_core import Run, Verdict
from gd_core.arrays import Floats
from gd_view.charts.figure import Figure, axis, head, iteration_axis, line, literal, padded
from gd_view.charts.line_labels import SQUARE, label_lines
from gd_view.charts.palette import Pen
from gd_view.charts.timeline import Timeline
from gd_view.wording.numbers import number

SCALES = {
    "linear": ("Cost", "cost J", "J* is the lowest cost possible."),
    "log": ("Log cost", "cost J", "Each grid line multiplies the cost."),
    "excess": ("J − J*", "J − J*", "What is left to gain, on a log scale."),
}


@dataclass(frozen=True, eq=False)
class Runner:
    """A run as it is drawn."""

    run: Run
    timeline: Timeline
    pen: Pen
    name: str = ""

    @property
    def betas(self) -> Floats:
        return self.run.betas[self.timeline.points]


def cost_curves(
    runners: Sequence[Runner],
    scale: str,
    by_passes: bool = False,
    letter: tuple[float, float] = SQUARE,
) -> Figure:
    tab, title, note = SCALES[scale]
    xs = [
        (r.run.passes if by_passes else r.run.steps.astype(np.float64))[r.timeline.points]
        for r in runners
    ]
    ys = [heights(r.run, scale)[r.timeline.points] for r in runners]
    lowest = runners[0].run.problem.bowl.lowest
    extent = _extent(runners, ys, scale, lowest)
    end = max(max(x[-1] for x in xs), 1e-9 if by_passes else 1)
    if scale == "linear" and len(runners) == 1 and (ys[0] > extent[1]).any():
        end = min(end, 1.5 * xs[0][np.argmax(ys[0] > extent[1])] + 1)  # the rest is off the chart
    across = (
        axis("passes over the data", padded([0, end], 0.03)) if by_passes else iteration_axis(end)
    )
    figure = Figure(tab, note, {"xaxis": across, "yaxis": axis(title, extent, scale != "linear")})
    if scale != "excess" and lowest >= extent[0]:
        figure.rule("y", lowest).label(
            1,
            lowest,
            f"minimum J* = {number(lowest, 4)}",
            xref="paper",
            xanchor="right",
            yanchor="bottom",
            yshift=5,
        )
    for runner, x, y in zip(runners, xs, ys, strict=True):
        upto = runner.timeline.upto
        figure.add(
            x=x,
            y=y,
            upto=upto,
            mode="lines+markers" if len(x) <= 40 and len(runners) == 1 else "lines",
            line=line(runner.pen),
            marker={"color": runner.pen.colour, "size": 5},
            name=literal(runner.name),
            hoverinfo="x+y+name" if runner.name else "x+y",
        )
        figure.add_moving({"x": x[upto], "y": y[upto]}, mode="markers", marker=head(runner.pen))
    if len(runners) > 1:
        named = zip(runners, xs, ys, strict=True)
        label_lines(
            figure, [(runner.name, runner.pen.colour, x, y) for runner, x, y in named], letter
        )
    return figure


def heights(run: Run, scale: str) -> Floats:
    if scale == "linear":
        return run.costs
    values = run.costs if scale == "log" else run.problem.bowl.excess(run.betas)
    # A log axis has no place for zero; below this lies only rounding.
    return np.maximum(values, max(values[0], run.costs[0]) * 1e-26 or 1e-300)


def _extent(runners: Sequence[Runner], ys: list[Floats], scale: str, lowest: float) -> list[float]:
    first = max(y[0] for y in ys)
    top = max(y.max() for y in ys)
    blows_up = any(runner.run.verdict is Verdict.DIVERGED for runner in runners)
    if scale == "linear":
        if blows_up:
            top = min(top, max(12 * first, ys[0][:2].max()) if len(ys) == 1 else 2.5 * first)
        return padded([min(lowest, *(y.min() for y in ys)), top])
    if blows_up and len(ys) > 1:
        top = min(top, 1e4 * first)
    bottom = min(y.min() for y in ys)
    if scale == "log" and lowest > 1e-8 * bottom:
        bottom = min(bottom, lowest)
    if scale == "excess":
        bottom = min(max(bottom, 1e-16 * first), top / 10)
    return [10**end for end in padded(np.log10([bottom, top]))]
