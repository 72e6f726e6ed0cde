"""The buttons at the top right, and what stands in for the sidebar when presenting."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_ui import state, text
from gd_ui.lab import Lab
from gd_ui.sharing import share
from gd_ui.sidebar import alpha, data
from gd_ui.site_map import HOME, PAGES
from gd_ui.wording.symbols import ON_PAGE, explained

STEERED_PAGES = (HOME, "learning_rate", "scaling", "methods", "model")


def show_top_bar(lab: Lab, page: str) -> None:
    is_presenting = lab.settings.present
    with st.container(horizontal=True, key="top_bar", width="content", gap="small"):
        if is_presenting:
            with st.popover("Pages", type="tertiary"):
                for name, title in PAGES.items():
                    st.page_link(f"pages/{name}.py", label=title)
        with st.popover("Symbols", type="tertiary"):
            text.table(["Symbol", "Meaning"], explained(ON_PAGE[page], lab.symbol), words=2)
        is_sharing = st.button("Share", key="share", type="tertiary")
        st.button(
            "Leave" if is_presenting else "Present",
            key="present",
            type="tertiary",
            on_click=lambda: state.change(present=not is_presenting),
        )
    if is_presenting and page in STEERED_PAGES:
        with st.container(horizontal=True, key="remote"), contextlib.suppress(DataError):
            data.scaling(lab)
            alpha.slider(lab)
    elif page == HOME:
        # Shown only on a phone, where the open sidebar would hide what α does.
        with st.container(key="pocket"), contextlib.suppress(DataError):
            alpha.slider(lab, "alpha_pocket")
    if is_sharing:
        share(page, lab.pinned())
