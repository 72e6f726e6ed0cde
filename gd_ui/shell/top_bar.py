"""The buttons at the top right, and what stands in for the sidebar when presenting."""

import contextlib
from functools import partial

import streamlit as st

from gd_core import DataError
from gd_ui.classroom.hosting import room_button
from gd_ui.layout import presenting, text, widgets
from gd_ui.layout.sidebar import alpha, data
from gd_ui.layout.site_map import HOME, PAGES, view_shown
from gd_ui.session import state, tables
from gd_ui.session.lab import Lab
from gd_ui.shell.sharing import share
from gd_view.wording.symbols import ON_PAGE, explained


def show_top_bar(lab: Lab, page: str) -> list[alpha.Control]:
    """All but any control of α, which is left to the caller."""
    controls: list[alpha.Control] = []
    is_presenting = lab.settings.present
    with st.container(horizontal=True, key="top_bar", width="content", gap="small"):
        if page == "lessons":
            room_button()
        if is_presenting:
            # A new key on each page, so that the menu does not stay open over the chosen one.
            with st.popover("Pages", type="tertiary", key=f"pages_from_{page}"):
                for name, title in PAGES.items():
                    st.page_link(f"pages/{name}.py", label=title)
            st.button("Notes", "notes_button", type="tertiary")
        else:
            with st.popover("Symbols", type="tertiary"):
                show_symbols(lab, page)
        opening = {"is sharing": True}
        st.button(
            "Share", "share", type="tertiary", on_click=st.session_state.update, args=[opening]
        )
        st.button(
            "Leave" if is_presenting else "Present",
            key="leave" if is_presenting else "present",  # or Space would press it again
            type="tertiary",
            on_click=lambda: state.change(present=not is_presenting),
        )
    if is_presenting:
        controls += _remote(lab, page)
    elif page == HOME and lab.uses("alpha"):
        # Shown only on a phone, where the open sidebar would hide what α does.
        controls.append((st.container(key="pocket"), partial(alpha.slider, key="alpha_pocket")))
    if st.session_state.pop("is sharing", False):
        share(page, lab)
    return controls


def embedded_alpha(lab: Lab, page: str) -> list[alpha.Control]:
    """In another site's frame there is the figure, and α if that moves it."""
    return [(st.container(key="embedded_alpha"), alpha.slider)] if lab.uses("alpha") else []


def show_symbols(lab: Lab, page: str) -> None:
    symbols = dict.fromkeys([*ON_PAGE[page], *view_shown(page, lab.settings).symbols])
    text.table(["Symbol", "Meaning"], explained(symbols, lab.symbol), words=2)


def _remote(lab: Lab, page: str) -> list[alpha.Control]:
    """The controls that act on the view, in place of the sidebar."""
    controls: list[alpha.Control] = []
    is_on_paper = page in ("step_by_step", "homework")
    with st.container(horizontal=True, key="remote"):
        if lab.uses("data"):
            with widgets.menu("Table", "table_menu") as is_open, contextlib.suppress(DataError):
                if is_open:
                    _table(lab, is_on_paper)
        if lab.uses("scaling"):
            data.scaling(lab)
        if lab.uses("alpha") and not is_on_paper:
            controls.append((st.container(key="remote_alpha"), alpha.slider))
        if page == presenting.GUESSED_PAGE:
            widgets.toggle("Guess first", "guess")
    return controls


def _table(lab: Lab, is_on_paper: bool) -> None:
    data.source(lab)
    if is_on_paper and lab.settings.data != "typed":
        label = "Type an exam question"
        st.button(label, key="exam_presented", on_click=tables.choose, args=[tables.EXAMPLE])
    data.columns(lab)
    if is_on_paper and lab.uses("alpha"):
        widgets.typed("Learning rate α", "alpha", lab.alpha)
        widgets.typed("Start", "start", help="zeros, or one value for each coefficient.")
