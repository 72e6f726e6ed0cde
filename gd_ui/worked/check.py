"""Check my work: the student's own numbers over the right ones."""

import streamlit as st

import gd_core as gd
from gd_core.teaching.printed import MOST_CHARACTERS
from gd_ui import text
from gd_ui.charts.checked import checked_show
from gd_ui.lab import Lab
from gd_ui.player.component import play
from gd_ui.wording import labels
from gd_ui.wording.mistakes import advice
from gd_ui.wording.numbers import counted, exact, vector
from gd_ui.work import progress


def check_my_work(lab: Lab) -> None:
    entry, result = st.columns([2, 3], gap="large")
    with entry:
        kind = st.segmented_control(
            "What you have",
            ["Coefficients", "Costs"],
            default="Coefficients",
            required=True,
            key="pasted_kind",
            persist_state="session",
        )
        pasted = st.text_area(
            "Paste them as they were printed, one iteration after another",
            key="pasted",
            height=190,
            max_chars=MOST_CHARACTERS,
            placeholder="[0.07 0.1533 0.1567]\n[0.1331 0.2913 0.2980]",
            persist_state="session",
        )
        st.button("Check", type="primary")  # leaving the box sends it; the button invites that
        text.aside(_assumed(lab))
    with result:
        if pasted.strip():
            _show_diagnosis(lab, pasted, kind == "Costs")
        else:
            text.say(
                "Set the sidebar to your exercise and paste your numbers. If they are wrong, the "
                "lab looks for the mistake that would give exactly those."
            )


def _assumed(lab: Lab) -> str:
    settings = lab.settings
    scaling = labels.scaling_formula(settings.scaling, settings.intercept)
    return (
        f"Checked against batch descent with α = {exact(lab.alpha)}, features {scaling}, "
        f"J = {labels.COSTS[settings.cost]}, from {vector(lab.start)}"
        f"{', the intercept first' * settings.intercept}."
    )


def _show_diagnosis(lab: Lab, pasted: str, are_costs: bool) -> None:
    def diagnose() -> gd.Diagnosis:
        betas, costs = (None, pasted) if are_costs else (pasted, None)
        with progress("Checking…", heavy=len(pasted) > 2000):
            return gd.diagnose(lab.problem, lab.alpha, betas, costs, lab.start)

    found = lab.remember(diagnose, pasted, are_costs)
    if found.first_wrong is None:
        checked = counted(len(found.steps), "cost" if are_costs else "row")
        detail = f"{checked} checked, to the precision you typed."
        if not found.steps.any():
            detail = "That is only the start, though: paste the iterations after it too."
        text.verdict("converged", "Correct", detail)
    else:
        row = list(found.steps).index(found.first_wrong)
        yours, right = (vector(rows[row], 6) for rows in (found.given, found.expected))
        detail = f"You have {yours}; it should be {right}."
        text.verdict("diverged", f"First wrong at iteration {found.first_wrong:,}", detail)
    play(checked_show(lab.problem, found, are_costs, lab.symbol), height=340)
    if len(found.mistakes) > 1:
        text.say("Each of these gives exactly your numbers. More iterations may tell them apart.")
    for name in found.mistakes:
        title, fix = advice(name, lab.problem)
        text.heading(f"{title} ({name})")
        text.say(fix)
    if not found.correct and not found.mistakes:
        text.say(
            "No known mistake gives these numbers. Make sure the sidebar matches your exercise, "
            "then compare that step under “One iteration”."
        )
