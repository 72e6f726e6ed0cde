"""What α does: a race, a slider through the cliff, the valley, the reason, and when to stop."""

import streamlit as st

from gd_ui import text, widgets
from gd_ui.comparisons import learning_rate as views
from gd_ui.comparisons.racing import present
from gd_ui.lab import Lab
from gd_ui.shell import show_page
from gd_ui.site_map import RACES

VIEWS = {
    "race": views.race,
    "drag": views.drag,
    "cliff": views.cliff,
    "why": views.why,
    "stopping": views.stopping,
}


def learning_rate(lab: Lab) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", key="toolbar"):
        view = widgets.view_switch("learning_rate")
        if view == "race" and widgets.switch("Race", "race", RACES["race"]) == "typed":
            widgets.typed("Learning rates", "alphas", placeholder="0.01, 0.1, 1", width=320)
        if view == "stopping":
            widgets.typed("Tolerance", "tol", key="page_tol", width=200)
    present(lab.remember(lambda: VIEWS[view](lab)))
    if lab.settings.method != "batch":
        text.aside("This page shows batch descent, whichever method the sidebar has.")


show_page(learning_rate)
