"""The link in the browser's address bar: read on arrival and after Back, and kept up to date."""

import streamlit as st

from gd_core.phrases import quoted
from gd_ui.links.format import Link, from_link, to_link
from gd_ui.links.released import translated, unknown
from gd_ui.session.settings import Settings
from gd_ui.session.state import go_to, notify, settings, visit, workspace

MOST_LINKS = 100  # that Back can return to exactly


def note_link() -> None:
    """Keeps the address bar's link if it is news: on arrival, or after the browser's Back."""
    link = _address_bar()
    written, written_for = st.session_state.get("written", (None, None))
    # A page switch empties the address bar, and a widget's change comes with an outdated one.
    went_back = bool(link and written is not None and link != written and settings() == written_for)
    if went_back or (written is None and "new link" not in st.session_state):
        st.session_state["new link"] = link
    st.session_state["went_back"] = went_back


def enter(page: str) -> None:
    """Turns to the page, and opens any new link there. A released link may lead to another."""
    link = st.session_state.pop("new link", None)
    destination, today = translated(page, link or {})
    workspace().page = destination
    if link is None and destination == page:
        return
    st.session_state.setdefault("arrived at", destination)
    st.session_state.setdefault("arrived by", link if destination == page else today)
    # A link spells α out, though the visitor may have left it to the lab.
    if earlier := st.session_state.get("links", {}).get((page, repr(link))):
        _name_another_copy(*earlier)
        workspace().restore(page, *earlier)
        return
    linked, notices = from_link(today)
    for notice in (*notices, *unknown(link or {})):
        notify(notice)
    if link is None:
        workspace().change(tab=linked.tab)
    else:
        workspace().open(destination, linked, names_data="data" in today)
    if destination != page:
        go_to(destination)
        st.session_state["written"] = link, settings()


def _name_another_copy(wanted: Settings, key: str) -> None:
    """Back and Forward can lead from a file to the copy that it updated, and back again."""
    table = workspace().tables.get(key)
    if table and wanted.digest and (now := table.values.get("digest")) not in (None, wanted.digest):
        held = list(visit().uploads)  # the latest last
        is_newer = now in held and wanted.digest in held[held.index(now) :]
        notify(f"Now showing the {'newer' if is_newer else 'older'} copy, {quoted(wanted.file)}.")


def arrive_again() -> None:
    """Opens the session's first link once more, now in a workspace that was brought back."""
    st.session_state["new link"] = st.session_state.get("arrived by") or {}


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


def _address_bar() -> Link:
    return {name: st.query_params.get_all(name) for name in st.query_params}
