import io
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.data.files import read_cells
from gd_core.methods import make_method
from gd_core.teaching.checking.claims import written_as
from gd_core.teaching.class_answers import Answers
from gd_core.teaching.marking import STAGES, mark, split_numbers
from gd_core.teaching.questions import Course, class_set, practice_question
from gd_view.documents.problem_set import answer_key, blank_answers, marks_table, sheet
from gd_view.documents.spreadsheet import to_csv
from gd_view.wording.class_marks import class_summary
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


def cells(content):
    return read_cells(content).written.to_numpy().tolist()


def marked(questions, rows):
    answers = Answers(questions, rows)
    assert len(answers.found) == len(answers.wanted)
    return answers.marks(answers.found, lambda share: None), answers.strangers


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


def test_answers_are_found_by_their_headers_in_a_forms_export():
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
