"""A scene made ready to show."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.problem.model import Model
from gd_core.running.run import Ending
from gd_ui.layout.captions import caption_of
from gd_ui.layout.site_map import view_shown
from gd_ui.lessons.answering import require_doable
from gd_ui.lessons.figures import QUOTED, filled
from gd_ui.lessons.kinds import RATES
from gd_ui.lessons.scene import Scene
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_view.charts.coefficients import coefficient_chart, worth_a_panel
from gd_view.charts.columns import ranges_chart
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.curve import curve_input, model_curves
from gd_view.charts.figure import Figure, Json
from gd_view.charts.first_frame import first_frame_of
from gd_view.charts.first_ideas import arrow_map, tipping_bowl
from gd_view.charts.fit import MOST_POINTS, fit_chart, squares_chart
from gd_view.charts.palette import PENS
from gd_view.charts.parabola import parabola
from gd_view.charts.parabolas import parabolas
from gd_view.charts.path_map import draggable, path_map
from gd_view.charts.picking import picked_start
from gd_view.charts.planes import plane_for
from gd_view.charts.race import bowl_of
from gd_view.charts.runner import Runner, Runners, alone, on_one_clock
from gd_view.charts.show import Show
from gd_view.charts.tasks import turns_chart
from gd_view.charts.three_d import plane_chart
from gd_view.charts.versus import gap_chart
from gd_view.wording.captions import of_run

Start = tuple[float, ...] | None  # where a visitor's hand has put it
_OF_A_MODEL = "squares", "fit", "plane"  # the charts that show a model among its rows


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
    if scene.kind != "guess":
        require_doable(scene)
    own: dict[str, Any] = {"start": start} if start else {}
    runs = scene.play(**own) if scene.picture or QUOTED.search(scene.text + scene.reveal) else []
    text, reveal = filled(scene.text, runs), filled(scene.reveal, runs)
    page, settings = scene.opened(scene.page)
    if scene.picture:
        labs = [Lab(scene.settings(written.link), Visit()) for written in scene.runs]
        data = [caption_of(lab, run.problem) for lab, run in zip(labs, runs, strict=True)]
        each = (part for one, run in zip(data, runs, strict=True) for part in (one, of_run(run)))
        before, after = _before(scene, runs[0], runs[1:]), _after(scene, runs).to_json()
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
    (run,) = scene.play(True, start=start) if start else scene.play(True)
    return picked_start(run.problem, run.betas[0], _sample(run), None, handle, at)


def show_of_a_try(scene: Scene, run: gd.Run) -> Show:
    """Her own line or coefficients at rest, or else her own run."""
    if scene.hand in RATES:
        race = alone(run)
        charts = [
            replace(bowl_of(race.runners[0], "β"), name="The bowl", note="")
            if name == "bowls"
            else _chart(name, race)
            for name in scene.picture[:2]
        ]
        readout = [race.readout, race.runners[0].cost_readout(4)]
        return Show([[chart] for chart in charts], readout, **race.timing)
    race, by_hand = alone(_at_start(run)), scene.hand == "line"
    figure = _chart(next((n for n in scene.picture if n in _OF_A_MODEL), "squares"), race, by_hand)
    return Show([[figure]], [race.runners[0].cost_readout(4)], **race.timing)


def _at_start(run: gd.Run) -> gd.Run:
    """With α = 0 it stays where it is, so a dragged start gives no path away."""
    first = {name: getattr(run, name)[:1] for name in ("steps", "costs", "betas")}
    return replace(run, **first, plan=run.plan.but(alpha=0.0), ending=Ending.EXHAUSTED)


def _before(scene: Scene, first: gd.Run, others: list[gd.Run]) -> Json:
    if "bowls" in scene.picture:
        runners = _race(scene, [_at_start(run) for run in (first, *others)]).runners
        bowls = [bowl_of(replace(runner, pen=PENS[0]), "β") for runner in runners]
        if "κ" not in scene.text:  # unexplained, it would only hint at the answer
            bowls = [replace(bowl, note="") for bowl in bowls]
        arrangement = "pair" if len(bowls) == 2 else "row"
        return Show([[bowl] for bowl in bowls], arrangement=arrangement).to_json()
    if scene.picture[0] == "curves":  # the last run is the one that the question starts from
        return Show([[_curves(_race(scene, [first, *others]).runners[-1:])]]).to_json()
    race = alone(_at_start(first))
    if scene.picture[0] == "parabolas":  # their panels are as wide as the whole run needs
        return first_frame_of(_played(["parabolas"], alone(first)).to_json())
    if "arrow" in scene.picture:
        race = alone(replace(race.runners[0].run, plan=first.plan))
    if scene.by_hand or scene.hand == "line":
        names = ["squares"] if "squares" in scene.picture else ["fit", "path"]
        panels = [[_chart(name, race, by_hand=True)] for name in names]
        return Show(panels, [race.runners[0].cost_readout(4)], **race.timing).to_json()
    name = scene.picture[0]
    figure = _chart("path" if name == "gap" else name, race)
    if name == "parabola":
        figure.note = "The dashed line shows the gradient."  # the usual note is the answer
    beside = [[_chart("arrow", race)]] if "arrow" in scene.picture[1:] else []
    return Show([[figure], *beside], **race.timing).to_json()


def _after(scene: Scene, runs: list[gd.Run]) -> Show:
    # The ranges only set the question.
    return _played(
        [one for one in scene.picture if one != "ranges"] or scene.picture, _race(scene, runs)
    )


def _played(names: Sequence[str], race: Runners) -> Show:
    runners, has_bowls = race.runners, "bowls" in names
    figures = (
        [bowl_of(one, "β") for one in runners] if has_bowls else [_chart(n, race) for n in names]
    )
    if not any(figure.tracks for figure in figures):
        return Show([[figure] for figure in figures])
    costs = [runners[0].cost_readout(4)] if len(runners) == 1 else []
    arrangement = "pair" if has_bowls and len(runners) == 2 else "row"
    return Show(
        [[figure] for figure in figures],
        [race.readout, *costs],
        "led" if names[0] == "parabolas" and len(names) == 2 else arrangement,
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
    if name == "parabolas":
        return parabolas(runner, "β", worth_a_panel(problem, runner.run.betas[0]), None)
    if name == "turns":
        return turns_chart(runner.run)
    if name == "gap":
        return gap_chart(runner)
    return (coefficient_chart if name == "coefficients" else parabola)(runner, "β")
