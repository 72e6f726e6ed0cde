"""What surrounds every page: navigation, the link, the sidebar and the handling of bad input."""

import gc
from collections.abc import Callable
from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.navigation.page import StreamlitPage

from gd_core import DataError
from gd_ui import state, text
from gd_ui.lab import Lab, reconciled
from gd_ui.sidebar import show_sidebar
from gd_ui.sidebar.data import take_new_upload
from gd_ui.site_map import PAGES


def run_app() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state="auto")
    page = _navigation()
    _freeze_imports()
    state.read_link()
    st.html(stylesheet("styles.css"))
    # One container, so that the page keeps its place, and its player, when a message comes or goes.
    messages = st.container(key="messages")
    with messages:
        take_new_upload()
        lab = reconciled()
    state.write_link(lab.pinned())
    show_sidebar(lab)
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
        _navigation()
        st.rerun()
    try:
        body(lab)
    except DataError as error:
        text.notice(str(error))


@cache
def stylesheet(name: str) -> str:
    return f"<style>{Path(__file__).with_name(name).read_text(encoding='utf-8')}</style>"


def _navigation() -> StreamlitPage:
    pages = [
        st.Page(f"pages/{name}.py", title=title, url_path=name, default=name == "descend")
        for name, title in PAGES.items()
    ]
    return st.navigation(pages, position="top")


@cache
def _freeze_imports() -> None:
    # Otherwise every full collection walks all of pandas, SciPy and Streamlit again.
    gc.collect()
    gc.freeze()
