"""What one visitor's session holds. Nothing here is shared between visitors."""

from collections.abc import Callable
from typing import Any, cast

import streamlit as st

from gd_ui.session.settings import Settings, from_link, to_link
from gd_ui.session.visit import Visit
from gd_ui.session.workspace import Workspace

MOST_LINKS = 100  # that Back can return to exactly


def workspace() -> Workspace:
    return cast(Workspace, st.session_state["workspace"])


def settings() -> Settings:
    """Those of the page on show."""
    return workspace().settings


def change(**changes: Any) -> None:
    """Each goes to its owner."""
    workspace().change(**changes)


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


def note_link() -> None:
    """Keeps the address bar's link if it is news: on arrival, or after the browser's Back."""
    link = _address_bar()
    written, written_for = st.session_state.get("written", (None, None))
    # A page switch empties the address bar, and a widget's change comes with an outdated one.
    went_back = bool(link and written is not None and link != written and settings() == written_for)
    if went_back or (written is None and "new link" not in st.session_state):
        st.session_state["new link"] = link
    st.session_state["went_back"] = went_back


def enter(page: str, redirect: Callable[[str, Settings], tuple[str, Settings]]) -> None:
    """Turns to the page, and opens any new link there. `redirect` may send that to another."""
    workspace().page = page
    if (link := st.session_state.pop("new link", None)) is None:
        return
    # A link spells α out, though the visitor may have left it to the lab.
    if earlier := st.session_state.get("links", {}).get((page, repr(link))):
        workspace().restore(page, *earlier)
        return
    linked, notices = from_link(link)
    for notice in notices:
        notify(notice)
    destination, linked = redirect(page, linked)
    workspace().open(destination, linked, names_data="data" in link)
    if destination != page:
        go_to(destination)
        st.session_state["written"] = link, settings()


def write_link(shown: Settings, is_by_hand: bool = False) -> None:
    # Rewriting an address that Back has just restored would trap the visitor on it.
    is_free = is_by_hand or not st.session_state["went_back"]
    # In a course page's frame, each new address would be a step in that page's history.
    if is_free and not st.context.is_embedded and (new := to_link(shown)) != _address_bar():
        st.query_params.from_dict(new)
    link = _address_bar()
    st.session_state["written"] = link, settings()
    if st.context.is_embedded:
        return
    links = st.session_state.setdefault("links", {})
    links[workspace().page, repr(link)] = settings(), workspace().current
    if len(links) > MOST_LINKS:
        del links[next(iter(links))]


def visit() -> Visit:
    return cast(Visit, st.session_state.setdefault("visit", Visit()))


def _address_bar() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
