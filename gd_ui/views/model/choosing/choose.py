"""The views in which a model is chosen: its degree, its penalty, its rows and its length."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from gd_ui.layout import presenting, widgets
from gd_ui.layout.player import present
from gd_ui.layout.sidebar import curves
from gd_ui.layout.sidebar.data import choose_features
from gd_ui.layout.site_map import view
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, METHOD, RUN, STOPPING, Scope, ignoring
from gd_ui.session.settings import MOST_FOLDS
from gd_ui.session.workspace import Example
from gd_ui.views.model.choosing.early_stopping import stopping_early
from gd_ui.views.model.choosing.kept import keep_button
from gd_ui.views.model.choosing.validated import Choice, by_degree, by_penalty, by_rows
from gd_view.wording import labels

CURVE = Example(
    "a small curve",
    {"data": "curve", "features": ("x", *(f"x^{k}" for k in range(2, 10))), "test_share": 0.4},
)
VALIDATING = "lasso", "folds", "seed", "split"
_VALIDATED = ignoring(RUN, MAP, "symbol", "cost", always=VALIDATING)
_DESCENDED = ignoring(METHOD, STOPPING, MAP, "start", "symbol", always=("seed", "split"))


def how_it_is_scored(lab: Lab) -> None:
    """In one place, all that a course's instructions may fix."""
    with widgets.menu("Split and λ", "scoring_menu") as is_open:
        if not is_open:
            return
        curves.held_out(lab, "page_test_share")
        widgets.choice("Test rows and folds", "split", labels.SPLITS, key="page_split")
        widgets.integer("Seed, or random_state", "seed", 0, 2**32 - 1, key="page_seed")
        widgets.integer("Folds", "folds", 2, MOST_FOLDS, help="One for each row is leave-one-out.")
        widgets.typed("Ridge λ", "ridge", key="page_ridge")
        widgets.typed("Lasso λ", "lasso")


def _stopping_early(lab: Lab) -> Choice:
    return Choice(stopping_early(lab), {}, {})


def _choose(make: Callable[[Lab], Choice], lab: Lab) -> None:
    picture, stops, offers = lab.remember_view(lambda: make(lab))

    def turned(dial: str, place: float, _: float) -> None:
        if place in range(len(stops.get(dial, ()))):
            changes = dict(stops[dial][int(place)])
            if "features" in changes:
                choose_features(list(changes.pop("features")))
            state.change(**changes)

    present(lab, picture, turned)
    with presenting.notes(), st.container(horizontal=True, vertical_alignment="center"):
        keep_button(lab)
        for place, (label, changes) in enumerate(offers.items()):
            st.button(label, f"offer_{place}", on_click=state.change, kwargs=changes)


def _offer(name: str, title: str, place: int, make: Callable[[Lab], Choice], scope: Scope) -> None:
    view(
        "model",
        name,
        title,
        place,
        controls=how_it_is_scored,
        picture=lambda lab: make(lab).picture,
        example=CURVE,
        scope=scope,
        symbols=("λ (ridge)",),
    )(partial(_choose, make))


_offer("degree", "Degree", 4, by_degree, _VALIDATED)
_offer("penalty", "Ridge and lasso", 5, by_penalty, _VALIDATED)
_offer("more-rows", "More rows", 6, by_rows, _VALIDATED)
_offer("early-stopping", "Stopping early", 7, _stopping_early, _DESCENDED)
