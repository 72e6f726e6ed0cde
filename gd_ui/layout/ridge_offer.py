"""Ridge, offered where columns are nearly dependent."""

import streamlit as st

from gd_core.analysis.cure import ridge_cure
from gd_ui.layout import text
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_view.wording.verdicts import ridge_offer


def offer_ridge(lab: Lab) -> None:
    if cure := lab.remember("ridge", "run", lambda: ridge_cure(lab.problem, lab.plan)):
        changes = {
            name: value
            for name, value in vars(cure.plan).items()
            if value != getattr(lab.plan, name)
        }
        with st.container(horizontal=True, vertical_alignment="center"):
            st.button(
                "Add ridge",
                key="add_ridge",
                on_click=state.change,
                kwargs=changes | {"alpha": cure.alpha},
            )
            text.aside(ridge_offer(cure))
