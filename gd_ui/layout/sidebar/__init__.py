"""The sidebar: the controls that act on the view, always in the same order."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_ui.layout.sidebar import alpha, curves, data, rare_options
from gd_ui.layout.site_map import LECTURERS, PAGES
from gd_ui.session.lab import Lab


def show_sidebar(lab: Lab) -> list[alpha.Control]:
    """All but the control of α, which is left to the caller."""
    controls = []
    with st.sidebar:
        # One container, or a control that comes or goes would move the folds below and shut them.
        # Each control appears as far as the data allows; the page says what is wrong.
        with st.container(), contextlib.suppress(DataError):
            if lab.uses("data"):
                data.source(lab)
                data.columns(lab)
            if lab.uses("scaling"):
                data.scaling(lab)
            if lab.uses("alpha"):
                controls.append(alpha.learning_rate(lab))
        rare_options.method_and_stopping(lab)
        curves.curves_and_overfitting(lab)
        rare_options.conventions(lab)
        st.page_link(f"pages/{LECTURERS}.py", label=PAGES[LECTURERS])
    return controls
