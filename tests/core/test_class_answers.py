"""A class's table of answers: who is who, which column is which, and the marks."""

import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from gd_core.data.files import read_cells
from gd_core.teaching.class_answers import Answers
from gd_core.teaching.marking import mark
from gd_core.teaching.questions import Course, class_set, practice_question
from gd_view.documents.csv_text import to_csv
from gd_view.documents.problem_set import blank_answers, marks_table
from gd_view.wording.class_marks import class_summary
from gd_view.wording.questions import feedback
from tests.core.test_questions import NAMES, attempt, student


def cells(content):
    return read_cells(content).written.to_numpy().tolist()


def marked(questions, rows):
    answers = Answers(questions, rows)
    assert len(answers.found) == len(answers.wanted)
    return answers.marks(answers.found, lambda share: None), answers.strangers


@pytest.mark.parametrize("saved_as", ["csv", "semicolons", "xlsx"])
def test_a_class_is_marked_from_the_blank_table(saved_as):
    questions = class_set(NAMES, "<i>Week</i> 3", Course())
    table = pd.read_csv(io.BytesIO(blank_answers(questions, "β")), dtype={"Name": str})
    slips = [{}, {"in_turn": True}, {"in_turn": True}, {"factor": -1}, {"decimals": 3}]
    for row, (question, slip) in enumerate(zip(questions.values(), slips, strict=False)):
        table.iloc[row, 2:] = np.array(student(question, **slip), float).ravel()
    file = io.BytesIO()
    if saved_as == "xlsx":
        table.to_excel(file, index=False)
    else:
        table[::-1].to_csv(
            file, index=False, **{"sep": ";", "decimal": ","} if saved_as != "csv" else {}
        )
    written = cells(file.getvalue())
    marks, strangers = marked(questions, written)
    shown = marks_table(questions, marks)
    assert (list(shown.iloc[:5, 1]), shown.Remark[5], strangers) == (
        [2, 0, 0, 0, 2],
        "No answer.",
        [],
    )
    assert "“The update is not simultaneous”, by 2 students" in class_summary(questions, marks)
    assert b'"\'=1+1"' in to_csv(shown)
    others = class_set(NAMES, "Week 4", Course())
    assert not Answers(others, written).found


def test_answers_are_found_in_a_forms_export():
    names = ["Ada One", "Bó O’Two", "Cy Three", "Di Four", "Ed Five", "Flo Six"]
    questions = class_set(names, "Week 3", Course())
    asked = [f"What is theta{j} after iteration {t}?" for j in (2, 1, 0) for t in (1, 2)]
    header = ["Timestamp", "Student ID", "Last name", "First name", "Total score"]
    rows = [header + [f"{kind}{one}" for one in asked for kind in ("", "Points - ")]]
    for number, (name, question) in enumerate(questions.items()):
        work = student(question)
        given = [work[t][j] for j in (2, 1, 0) for t in (0, 1)]
        given = {
            0: [str(Fraction(one)) for one in given],
            3: ["absent"] * 6,
            4: ["-"] * 6,
            5: [""] * 6,
        }.get(number, given)
        cells_of = [cell for one in given for cell in (one, "1")]
        rows.append(
            [
                "2026/10/01 9:00",
                f"10{number}",
                *name.replace("ó O’", "o O'").split()[::-1],
                "0",
                *cells_of,
            ]
        )
    content = pd.DataFrame(rows).to_csv(header=False, index=False).encode()
    marks, strangers = marked(questions, cells(content))
    said = [one.mark.right_iterations if one.mark else one.remark for one in marks.values()]
    assert (said, strangers) == ([2] * 3 + ["No answer."] * 3, [])


def test_ids_match_without_their_zeros_and_a_cell_may_hold_an_iteration():
    questions = class_set(["00417", "00032"], "Week 3", Course())
    rows = [[name.lstrip("0"), *map("; ".join, student(one))] for name, one in questions.items()]
    header = ["ID", "Coefficients after the first iteration", "Coefficients after iteration 2"]
    marks, _ = marked(questions, [header, *rows])
    assert [one.mark.right_iterations for one in marks.values()] == [2, 2]


ROSTER = class_set([f"Given{i} Family{i}" for i in range(14)], "Week 3", Course())
HEADERS = {
    "French": [
        f"Réponse à la question {word}" for word in ["un", "deux", "trois", "quatre", "cinq", "six"]
    ],
    "lettered": [f"({letter})" for letter in "abcdef"],
    "Moodle": [f"Response {j}" for j in range(1, 7)],
    "misleading": [f"β{j} after {t}" for t in (2, 1) for j in (2, 1, 0)],
}


def handed_in(questions):
    slips = {2: {"factor": 2}, 5: {"in_turn": True}}
    return [
        [name, *np.ravel(student(question, **slips.get(j, {}))).tolist()]
        for j, (name, question) in enumerate(questions.items())
    ]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("headers", [*HEADERS, None])
