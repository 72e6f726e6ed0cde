"""The pages, and the views that each offers. Keys are names in links, so they never change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, NamedTuple

from gd_core.analysis.fates import LADDER
from gd_ui.layout.player import present
from gd_ui.session.lab import Lab
from gd_ui.session.scope import WHOLE, Scope
from gd_ui.session.settings import Settings
from gd_ui.session.workspace import Example
from gd_view.picture import Picture

HOME = "descend"
# Each key is also the page's file name.
PAGES = {
    "descend": "Watch",
    "lessons": "Learn",
    "homework": "Do homework",
    "data": "See the data",
    "model": "Use the model",
    "step_by_step": "Step by step",
    "learning_rate": "Learning rate",
    "scaling": "Scaling",
    "methods": "Methods",
    "overfitting": "Choosing a model",
}
MENU, IN_THE_MENU = "Explore", list(PAGES)[5:]  # the top bar's last entry
# Views of released links that another has taken over: its page, and the settings that open it.
MERGED: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {
    ("data", "ranges"): ("scaling", {"view": None, "race": "formulas"}),
    ("data", "correlations"): ("data", {"view": None, "race": "correlations"}),
    ("learning_rate", "drag"): ("descend", {"view": None}),
    ("learning_rate", "cliff"): ("learning_rate", {"view": "why"}),
    ("scaling", "formulas"): ("scaling", {"view": None, "race": "formulas"}),
    ("scaling", "limits"): ("scaling", {"view": None, "race": "limits"}),
    ("methods", "timing"): ("methods", {"view": "normal", "race": "quicker"}),
    ("step_by_step", "scale"): ("step_by_step", {"view": None, "race": "scale"}),
    ("step_by_step", "derivation"): ("step_by_step", {"view": None, "race": "derivation"}),
    ("step_by_step", "check"): ("homework", {"view": "check"}),
    ("step_by_step", "practice"): ("homework", {"view": "practice"}),
    ("model", "downloads"): ("model", {"view": None, "race": "downloads"}),
}
# Likewise their variants, by `race`.
MERGED_VARIANTS: dict[str, dict[str, Any]] = {
    "fates": {"alphas": None},
    "ladder": {"alphas": LADDER},
    "typed": {},
    "own": {},
}


class Fold(NamedTuple):
    """A part that is drawn under a view once it is opened. `race` can name it in a link."""

    title: str
    draw: Callable[[Lab], None]


@dataclass(frozen=True)
class View:
    page: str
    name: str
    title: str
    place: int  # among its page's views; the first is the default
    draw: Callable[[Lab], None]
    variants: Mapping[str, str] = field(default_factory=dict)  # the setting `race`, likewise
    folds: Mapping[str, Fold] = field(default_factory=dict)
    controls: Callable[[Lab], None] | None = None  # its own widgets, for the toolbar
    picture: Callable[[Lab], Picture] | None = None  # without widgets, for a lesson's scene
    scope: Scope | Callable[[Settings], Scope] = WHOLE
    example: Example | None = None
    first_variant: Callable[[Settings], str] | None = None  # if not simply the first

    def variant(self, settings: Settings) -> str:
        if settings.race in self.variants:
            return str(settings.race)
        return self.first_variant(settings) if self.first_variant else next(iter(self.variants))

    def scope_for(self, settings: Settings) -> Scope:
        return self.scope(settings) if callable(self.scope) else self.scope


_views: list[View] = []


def view(
    page: str, name: str, title: str, place: int, **more: Any
) -> Callable[[Callable[[Lab], None]], Callable[[Lab], None]]:
    """Makes a function that draws into a view of a page."""

    def register(draw: Callable[[Lab], None]) -> Callable[[Lab], None]:
        _views.append(View(page, name, title, place, draw, **more))
        return draw

    return register


def picture(
    page: str, name: str, title: str, place: int, **more: Any
) -> Callable[[Callable[[Lab], Picture]], Callable[[Lab], Picture]]:
    """Makes a function that returns a Picture into a view of a page."""

    def register(make: Callable[[Lab], Picture]) -> Callable[[Lab], Picture]:
        def draw(lab: Lab) -> None:
            present(lab, lab.remember_view(lambda: make(lab), name=name))

        _views.append(View(page, name, title, place, draw, picture=make, **more))
        return make

    return register


@cache
def views() -> dict[str, dict[str, View]]:
    """By page and name. Importing gd_ui.views registers them."""
    in_order = sorted(_views, key=lambda one: one.place)
    return {page: {one.name: one for one in in_order if one.page == page} for page in PAGES}


def view_shown(page: str, settings: Settings) -> View:
    return _view_at(page, settings.view)


def name_and_example(page: str, tab: str | None) -> tuple[str, Example | None]:
    return (shown := _view_at(page, tab)).name, shown.example


def _view_at(page: str, tab: str | None) -> View:
    offered = views()[page]
    return offered.get(tab or "") or next(iter(offered.values()))


def after_mergers(page: str, settings: Settings) -> tuple[str, Settings]:
    """Where a link of any release leads."""
    if (page, settings.view or "") in MERGED:
        page, opening = MERGED[page, settings.view or ""]
        settings = replace(settings, **opening)
    elif settings.view not in views()[page] and settings.view in {name for _, name in MERGED}:
        settings = replace(settings, view=None)  # on any other page the name meant nothing
    if settings.race == "class":
        is_shown = (page, settings.view) == ("homework", "practice")
        settings = replace(settings, race=None, view="class" if is_shown else settings.view)
    if (changes := MERGED_VARIANTS.get(settings.race or "")) is not None:
        settings = replace(settings, race=None, **changes)
    return page, settings
