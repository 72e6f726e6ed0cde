import io

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.methods import make_method
from gd_core.teaching.class_answers import mark_class
from gd_core.teaching.marking import mark, split_numbers
from gd_core.teaching.questions import Course, class_set, practice_question
from gd_view.documents.problem_set import answer_key, blank_answers, marks_table, sheet
from gd_view.documents.spreadsheet import to_csv
from gd_view.wording.questions import class_summary, feedback

COURSES = [
    Course(),
    Course(cost="mse", intercept=False),
    Course(cost="half-sse", method=make_method("minibatch")),
    Course(method=make_method("stochastic")),
    Course(method=make_method("momentum", momentum=0.5)),
]
NAMES = ["Student 1", "007", "=1+1", "<b>Zoë</b>", "Student, 5", "Student 6"]


def student(question, decimals=4, factor=1, in_turn=False):
    """Two steps on paper, each from the rounded one before."""
    plan, rows = question.plan, np.array(question.rows, float)
    X, y = np.c_[np.ones((len(rows), int(question.spec.intercept))), rows[:, :-1]], rows[:, -1]
    size = {"stochastic": 1, "minibatch": 2}.get(plan.method.name, len(y))
    beta, velocity, answers = np.array(plan.start), 0, []
    for t in range(2):
        some = slice(t * size, (t + 1) * size) if size < len(y) else slice(None)
        n = {"half-mse": len(y[some]), "mse": len(y[some]) / 2, "half-sse": 1}[question.spec.cost]
        if in_turn:
            for j in range(len(beta)):
                beta[j] -= plan.alpha * X[:, j] @ (X @ beta - y) / n
        else:
            slope = (X[some].T @ (X[some] @ beta - y[some]) / n).round(decimals)
            velocity = plan.method.options.get("momentum", 0) * velocity + slope
            beta = beta - factor * plan.alpha * velocity
        beta = beta.round(decimals)
        answers.append([f"{value:.{decimals}f}" for value in beta])
    return answers


def attempt(answers):
    return {(t + 1, "next_beta"): texts for t, texts in enumerate(answers)}


def test_version_1_makes_the_questions_that_it_always_did():
    first = practice_question(1, Course())
    assert (first.rows, first.plan.start, first.plan.alpha) == (
        ((3, 5), (2, 6), (6, 9), (1, 6), (4, 6)),
        (1.0, 0.0),
        0.02,
    )
    hers = class_set(["Student 1"], "Week 3", Course())["Student 1"]
    assert (hers.rows, hers.code) == (((3, 2, 16), (2, 1, 8), (3, 4, 22)), "V1-ZPSYR")


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.method)
def test_questions_are_small_and_right_work_on_paper_is_right(course):
    for number in range(1, 25):
        question = practice_question(number, course)
        assert 3 <= len(question.rows) <= 5
        assert 0 < np.min(question.rows) <= np.max(question.rows) < 30
        assert question.plan.alpha < gd.stability(question.problem).alpha_limit / 1.99
        for decimals in (3, 4, 6):
            assert mark(question, attempt(student(question, decimals))).right_iterations == 2
        slipped = student(question)
        slipped[1][-1] = f"{float(slipped[1][-1]) + 0.001:.4f}"
        assert mark(question, attempt(slipped)).first_wrong == (2, "next_beta")


def test_a_wrong_attempt_gets_its_stage_and_no_answer():
    question = practice_question(1, Course())
    errors = [str(-value) for value in question.steps[0].errors]
    assert (
        feedback(question, mark(question, {(1, "errors"): errors}))[1]
        == "First wrong: iteration 1, errors"
    )
    _, headline, hint = feedback(question, mark(question, attempt(student(question, factor=2))))
    assert (headline, hint[:15]) == ("Iteration 1: look at the gradient", "A factor of two")
    assert feedback(question, mark(question, attempt(student(question)[:1])))[1] == "Right so far"


@pytest.mark.parametrize(
    "text", ["0.5 1 -2", "0,5 1 -2", "0.5,1,-2", "(0,5; 1; −2)", "[0.5, 1, -2]", "1/2, 1, -2"]
)
def test_numbers_as_they_are_typed(text):
    assert split_numbers(text, 3)[1] == "1"


def test_a_set_depends_on_each_name_and_not_on_the_list():
    many = class_set([f"Student {i}" for i in range(300)], "Week 3", Course())
    few = class_set(["student  9", "Student 7"], " week 3", Course())
    assert len({question.rows for question in many.values()}) == 300
    assert (
        few["student  9"]
        == many["Student 9"]
        != class_set(["Student 9"], "Week 4", Course())["Student 9"]
    )
    with pytest.raises(gd.DataError, match="twice"):
        class_set(["A", "a"], "", Course())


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
    written = gd.read_table(file.getvalue(), keep_written=True).written
    marks, strangers = mark_class(questions, written, lambda share: None)
    shown = marks_table(questions, marks)
    assert (list(shown.iloc[:5, 1]), shown.Remark[5], strangers) == (
        [2, 0, 0, 0, 2],
        "No answer.",
        [],
    )
    assert "“The update is not simultaneous”, by 2 students" in class_summary(questions, marks)
    assert b'"\'=1+1"' in to_csv(shown)
    others = class_set(NAMES, "Week 4", Course())
    assert "another question" in mark_class(others, written, lambda share: None)[0]["007"].remark


def test_the_sheet_has_a_page_each_and_the_key_their_answers():
    questions = class_set(NAMES, "<i>Week</i> 3", Course())
    printed, key = sheet("<i>Week</i> 3", questions, "θ"), answer_key("<i>", questions, "θ")
    assert printed.count("<article>") == len(NAMES)
    assert not any(tag in printed + key for tag in ("<b>", "<i>"))
    assert f">{float(student(questions['007'], 10)[1][2]):.4f}".rstrip("0") + "<" in key
