"""The table to fill in, the loop to put together, and Practice's first levels."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gd_core.running.plan import Plan
from gd_core.teaching import fill_in
from gd_core.teaching.fill_in import Cell, Slip
from gd_core.teaching.loop_puzzle import BUGS, LINES, OPENING, RIGHT, run_loop, with_bug
from gd_core.teaching.marking import mark
from gd_core.teaching.questions import Course, practice_question
from gd_core.teaching.worked import worked_steps
from gd_view.worked.loop import loop_lines
from tests.tables import design_matrix, problem_of, random_frame

FRAME = random_frame(3, n=9, p=3)


def by_python(lines, iterations):
    """The costs when Python itself runs the lines' text, or the line at which it stops."""
    X, y = design_matrix(FRAME, "standard")
    names = {"np": np, "X": X, "y": y, "n": len(y), "alpha": 0.1, "iterations": iterations}
    names["costs"] = [(y**2).mean() / 2]
    body = [*(line.text for line in lines), "costs.append(((X @ beta - y) ** 2).mean() / 2)"]
    try:
        exec("\n".join([*OPENING, *(f"    {text}" for text in body)]), names)
    except NameError as error:
        return error.__traceback__.tb_next.tb_lineno - len(OPENING) - 1
    return names["costs"]


def test_every_choice_of_lines_does_what_python_does_with_its_text():
    problem, right, rights = problem_of(FRAME), by_python(RIGHT, 3), 0
    for lines in product(LINES.values(), repeat=len(RIGHT)):
        found, expected = run_loop(lines, problem, 0.1, 3), by_python(lines, 3)
        if isinstance(expected, int):
            assert found.too_early == expected
        else:
            np.testing.assert_allclose(found.costs, expected)
        assert found.is_right == (not isinstance(expected, int) and np.allclose(expected, right))
        rights += found.is_right
    assert rights == 1


def test_the_right_lines_are_those_on_the_screen_and_in_the_script():
    shown = [line.code for line in loop_lines(problem_of(FRAME), Plan())]
    assert shown == [*OPENING, *(line.text for line in RIGHT)]


@pytest.mark.parametrize("bug", BUGS)
def test_a_loop_with_one_bug_is_named_by_it_even_when_it_overflows(bug):
    found = run_loop(with_bug(bug), problem_of(FRAME), 1e40, 60)
    assert found.mistakes == (bug,)
    assert np.isfinite(found.costs).all()


@given(st.integers(0, 999), st.integers(2, 5), st.integers(1, 4))
def test_a_table_worked_by_a_plain_loop_to_two_decimals_is_right(seed, n, p):
    frame = random_frame(seed, n=n, p=p)
    start = np.random.default_rng(seed).normal(size=p + 1)
    problem = problem_of(frame, scaling="none")
    step = next(worked_steps(Plan(alpha=0.1, start=tuple(start)), problem))
    typed, sums = {}, np.zeros(p + 1)
    for i, (*xs, y) in enumerate(frame.to_numpy()):
        predicted = sum(b * x for b, x in zip(start, [1, *xs], strict=True))
        typed |= {Cell("predictions", i): predicted, Cell("errors", i): predicted - y}
        for j, x in enumerate([1, *xs]):
            typed[Cell("products", i, j)] = (predicted - y) * x
            sums[j] += (predicted - y) * x
    for j, total in enumerate(sums):
        typed |= {
            Cell("gradient", 0, j): total / n,
            Cell("update", 0, j): start[j] - total / n / 10,
        }
    texts = {cell.name: f"{value:.2f}" for cell, value in typed.items()}
    assert fill_in.marks(step, "update", texts) == dict.fromkeys(typed, Slip.NONE)
    off = {cell.name: f"{value + 0.02:.2f}" for cell, value in typed.items()}
    assert Slip.NONE not in fill_in.marks(step, "update", off).values()


@pytest.mark.parametrize(
    ("cell", "text", "slip"),
    [
        (Cell("errors", 1), "4", Slip.SIGN),
        (Cell("products", 1, 1), "−4", Slip.NO_X),
        (Cell("gradient", 0, 1), "-14", Slip.SUM),
        (Cell("update", 0, 1), "-0,7", Slip.SIGN),
        (Cell("update", 0, 1), "7/10", Slip.NONE),
        (Cell("update", 0, 1), "0.71", Slip.OTHER),
        (Cell("update", 0, 1), "1", Slip.OTHER),
        (Cell("update", 0, 1), "nan", Slip.NO_NUMBER),
        (Cell("update", 0, 1), "<b>", Slip.NO_NUMBER),
    ],
)
def test_the_usual_slips_are_told_apart(cell, text, slip):
    frame = random_frame(0, n=2, p=1)
    frame.iloc[:] = [[1, 2], [3, 4]]
    step = next(worked_steps(Plan(alpha=0.1), problem_of(frame, scaling="none")))
    assert fill_in.marks(step, "update", {cell.name: text}) == {cell: slip}


def test_one_at_a_time_is_what_a_plain_loop_gives():
    X, y = design_matrix(FRAME, "standard")
    found = fill_in.steps_in_turn(Plan(alpha=0.3), problem_of(FRAME))
    for order, step in zip(([0, 1, 2, 3], [1, 2, 3, 0]), found, strict=True):
        beta = np.zeros(4)
        for j in order:
            beta[j] -= 0.3 * X[:, j] @ (X @ beta - y) / len(y)
        np.testing.assert_allclose(step, beta)


@given(st.integers(1, 10**6), st.sampled_from([(1, 2, 1), (2, 3, 2), (3, 4, 3)]))
def test_each_level_is_one_iteration_of_its_size(number, size):
    level, rows, features = size
    question = practice_question(number, Course(), level)
    table, start = np.array(question.rows, float), np.array(question.plan.start)
    assert table.shape == (rows, features + 1)
    X = np.column_stack([np.ones(rows), table[:, :-1]])
    beta = start - question.plan.alpha * X.T @ (X @ start - table[:, -1]) / rows
    assert len(question.steps) == 1
    assert mark(question, {(1, "next_beta"): [f"{b:.4f}" for b in beta]}).right_iterations == 1


def test_the_levels_draws_are_fixed_since_links_hold_them():
    assert [practice_question(1, Course(), level).code for level in (1, 2, 3)] == [
        "V1-YFUZR",
        "V1-QAAFY",
        "V1-YWFZN",
    ]
