"""A scene made ready to show."""

from dataclasses import dataclass, replace

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.problem.model import Model
from gd_core.running.run import Ending
from gd_ui.layout.captions import caption_of
from gd_ui.layout.site_map import view_shown
from gd_ui.lessons.figures import QUOTED, filled
from gd_ui.lessons.scene import Scene
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_view.charts.coefficients import coefficient_chart
from gd_view.charts.columns import ranges_chart
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.curve import curve_input, model_curves
from gd_view.charts.figure import Figure, Json
from gd_view.charts.first_frame import first_frame_of
from gd_view.charts.first_ideas import arrow_map, tipping_bowl
from gd_view.charts.fit import MOST_POINTS, fit_chart, squares_chart
from gd_view.charts.palette import PENS
from gd_view.charts.parabola import parabola
from gd_view.charts.path_map import draggable, path_map
from gd_view.charts.picking import picked_start
from gd_view.charts.planes import plane_for
from gd_view.charts.race import bowl_of
from gd_view.charts.runner import Runner, Runners, alone, on_one_clock
from gd_view.charts.show import Show
from gd_view.charts.three_d import plane_chart
from gd_view.charts.versus import gap_chart
from gd_view.wording.captions import of_run

Start = tuple[float, ...] | None  # where a visitor's hand has put it


@dataclass(frozen=True)
class Prepared:
    text: str
    reveal: str
    before: Json  # the start alone, which gives nothing away
    after: Json
    data_caption: str  # for a saved figure, before the reveal
    caption: str

    @property
    def shows(self) -> tuple[Json, Json]:
        return self.before, self.after


def prepare(scene: Scene, start: Start = None) -> Prepared:
    runs = scene.play(start) if scene.picture or QUOTED.search(scene.text + scene.reveal) else []
    text, reveal = filled(scene.text, runs), filled(scene.reveal, runs)
    page, settings = scene.opened(scene.page)
    if scene.picture:
        labs = [Lab(scene.settings(written.link), Visit()) for written in scene.runs]
        data = [caption_of(lab, run.problem) for lab, run in zip(labs, runs, strict=True)]
        each = (part for one, run in zip(data, runs, strict=True) for part in (one, of_run(run)))
        before, after = _before(scene, runs[0], runs[1:]).to_json(), _after(scene, runs).to_json()
        return Prepared(
            text,
            reveal,
            before,
            after,
            " ".join(dict.fromkeys(data)),
            " ".join(dict.fromkeys(each)),
        )
    shown = view_shown(page, settings)
    lab, make = (
        Lab(settings, Visit(), shown.scope_for(settings, settings.section)),
        shown.picture_for(settings),
    )
    assert make is not None  # checked when the scene was read
    picture, data_caption = make(lab), caption_of(lab)
    shows = first_frame_of(picture.show), picture.show
    return Prepared(
        text, reveal or picture.sentence, *shows, data_caption, picture.full_caption(data_caption)
    )


def picked(scene: Scene, start: Start, handle: str, at: tuple[float, float]) -> Start:
    (run,) = scene.play(start)
    return picked_start(run.problem, run.betas[0], _sample(run), None, handle, at)


def _at_start(run: gd.Run) -> gd.Run:
    """With α = 0 it stays where it is, so a dragged start gives no path away."""
    first = {name: getattr(run, name)[:1] for name in ("steps", "costs", "betas")}
    return replace(run, **first, plan=run.plan.but(alpha=0.0), ending=Ending.EXHAUSTED)


def _before(scene: Scene, first: gd.Run, others: list[gd.Run]) -> Show:
    if "bowls" in scene.picture:
        runners = _race(scene, [_at_start(run) for run in (first, *others)]).runners
        return Show(
            [[bowl_of(replace(runner, pen=PENS[0]), "β")] for runner in runners],
            arrangement="pair" if len(runners) == 2 else "row",
        )
    if scene.picture[0] == "curves":  # the last run is the one that the question starts from
        return Show([[_curves(_race(scene, [first, *others]).runners[-1:])]])
    race = alone(_at_start(first))
    if scene.picture[0] == "arrow":
        race = alone(replace(race.runners[0].run, plan=first.plan))
    if scene.by_hand:
        names = ["squares"] if "squares" in scene.picture else ["fit", "path"]
        panels = [[_chart(name, race, by_hand=True)] for name in names]
        return Show(panels, [race.runners[0].cost_readout(4)], **race.timing)
    name = scene.picture[0]
    figure = _chart("path" if name == "gap" else name, race)
    if name == "parabola":
        figure.note = "The dashed line shows the gradient."  # the usual note is the answer
    return Show([[figure]], **race.timing)


def _after(scene: Scene, runs: list[gd.Run]) -> Show:
    race = _race(scene, runs)
    if "bowls" in scene.picture:
        figures = [bowl_of(runner, "β") for runner in race.runners]
    else:
        # The ranges only set the question.
        names = [name for name in scene.picture if name != "ranges"] or scene.picture
        figures = [_chart(name, race) for name in names]
    if not any(figure.tracks for figure in figures):
        return Show([[figure] for figure in figures])
    costs = [race.runners[0].cost_readout(4)] if len(runs) == 1 else []
    return Show(
        [[figure] for figure in figures],
        [race.readout, *costs],
        "pair" if "bowls" in scene.picture and len(runs) == 2 else "row",
        **race.timing,
    )


def _race(scene: Scene, runs: list[gd.Run]) -> Runners:
    names = [written.name for written in scene.runs]
    return on_one_clock(list(zip(names, PENS, runs, strict=False)))


def _curves(runners: list[Runner]) -> Figure:
    problems = [runner.run.problem for runner in runners]
    if len({curve_input(problem) for problem in problems}) > 1 or curve_input(problems[0]) is None:
        raise gd.DataError("The chart “curves” needs models of one numeric column.")
    ends = ((r, Model.from_beta(r.run.problem, r.run.destination)) for r in runners)
    return model_curves([(r.name, r.run.problem, model, r.pen) for r, model in ends])


def _sample(run: gd.Run) -> Floats:
    return run.problem.require_rows("A chart").sample(MOST_POINTS)


def _chart(name: str, race: Runners, by_hand: bool = False) -> Figure:
    runner = race.runners[0]
    plane = plane_for(runner.run.problem, runner.run.betas[0])
    if name in ("path", "paths") and plane is not None:
        alike = [one for one in race.runners if one.run.problem.n_parameters == len(plane.axes)]
        figure = path_map(alike, plane, "β", name.capitalize())
        return draggable(figure, runner, plane) if by_hand else figure
    problem = runner.run.problem
    if name in ("bowl", "arrow") and plane is not None:
        return tipping_bowl(runner, plane) if name == "bowl" else arrow_map(runner, plane, "β")
    if name == "plane" and len(problem.design.terms) == 2:
        return plane_chart(runner, _sample(runner.run))
    if name == "curves":
        return _curves(race.runners)
    if name == "ranges":
        return ranges_chart(problem, "The features' ranges")
    if name in ("cost", "log"):
        return cost_curves(race, "linear" if name == "cost" else name)
    if name in ("fit", "squares", "plane"):
        draw = squares_chart if name == "squares" else fit_chart
        return draw(runner, _sample(runner.run), by_hand)
    if name == "gap":
        return gap_chart(runner)
    return (coefficient_chart if name == "coefficients" else parabola)(runner, "β")
