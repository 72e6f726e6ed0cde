import numpy as np
import pytest

import gd_core as gd
from gd_core.methods import make_method
from gd_core.teaching.checking.claims import written_as
from gd_core.teaching.marking import STAGES, mark, split_numbers
from gd_core.teaching.questions import Course, class_set, practice_question
from gd_view.documents.problem_set import answer_key, sheet
from gd_view.wording.questions import answer_table, feedback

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


def test_with_two_rows_a_forgotten_mean_is_named_beside_the_factor_that_it_equals():
    question = practice_question(1, Course(), level=1)
    doubled = {(1, "next_beta"): [f"{2 * value:.4f}" for value in question.steps[0].next_beta]}
    _, headline, hint = feedback(question, mark(question, doubled))
    assert headline == "Iteration 1: look at the gradient"
    assert "A sum where the mean belongs" in hint
    assert "A factor of two" in hint


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.method)
def test_questions_are_small_and_right_work_on_paper_is_right(course):
    for number in range(1, 25):
        question = practice_question(number, course)
        assert 3 <= len(question.rows) <= 5
        assert 0 < np.min(question.rows) <= np.max(question.rows) < 30
        assert question.plan.alpha < gd.stability(question.problem).alpha_limit / 1.99
        for decimals in (3, 4, 6):
            found = mark(question, attempt(student(question, decimals)))
            assert found.right_iterations == 2 or (decimals < 4 and found.lacks_digits)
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
    assert "signs are reversed" in feedback(question, mark(question, {(1, "errors"): errors}))[2]
    _, headline, hint = feedback(question, mark(question, attempt(student(question, factor=2))))
    assert (headline, hint[:15]) == ("Iteration 1: look at the gradient", "A factor of two")
    assert feedback(question, mark(question, attempt(student(question)[:1])))[1] == "Right so far"


@pytest.mark.parametrize(
    "text",
    [
        "0.5 1 -2",
        "0,5 1 -2",
        "0.5,1,-2",
        "(0,5; 1; −2)",
        "[0.5, 1, -2]",
        "1/2, 1, -2",
        "β0=0.5 β1 = 1, β₂=-2",
        "≈0.5; theta[1] ≈ 1; ~-2",
        "a=0.5, b=1, c=-2",
        "b1 1 b2 -2 b0 5e-1",
        "beta_1 is 1, beta_2 is -2, beta_0 is 0.5",
        "w2=-2, w1=1, b=0.5.",
        "w = [1 -2], intercept = 0.5",
        "β₁ = 1; β₀ = 0.5; β₂ = -2",
        "part 1: 0.5; part 2: 1; part 3: -2",
    ],
)
def test_numbers_as_they_are_typed(text):
    assert [written_as(one).value for one in split_numbers(text, 3)] == [0.5, 1, -2]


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


def test_the_sheet_has_a_page_each_and_the_key_their_answers():
    questions = class_set(NAMES, "<i>Week</i> 3", Course())
    printed, key = sheet("<i>Week</i> 3", questions, "θ"), answer_key("<i>", questions, "θ")
    assert printed.count("<article>") == len(NAMES)
    assert not any(tag in printed + key for tag in ("<b>", "<i>"))
    assert f">{float(student(questions['007'], 10)[1][2]):.4f}".rstrip("0") + "<" in key


CLASS = class_set([f"Student {i}" for i in range(300)], "Week 3", Course())
ROUNDINGS = {
    "three figures": lambda value, j: f"{value:.3g}",
    "cut off": lambda value, j: f"{np.trunc(value * 1000 + 1e-9) / 1000:.3f}",
    "two and four decimals": lambda value, j: f"{value:.{2 if j % 2 else 4}f}",
}


def on_paper(question, write, carries):
    rows, beta, answers = np.array(question.rows, float), np.array(question.plan.start), []
    X, y = np.c_[np.ones(len(rows)), rows[:, :-1]], rows[:, -1]
    for _ in range(2):
        beta = beta - question.plan.alpha * X.T @ (X @ beta - y) / len(y)
        answers.append([write(value, j) for j, value in enumerate(beta)])
        beta = np.array(answers[-1], float) if carries else beta
    return answers


@pytest.mark.parametrize("carries", [False, True])
@pytest.mark.parametrize("rounding", ROUNDINGS)
def test_right_work_gets_full_marks_however_it_is_rounded_and_a_slip_does_not(rounding, carries):
    random = np.random.default_rng(0)
    for number, question in enumerate(CLASS.values()):
        answers = on_paper(question, ROUNDINGS[rounding], carries)
        assert mark(question, attempt(answers), gives_benefit=True).right_iterations == 2
        if number < 60:
            t, j = random.integers(2), random.integers(3)
            answers[t][j] = f"{float(answers[t][j]) + random.choice([-0.04, 0.04, 0.1, 1]):.3f}"
            found = mark(question, attempt(answers))
            assert found.first_wrong == (t + 1, "next_beta")
            assert not found.mistakes or found.mistakes[0].names != ("stale-cost",)


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.method.name)
def test_the_answer_that_practice_shows_passes_its_own_boxes(course):
    question = practice_question(3, course)
    rows = dict(zip(STAGES, answer_table(question)[1], strict=True))
    typed = {(t, stage): row[t].split("; ") for stage, row in rows.items() for t in (1, 2)}
    assert len(mark(question, typed).right) == 8


def test_an_iteration_with_a_number_left_out_earns_no_mark():
    question = practice_question(1, Course())
    answers = student(question)
    answers[1][0] = ""
    found = mark(question, attempt(answers))
    assert (found.right_iterations, found.first_wrong) == (1, None)


def test_practice_passes_no_known_mistake_for_want_of_digits():
    passed = 0
    for question in (practice_question(number, Course()) for number in range(1, 41)):
        answers = attempt(student(question, decimals=2, in_turn=True))
        passed += mark(question, answers, gives_benefit=True).right_iterations == 2
        assert feedback(question, mark(question, answers))[1] != "Correct"
    assert passed  # or this would test nothing
