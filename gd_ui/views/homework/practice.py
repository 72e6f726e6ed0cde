"""Practice: a fresh question, with a hint for a wrong attempt and the answer on request."""

import numpy as np
import streamlit as st

from gd_core import DataError
from gd_core.phrases import counted
from gd_core.teaching.marking import STAGES, mark, split_numbers
from gd_core.teaching.questions import TOP_LEVEL, Question, practice_question
from gd_ui.layout import text, widgets
from gd_ui.layout.site_map import view
from gd_ui.resources.scheduler import SCHEDULER
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import DATA, STOPPING, ignoring
from gd_ui.session.settings import MOST_QUESTIONS, course_of
from gd_ui.views.algorithm.iteration import show_stages
from gd_view.wording.questions import (
    STAGE_NAMES,
    answer_table,
    coefficient_names,
    feedback,
    hints,
    statement,
    table_of,
)
from gd_view.worked.iteration import iteration_stages
from gd_view.worked.tex import Tex

OF_THE_COURSE = ignoring(DATA, STOPPING, "shuffle", "ddof")
LEVELS = dict(enumerate(["Two rows", "Two features", "Three features", "Two iterations"], 1))


def _level(lab: Lab) -> None:
    widgets.switch("Level", "level", {level: f"{level}. {name}" for level, name in LEVELS.items()})


@view("homework", "practice", "Practice", 1, scope=OF_THE_COURSE, controls=_level)
def practice(lab: Lab) -> None:
    number = lab.settings.question
    question = practice_question(number, course_of(lab.settings), lab.settings.level)
    asked, answered = st.columns([2, 3], gap="large")
    with asked:
        text.heading(f"Question {number:,}")
        text.table(*table_of(question), words=0)
        text.say(statement(question, lab.symbol))
        with st.expander("How is it done?"):
            for name, hint in hints(question).items():
                text.aside(f"{STAGE_NAMES[name]}: {hint}")
            if question.iterations > 1:
                text.aside("Then do it all again from the new coefficients.")
        following = {"question": number % MOST_QUESTIONS + 1}
        st.button("Another question", key="another", on_click=state.change, kwargs=following)
    with answered:
        text.aside("Put a space between numbers.")
        _attempt(question, lab.symbol)
        is_asked_for = st.toggle("Show the answer", key=f"answer {question.code}")
    if is_asked_for:
        _answer(question, lab)


@st.fragment
def _attempt(question: Question, symbol: str) -> None:
    """A class types here, so that reruns this alone."""
    with SCHEDULER.turn():
        _boxes_and_verdict(question, symbol)


def _boxes_and_verdict(question: Question, symbol: str) -> None:
    typed, under = {}, {}
    for column, step in zip(st.columns(len(question.steps)), question.steps, strict=True):
        with column:
            text.heading(f"Iteration {step.iteration}")
            for stage in STAGES:
                is_needed, count = stage == "next_beta", np.size(getattr(step, stage))
                entry = st.text_input(
                    STAGE_NAMES[stage],
                    key=f"attempt {question.code} {step.iteration} {stage}",
                    max_chars=200,
                    placeholder="  ".join(coefficient_names(question, symbol))
                    if is_needed
                    else f"Optional: {counted(count, 'number')}",
                    persist_state="session",
                )
                if entry.strip():
                    typed[step.iteration, stage] = entry, count
                under[step.iteration, stage] = st.container()  # on a phone, little else is in view
    st.button("Check", type="primary")  # leaving a box sends it; the button invites that
    attempt = {}
    try:
        for place, (entry, count) in typed.items():
            attempt[place] = split_numbers(entry, count)
    except DataError as error:
        with under[place]:
            text.notice(f"Iteration {place[0]}, {STAGE_NAMES[place[1]]}: {error}")
        return
    if attempt:
        found = mark(question, attempt)
        with under[found.first_wrong or place]:
            tone, *told = feedback(question, found)
            text.verdict(tone, *told)
            can_climb = tone == "good" and (level := state.settings().level) < TOP_LEVEL
            if can_climb and st.button("Next level", "climb", type="primary"):
                state.change(level=level + 1)
                st.rerun()


def _answer(question: Question, lab: Lab) -> None:
    tex = Tex(question.problem, lab.settings.symbol, max(lab.settings.decimals, 4))
    steps = question.steps
    text.table(*answer_table(question))
    for column, step in zip(st.columns(len(steps), gap="large"), steps, strict=True):
        with column:
            show_stages(iteration_stages(tex, step))
