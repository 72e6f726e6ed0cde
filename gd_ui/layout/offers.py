"""What is offered where columns are nearly dependent: centring for powers, and otherwise ridge."""

import streamlit as st

from gd_core.analysis.cure import centring_cure, ridge_cure
from gd_ui.layout import text
from gd_ui.layout.banner import changes_for
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_view.wording.verdicts import centring_offer, ridge_offer


def offer_ridge(lab: Lab) -> None:
    if cure := lab.remember("ridge", "run", lambda: ridge_cure(lab.problem, lab.plan)):
        _offer("Add ridge", "add_ridge", changes_for(lab, cure), ridge_offer(cure))


def offer_centring(lab: Lab) -> None:
    if cure := lab.remember("centring", "run", lambda: centring_cure(lab.problem, lab.plan)):
        changes = changes_for(lab, cure)
        _offer("Centre the powers", "centre", changes, centring_offer(lab.features, cure))


def _offer(label: str, key: str, changes: dict[str, object], why: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, key=key, on_click=state.change, kwargs=changes)
        text.aside(why)