def test_columns_are_found_by_their_values_whatever_their_headers(headers, seed):
    random, names = np.random.default_rng(seed), HEADERS[headers or "lettered"]
    table = pd.DataFrame(handed_in(ROSTER), columns=["Nom", *names])
    for name in names:
        table[f"Points - {name}"] = random.integers(0, 2, len(table))
    table["Grade/6.00"], table["Time taken"] = random.uniform(0, 2, len(table)).round(2), "3 mins"
    table = table[random.permutation(table.columns)].sample(frac=1, random_state=seed)
    marks, _ = marked(ROSTER, cells(table.to_csv(index=False, header=bool(headers)).encode()))
    scores = [one.mark.right_iterations for one in marks.values()]
    assert scores == [0 if j in (2, 5) else 2 for j in range(14)]


@pytest.mark.parametrize("size", [1, 3, 14, 300])
def test_answers_to_another_set_get_no_marks(size):
    names = [f"Student {i}" for i in range(size)]
    header = ["Name", *(f"β{j} after {t}" for t in (1, 2) for j in range(3))]
    rows = [header, *handed_in(class_set(names, "Week 3", Course()))]
    assert len(Answers(class_set(names, "Week 3", Course()), rows).found) == 6
    for title in ("Week 4", "Problem set 1", "week3"):
        assert not Answers(class_set(names, title, Course()), rows).found


def test_a_column_that_nobody_got_right_is_asked_for():
    rows = [["Name", *"abcdef"], *([*row[:-1], "9.9"] for row in handed_in(ROSTER))]
    answers = Answers(ROSTER, rows)
    assert set(answers.wanted) - answers.found.keys() == {(2, 2)}


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("2026/10/01 9:00:00 AM GMT+2", "2026/10/01 1:30:00 PM GMT+2"),
        ("30/09/2026 23:10", "01/10/2026 08:00"),
        ("9/30/26 23:10:02", "10/1/26 8:00:00"),
        ("30. September 2026 19:00", "2. Oktober 2026 09:00"),
        ("30 septembre 2026, 19:00", "1 octobre 2026, 09:00"),
        ("30 September 2026  11:10 PM", "1 October 2026  8:00 AM"),
    ],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_of_two_submissions_is_marked(earlier, later, order):
    rows = [[later, *row] for row in handed_in(ROSTER)]
    rows.append([earlier, rows[0][1], *["0.5"] * 6])
    marks, _ = marked(ROSTER, [["When", "Name", *"abcdef"], *rows[::order]])
    hers = marks["Given0 Family0"]
    assert (hers.mark.right_iterations, hers.remark) == (
        2,
        "The latest of 2 submissions was marked.",
    )


def test_a_code_finds_a_misspelt_name_and_answers_may_be_dressed_or_too_short():
    rows = [
        [question.code, *row]
        for question, row in zip(ROSTER.values(), handed_in(ROSTER), strict=True)
    ]
    rows[0][1] = "Givne0 Famly"
    rows[1][2:4] = f"β0 = {rows[1][2]}", f"≈{rows[1][3]}"
    rows[3][2:] = (f"{float(cell):.1f}" for cell in rows[3][2:])
    rows[4][0] = rows[6][0]
    marks, strangers = marked(
        ROSTER, [["Code", "Name", *"abcdef"], *rows, ["", "Nobody", *"123456"]]
    )
    first, second, _, short, copied = list(marks.values())[:5]
    assert (first.mark.right_iterations, second.mark.right_iterations, strangers) == (
        2,
        2,
        ["Nobody"],
    )
    assert (short.mark.mistakes, short.remark) == (
        [],
        "Digits are missing: a mark needs two decimals.",
    )
    assert (copied.mark, copied.remark) == (
        None,
        "Not marked: its question code is not this student's.",
    )


def test_a_submission_is_as_late_as_its_end():
    rows = [["2026-10-01 08:00", "2026-10-01 11:00", *row] for row in handed_in(ROSTER)]
    rows.append(["2026-10-01 09:03", "2026-10-01 10:03", rows[0][2], *["0.5"] * 6])
    assert marked(ROSTER, rows)[0]["Given0 Family0"].mark.right_iterations == 2


def test_names_that_are_each_others_reverse_are_told_apart():
    questions = class_set(["Li Wei", "Wei Li", "Ada One", "Bo Two"], "Week 3", Course())
    rows = [
        [*name.split()[::-1], *np.ravel(student(question))] for name, question in questions.items()
    ]
    marks, _ = marked(questions, [["Last name", "First name", *"abcdef"], *rows])
    assert [one.mark.right_iterations for one in marks.values()] == [2] * 4


def test_an_answer_that_is_right_with_its_intercept_last_is_neither_marked_nor_wrong():
    rows = handed_in(ROSTER)
    rows[0][1:] = [rows[0][j] for j in (2, 3, 1, 5, 6, 4)]
    hers = marked(ROSTER, rows)[0]["Given0 Family0"]
    assert (hers.mark, "intercept" in hers.remark) == (None, True)
    question = practice_question(1, Course())
    found = mark(question, attempt([one[::-1] for one in student(question)]))
    assert feedback(question, found)[1] == "Right numbers, wrong places"
