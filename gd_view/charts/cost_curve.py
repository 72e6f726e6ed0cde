"""Cost against iteration."""

from collections.abc import Sequence

import numpy as np

from gd_core import Run, Verdict
from gd_core.arrays import Floats
from gd_view.charts.figure import Figure, Json, axis, head, iteration_axis, line, literal, padded
from gd_view.charts.line_labels import label_lines
from gd_view.charts.motion import STEP, TRIAL_STEPS
from gd_view.charts.palette import TEST
from gd_view.charts.runner import Race, Runner
from gd_view.wording.numbers import number
from gd_view.wording.standings import FLAT

SCALES = {
    "linear": ("Cost", "cost J", "J* is the lowest cost possible."),
    "log": ("Log cost", "cost J", "Each grid line multiplies the cost."),
    "excess": ("J − J*", "J − J*", "What is left to gain, on a log scale."),
}
GROWTH, SHORTEST = 3, 10  # of the axis, which grows with the playhead


def cost_curves(race: Race, scale: str) -> Figure:
    tab, title, note = SCALES[scale]
    runners, is_log = race.runners, scale != "linear"
    xs = [
        (r.run.passes if race.by_passes else r.run.steps.astype(np.float64))[r.timeline.points]
        for r in runners
    ]
    ys = [heights(r.run, scale)[r.timeline.points] for r in runners]
    minima = [runner.run.problem.bowl.lowest for runner in runners]
    lowest = min(minima)
    tested = runners[0].run.test_costs if len(runners) == 1 and scale != "excess" else None
    beside = (
        [] if tested is None else [tested[runners[0].timeline.points].clip(1e-250 * is_log, 1e290)]
    )
    extent = _extent(runners, ys + beside, scale, lowest)
    last = max(float(race.clock[-1]), 1e-9 if race.by_passes else 1)
    end = (
        last if is_log else min(last, _axis_end(race, xs * (1 + len(beside)), ys + beside, extent))
    )
    figure = Figure(tab, note, {"xaxis": _across(race, end), "yaxis": axis(title, extent, is_log)})
    figure.stages = (
        [] if scale == "log" else _growing(race, end)
    )  # there, growth is a straight line
    if end < last and any(y[-1] <= extent[1] for y in ys):
        is_flat = all(y[-1] <= extent[1] for y in ys + beside)
        rest = " epochs" if race.by_passes else " iterations"
        ending = "; the rest looks flat." if is_flat else "."
        figure.note = f"The first {end:,.0f} of {race.readout.texts[-1]}{rest}{ending}"
    if scale != "excess" and lowest >= extent[0] and np.allclose(minima, lowest, atol=0):
        place: Json = {"xref": "paper", "xanchor": "right", "yanchor": "bottom", "yshift": 5}
        figure.rule("y", lowest).label(1, lowest, f"minimum J* = {number(lowest, 4)}", **place)
    for runner, x, y in zip(runners, xs, ys, strict=True):
        seen = int(np.searchsorted(x, 1.1 * end)) + 1  # beyond the axis, nothing need be redrawn
        upto = runner.timeline.upto.clip(max=seen - 1)
        limits = [y.min() / 1e3 * is_log, 1e3 * extent[1]]
        follow = runner.motion.follow(x=STEP, y=runner.motion.cost(limits, scale == "excess"))
        figure.add(
            x=x[:seen],
            y=y[:seen],
            upto=runner.timeline.upto,
            follow=follow,
            mode="lines+markers" if end <= 40 and len(runners) == 1 else "lines",
            line=line(runner.pen),
            marker={"color": runner.pen.colour, "size": 5},
            name=literal(runner.name),
            meta=runner.place,
            hoverinfo="x+y+name" if runner.name else "x+y",
        )
        front = {"x": x[upto], "y": y[upto]}
        figure.add_moving(
            front, follow=follow, mode="markers", marker=head(runner.pen), meta=runner.place
        )
    for y in beside:
        upto = runners[0].timeline.upto
        figure.add(
            x=xs[0],
            y=y,
            upto=upto,
            mode="lines",
            line=line(TEST),
            name="test",
            hoverinfo="x+y+name",
        )
        named = [("training", runners[0].pen.colour, xs[0], ys[0]), ("test", TEST.colour, xs[0], y)]
        label_lines(figure, named, [upto, upto])
    if len(runners) == 1:
        figure.trial = _trial_stage(ys[0][0], lowest, scale)
    else:
        figure.add_key()
    return figure


def _across(race: Race, end: float) -> Json:
    return axis("epochs", padded([0, end], 0.03)) if race.by_passes else iteration_axis(end)


def _axis_end(race: Race, xs: list[Floats], ys: list[Floats], extent: list[float]) -> float:
    """The x-axis's end: twice as far as any curve visibly moves, so that the fall has room."""
    moving = []
    for x, y in zip(xs, ys, strict=True):
        seen = y.clip(extent[0], extent[1])
        differs = np.flatnonzero(abs(seen - seen[-1]) > FLAT * (extent[1] - extent[0]))
        moving.append(x[differs[-1] + 1] if len(differs) else 0.0)
    if not any(moving):
        return np.inf
    return max(2 * max(moving), 1 if race.by_passes else SHORTEST)


def _growing(race: Race, end: float) -> list[Json]:
    stages: list[Json] = []
    while (end := end / GROWTH) >= (1 if race.by_passes else SHORTEST):
        until = int(np.searchsorted(race.clock, end, side="right"))
        stages.insert(0, {"until": until, "xaxis": {"range": _across(race, end)["range"]}})
    return stages


def _trial_stage(first: float, lowest: float, scale: str) -> Json:
    """The axes while α is dragged, with room above the start for a run that climbs."""
    extent = {
        "linear": padded([lowest, lowest + 1.5 * (first - lowest)]),
        "log": [max(lowest, first * 1e-8) / 2, first * 1e3],
        "excess": [first * 1e-8, first * 1e3],
    }[scale]
    up = axis(SCALES[scale][1], extent, scale != "linear")
    return {"xaxis": iteration_axis(TRIAL_STEPS), "yaxis": {"tickformat": "", "dtick": None} | up}


def heights(run: Run, scale: str) -> Floats:
    if scale == "linear":
        return run.costs
    values = run.costs if scale == "log" else run.problem.bowl.excess(run.betas)
    # A log axis has no place for zero; below this lies only rounding.
    return np.maximum(values, max(values[0], run.costs[0]) * 1e-26 or 1e-250)


def _extent(runners: Sequence[Runner], ys: list[Floats], scale: str, lowest: float) -> list[float]:
    first = max(y[0] for y in ys)
    top = max(y.max() for y in ys)
    blows_up = any(runner.run.verdict is Verdict.DIVERGED for runner in runners)
    if scale == "linear":
        if blows_up:
            top = min(top, max(12 * first, ys[0][:2].max()) if len(runners) == 1 else 2.5 * first)
        return padded([min(lowest, *(y.min() for y in ys)), top])
    if blows_up and len(runners) > 1:
        top = min(top, 1e4 * first)
    bottom = min(y.min() for y in ys)
    if scale == "log" and lowest > 1e-8 * bottom:
        bottom = min(bottom, lowest)
    if scale == "excess":
        bottom = min(max(bottom, 1e-16 * first), top / 10)
    return [10**end for end in padded(np.log10([bottom, top]))]
