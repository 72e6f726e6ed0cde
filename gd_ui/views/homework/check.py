"""Check my work: the student's own numbers beside the right ones."""

from typing import Any

import pandas as pd
import streamlit as st

import gd_core as gd
from gd_core.phrases import counted, listed, short
from gd_core.problem.formulas import inputs_of
from gd_core.teaching.checking.claims import Claim, Kind, Role, written_as
from gd_core.teaching.checking.diagnosis import check_paste
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.printout import MOST_CHARACTERS
from gd_ui.layout import text
from gd_ui.layout.captions import caption_of
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session.lab import Lab
from gd_ui.views.homework.paste_table import paste_table, roles_set
from gd_ui.views.step_by_step import BY_HAND, EXAM
from gd_view.charts.checked import checked_show
from gd_view.wording import labels
from gd_view.wording.checking import MOST_READ, judgement, role_name, what_was_read
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import exact

GRID_ROWS, GRID_COEFFICIENTS, ROWS_SHOWN = 5, 8, 10


@view("homework", "check", "Check my work", 1, example=EXAM, scope=BY_HAND)
def check_my_work(lab: Lab) -> None:
    entry, result = st.columns([2, 3], gap="large")
    with entry:
        _question(lab)
        way = st.segmented_control(
            "How to enter your numbers",
            ["Paste", "Grid"],
            default="Paste",
            required=True,
            key="pasted_kind",
            label_visibility="collapsed",
            persist_state="session",
        )
        pasted = _pasted().strip() if way == "Paste" else ""
        cells = _typed_in_the_grid(lab) if way == "Grid" else []
        st.button("Check", type="primary")  # leaving the box sends it; the button invites that
    with result:
        if pasted:
            roles = roles_set(lab, pasted)
            found = lab.remember_view(
                lambda: check_paste(lab.plan, lab.problem, pasted, roles), pasted, *roles.items()
            )
        elif cells:
            claims = [Claim(t, role, written_as(cell), t) for t, role, cell in cells]
            found = Judge(lab.plan, lab.problem).diagnosis(claims)
        else:
            text.say(
                "Give your numbers for this question. If they are wrong, the lab looks for the "
                "mistake that would give exactly those. For another question, use the sidebar."
            )
            return
        _show_verdict(lab, found)
        paste_table(lab, pasted, found.columns)
        _show_numbers(lab, found)


def _question(lab: Lab) -> None:
    """On the page itself, since a phone hides the sidebar."""
    text.heading("The question")
    frame, rows = lab.dataset.table.frame, counted(lab.problem.n_rows, "row")
    used = inputs_of([*lab.features, lab.target], frame.columns)
    if len(frame) <= ROWS_SHOWN and len(used) <= GRID_COEFFICIENTS:
        given = frame[used].to_numpy(object)
        cells = [list(map(_as_given, row)) for row in given]
        text.table([short(name) for name in used], cells, words=0)
    text.aside(
        f"{short(lab.target)} from {listed(map(short, lab.features))}, on {rows}. {_assumed(lab)}"
    )


def _as_given(cell: Any) -> str:
    if pd.isna(cell):
        return "missing"
    return short(cell) if isinstance(cell, str) else exact(float(cell))


def _pasted() -> str:
    return st.text_area(
        "Coefficients, costs or gradients, as they were printed",
        key="pasted",
        height=150,
        max_chars=MOST_CHARACTERS,
        placeholder="[0.07 0.1533 0.1567]\n[0.1331 0.2913 0.2980]",
        persist_state="session",
    )


def _typed_in_the_grid(lab: Lab) -> list[tuple[int, Role, str]]:
    """Each cell with its iteration. They are text, since the digits say how precise a number is."""
    count = min(lab.problem.n_parameters, GRID_COEFFICIENTS)
    roles = [*(Role(Kind.COEFFICIENT, j) for j in range(count)), Role(Kind.COST)]
    names = [role_name(role, lab.problem, lab.symbol) for role in roles]
    blank = pd.DataFrame("", pd.RangeIndex(GRID_ROWS, name="Iteration"), names)
    # The editor forgets its edits once it is out of view, so it then starts from those last seen.
    key = f"grid {' '.join(names)}"
    if key not in st.session_state:
        st.session_state["grid before"] = st.session_state.get(f"{key} as left", blank)
    cells = st.session_state[f"{key} as left"] = st.data_editor(
        st.session_state["grid before"], key=key
    )
    text.aside("Row 0 is the start. J is the cost at that row's coefficients.")
    return [
        (iteration, role, cell)
        for iteration, row in enumerate(cells.fillna("").to_numpy().tolist())
        for role, cell in zip(roles, row, strict=True)
        if cell.strip()
    ]


def _assumed(lab: Lab) -> str:
    settings = lab.settings
    scaling = labels.scaling_formula(settings.scaling, settings.intercept)
    features = "unscaled features" if settings.scaling == "none" else f"features as {scaling}"
    return (
        f"{labels.method_by_hand(lab.plan, lab.problem)}, {features}, "
        f"J = {labels.COSTS[settings.cost]}, from {labels.start(lab.problem, lab.start)}."
    )


def _show_verdict(lab: Lab, found: gd.Diagnosis) -> None:
    problem = lab.problem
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
            "then compare that step under Explore, Step by step."
        )


def _show_numbers(lab: Lab, found: gd.Diagnosis) -> None:
    problem = lab.problem
    if show := checked_show(problem, found, lab.symbol):
        play(show, f"{caption_of(lab)} {_assumed(lab)}", height=260)
    if found.checked:
        header, *rows = what_was_read(found, problem, lab.symbol)
        text.table(header, rows, words=2)
    if len(found.checked) > MOST_READ:
        text.aside(f"These are {MOST_READ} of the {len(found.checked):,} numbers that were read.")
