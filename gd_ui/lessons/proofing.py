"""Mistakes that would show on the wall, found by a rehearsal when a lesson is loaded or edited."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from urllib.parse import parse_qs, urlencode

from gd_core import DataError
from gd_core.data.synthetic import PRESETS
from gd_core.phrases import counted, quoted
from gd_ui.lessons.answering import require_answerable, require_doable
from gd_ui.lessons.figures import NO_FIGURE, QUOTED, filled
from gd_ui.lessons.goals import best_within_reach
from gd_ui.lessons.proofing_words import faults_of_words
from gd_ui.lessons.scene import Scene
from gd_ui.lessons.staging import prepare
from gd_ui.links import released
from gd_ui.resources.heavy_jobs import progress
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_ui.session.settings import dials_of
from gd_view.wording.numbers import number

_ROWS_TRIED = 300  # of synthetic data, whose columns do not depend on its length
_STEPS_TRIED = 3


def faults_of(scenes: Sequence[Scene], known: dict[Scene, list[str]] | None = None) -> list[str]:
    """They do not stop the lesson from opening. `known` keeps each scene's for next time."""
    known, visit = {} if known is None else known, Visit()
    for gone in known.keys() - set(scenes):
        del known[gone]
    untried = [scene for scene in dict.fromkeys(scenes) if scene not in known]
    with progress("Checking the lesson…", heavy=bool(untried)) as report:
        for count, scene in enumerate(untried, 1):
            fault = _fault(scene, visit) or _out_of_reach(scene)
            known[scene] = [*faults_of_words(scene), *filter(None, [fault])]
            report(count / len(untried))
    numbered = enumerate(scenes, 1)
    return [f"Scene {number}, {fault}" for number, scene in numbered for fault in known[scene]]


def _fault(scene: Scene, visit: Visit) -> str | None:
    """The first in its data and its picture. One that only the short trial has is none."""
    return next(_faults(_shortened(scene), visit), None) and next(_faults(scene, visit), None)


def _out_of_reach(scene: Scene) -> str | None:
    for goal in scene.goals:
        if (best := best_within_reach(scene, goal)) > (goal.most or 0):
            return f"goals: {quoted(goal.task)} cannot be done: the best is {number(best)}."
    return None


def _shortened(scene: Scene) -> Scene:
    def short(link: str, more: str) -> str:
        settings, less = scene.settings(more), {"max_iter": [str(_STEPS_TRIED)]}
        if settings.data in PRESETS and dials_of(settings).rows > _ROWS_TRIED:
            less["rows"] = [str(_ROWS_TRIED)]
        return urlencode(parse_qs(link) | less, doseq=True)

    runs = tuple(replace(run, link=short(run.link, run.link)) for run in scene.runs)
    return replace(scene, link=short(scene.link, ""), runs=runs)


def _faults(scene: Scene, visit: Visit) -> Iterator[str]:
    links = [(scene.page, ""), *((scene.page, run.link) for run in scene.runs)]
    if scene.explore:
        links.append((scene.explore.page, scene.explore.link))
    # With charts of its runs, the scene's own link is only a part of each run's.
    for page, more in dict.fromkeys(links[1:] if scene.picture else links):
        yield from released.idle(page, scene.parameters(more))
        yield from _faults_of_data(Lab(scene.opened(page, more)[1], visit))
    field = "ask"
    try:
        if scene.ask:
            require_answerable(scene.ask, Lab(scene.settings(scene.runs[0].link), visit))
        if scene.kind != "guess":
            field = "hand" if scene.hand else "kind"
            require_doable(scene)
        field = "picture" if scene.picture else "link"
        ready = prepare(scene)
    except DataError as error:
        yield f"{field}: {error}"
    else:
        if NO_FIGURE in ready.text + ready.reveal:
            yield from _missing_figures(scene)


def _missing_figures(scene: Scene) -> Iterator[str]:
    runs = scene.play()
    for field in ("text", "reveal"):
        for found in QUOTED.finditer(getattr(scene, field)):
            if filled(found[0], runs) == NO_FIGURE:
                yield f"{field}: that run has no {found[0]}, so it would read “{NO_FIGURE}”."


def _faults_of_data(lab: Lab) -> Iterator[str]:
    field = "table"
    try:
        table = lab.dataset.table
        if lab.target not in table.frame.columns:
            yield f"target: the table has no column named {quoted(lab.target)}."
        field = "features"
        dropped = lab.problem.design.dropped_rows
        if lab.settings.data == "typed" and dropped and table.notes:
            yield f"table: {counted(dropped, 'row')} would be left out. {' '.join(table.notes[:3])}"
        field = "start"
        _ = lab.start
    except DataError as error:
        yield f"{field}: {error}"
