"""What surrounds every page: navigation, the link, the sidebar and the handling of bad input."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import streamlit as st

from gd_core import DataError
from gd_ui import static_files, streamlit_internals
from gd_ui.layout import text
from gd_ui.layout.sidebar import show_sidebar
from gd_ui.layout.sidebar.alpha import Control
from gd_ui.layout.sidebar.data import take_new_upload
from gd_ui.layout.site_map import HOME, PAGES, TOP_BAR, name_and_example, view_shown, views
from gd_ui.links import address_bar
from gd_ui.links.format import ignored
from gd_ui.links.released import LEADS
from gd_ui.resources.absent_visitors import release_on_leaving, rerun_on_return
from gd_ui.resources.scheduler import SCHEDULER
from gd_ui.session import state
from gd_ui.session.lab import Lab, reconciled
from gd_ui.session.workspace import Workspace
from gd_ui.shell.reloading import keep_key_in_the_tab, tab_key
from gd_ui.shell.top_bar import embedded_alpha, show_top_bar
from gd_ui.shell.view import show_view
from gd_view.player import assets


@dataclass
class Surroundings:
    """What a run of the whole app has drawn around the page."""

    lab: Lab
    controls: list[Control]  # of α, still to be drawn
    has_notices: bool
    is_filled: bool = False


@SCHEDULER.turn()
def run_app() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state="auto")
    static_files.register()
    page = _navigation()
    address_bar.enter(name := page.url_path or HOME)
    if destination := st.session_state.pop("go_to", None):
        st.switch_page(f"pages/{destination}.py")
    release_on_leaving(state.visit(), tab_key())
    mode = (
        "embedded" if st.context.is_embedded else "presenting" if state.settings().present else None
    )
    st.html(_styles(mode))
    # One container, so that the page keeps its place, and its player, when a message comes or goes.
    messages = st.container(key="messages")
    with messages:
        take_new_upload()
        _drop_what_does_not_exist(name)
        lab = reconciled(view_shown(name, state.settings()).scope_for(state.settings()))
    address_bar.write_link(lab.pinned())
    controls = [] if mode else show_sidebar(lab)
    with st.container(key="chrome"):
        controls += (embedded_alpha if mode == "embedded" else show_top_bar)(lab, name)
        rerun_on_return()
        keep_key_in_the_tab()
        static_files.component("page")(key="page_script", data=streamlit_internals.SELECTORS)
    notices = state.take_notices()
    with messages:
        for message in notices:
            text.notice(message)
    st.session_state["surroundings"] = Surroundings(lab, controls, bool(notices))
    page.run()


def show_page(page: str) -> None:
    """All that a file in pages/ does."""
    around = st.session_state.pop("surroundings", None)
    if around is None:
        # Where app.py is run as a plain script, a deep link can run the page without it.
        _navigation()
        st.rerun()
    if page == HOME and not around.lab.settings.tab:
        _show_home(around)
    else:
        _show_what_follows_alpha(page, around.lab, around.controls)


@st.fragment
def _show_home(around: Surroundings) -> None:
    """A class moves α here, so that reruns this alone. Any other change reruns everything."""
    if not around.is_filled:
        around.is_filled = True
        _show_what_follows_alpha(HOME, around.lab, around.controls)
        return
    is_alpha_alone = replace(around.lab.settings, alpha=state.settings().alpha) == state.settings()
    if not is_alpha_alone or around.has_notices or state.has_notices():
        st.rerun()
    with SCHEDULER.turn():
        lab = Lab(state.settings(), state.visit())
        address_bar.write_link(lab.pinned(), is_by_hand=True)
        _show_what_follows_alpha(HOME, lab, around.controls)


def _show_what_follows_alpha(page: str, lab: Lab, controls: list[Control]) -> None:
    for place, draw in controls:
        with place, suppress(DataError):  # the page says what is wrong
            draw(lab)
    show_view(page, lab)


def _drop_what_does_not_exist(page: str) -> None:
    space, settings = state.workspace(), state.settings()
    given = {"tab": space.tabs.get(page), "section": settings.section}
    for name, known in (("tab", views()[page]), ("section", view_shown(page, settings).folds)):
        if given[name] and given[name] not in known:
            choice = ", ".join(filter(None, known))
            state.notify(ignored(name, given[name], f"one of {choice}" if choice else "left out"))
            state.change(**{name: None})


@cache
def _styles(mode: str | None) -> str:
    files = sorted(Path(__file__).parent.glob("*.css"))
    own = "".join(file.read_text(encoding="utf-8") for file in files)
    return f"<style>{assets.read(assets.PALETTE)}{own}{streamlit_internals.styles(mode)}</style>"


def _first_visits() -> dict[tuple[str, str], dict[str, int]]:
    """Practice begins at its first level, though a link that names none means its last."""
    return {("homework", "practice"): {"level": 1}}


def _navigation() -> st.Page:
    if "workspace" not in st.session_state:
        st.session_state["workspace"] = Workspace(name_and_example, HOME, views=_first_visits())
    address_bar.note_link()  # first, since a click on the navigation empties the address
    # Streamlit serves the default page at the root alone, so its own name needs a second entry.
    home = st.Page(f"pages/{HOME}.py", title=PAGES[HOME], url_path="home", default=True)
    others = [
        st.Page(
            f"pages/{name}.py",
            title=PAGES.get(name, PAGES[HOME]),
            url_path=name,
            visibility="visible" if name in TOP_BAR and name != HOME else "hidden",
        )
        for name in dict.fromkeys([*PAGES, *LEADS])
    ]
    return st.navigation([home, *others], position="top")
