"""A problem set for a class. The names stay in the lecturer's session, and never enter a link."""

from collections.abc import Hashable

import streamlit as st

from gd_core import DataError
from gd_core.data.files import read_cells
from gd_core.data.limits import Limits
from gd_core.data.table import Reading
from gd_core.phrases import counted, listed, quoted
from gd_core.teaching.class_answers import Answer, Answers, Field, Marked
from gd_core.teaching.questions import ITERATIONS, LONGEST_NAME, MOST_STUDENTS, class_set
from gd_ui.layout import text, widgets
from gd_ui.layout.download import offer_download
from gd_ui.layout.site_map import view
from gd_ui.resources.heavy_jobs import progress
from gd_ui.session import sources
from gd_ui.session.lab import Lab
from gd_ui.session.settings import course_of
from gd_ui.views.homework.practice import OF_THE_COURSE
from gd_view.documents.csv_text import to_csv
from gd_view.documents.problem_set import Questions, answer_key, blank_answers, marks_table, sheet
from gd_view.wording.class_marks import (
    answer_name,
    class_summary,
    columns_taken,
    field_name,
    why_not_marked,
)

MOST_BYTES = 2_000_000
NOT_ASKED = "Not asked"


@view("lecturers", "class", "Set a class", 2, scope=OF_THE_COURSE)
def for_a_class(lab: Lab) -> None:
    entry, result = st.columns([1, 2], gap="large")
    with entry:
        title = st.text_input(
            "Name of the set",
            "Problem set 1",
            key="set_name",
            max_chars=80,
            persist_state="session",
        )
        pasted = st.text_area(
            "Class list, one name a line",
            key="class_list",
            height=260,
            max_chars=MOST_STUDENTS * LONGEST_NAME,
            persist_state="session",
        )
        st.button("Make the set", type="primary")  # leaving the box sends it
        text.aside(
            "Anyone can work a question in the lab, so use sets for practice and supervised tests."
        )
    names = [" ".join(line.split()) for line in pasted.splitlines() if line.strip()]
    with result:
        if not names:
            text.say(
                "Each student gets a different question. The same names, set name, method and "
                "conventions always give the same questions, so you can mark them another day."
            )
            return
        course = course_of(lab.settings)
        key = tuple(names), title, course
        questions = lab.visit.remember("class set", key, lambda: class_set(names, title, course))
        _hand_out(title, questions, lab.symbol)
        if file := widgets.take_file("answers"):
            lab.visit.other_files["answers"] = file
        if file := lab.visit.other_files.get("answers"):
            with st.container(horizontal=True, vertical_alignment="center"):
                text.say(f"Their answers: {quoted(file.name)}")
                st.button("Remove this file", key="remove_answers", on_click=_remove, args=[lab])
            try:
                _mark(lab, questions, (key, file), file.content)
            except DataError as error:
                text.notice(f"{quoted(file.name)} was not marked. {error}")
        else:
            widgets.uploader(
                "Their answers: the blank table filled in, or a form's export",
                "answers",
                max_upload_size=MOST_BYTES // 10**6,
            )


def _hand_out(title: str, questions: Questions, symbol: str) -> None:
    text.say(f"{counted(len(questions), 'different question')}, with a page for each to print.")
    with st.container(horizontal=True):
        offer_download("Sheet", "sheet.html", lambda: sheet(title, questions, symbol))
        offer_download(
            "Answer key", "answer-key.html", lambda: answer_key(title, questions, symbol)
        )
        offer_download(
            "Blank table for answers", "answers.csv", lambda: blank_answers(questions, symbol)
        )


def _remove(lab: Lab) -> None:
    lab.visit.other_files.pop("answers", None)


def _read(questions: Questions, content: bytes) -> tuple[Answers, Reading | None]:
    if len(content) > MOST_BYTES:
        raise DataError(f"A table of answers may be {MOST_BYTES // 10**6} MB at most.")
    with sources.reading_progress(content, Limits(MOST_BYTES // 10**6)) as turn:
        table = read_cells(content, turn.limits)
        assert table.written is not None
        return Answers(questions, table.written.to_numpy().tolist()), table.reading


def _mark(lab: Lab, questions: Questions, key: Hashable, content: bytes) -> None:
    answers, like = lab.visit.remember("answers", key, lambda: _read(questions, content))
    above, is_settled = st.container(), len(answers.found) == len(answers.wanted)
    with st.expander("Which column holds which answer", expanded=not is_settled):
        chosen = _menus(answers, lab.symbol, hash((content, *questions.values())))
    fields = {answer: field for answer, field in chosen.items() if isinstance(field, Field)}
    with above:
        if None in chosen.values() or not fields:
            text.notice(why_not_marked(answers))
            return

        def marked() -> dict[str, Marked]:
            with progress("Marking…") as report:
                return answers.marks(fields, report)

        marks = lab.visit.remember("marks", (key, *fields.items()), marked)
        text.say(class_summary(questions, marks))
        text.aside(columns_taken(answers, fields, lab.symbol))
        if answers.strangers:
            text.notice(f"Not on the class list: {listed(map(quoted, answers.strangers))}.")
        table = marks_table(questions, marks)
        narrow = {
            table.columns[1]: st.column_config.Column(f"Of {ITERATIONS}", width=50),
            "Mistake": st.column_config.Column(width=220),
        }
        st.dataframe(
            table,
            hide_index=True,
            height=250,
            column_config=narrow,
            placeholder="",
            alt="The marks",
        )
        offer_download("Download the marks", "marks.csv", lambda: to_csv(table, like))


def _menus(answers: Answers, symbol: str, about: int) -> dict[Answer, Field | str | None]:
    """They are `about` one file and one set, so that no choice carries over to another."""
    offered: dict[str, Field | str] = {field_name(field): field for field in answers.fields}
    offered[NOT_ASKED] = NOT_ASKED
    columns, chosen = st.columns(ITERATIONS), {}
    for answer in answers.wanted:
        found = answers.found.get(answer)
        name = columns[answer[0] - 1].selectbox(
            answer_name(answers, answer, symbol),
            list(offered),
            answers.fields.index(found) if found else None,
            key=f"column {about} {answer}",
            placeholder="Choose its column",
            persist_state="session",
        )
        chosen[answer] = offered.get(name or "")
    return chosen
