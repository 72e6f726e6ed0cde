"""Several runs on one clock."""

from collections.abc import Sequence

import numpy as np

from gd_core.theory.landscape import Plane, steep_and_flat_plane
from gd_core.theory.stability import stability
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.figure import Figure
from gd_view.charts.parabola import parabola
from gd_view.charts.path_map import path_map
from gd_view.charts.runner import Entrant, Runner, on_one_clock
from gd_view.charts.show import Show
from gd_view.wording.numbers import number


def race_show(
    entrants: Sequence[Entrant], plane: Plane | None, symbol: str, by_passes: bool = False
) -> Show:
    """Cost curves beside paths, for runs on one problem."""
    race = on_one_clock(entrants, by_passes)
    panels = [[cost_curves(race, scale) for scale in ("linear", "excess")]]
    if plane is not None:
        panels.append([path_map(race.runners, plane, symbol, "Paths")])
    return Show(panels, [race.readout], **race.timing)


def bowls_show(entrants: Sequence[Entrant], symbol: str) -> Show:
    """Each run in its own bowl, drawn to its true shape. Four stand above their cost curves."""
    race = on_one_clock(entrants)
    panels = [[bowl_of(runner, symbol)] for runner in race.runners]
    if len(panels) == 2:
        return Show(panels, [race.readout], "pair", **race.timing)
    for (figure,) in panels[1:]:
        figure.layout.pop("annotations", None)  # the first bowl's labels serve for all
    costs = [cost_curves(race, scale) for scale in ("linear", "excess")]
    low_and_wide = costs[1].layout["yaxis"]
    low_and_wide["dtick"] = int(np.ceil(np.ptp(low_and_wide["range"]) / 3))
    # On plain cost, a crawl along the valley's floor would pass for arrival.
    return Show([*panels, costs], [race.readout], "gallery", {len(panels): 1}, **race.timing)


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
