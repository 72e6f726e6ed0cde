"""Several runs on one clock."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem
from gd_core.analysis.blame import blame
from gd_core.theory.landscape import steep_and_flat_plane
from gd_core.theory.stability import stability
from gd_view.charts.coefficients import has_many_features, raced_coefficient, worth_a_panel
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.figure import Figure, literal
from gd_view.charts.parabola import parabola
from gd_view.charts.parabolas import parabolas
from gd_view.charts.path_map import path_map
from gd_view.charts.planes import Axes, plane_for, with_menu
from gd_view.charts.runner import Entrant, Runner, on_one_clock
from gd_view.charts.show import Show
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number

NARROWEST_BOWL = 400  # a condition number past which a true picture of a bowl is only stripes


def race_show(
    entrants: Sequence[Entrant],
    symbol: str,
    axes: Axes = None,
    *,
    by_passes: bool = False,
    share_a_bowl: bool = True,
    shows_a_coefficient: bool = False,
) -> Show:
    """Cost curves, and beside them the paths of runs that share a bowl."""
    race = on_one_clock(entrants, by_passes)
    problem, start = race.runners[0].run.problem, race.runners[0].run.betas[0]
    beside = [raced_coefficient(race, symbol)] if shows_a_coefficient else []
    if share_a_bowl and (plane := plane_for(problem, start, axes)):
        paths = path_map(race.runners, plane, symbol, "Paths")
        beside.insert(0 if axes else 1, with_menu(paths, problem, start, plane, symbol))
    costs = [cost_curves(race, scale) for scale in ("linear", "excess")]
    return Show([costs, beside] if beside else [costs], [race.readout], **race.timing)


def can_draw_the_bowl(problem: Problem) -> bool:
    return not has_many_features(problem) and stability(problem).condition < NARROWEST_BOWL


def parabolas_show(entrants: Sequence[Entrant], symbol: str) -> Show:
    """Two runs abreast. More share a panel as its tabs, beside their cost curves."""
    race = on_one_clock(entrants)
    first, grids = race.runners[0].run, []
    for runner in race.runners:
        run = runner.run
        blamed = blame(run) if run.arrival is None else None
        like = first if run.problem.parameter_names == first.problem.parameter_names else run
        shown = worth_a_panel(like.problem, like.betas[0], blame(like))
        figure = parabolas(runner, symbol, shown, blamed)
        more = run.problem.n_parameters - len(shown)
        figure.name = runner.name
        figure.note = f"α = {exact(run.alpha)}, κ = {number(stability(run.problem).condition)}."
        figure.note += f" Not shown: {more:,} more." if more else ""
        grids.append(figure)
    if len(grids) == 2:
        return Show([[grid] for grid in grids], [race.readout], "versus", **race.timing)
    costs = [cost_curves(race, scale) for scale in ("linear", "excess")]
    slowest = int(np.argmax([runner.run.gap for runner in race.runners]))
    return Show([costs, grids], [race.readout], "row", {0: 1, 1: slowest}, **race.timing)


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
        steepest = plane.axes[:, 1]
        is_one = steepest.max() > 0.9 and stability(run.problem).condition > 2
        column = labels.distinct(run.problem.parameter_names, 10)[int(steepest.argmax())]
        figure.layout["yaxis"]["title"]["text"] = "steepest" + f": {literal(column)}" * bool(is_one)
        for name in ("xaxis", "yaxis"):
            figure.layout[name]["showticklabels"] = False
    figure.name = runner.name
    figure.note = f"κ = {number(stability(run.problem).condition)}"
    return figure
