"""A scene made ready to show. It holds nothing of any visitor's, so a whole class shares it."""

from dataclasses import dataclass, replace
from functools import cache

import gd_core as gd
from gd_core.running.run import Ending
from gd_ui.views.lessons.scene import SCENES, Scene, filled
from gd_view.charts.cost_curve import Runner, cost_curves
from gd_view.charts.descent_show import plane_for
from gd_view.charts.figure import Figure, Json
from gd_view.charts.fit import MOST_POINTS, coefficient_chart, fit_chart
from gd_view.charts.palette import PENS
from gd_view.charts.parabola import parabola
from gd_view.charts.path_map import path_map
from gd_view.charts.race import bowl_of, on_one_clock
from gd_view.charts.show import Show
from gd_view.charts.timeline import holds
from gd_view.charts.versus import gap_chart
from gd_view.wording.numbers import number

_PENS = PENS[0], PENS[2], PENS[3]  # without the colour that means divergence


@dataclass(frozen=True)
class Staged:
    text: str
    reveal: str
    before: Json  # the start alone, which gives nothing away
    after: Json


@cache
def staged(index: int) -> Staged:
    scene = SCENES[index]
    runs = scene.play()
    at_start = [
        replace(
            run,
            steps=run.steps[:1],
            costs=run.costs[:1],
            betas=run.betas[:1],
            ending=Ending.EXHAUSTED,
        )
        for run in runs
    ]
    return Staged(
        filled(scene.text, runs),
        filled(scene.reveal, runs),
        _before(scene, at_start).to_json(),
        _after(scene, runs).to_json(),
    )


def _before(scene: Scene, at_start: list[gd.Run]) -> Show:
    if scene.picture == ["bowls"]:
        runners, _ = _runners(scene, at_start)
        return Show([[bowl_of(runner, "β")] for runner in runners])
    runner = replace(_runners(scene, at_start)[0][0], name="")
    first = scene.picture[0]
    figure = _chart("path" if first == "gap" else first, [runner])
    if first == "parabola":
        figure.note = "The dashed line is the slope."  # the usual note is the answer
    return Show([[figure]])


def _after(scene: Scene, runs: list[gd.Run]) -> Show:
    runners, clock = _runners(scene, runs)
    if scene.picture == ["bowls"]:
        figures = [bowl_of(runner, "β") for runner in runners]
    else:
        figures = [_chart(name, runners) for name in scene.picture]
    readout = {"iteration": clock}
    if len(runners) == 1:
        readout["cost J"] = [number(cost, 4) for cost in runs[0].costs[runners[0].timeline.frames]]
    return Show([[figure] for figure in figures], holds(len(clock)), readout)


def _runners(scene: Scene, runs: list[gd.Run]) -> tuple[list[Runner], list[str]]:
    pens = [
        PENS[1] if run.verdict is gd.Verdict.DIVERGED else pen
        for run, pen in zip(runs, _PENS, strict=False)
    ]
    if not runs[0].iterations:
        pens = [PENS[0]] * len(runs)
    names = [written.get("name", "") for written in scene.runs]
    runners, clock = on_one_clock(list(zip(names, pens, runs, strict=True)), by_passes=False)
    return runners, [number(moment, 7) for moment in clock]


def _chart(name: str, runners: list[Runner]) -> Figure:
    runner = runners[0]
    problem = runner.run.problem
    plane = plane_for(problem, runner.run.betas[0])
    if name in ("path", "paths") and plane is not None:
        return path_map(runners, plane, "β", name.capitalize())
    if name == "cost":
        return cost_curves(runners, "linear" if len(runners) == 1 else "excess")
    if name == "log":
        return cost_curves(runners, "log")
    if name == "fit":
        return fit_chart(runner, problem.require_rows("A chart").sample(MOST_POINTS))
    if name == "gap":
        return gap_chart(runner)
    return {"parabola": parabola, "coefficients": coefficient_chart}[name](runner, "β")
