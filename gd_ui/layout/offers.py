"""Advice under a picture, on columns that are nearly dependent or add nothing."""

from contextlib import suppress
from dataclasses import replace

import streamlit as st

from gd_core import DataError, Verdict
from gd_core.analysis.cure import centred_features, centring_cure, ridge_cure
from gd_core.phrases import listed, quoted
from gd_core.problem.formulas import degree_of
from gd_ui.layout import text
from gd_ui.layout.banner import changes_for
from gd_ui.layout.sidebar import curves
from gd_ui.layout.sidebar.data import choose_features
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_view.wording.numbers import number
from gd_view.wording.verdicts import centring_offer, cure_label, ridge_offer


def offer_ridge(lab: Lab) -> None:
    if offer := lab.share("ridge", "run", lambda: _ridge(lab)):
        _offer(*offer)


def _ridge(lab: Lab) -> tuple[str, str, dict[str, object], str] | None:
    """After a blow-up α is the trouble, and the banner has its cure."""
    cure = lab.run.verdict is not Verdict.DIVERGED and ridge_cure(lab.problem, lab.plan)
    if not cure:
        return None
    return cure_label(lab.run, cure), "add_ridge", changes_for(lab, cure), ridge_offer(cure)


def offer_centring(lab: Lab) -> None:
    if cure := lab.remember("centring", "run", lambda: centring_cure(lab.problem, lab.plan)):
        changes = changes_for(lab, cure)
        _offer("Centre the powers", "centre", changes, centring_offer(lab.features, cure))


def offer_powers_that_hold(lab: Lab) -> None:
    """Under a refusal: the same degree centred if that is enough, or else the highest that is."""
    if not (lab.uses("features") and lab.problem.design.formulas and lab.problem.loses_digits):
        return
    if offer := lab.remember("digits", "problem", lambda: _powers_that_hold(lab)):
        label, features = offer
        st.button(label, "centre", type="primary", on_click=choose_features, args=[features])


def _powers_that_hold(lab: Lab) -> tuple[str, list[str]] | None:
    frame, now = lab.dataset.table.frame, curves.degree(lab)
    centred = list(map(str, centred_features(lab.problem)))
    are_moved = tuple(centred) != lab.features
    with suppress(DataError):
        whole = replace(lab.spec, features=tuple(centred)).build(frame)
        for degree in range(now, 0, -1):
            higher = [name for name in centred if degree_of([name], frame.columns) > degree]
            if len(higher) < len(centred) and not whole.without(*higher).loses_digits:
                lowering = f", at degree {degree}" * (degree < now)
                label = f"Centre the powers{lowering}" if are_moved else f"Use degree {degree}"
                return label, [name for name in centred if name not in higher]
    return None


def _offer(label: str, key: str, changes: dict[str, object], why: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(label, key=key, on_click=state.change, kwargs=changes)
        text.aside(why)


def name_an_idle_power(lab: Lab) -> None:
    """Adding a power can change nothing that is seen, which looks like a fault."""
    if lab.problem.design.formulas and (
        told := lab.remember("idle", "problem", lambda: _idle(lab))
    ):
        text.aside(told)


def _idle(lab: Lab) -> str:
    problem, frame, degree = lab.problem, lab.dataset.table.frame, curves.degree(lab)
    lower = curves.features_of_degree(lab, degree - 1)
    added = [name for name in lab.features if name not in lower]
    if degree < 2 or not set(lower) < set(lab.features) or problem.n_parameters > 30:
        return ""
    with suppress(DataError):
        now, before = problem.bowl.lowest, problem.without(*added).bowl.lowest
        if not now > 0.97 * before:
            return ""
        told = (
            f"{listed(map(quoted, added), 3)} hardly helps: the lowest cost is {number(now, 4)}, "
            f"against {number(before, 4)} without. The rows do not bend that way."
        )
        if len(frame) <= 10_000:
            higher = replace(lab.spec, features=curves.features_of_degree(lab, degree + 1))
            if (then := higher.build(frame).bowl.lowest) < 0.8 * now:
                told += f" Degree {degree + 1} allows one more bend, and costs {number(then, 4)}."
        return told
    return ""
