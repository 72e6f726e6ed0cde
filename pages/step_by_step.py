"""The arithmetic on the visitor's own table, and a check of her own."""

import streamlit as st

from gd_core.methods import MAX_ITERATIONS
from gd_ui import widgets
from gd_ui.lab import Lab
from gd_ui.shell import show_page
from gd_ui.worked import views
from gd_ui.worked.check import check_my_work

VIEWS = {
    "iteration": views.iteration,
    "scale": views.scaling,
    "solve": views.normal_equation,
    "derivation": views.derivation,
    "check": check_my_work,
}


def step_by_step(lab: Lab) -> None:
    with st.container(horizontal=True, key="toolbar"):
        view = widgets.view_switch("step_by_step")
        st.space("stretch")
        if view in ("iteration", "derivation"):
            widgets.integer("Iteration", "iteration", 1, MAX_ITERATIONS, width=175)
        if view != "check":
            widgets.integer("Decimals", "decimals", 0, 10, width=165)
    VIEWS[view](lab)


show_page(step_by_step)
