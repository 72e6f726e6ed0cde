"""Check my work: the student's own numbers beside the right ones."""

import pandas as pd
import streamlit as st

import gd_core as gd
from gd_core.teaching.checking.diagnosis import check
from gd_core.teaching.checking.printout import MOST_CHARACTERS
from gd_ui.layout import text
from gd_ui.layout.captions import caption_of
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session.heavy_jobs import progress
from gd_ui.session.lab import Lab
from gd_ui.views.step_by_step.worked import BY_HAND, EXAM
from gd_view.charts.checked import checked_show
from gd_view.wording import labels
from gd_view.wording.checking import MOST_READ, judgement, what_was_read
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import vector

GRID_ROWS, GRID_COEFFICIENTS = 5, 8


@view("step_by_step", "check", "Check my work", 5, example=EXAM, scope=BY_HAND)
def check_my_work(lab: Lab) -> None:
    entry, result = st.columns([2, 3], gap="large")
    with entry:
        way = st.segmented_control(
            "How to enter your numbers",
            ["Paste", "Grid"],
            default="Paste",
            required=True,
            key="pasted_kind",
            label_visibility="collapsed",
            persist_state="session",
        )
        given = _pasted() if way == "Paste" else _typed_in_the_grid(lab)
        st.button("Check", type="primary")  # leaving the box sends it; the button invites that
        text.aside(_assumed(lab))
    with result:
        if given.strip():
            _show_diagnosis(lab, given)
        else:
            text.say(
                "Set the sidebar to your exercise and paste your numbers. If they are wrong, the "
                "lab looks for the mistake that would give exactly those."
            )


def _pasted() -> str:
    return st.text_area(
        "Coefficients, costs or gradients, as they were printed",
        key="pasted",
        height=190,
        max_chars=MOST_CHARACTERS,
        placeholder="[0.07 0.1533 0.1567]\n[0.1331 0.2913 0.2980]",
        persist_state="session",
    )


def _typed_in_the_grid(lab: Lab) -> str:
    """As labelled lines. Cells are text, since the digits typed say how precise a number is."""
    problem = lab.problem
    names = {
        labels.coefficient_symbol(problem, j, lab.symbol): f"theta{j + (not problem.intercept)}"
        for j in range(min(problem.n_parameters, GRID_COEFFICIENTS))
    } | {"J": "cost"}
    blank = pd.DataFrame("", pd.RangeIndex(GRID_ROWS, name="Iteration"), list(names))
    # The editor forgets its edits once it is out of view, so it then starts from those last seen.
    key = f"grid {' '.join(names)}"
    if key not in st.session_state:
        st.session_state["grid before"] = st.session_state.get(f"{key} as left", blank)
    cells = st.session_state[f"{key} as left"] = st.data_editor(
        st.session_state["grid before"], key=key
    )
    lines = (
        (iteration, "; ".join(f"{names[name]} = {cell[:40]}" for name, cell in row.items() if cell))
        for iteration, row in cells.fillna("").to_dict("index").items()
    )
    return "\n".join(f"iteration {iteration}: {line}" for iteration, line in lines if line)


def _assumed(lab: Lab) -> str:
    settings = lab.settings
    scaling = labels.scaling_formula(settings.scaling, settings.intercept)
    features = "unscaled features" if settings.scaling == "none" else f"features as {scaling}"
    return (
        f"Checked against: {labels.method_by_hand(lab.plan, lab.problem)}, {features}, "
        f"J = {labels.COSTS[settings.cost]}, from {vector(lab.start)}"
        f"{', the intercept first' if settings.intercept else ''}."
    )


def _diagnose(lab: Lab, given: str) -> gd.Diagnosis:
    with progress("Checking…", heavy=len(given) > 2000):
        return check(lab.plan, lab.problem, given)


def _show_diagnosis(lab: Lab, given: str) -> None:
    found, problem = lab.remember_view(lambda: _diagnose(lab, given), given), lab.problem
    text.verdict(*judgement(found, problem, lab.symbol))
    if len(found.explanations) > 1:
        text.say("Each of these gives exactly your numbers. More iterations may tell them apart.")
    for mistake in found.explanations:
        title, fix = advice(mistake, problem)
        text.heading(title)
        text.say(fix)
    if found.first_wrong is not None and not found.explanations:
        text.say(
            "No known mistake gives these numbers. Make sure the sidebar matches your exercise, "
            "then compare that step under “One iteration”."
        )
    if show := checked_show(problem, found, lab.symbol):
        play(show, f"{caption_of(lab)} {_assumed(lab)}", height=260)
    if found.checked:
        header, *rows = what_was_read(found, problem, lab.symbol)
        text.table(header, rows, words=2)
    if len(found.checked) > MOST_READ:
        text.aside(f"These are {MOST_READ} of the {len(found.checked):,} numbers that were read.")
