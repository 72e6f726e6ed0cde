"""The pages, and the views that are their tabs. Their names are in links, so they never change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from gd_ui.layout.player import present
from gd_ui.session.lab import Lab
from gd_ui.session.scope import WHOLE, Scope
from gd_ui.session.settings import Settings
from gd_ui.session.workspace import Example
from gd_view.picture import Picture

HOME, LECTURERS = "descend", "lecturers"
# Each key is also the page's file name.
TOP_BAR = {
    "descend": "Watch",
    "lessons": "Learn",
    "step_by_step": "The algorithm",
    "homework": "Do homework",
    "data": "See the data",
    "model": "Use the model",
}
PAGES = TOP_BAR | {LECTURERS: "For lecturers"}


@dataclass(frozen=True)
class Fold:
    """Rare detail, drawn once it is opened. It has a picture, or draws itself, or both."""

    title: str
    draw: Callable[[Lab], None] | None = None
    picture: Callable[[Lab], Picture] | None = None
    scope: Scope | Callable[[Settings], Scope] | None = None  # if not its view's


@dataclass(frozen=True)
class View:
    page: str
    name: str  # its `tab` in a link; "" needs none
    title: str
    place: int  # among its page's views; the first is the default
    draw: Callable[[Lab], None]
    folds: Mapping[str, Fold] = field(default_factory=dict)
    controls: Callable[[Lab], None] | None = None  # its own widgets, for the toolbar
    picture: Callable[[Lab], Picture] | None = None  # without widgets, for a lesson's scene
    scope: Scope | Callable[[Settings], Scope] = WHOLE
    example: Example | None = None
    symbols: tuple[str, ...] = ()  # to be explained, beyond its page's

    def scope_for(self, settings: Settings, fold: str | None = None) -> Scope:
        scope = (self.folds[fold].scope if fold and fold in self.folds else None) or self.scope
        return scope(settings) if callable(scope) else scope

    def picture_for(self, settings: Settings) -> Callable[[Lab], Picture] | None:
        """A fold that the link names stands in for the view, if it has a picture."""
        fold = self.folds.get(settings.section or "")
        return (fold.picture if fold else None) or self.picture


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
    return _view_at(page, settings.tab)


def name_and_example(page: str, tab: str | None) -> tuple[str, Example | None]:
    return (shown := _view_at(page, tab)).name, shown.example


def _view_at(page: str, tab: str | None) -> View:
    offered = views()[page]
    return offered.get(tab or "") or next(iter(offered.values()))
