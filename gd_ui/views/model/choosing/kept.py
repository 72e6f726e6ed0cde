"""Models kept for comparing. In a link each is "1:", its version, and then its own settings."""

from dataclasses import replace
from urllib.parse import parse_qs, urlencode

import streamlit as st

from gd_core import DataError
from gd_ui.links.format import from_link, to_link
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import RUN
from gd_ui.session.settings import DEFAULTS, Settings

VERSION, MOST_KEPT, LONGEST = "1", 8, 3_000
_OF_A_MODEL = frozenset({"target", "features", "scaling", "ddof", "intercept", "ridge", "lasso"})
_OF_A_DESCENT = _OF_A_MODEL | RUN | {"cost"}


def written(lab: Lab, by_descent: bool = False) -> str:
    """The rows, the split and the folds are no part of it: all kept models share the table's."""
    own = replace(lab.settings, target=lab.target, features=lab.features)
    if by_descent:
        own = replace(own, alpha=lab.alpha, lasso=0.0)
    names = _OF_A_DESCENT if by_descent else _OF_A_MODEL
    link = to_link(replace(DEFAULTS, **{name: getattr(own, name) for name in names}))
    del link["data"], link["seed"]
    return f"{VERSION}:{urlencode(link, doseq=True, safe='^*(),')}"


def settings_of(text: str, table: Settings) -> Settings:
    """A model that has an α was found by descent, and any other exactly."""
    version, _, link = text.partition(":")
    own, notices = from_link(parse_qs(link))
    if version != VERSION or notices:
        raise DataError("It was changed on its way, or needs a newer lab.")
    return replace(table, **{name: getattr(own, name) for name in _OF_A_DESCENT})


def keep_button(lab: Lab, by_descent: bool = False) -> None:
    text, kept = written(lab, by_descent), lab.settings.kept

    def keep() -> None:
        if len(kept) >= MOST_KEPT:
            state.notify(f"It was not kept, as {MOST_KEPT} is the most. Remove one under Compare.")
        elif len(text) > LONGEST:
            state.notify("It was not kept, as its features' names are too long for a link.")
        else:
            state.change(kept=(*kept, text))

    label = "Keep its descent too" if by_descent else "Keep this model"
    st.button(
        f"Kept as model {kept.index(text) + 1}" if text in kept else label,
        f"keep_{'descent' if by_descent else 'exact'}",
        on_click=keep,
        disabled=text in kept,
        type="secondary" if by_descent else "primary",
    )
