"""What scaling does to the bowl, and what it cannot do."""

import streamlit as st

from gd_ui import widgets
from gd_ui.comparisons import scaling as views
from gd_ui.comparisons.racing import present
from gd_ui.lab import Lab
from gd_ui.shell import show_page
from gd_ui.site_map import RACES

VIEWS = {"bowls": views.bowls, "formulas": views.formulas, "limits": views.limits}


def scaling(lab: Lab) -> None:
    with st.container(horizontal=True, horizontal_alignment="distribute", key="toolbar"):
        view = widgets.view_switch("scaling")
        if view == "bowls":
            widgets.switch("Learning rate", "race", RACES["bowls"])
    present(lab.remember(lambda: VIEWS[view](lab)))


show_page(scaling)
