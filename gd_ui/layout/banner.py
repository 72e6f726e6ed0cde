"""The verdict above the charts, with the button that cures a bad run."""

from typing import Any

import streamlit as st

from gd_core import Run
from gd_core.analysis.cure import COMFORTABLE, Cure, find_cure
from gd_ui.layout import presenting, text
from gd_ui.resources.heavy_jobs import UNASKED_SECONDS
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_view.wording.verdicts import Account, account_of, cure_label


def cure_for(run: Run) -> Cure | None:
    """A cure if the run went wrong, or converged far more slowly than it could."""
    if run.arrival is not None and run.arrival <= COMFORTABLE:
        return None
    cure = find_cure(run, UNASKED_SECONDS)
    if cure and run.arrival is not None and 5 * cure.iterations > run.arrival:
        return None
    return cure


def show_banner(lab: Lab, invite: bool = False) -> None:
    """With `invite`, a run that needs no cure leaves the button's place to the lessons."""
    account, label, changes = lab.share("advice", "run", lambda: _advice(lab))
    with st.container(horizontal=True, vertical_alignment="center", key="banner"):
        if presenting.is_held_back():
            text.verdict("plain", *presenting.INVITATION)
            return
        if presenting.is_spare():
            text.verdict(
                account.tone, account.headline, presenting.brief(account.text, account.gist)
            )
        else:
            text.verdict(account.tone, account.headline, account.said, account.more)
        if changes:
            st.button(label, key="cure", type="primary", on_click=state.change, kwargs=changes)
        elif invite and not presenting.is_spare():
            st.page_link("pages/lessons.py", label="New to this? Take the lessons →")


def _advice(lab: Lab) -> tuple[Account, str, dict[str, Any]]:
    """What happened, and the label and changes of any cure. It is shared, so it holds no run."""
    run = lab.run
    if (cure := cure_for(run)) is None:
        return account_of(run, None), "", {}
    return account_of(run, cure), cure_label(run, cure), changes_for(lab, cure)


def changes_for(lab: Lab, cure: Cure) -> dict[str, Any]:
    """The settings that the cure changes."""
    now, cured = vars(lab.spec) | vars(lab.plan), vars(cure.spec) | vars(cure.plan)
    changes = {name: value for name, value in cured.items() if value != now[name]}
    if "method" in changes:
        changes["method"] = cure.plan.method.name
    return changes | {"alpha": cure.alpha} | ({"axes": None} if "features" in changes else {})
