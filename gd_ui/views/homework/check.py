"""Check my work: the student's own numbers beside the right ones."""

from typing import Any

import pandas as pd
import streamlit as st

import gd_core as gd
from gd_core.phrases import counted, listed, short
from gd_core.problem.formulas import inputs_of
from gd_core.running.plan import Plan
from gd_core.teaching.checking.diagnosis import check_paste
from gd_core.teaching.checking.findings import Doubt
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.printout import MOST_CHARACTERS
from gd_core.teaching.checking.verdicts import of_table
from gd_ui.layout import text
from gd_ui.layout.captions import caption_of
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session.lab import Lab
from gd_ui.views.algorithm.iteration import EXAM, ON_PAPER
from gd_ui.views.homework.grid import Grid, grid_of
from gd_view.charts.checked import checked_show
from gd_view.wording import labels
from gd_view.wording.checking import (
    LINES_TO_COPY,
    MOST_READ,
    SETTLED_BY_THE_GRID,
    judgement,
    what_was_read,
    where_it_leads,
)
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import exact, number

ROWS_IN_FULL, COLUMNS_IN_FULL, MOST_ROWS, MOST_COLUMNS = 10, 8, 1_000, 50
LONGEST_NUMBER = 12  # characters; a longer one was computed, not typed


@view("homework", "check", "Check my work", 2, example=EXAM, scope=ON_PAPER)
def check_my_work(lab: Lab) -> None:
    entry, result = st.columns([2, 3], gap="large")
    with entry:
        _question(lab)
        pasted = _pasted().strip()
    with result:
        plan = lab.plan.but(shuffle=False)
        above, middle, below = st.container(key="above_the_grid"), st.container(), st.container()
        said = above if pasted else below  # a verdict must not move the grid under her hand
        if not pasted:
            with above:
                text.say("Paste your numbers for this question, or type them here.")
        with middle:
            found = _checked(lab, plan, pasted, said)
        if found:
            with said:
                _show_verdict(lab, plan, found)
            _show_numbers(lab, found)


def _question(lab: Lab) -> None:
    """On the page itself, since a phone hides the sidebar."""
    text.heading("The question")
    frame, rows = lab.dataset.table.frame, counted(lab.problem.n_rows, "row")
    used = inputs_of([*lab.features[:MOST_COLUMNS], lab.target], frame.columns)
    cells = [list(map(_as_given, row)) for row in frame[used][:MOST_ROWS].to_numpy(object)]
    if len(frame) <= ROWS_IN_FULL and len(used) <= COLUMNS_IN_FULL:
        text.table([short(name) for name in used], cells, words=0)
    else:
        table = pd.DataFrame(cells, pd.RangeIndex(1, len(cells) + 1), labels.distinct(used))
        st.dataframe(table, height=170, row_height=26, alt="The question's rows")
    part = f" (the first {MOST_ROWS:,} are shown)" if len(frame) > MOST_ROWS else ""
    text.aside(
        f"{short(lab.target)} from {listed(map(short, lab.features))}, on {rows}{part}. "
        f"{_assumed(lab)}"
    )


def _as_given(cell: Any) -> str:
    if pd.isna(cell):
        return "missing"
    if isinstance(cell, str):
        return short(cell)
    return whole if len(whole := exact(float(cell))) <= LONGEST_NUMBER else number(float(cell), 6)


def _assumed(lab: Lab) -> str:
    settings = lab.settings
    scaling = labels.scaling_formula(settings.scaling, settings.intercept)
    features = "unscaled features" if settings.scaling == "none" else f"features as {scaling}"
    return (
        f"{labels.method_on_paper(lab.plan, lab.problem)}, {features}, "
        f"J = {labels.COSTS[settings.cost]}, from {labels.start(lab.problem, lab.start)}."
    )


def _pasted() -> str:
    pasted = st.text_area(
        "Paste what your program printed",
        key="pasted",
        height=120,
        max_chars=MOST_CHARACTERS,
        placeholder="Its coefficients or its cost, with a line for each iteration",
        persist_state="session",
    )
    st.button("Check", type="primary")  # leaving the box sends it; the button invites that
    with st.expander("A line to copy into your loop"):
        text.aside(
            "Put it after each update. t counts the updates from 1, beta has the intercept "
            "first, and cost is that beta's."
        )
        for tab, (name, line) in zip(
            st.tabs(list(LINES_TO_COPY)), LINES_TO_COPY.items(), strict=True
        ):
            tab.code(line, name.lower(), wrap_lines=True)
    return pasted


def _checked(lab: Lab, plan: Plan, pasted: str, said: Any) -> gd.Diagnosis | None:
    """Draws the grid. The diagnosis is of the paste, until she makes the table hers."""
    found = None
    try:
        if pasted:
            found = lab.remember_view(lambda: check_paste(plan, lab.problem, pasted), pasted)
    except gd.DataError as error:
        with said:
            text.notice(str(error))
    grid = grid_of(lab, pasted if found else "", found)
    if found and not grid.is_hers:
        _ask_to_confirm(grid, found)
    text.aside(
        "Iteration counts the updates made, so 0 is the start. If it is blank, it keeps the "
        "spacing of the two above. J is the cost at that row's coefficients."
    )
    with said:
        if not grid.is_hers:
            if grid.is_edited:
                text.say("You have changed the table. Confirm it, and it will be checked.")
            return None if grid.is_edited else found
        try:
            if claims := grid.claims():
                judge = Judge(plan, lab.problem)
                return lab.remember("grid", "run", lambda: of_table(judge, claims), *claims)
        except gd.DataError as error:
            text.notice(str(error))
        else:
            text.aside(
                "If a number is wrong, the lab looks for the mistake that gives it. For "
                "another question, use the sidebar."
            )
    return None


def _ask_to_confirm(grid: Grid, found: gd.Diagnosis) -> None:
    if found.doubt is Doubt.START and not grid.is_edited:
        with st.container(horizontal=True):
            st.button("I started as the question says", "confirm", on_click=grid.confirm)
            st.button("My first row is my start", "own_start", on_click=grid.start_from_first_row)
    elif grid.is_edited or (found.doubt in SETTLED_BY_THE_GRID and found.read):
        st.button("Yes, this is what I printed", "confirm", type="primary", on_click=grid.confirm)


def _show_verdict(lab: Lab, plan: Plan, found: gd.Diagnosis) -> None:
    problem = lab.problem
    text.verdict(*judgement(found, plan, problem, lab.symbol))
    if len(found.explanations) > 1:
        text.say("Each of these gives exactly your numbers. More iterations may tell them apart.")
    for mistake in found.explanations:
        title, fix = advice(mistake, problem)
        text.heading(title)
        text.say(fix)
    if found.first_wrong is not None and not found.explanations:
        order = " The rows are taken in order, unshuffled." * plan.method.samples_rows(problem)
        text.say(
            f"No known mistake gives these numbers.{order} Make sure the sidebar matches your "
            "exercise, its start too, then compare that step under The algorithm."
        )
    if sentence := where_it_leads(found, plan, problem, lab.symbol):
        text.say(sentence)


def _show_numbers(lab: Lab, found: gd.Diagnosis) -> None:
    if found.doubt:
        return
    problem = lab.problem
    if show := checked_show(problem, found, lab.symbol):
        play(show, f"{caption_of(lab)} {_assumed(lab)}", height=260)
    if not found.correct:
        header, *rows = what_was_read(found, problem, lab.symbol)
        text.table(header, rows, words=2)
        if len(found.checked) > MOST_READ:
            text.aside(
                f"These are {MOST_READ} of the {len(found.checked):,} numbers that were read."
            )
