"""Mistakes in a scene that only its data can show, found when the lesson is loaded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from gd_core import DataError
from gd_core.data.synthetic import PRESETS
from gd_core.phrases import counted, quoted
from gd_ui.lessons.scene import Scene
from gd_ui.links import released
from gd_ui.resources.heavy_jobs import progress
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_ui.session.settings import Settings, dials_of

_ROWS_TRIED = 300  # of synthetic data, whose columns do not depend on its length


def faults_of(scenes: Sequence[Scene]) -> list[str]:
    """The first in each scene. They do not stop the lesson from opening."""
    found, visit = [], Visit()
    with progress("Checking the lesson…") as report:
        for number, scene in enumerate(scenes, 1):
            if fault := next(_faults(scene, visit), None):
                found.append(f"Scene {number}, {fault}")
            report(number / len(scenes))
    return found


def _faults(scene: Scene, visit: Visit) -> Iterator[str]:
    links = [(scene.page, ""), *((scene.page, run.link) for run in scene.runs)]
    if scene.explore:
        links.append((scene.explore.page, scene.explore.link))
    # With charts of its runs, the scene's own link is only a part of each run's.
    for page, more in dict.fromkeys(links[1:] if scene.picture else links):
        yield from released.idle(page, scene.parameters(more))
        yield from _faults_of_data(Lab(_shortened(scene.opened(page, more)[1]), visit))


def _shortened(settings: Settings) -> Settings:
    is_long = settings.data in PRESETS and dials_of(settings).rows > _ROWS_TRIED
    return replace(settings, rows=_ROWS_TRIED) if is_long else settings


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
