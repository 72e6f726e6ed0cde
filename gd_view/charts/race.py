"""Several runs on one clock."""

from collections.abc import Sequence

import numpy as np

from gd_core import Run
from gd_core.analysis.landscape import Plane, steep_and_flat_plane
from gd_core.analysis.stability import stability
from gd_core.arrays import Floats
from gd_view.charts.cost_curve import Runner, cost_curves
from gd_view.charts.figure import Figure
from gd_view.charts.line_labels import LOW_AND_WIDE
from gd_view.charts.palette import Pen
from gd_view.charts.parabola import parabola
from gd_view.charts.path_map import path_map
from gd_view.charts.show import Show
from gd_view.charts.timeline import MOST_FRAMES, holds, spaced, timeline_of
from gd_view.wording.numbers import number

Entrant = tuple[str, Pen, Run]


def race_show(
    entrants: Sequence[Entrant], plane: Plane | None, symbol: str, by_passes: bool = False
) -> Show:
    """Cost curves beside paths, for runs on one problem."""
    runners, clock = on_one_clock(entrants, by_passes)
    panels = [[cost_curves(runners, scale, by_passes) for scale in ("excess", "linear", "log")]]
    if plane is not None:
        panels.append([path_map(runners, plane, symbol, "Paths")])
    return Show(panels, holds(len(clock)), _readout(clock, by_passes))


def bowls_show(entrants: Sequence[Entrant], symbol: str) -> Show:
    """Each run in its own bowl, drawn to its true shape, above their cost curves."""
    runners, clock = on_one_clock(entrants, False)
    panels = [[bowl_of(runner, symbol)] for runner in runners]
    for (figure,) in panels[1:]:
        figure.layout.pop("annotations", None)  # the first bowl's labels serve for all
    costs = cost_curves(runners, "excess", letter=LOW_AND_WIDE)
    costs.layout["yaxis"]["dtick"] = 2 * costs.layout["yaxis"].get(
        "dtick", 0.5
    )  # it is low and wide
    panels.append([costs])
    return Show(panels, holds(len(clock)), _readout(clock, False), "gallery")


def bowl_of(runner: Runner, symbol: str) -> Figure:
    run = runner.run
    if run.problem.n_parameters == 1:
        figure = parabola(runner, symbol)
    else:
        plane = steep_and_flat_plane(run.problem, run.destination)
        figure = path_map([runner], plane, symbol, true_shape=True)
        for name, title in (("xaxis", "flattest direction"), ("yaxis", "steepest")):
            figure.layout[name]["showticklabels"] = False
            figure.layout[name]["title"]["text"] = title
    figure.name = runner.name
    figure.note = f"κ = {number(stability(run.problem).condition)}"
    return figure


def on_one_clock(entrants: Sequence[Entrant], by_passes: bool) -> tuple[list[Runner], Floats]:
    times = [run.passes if by_passes else run.steps.astype(np.float64) for _, _, run in entrants]
    longest = max(times, key=lambda moments: moments[-1])
    if by_passes:
        clock = np.unique((np.linspace(0, 1, MOST_FRAMES) ** 2 * longest[-1]).round(2))
    else:
        clock = longest[spaced(longest.astype(np.int64))]
    return [
        Runner(run, timeline_of(run, np.searchsorted(moments, clock + 1e-9) - 1), pen, name)
        for (name, pen, run), moments in zip(entrants, times, strict=True)
    ], clock


def _readout(clock: Floats, by_passes: bool) -> dict[str, list[str]]:
    return {"passes" if by_passes else "iteration": [number(moment, 7) for moment in clock]}
