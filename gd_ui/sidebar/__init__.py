"""The sidebar, the same on every page."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_ui.lab import Lab
from gd_ui.sidebar import alpha, data, folded


def show_sidebar(lab: Lab) -> None:
    with st.sidebar:
        # One container, or a control that comes or goes would move the folds below and shut them.
        # Each control appears as far as the data allows; the page says what is wrong.
        with st.container(), contextlib.suppress(DataError):
            data.source(lab)
            data.columns(lab)
            data.scaling(lab)
            alpha.learning_rate(lab)
        folded.method_and_stopping(lab)
        folded.conventions(lab)
