"""Check my work: the student's own numbers over the right ones."""

import streamlit as st

import gd_core as gd
from gd_core.teaching.printed import MOST_CHARACTERS, has_coefficients_and_costs
from gd_ui.layout import text
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session.heavy_jobs import progress
from gd_ui.session.lab import Lab
from gd_view.charts.checked import checked_show
from gd_view.wording import labels
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import counted, exact, vector


@view("step_by_step", "check", "Check my work", 5)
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
    features = "unscaled features" if settings.scaling == "none" else f"features as {scaling}"
    return (
        f"Checked against batch descent with α = {exact(lab.alpha)}, {features}, "
        f"J = {labels.COSTS[settings.cost]}, from {vector(lab.start)}"
        f"{', the intercept first' * settings.intercept}."
    )


def _most_telling(lab: Lab, pasted: str, are_costs: bool) -> tuple[gd.Diagnosis, bool, str]:
    """The diagnosis to show, whether it is of costs, and why if that is not what was asked for."""

    def attempt(as_costs: bool) -> gd.Diagnosis | gd.DataError:
        betas, costs = (None, pasted) if as_costs else (pasted, None)
        try:
            return gd.diagnose(lab.problem, lab.alpha, betas, costs, lab.start)
        except gd.DataError as error:
            return gd.DataError(str(error))

    def explains(found: gd.Diagnosis | gd.DataError) -> bool:
        return isinstance(found, gd.Diagnosis) and (found.correct or bool(found.mistakes))

    with progress("Checking…", heavy=len(pasted) > 2000):
        asked, other = attempt(are_costs), attempt(not are_costs)
    kind, other_kind = ("costs", "coefficients") if are_costs else ("coefficients", "costs")
    if isinstance(other, gd.Diagnosis):
        if has_coefficients_and_costs(pasted):
            if isinstance(asked, gd.Diagnosis) and asked.correct and not other.correct:
                return other, not are_costs, f"Your {kind} are right, but not the {other_kind}."
        elif explains(other) and not explains(asked):
            return other, not are_costs, f"These look like {other_kind}, and were checked as such."
    if isinstance(asked, gd.DataError):
        raise asked
    return asked, are_costs, ""


def _show_diagnosis(lab: Lab, pasted: str, wants_costs: bool) -> None:
    found, are_costs, remark = lab.remember_view(
        lambda: _most_telling(lab, pasted, wants_costs), pasted, wants_costs
    )
    if remark:
        text.notice(remark)
    if found.first_wrong is None:
        checked = counted(len(found.steps), "cost" if are_costs else "row")
        detail = f"{checked} checked, to the precision you typed."
        if len(found.steps) == 1:
            detail = f"That is iteration {found.steps[0]:,}, to the precision you typed."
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
