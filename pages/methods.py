"""Other ways down, and the way that needs no descent at all."""

import streamlit as st

from gd_ui import widgets
from gd_ui.comparisons import methods as views
from gd_ui.comparisons.racing import present
from gd_ui.lab import Lab
from gd_ui.shell import show_page
from gd_ui.site_map import RACES

VIEWS = {
    "methods": views.five_methods,
    "normal": views.normal_equation,
    "timing": views.counted_operations,
}


def methods(lab: Lab) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", key="toolbar"):
        view = widgets.view_switch("methods")
        if view in RACES:
            widgets.switch("Compare", "race", RACES[view])
        is_timed = view == "timing" and st.toggle("Time both", key="time")
    if is_timed and "timings" not in st.session_state:
        st.session_state["timings"] = views.timed()
    present(st.session_state["timings"] if is_timed else lab.remember(lambda: VIEWS[view](lab)))


show_page(methods)
