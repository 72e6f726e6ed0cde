"""What one visitor's session holds. Nothing here is shared between visitors."""

from dataclasses import replace
from typing import Any, cast

import streamlit as st

from gd_ui.session.settings import DEFAULTS, Settings, from_link, to_link
from gd_ui.session.visit import Visit

MOST_LINKS = 100  # that Back can return to exactly


def settings() -> Settings:
    return cast(Settings, st.session_state.get("settings", DEFAULTS))


def change(**changes: Any) -> None:
    st.session_state["settings"] = replace(settings(), **changes)


def go_to(page: str) -> None:
    """Switch page from a callback, where Streamlit's own call does nothing."""
    st.session_state["go_to"] = page


def notify(message: str) -> None:
    """Show a notice above the page until the visitor's next action."""
    st.session_state.setdefault("notices", []).append(message)


def has_notices() -> bool:
    return bool(st.session_state.get("notices"))


def take_notices() -> list[str]:
    return list(dict.fromkeys(st.session_state.pop("notices", [])))


def read_link() -> None:
    """Take the settings from the address bar on arrival, and after the browser's Back."""
    link = _address_bar()
    written, written_for = st.session_state.get("written", (None, None))
    # A page switch empties the address bar, and a widget's change comes with an outdated one.
    went_back = link and link != written and settings() == written_for
    if "settings" not in st.session_state or went_back:
        linked, notices = from_link(link)
        for notice in notices:
            notify(notice)
        # A link spells α out and leaves a typed table out, though she may have chosen otherwise.
        earlier = st.session_state.get("links", {}).get(repr(link), linked)
        table = (linked if linked.data == "typed" or not went_back else settings()).table
        st.session_state["settings"] = replace(earlier, table=table)
    st.session_state["went_back"] = went_back


def write_link(shown: Settings, is_by_hand: bool = False) -> None:
    # Rewriting an address that Back has just restored would trap the visitor on it.
    is_free = is_by_hand or not st.session_state["went_back"]
    # In a course page's frame, each new address would be a step in that page's history.
    if is_free and not st.context.is_embedded and (new := to_link(shown)) != _address_bar():
        st.query_params.from_dict(new)
    link = _address_bar()
    st.session_state["written"] = link, settings()
    links = st.session_state.setdefault("links", {})
    links[repr(link)] = settings()
    if len(links) > MOST_LINKS:
        del links[next(iter(links))]


def visit() -> Visit:
    return cast(Visit, st.session_state.setdefault("visit", Visit()))


def _address_bar() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
