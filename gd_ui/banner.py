"""The verdict above the charts, with the button that cures a bad run."""

import streamlit as st

from gd_core import Run
from gd_core.cure import COMFORTABLE, Cure, find_cure
from gd_ui import state, text
from gd_ui.lab import Lab
from gd_ui.wording.verdicts import account_of, cure_label
from gd_ui.work import UNASKED_SECONDS


def cure_for(lab: Lab, run: Run) -> Cure | None:
    """A cure if the run went wrong, or converged far more slowly than it could."""
    if run.arrival is not None and run.arrival <= COMFORTABLE:
        return None
    cure = find_cure(run, lab.settings.start, UNASKED_SECONDS)
    if cure and run.arrival is not None and 5 * cure.iterations > run.arrival:
        return None
    return cure


def show_banner(lab: Lab, invite: bool = False) -> None:
    """With `invite`, a run that needs no cure leaves the button's place to the lessons."""
    outcome = lab.outcome
    run = outcome.run
    cure = state.remember("cure", run, lambda: cure_for(lab, run))
    with st.container(horizontal=True, vertical_alignment="center", key="banner"):
        account = account_of(run, lab.settings.start, cure, outcome.caveat)
        text.verdict(account.verdict, account.headline, account.text)
        if cure:
            st.button(
                cure_label(run, cure),
                key="cure",
                type="primary",
                on_click=_apply,
                args=(lab, cure),
            )
        elif invite and not lab.settings.present:
            st.page_link("pages/lessons.py", label="New to this? Take the lessons →")


def _apply(lab: Lab, cure: Cure) -> None:
    state.change(
        alpha=cure.alpha, scaling=cure.scaling, method=cure.method, stop="auto", max_iter=None
    )
    if cure.drop:
        kept = tuple(name for name in lab.features if name not in cure.drop)
        state.change(features=kept, start="zeros", axes=None)
