"""What surrounds every page: navigation, the link, the sidebar and the handling of bad input."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gd_core import DataError
from gd_ui import intake, state, text
from gd_ui.lab import Lab, reconciled
from gd_ui.leaving import release_on_leaving, rerun_on_return
from gd_ui.sidebar import show_sidebar
from gd_ui.sidebar.data import take_new_upload
from gd_ui.site_map import HOME, PAGES
from gd_ui.top_bar import show_top_bar
from gd_ui.work import light_work

_MANNERS = Path(__file__).with_name("page_manners.js").read_text(encoding="utf-8")


@light_work()
def run_app() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state="auto")
    state.read_link()  # before the navigation appears, since a click on it empties the address
    page = _navigation()
    if destination := st.session_state.pop("go_to", None):
        st.switch_page(f"pages/{destination}.py")
    release_on_leaving(state.belongings())
    is_presenting = state.settings().present
    st.html(_styles(is_presenting))
    # One container, so that the page keeps its place, and its player, when a message comes or goes.
    messages = st.container(key="messages")
    with messages:
        take_new_upload()
        lab = reconciled()
        intake.note_choices()
    state.write_link(lab.pinned())
    if not is_presenting:
        show_sidebar(lab)
    with st.container(key="chrome"):
        show_top_bar(lab, page.url_path or HOME)
        rerun_on_return()
        st.components.v2.component("gd_manners", js=_MANNERS, isolate_styles=False)(key="manners")
    with messages:
        for message in state.take_notices():
            text.notice(message)
    st.session_state["lab"] = lab
    page.run()


def show_page(body: Callable[[Lab], None]) -> None:
    """Every page's last line. The body is a function so that its locals die with the run."""
    lab = st.session_state.pop("lab", None)
    if lab is None:
        # A deep link that is a fresh server's first request runs the page without app.py.
        state.read_link()
        _navigation()
        st.rerun()
    try:
        body(lab)
    except DataError as error:
        text.notice(str(error))


@cache
def _styles(is_presenting: bool) -> str:
    names = ["styles.css", *["presenting.css"] * is_presenting]
    sheets = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in names)
    return f"<style>{''.join(sheets)}</style>"


def _navigation() -> StreamlitPage:
    pages = [
        st.Page(f"pages/{name}.py", title=title, url_path=name)
        for name, title in PAGES.items()
        if name != HOME
    ]
    # Streamlit serves the default page at the root alone, so its own name needs a second entry.
    home = st.Page(f"pages/{HOME}.py", title=PAGES[HOME], url_path="home", default=True)
    by_name = st.Page(f"pages/{HOME}.py", title=PAGES[HOME], url_path=HOME, visibility="hidden")
    return st.navigation([home, *pages, by_name], position="top")
