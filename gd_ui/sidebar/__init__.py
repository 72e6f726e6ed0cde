"""The sidebar, the same on every page."""

import contextlib

import streamlit as st

from gd_core import DataError
from gd_ui.lab import Lab
from gd_ui.sidebar import alpha, data, folded


def show_sidebar(lab: Lab) -> None:
    with st.sidebar:
        data.source(lab)
        # Each control appears as far as the data allows; the page says what is wrong.
        with contextlib.suppress(DataError):
            data.columns(lab)
            data.scaling(lab)
            alpha.learning_rate(lab)
        folded.method_and_stopping(lab)
        folded.conventions(lab)
