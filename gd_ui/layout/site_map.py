"""The pages, and the views that each offers. Keys are names in links, so they never change."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from gd_ui.layout.player import present
from gd_ui.session.lab import Lab
from gd_ui.session.scope import WHOLE, Scope
from gd_ui.session.settings import Settings, differences
from gd_ui.session.workspace import Example
from gd_view.picture import Picture

HOME = "descend"
# Each key is also the page's file name.
PAGES = {
    "descend": "Descend",
    "lessons": "Lessons",
    "data": "Data",
    "learning_rate": "Learning rate",
    "scaling": "Scaling",
    "methods": "Methods",
    "overfitting": "Overfitting",
    "step_by_step": "Step by step",
    "model": "Model",
}
# Views of released links that another has taken over: its page, and the settings that open it.
MERGED: dict[tuple[str, str], tuple[str, dict[str, Any]]] = {
    ("data", "ranges"): ("scaling", {"view": "formulas"}),
    ("learning_rate", "drag"): ("descend", {"view": None}),
    ("learning_rate", "cliff"): ("learning_rate", {"view": "why"}),
    ("methods", "timing"): ("methods", {"view": "normal", "race": "quicker"}),
}


@dataclass(frozen=True)
class View:
    page: str
    name: str
    title: str
    place: int  # among its page's views; the first is the default
    draw: Callable[[Lab], None]
    variants: Mapping[str, str] = field(default_factory=dict)  # the setting `race`, likewise
    controls: Callable[[Lab], None] | None = None  # its own widgets, for the toolbar
    picture: Callable[[Lab], Picture] | None = None  # without widgets, for a lesson's scene
    scope: Scope | Callable[[Settings], Scope] = WHOLE
    example: Example | None = None
    first_variant: Callable[[Settings], str] | None = None  # if not simply the first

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
    if (
        page == "overfitting"
        and not settings.test_share
        and not settings.example
        and differences(settings).keys() & {"data", "alpha"}
    ):
        settings = replace(settings, test_share=0.3)  # as released links showed it
    for (was_on, name), (now_on, changes) in MERGED.items():
        if name == settings.view:
            # On any other page the name meant nothing.
            return (
                (now_on, replace(settings, **changes))
                if page == was_on
                else (page, replace(settings, view=None))
            )
    return page, settings
