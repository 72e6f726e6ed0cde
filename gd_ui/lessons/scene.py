"""A scene as it is written, and the runs that it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple
from urllib.parse import parse_qs

import gd_core as gd
from gd_core.cost import weight
from gd_core.teaching.worked import WorkedStep, worked_steps
from gd_ui.layout.site_map import HOME
from gd_ui.links.format import Link, from_link
from gd_ui.links.released import translated
from gd_ui.resources.heavy_jobs import run_within_bounds
from gd_ui.resources.visit import Visit
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DEFAULTS, Settings


@dataclass(frozen=True)
class SceneRun:
    name: str = ""
    link: str = ""  # added to the scene's
    claims: dict[str, object] = field(default_factory=dict, compare=False)


@dataclass(frozen=True)
class Destination:
    page: str = HOME
    link: str = ""


@dataclass(frozen=True)
class Goal:
    task: str
    figure: str = ""
    most: float | None = None
    verdict: str = ""
    hint: str = ""


@dataclass(frozen=True, kw_only=True)
class Scene:
    """docs/lessons.md describes each field."""

    title: str = ""
    text: str = ""
    formula: str = ""
    question: str = ""
    choices: tuple[str, ...] = ()
    answer: str = ""
    ask: str = ""
    kind: str = "guess"
    hand: str = ""
    goals: tuple[Goal, ...] = ()
    upto: str = "update"
    bugs: tuple[str, ...] = ()
    reveal: str = ""
    why: tuple[str, ...] = ()
    page: str = HOME
    link: str = ""
    table: str = ""
    picture: tuple[str, ...] = ()
    by_hand: bool = False
    symbols: tuple[str, ...] = ()
    runs: tuple[SceneRun, ...] = (SceneRun(),)
    explore: Destination | None = None

    def settings(self, more: str = "") -> Settings:
        return self.opened(HOME if self.picture else self.page, more)[1]

    def parameters(self, more: str = "") -> Link:
        """Its link's, with `more` in place of its own."""
        typed = {"data": ["typed"]} if self.table else {}
        as_written = {"scaling": ["none"]} if self.kind == "fill" else {}  # it is done by hand
        return as_written | parse_qs(self.link) | parse_qs(more) | typed

    def opened(self, page: str, more: str = "") -> tuple[str, Settings]:
        """The page and the settings that the scene's link leads to."""
        page, link = translated(page, self.parameters(more))
        settings = replace(from_link(link)[0], example=False)
        is_its_own = self.table and settings.data == "typed"
        return page, replace(settings, table=self.table) if is_its_own else settings

    @property
    def name(self) -> str:
        return self.title or self.question or next((goal.task for goal in self.goals), self.kind)

    def first_step(self) -> tuple[gd.Problem, WorkedStep]:
        lab = Lab(self.settings(self.runs[0].link), Visit())
        return lab.problem, next(worked_steps(lab.plan, lab.problem))

    def play(self, first_only: bool = False, **changes: Any) -> list[gd.Run]:
        """With these settings in place of its own. Together they may cost what one run may."""
        visit, runs = Visit(), []
        for written in self.runs[:1] if first_only else self.runs:
            lab = Lab(replace(self.settings(written.link), **changes), visit)
            runs.append(run_within_bounds(lab.plan, lab.problem, 1 / len(self.runs)))
        return runs

    def to_explore(self, own: Settings) -> tuple[str, Settings]:
        """Where to carry on from the scene: under the visitor's cost, with the same steps."""
        where = self.explore or Destination(self.page)
        page, settings = self.opened(where.page, where.link)
        if self.picture:  # a budget that suits its charts would only get in the way
            settings = replace(settings, max_iter=None)
        if settings.cost != DEFAULTS.cost or own.cost == DEFAULTS.cost:
            return page, settings
        rows = Lab(settings, Visit()).problem.n_rows
        factor = weight(settings.cost, rows) / weight(own.cost, rows)

        def converted(alpha: float) -> float:
            return float(f"{alpha * factor:.12g}")

        alphas = settings.alphas and tuple(map(converted, settings.alphas))
        return page, replace(
            settings, alpha=settings.alpha and converted(settings.alpha), alphas=alphas
        )


class Slot(NamedTuple):
    """A scene's turn in a lesson. Answers belong to it, also after the scenes are reordered."""

    scene: Scene
    repeat: int  # how often the same scene came before
    lesson: str | None = None


def slot_of(scenes: Sequence[Scene], number: int, lesson: str | None = None) -> Slot:
    return Slot(scene := scenes[number - 1], scenes[: number - 1].count(scene), lesson)
