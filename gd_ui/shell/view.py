"""A page's view, with its tabs, its folded sections and the settings that act on it."""

from contextlib import suppress

import streamlit as st

from gd_core import DataError
from gd_ui.layout import presenting, text, widgets
from gd_ui.layout.in_effect import name_what_acts
from gd_ui.layout.offers import offer_powers_that_hold
from gd_ui.layout.player import present
from gd_ui.layout.site_map import View, view_shown, views
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.shell.top_bar import show_symbols


def show_view(page: str, lab: Lab) -> None:
    with st.container(), presenting.with_notes():
        try:
            _show(page, lab)
        except DataError as error:
            text.notice(str(error))
            with suppress(DataError):
                offer_powers_that_hold(lab)


def _show(page: str, lab: Lab) -> None:
    offered, shown = views()[page], view_shown(page, lab.settings)
    # Where there is room for one picture, an open section takes the view's place.
    instead = lab.settings.section if presenting.is_spare() else None
    if len(offered) > 1:
        with st.container(horizontal=True, vertical_alignment="center", key="toolbar"):
            widgets.switch("View", "tab", {name: one.title for name, one in offered.items()})
            if instead:
                st.space("stretch")
                _section_button(f"{shown.folds[instead].title} ✕", None)
            elif shown.controls:
                st.space("stretch")
                shown.controls(lab)
    name_what_acts(lab)
    if instead:
        _draw_fold(shown, instead, lab)
    elif presenting.is_spare():
        shown.draw(lab)
    else:
        _show_with_folds(shown, lab)
    if lab.settings.present:
        with presenting.notes():
            for name, fold in shown.folds.items():
                _section_button(fold.title, name)
            show_symbols(lab, page)


def _section_button(label: str, name: str | None) -> None:
    st.button(label, f"show_section_{name}", on_click=state.change, kwargs={"section": name})


def _show_with_folds(shown: View, lab: Lab) -> None:
    def show_fold(name: str) -> None:
        title, starts_open = shown.folds[name].title, lab.settings.section == name
        with widgets.fold(title, f"view_fold_{name}", starts_open) as is_open:
            if is_open:
                _draw_fold(shown, name, lab)

    # A picture that the link asks for must not lie below the screen.
    asked = [n for n, fold in shown.folds.items() if fold.picture and n == lab.settings.section]
    for name in asked:
        show_fold(name)
    shown.draw(lab)
    for name in shown.folds:
        if name not in asked:
            show_fold(name)


def _draw_fold(shown: View, name: str, lab: Lab) -> None:
    fold = shown.folds[name]
    lab = Lab(state.settings(), lab.visit, shown.scope_for(state.settings(), name))
    try:
        if fold.draw:
            fold.draw(lab)
        elif make := fold.picture:
            present(lab, lab.remember_view(lambda: make(lab), name=name, slot=name), key=name)
    except DataError as error:
        text.notice(str(error))
