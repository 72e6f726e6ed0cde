"""Cost against iteration."""

from collections.abc import Sequence

import numpy as np

from gd_core import Run, Verdict
from gd_core.arrays import Floats, Ints
from gd_core.theory.rounding import shown_costs
from gd_view.charts.describing import Columns, describe_runs
from gd_view.charts.figure import Figure, Json, axis, head, iteration_axis, line, literal, padded
from gd_view.charts.motion import STEP, TRIAL_STEPS
from gd_view.charts.palette import TEST
from gd_view.charts.runner import Runner, Runners
from gd_view.charts.time_axis import TimeAxis, hovering
from gd_view.wording.numbers import number

SCALES = {
    "linear": ("Cost", "cost J", "J* is the lowest cost possible."),
    "log": ("Log cost", "cost J", "Each grid line multiplies the cost."),
    "excess": ("J − J*", "J − J*", "What is left to gain, on a log scale."),
}


def cost_curves(race: Runners, scale: str) -> Figure:
    tab, title, note = SCALES[scale]
    runners, is_log = race.runners, scale != "linear"
    times = [race.times(runner) for runner in runners]
    ys = [heights(r.run, scale)[r.timeline.points] for r in runners]
    minima = [runner.run.problem.bowl.lowest for runner in runners]
    lowest = min(minima)
    is_shared = bool(np.allclose(minima, lowest, atol=0))
    tested = runners[0].run.test_costs if len(runners) == 1 and scale != "excess" else None
    beside = (
        [] if tested is None else [tested[runners[0].timeline.points].clip(1e-250 * is_log, 1e290)]
    )
    extent = _extent(runners, ys + beside, scale, lowest)
    last = max(float(race.clock[-1]), 1e-9 if race.by_passes else 1)
    curves = list(zip(times * (1 + len(beside)), ys + beside, strict=True))
    # On a log scale a steady fall is a straight line, which squeezing would bend.
    across = (
        TimeAxis(last, race.by_passes)
        if is_log
        else TimeAxis.fitting(curves, extent, last, race.by_passes)
    )
    top = extent[1] - 1e-3 * (extent[1] - extent[0])
    is_off = any(y.max() > extent[1] for y in ys)
    told = " ".join(filter(None, [across.note, "A dot at the top is off the chart." * is_off]))
    figure = Figure(tab, told or note, {"yaxis": axis(title, extent, is_log)})
    if scale != "excess" and lowest >= extent[0] and is_shared:
        place: Json = {"xref": "paper", "xanchor": "right", "yanchor": "bottom", "yshift": 8}
        figure.rule("y", lowest).label(1, lowest, f"minimum J* = {number(lowest, 4)}", **place)
    opening = _trial_stage(max(y[0] for y in ys), lowest, scale)
    opening["shapes"] = list(figure.layout.get("shapes", []))
    if len(runners) == 1:
        figure.trial = opening
    if not race.by_passes:
        figure.opening = {name: opening[name] for name in ("xaxis", "yaxis", "shapes")}
    across.draw_on(figure)
    figure.stages = [] if scale == "log" else across.growing(race.clock)
    for runner, time, y in zip(runners, times, ys, strict=True):
        limits = [y.min() / 1e3 * is_log, 1e3 * extent[1]]
        follow = {"x": across.follow, "y": runner.motion.cost(limits, scale == "excess")}
        x, upto = across.place(time), runner.timeline.upto
        figure.add(
            x=x,
            y=y.clip(max=limits[1]),
            upto=upto,
            follow=runner.motion.follow(**follow, customdata=STEP),
            mode="lines+markers" if last <= 40 and len(runners) == 1 else "lines",
            line=line(runner.pen),
            marker={"color": runner.pen.colour, "size": 5},
            name=literal(runner.name),
            meta=runner.place,
            **hovering(time, runner.name),
        ).name_line("training" if beside else runner.name if len(runners) > 1 else "")
        at_most = follow["y"] | {"edges": [float(limits[0]), float(top)]}
        figure.add_moving(
            {"x": x[upto], "y": y[upto].clip(max=top)},
            follow=runner.motion.follow(x=across.follow, y=at_most),
            mode="markers",
            marker=head(runner.pen),
            meta=runner.place,
            cliponaxis=False,
        )
    for y in beside:
        x, upto = across.place(times[0]), runners[0].timeline.upto
        look: Json = {"mode": "lines", "line": line(TEST), "name": "test"}
        figure.add(x=x, y=y, upto=upto, **look, **hovering(times[0], "test")).name_line("test")

    def at(run: Run, entries: Ints) -> Columns:
        if scale == "excess":
            return {title: shown_costs(run.problem, run.problem.bowl.excess(run.betas[entries]))}
        test = {} if tested is None else {"test cost": tested[entries]}
        return {title: run.shown(entries)[1]} | test

    best = f"The lowest possible is {number(lowest, 4)}." * (is_shared and scale != "excess")
    return describe_runs(figure, runners, at, best)


def _trial_stage(first: float, lowest: float, scale: str) -> Json:
    """The axes while α is dragged, with room above the start for a run that climbs."""
    extent = {
        "linear": padded([lowest, lowest + 1.5 * (first - lowest)]),
        "log": [max(lowest, first * 1e-8) / 2, first * 1e3],
        "excess": [first * 1e-8, first * 1e3],
    }[scale]
    up = axis(SCALES[scale][1], extent, scale != "linear")
    return {
        "xaxis": iteration_axis(TRIAL_STEPS) | {"tickmode": "auto"},
        "yaxis": {"tickformat": "", "dtick": None} | up,
        # A dragged dot may have little cost to gain or lose, so the browser fits the axis to it.
        "lowest": lowest if scale == "linear" else None,
    }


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
