"""When there is a verdict, and what is asked for when there is none."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import Claim, Kind, Role, written_as
from gd_core.teaching.checking.findings import Doubt
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.verdicts import of_table
from gd_view.wording.checking import LINES_TO_COPY, judgement, where_it_leads
from gd_view.wording.mistakes import advice
from tests.tables import EXAM, design_matrix, problem_of, random_frame

PROBLEM, (X, Y) = problem_of(EXAM, scaling="none"), design_matrix(EXAM, "none")
PLAN = Plan(alpha=0.01, shuffle=False)


def run(steps, alpha=0.01, start=(0, 0, 0), factors=1):
    betas = [np.array(start, float)]
    for _ in range(steps):
        betas.append(betas[-1] - alpha * factors * (X.T @ (X @ betas[-1] - Y)) / len(Y))
    return np.array(betas)


def printed(betas, steps, first=0, digits=4):
    return "\n".join(
        f"iter {t + first}: theta = {' '.join(f'{v:.{digits}f}' for v in betas[t])} "
        f"cost = {((X @ betas[t] - Y) ** 2).mean() / 2:.{digits}f}"
        for t in steps
    )


def grid(rows):
    return [
        Claim(t, Role(Kind.COEFFICIENT, j), written_as(text), t)
        for t, row in rows.items()
        for j, text in enumerate(row.split())
    ]


@pytest.mark.parametrize(
    ("text", "alpha", "doubt", "asked"),
    [
        ("iter 1: 0.1 0.2 0.2\niter 2: 0.1 0.3 0.3", 0.01, Doubt.DIGITS, "More digits"),
        ("iter 1: [0. 0. 0.]\niter 2: [0. 0. 0.]", 5e-5, Doubt.DIGITS, "More digits"),
        (f"theta = {run(200, factors=3)[-1].round(3)}", 0.01, Doubt.COUNT, "How many"),
        (printed(run(9000, 0.05), [9000]), 0.05, Doubt.EARLIER, "Give an early"),
        ("J = 26.8333", 0.01, Doubt.LATER, "Only the start"),
        (printed(run(5, start=(0.3, -0.2, 0.1)), range(1, 6)), 0.01, Doubt.START, "Where did"),
        ("iter 1: theta = [0.07 0.1533 0.1967]", 0.01, Doubt.TABLE, "Is this what"),
        ("iter 1: theta = [0.07 0.1533 0.1567], R2 = 0.31", 0.01, Doubt.UNREAD, "Is this what"),
        ("cost: nan", 0.5, Doubt.LIMIT, "Right code blows up"),
    ],
)
def test_without_a_verdict_it_asks_for_what_would_settle_it(text, alpha, doubt, asked):
    found = gd.diagnose(PROBLEM, alpha, text)
    assert (found.correct, found.first_wrong, found.mistakes) == (False, None, [])
    assert found.doubt is doubt
    assert judgement(found, PLAN.but(alpha=alpha), PROBLEM, "β")[1].startswith(asked)


def test_a_bare_nan_past_the_limit_is_told_the_limit():
    limit = 2 / np.linalg.eigvalsh(X.T @ X / 3)[-1]
    said = judgement(gd.diagnose(PROBLEM, 0.5, "nan"), PLAN.but(alpha=0.5), PROBLEM, "β")[2]
    assert f"α = 0.5 is past this table's limit, {limit:.3g}" in said
    assert gd.diagnose(PROBLEM, 0.01, "cost: nan").mistakes == ["overflow"]


def test_one_decimal_is_right_to_one_decimal():
    assert gd.diagnose(PROBLEM, 0.01, printed(run(8), range(1, 9), digits=1)).correct


@pytest.mark.parametrize("digits", [3, 4, 8])
@pytest.mark.parametrize("steps", [range(4), range(0, 500, 100)])
def test_a_printed_iteration_0_is_her_start(steps, digits):
    start = np.random.default_rng(digits).normal(size=3)
    found = gd.diagnose(PROBLEM, 0.01, printed(run(400, start=start), steps, digits=digits))
    assert (found.correct, found.start) == (True, tuple(start.round(digits)))
    assert "was taken as your start" in judgement(found, PLAN, PROBLEM, "β")[2]
    summed = printed(run(400, start=start, factors=3), steps, digits=digits)
    assert gd.diagnose(PROBLEM, 0.01, summed).mistakes == ["sum-not-mean"]


def test_a_start_of_ones_is_not_zeros_to_one_digit():
    text = "\n".join(f"iter {t}: {beta}" for t, beta in enumerate(run(3, start=(1, 1, 1))))
    found = gd.diagnose(PROBLEM, 0.01, text)
    assert (found.correct, found.start) == (True, (1, 1, 1))


def test_an_iteration_0_after_the_first_update_is_no_start():
    found = gd.diagnose(PROBLEM, 0.01, printed(run(4), range(1, 5), first=-1))
    assert (found.correct, found.start) == (True, None)
    found = gd.diagnose(PROBLEM, 0.01, printed(run(4, factors=2), range(1, 5), first=-1))
    assert (found.mistakes, found.start) == (["factor-two"], None)


def test_a_table_that_is_hers_is_wrong_with_no_known_mistake():
    judge = Judge(PLAN, PROBLEM)
    assert of_table(judge, grid({1: "0.07 0.1533 0.1967"})).first_wrong == 1
    assert gd.diagnose(PROBLEM, 0.01, [[0.07, 0.1533, 0.1967]]).first_wrong == 1
    assert of_table(judge, grid({1: "0.07 0.1533 0.1567"})).correct
    assert of_table(judge, grid({2: "0.07 0.1533 0.1567"})).doubt is Doubt.COUNT
    own = " ".join(f"{v:.4f}" for v in run(1, start=(1, 1, 1))[1])
    assert of_table(judge, grid({0: "1 1 1", 1: own})).correct
    assert of_table(judge, grid({0: "1 1 1", 1: "0.07 0.1533 0.1567"})).first_wrong == 1


@pytest.mark.parametrize("stride", [3, 7, 250])
def test_an_array_of_every_few_iterations_is_not_wrong(stride):
    assert gd.diagnose(PROBLEM, 0.01, run(2000)[::stride][:9].round(3)).first_wrong is None


def test_a_final_answer_is_named_with_the_costs_above_it():
    betas = run(1000, 0.001, factors=3)
    costs = [
        f"Iteration {t}: cost {((X @ betas[t] - Y) ** 2).mean() / 2:.5f}"
        for t in range(0, 1000, 100)
    ]
    found = gd.diagnose(PROBLEM, 0.001, "\n".join([*costs, f"Final theta: {betas[-1]}"]))
    assert (found.mistakes, found.unplaced) == (["sum-not-mean"], [])


def test_advice_speaks_only_of_what_she_gave():
    for given, said in ({"betas": run(2, factors=2)}, False), ({"costs": "53.667 43.600"}, True):
        (mistake,) = gd.diagnose(PROBLEM, 0.01, **given).explanations
        assert ("Your costs" in advice(mistake, PROBLEM)[1]) == said


def test_right_but_unfinished_work_is_told_why_a_library_differs():
    beta, exact = run(100)[-1], np.linalg.lstsq(X, Y)[0]
    j = abs(beta - exact).argmax()
    said = where_it_leads(gd.diagnose(PROBLEM, 0.01, printed(run(100), [100])), PLAN, PROBLEM, "β")
    assert f"After 100 iterations β{'₀₁₂'[j]} is {beta[j]:.5g}" in said
    assert "It needs" in said
    finished = gd.diagnose(PROBLEM, 0.1, printed(run(9000, 0.1), [1, 9000]))
    assert "has arrived" in where_it_leads(finished, PLAN.but(alpha=0.1), PROBLEM, "β")
    diverging = gd.diagnose(PROBLEM, 0.3, printed(run(5, 0.3), range(6)))
    assert "will blow up" in where_it_leads(diverging, PLAN.but(alpha=0.3), PROBLEM, "β")
    wrong = gd.diagnose(PROBLEM, 0.01, run(9, factors=2))
    assert not where_it_leads(wrong, PLAN, PROBLEM, "β")


@pytest.mark.parametrize("stride", [1, 50])
@pytest.mark.parametrize("factors", [1, 3, np.array([1, 1, 1.3])])
def test_the_line_to_copy_is_read_with_no_guess(factors, stride):
    betas = run(3 * stride, factors=factors)
    with contextlib.redirect_stdout(io.StringIO()) as out:
        for t in range(stride, len(betas), stride):
            cost = ((X @ betas[t] - Y) ** 2).mean() / 2
            exec(
                LINES_TO_COPY["Python"], {"np": np, "t": t, "beta": betas[t, :, None], "cost": cost}
            )
    found = gd.diagnose(PROBLEM, 0.01, out.getvalue())
    read = [
        (c.updates, c.role.place, c.written.value)
        for c in found.read
        if c.role.kind is Kind.COEFFICIENT
    ]
    assert sorted(read) == [
        (t, j, betas[t, j]) for t in range(stride, len(betas), stride) for j in range(3)
    ]
    assert found.correct == np.all(factors == 1)


@pytest.mark.parametrize(
    "how", [{"method": "stochastic"}, {"method": "minibatch", "batch_size": 4}]
)
def test_the_labs_own_shuffled_runs_are_correct_and_another_order_is_not_wrong(how):
    problem = problem_of(random_frame(3, n=30, p=2))
    own, other = (gd.descend(problem, 0.05, 20, seed=seed, **how).betas for seed in (0, 5))
    assert gd.diagnose(problem, 0.05, own, **how).correct
    assert gd.diagnose(problem, 0.05, other, seed=5, **how).correct
    found = gd.diagnose(problem, 0.05, other, **how)
    assert (found.first_wrong, found.doubt) == (None, Doubt.ORDER)
    assert gd.diagnose(problem, 0.05, other, shuffle=False, **how).first_wrong == 1


LINE = problem_of(pd.DataFrame({"x": [1, 3, 4, 6], "y": [2, 5, 7, 9]}), scaling="none")


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("flat", [True, False])
def test_a_function_of_one_feature_may_take_it_flat_or_as_a_column(flat, order):
    def gradient(x, y, w, b, slip=0):
        errors = (w * x if flat else x @ w) + b - y
        return (np.mean(errors * x.ravel()) + slip * np.sum(w) ** 2, np.mean(errors))[::order]

    def cost(x, y, w, b):
        return np.mean(((w * x if flat else x @ w) + b - y) ** 2) / 2

    assert gd.diagnose(LINE, gradient=gradient, cost=cost).correct
    found = gd.diagnose(LINE, gradient=lambda x, y, w, b: gradient(x, y, w, b, slip=1))
    assert {one.parameter for one in found.checked if not one.is_right} == {1}


def test_a_true_broadcast_in_a_function_is_still_named():
    def gradient(X, y, w, b):
        errors = X @ w.reshape(-1, 1) + b - y
        return np.mean(errors * X), np.mean(errors)

    assert gd.diagnose(LINE, gradient=gradient).mistakes == ["broadcast"]


STRAIGHT = problem_of(pd.DataFrame({"x": range(1, 6), "y": range(3, 12, 2)}), scaling="none")


@pytest.mark.parametrize(
    "text",
    [
        "1 -4.0000 -14.0000 0.2000 1.7000",
        "Epoch [100/1000] theta: [0.71, 2.08] RMSE: 0.12\n"
        "Epoch [200/1000] theta: [0.88, 2.03] RMSE: 0.05\n"
        "Epoch [300/1000] theta: [0.95, 2.01] RMSE: 0.02",
    ],
)
def test_right_work_from_an_unstated_start_is_given_no_mistake(text):
    found = gd.diagnose(STRAIGHT, 0.05, text)
    assert (found.first_wrong, found.mistakes) == (None, [])


def test_a_gradients_norm_is_not_taken_for_one_of_its_values():
    text = "Epoch 1 theta: [0.0700, 0.1533, 0.1567] |grad| = 23.0121"
    found = gd.diagnose(PROBLEM, 0.01, text)
    assert (found.doubt, found.unplaced) == (Doubt.UNREAD, ["23.0121"])
    assert of_table(Judge(PLAN, PROBLEM), found.read).correct


def test_counted_rows_stay_rows():
    betas = run(2, start=(0.5, 0.5, 0.5)).round(4)
    text = "\n".join(f"Iteration {t + 1}: theta={beta}" for t, beta in enumerate(betas))
    found = gd.diagnose(PROBLEM, 0.01, text)
    assert found.doubt is Doubt.START
    assert [claim.written.value for claim in found.read] == betas.T.ravel().tolist()


def test_costs_from_the_start_may_go_with_coefficients_from_the_first_step():
    betas = run(3)
    costs = ((betas[:-1] @ X.T - Y) ** 2).mean(axis=1) / 2
    assert gd.diagnose(PROBLEM, 0.01, betas[1:], costs, start=[0, 0, 0]).correct


def test_a_count_may_stand_under_its_name():
    theta = "\n".join(f"   {value:.4f}" for value in run(50)[-1])
    assert gd.diagnose(PROBLEM, 0.01, f"iter =\n\n    50\n\ntheta =\n\n{theta}").correct


def test_a_methods_option_chooses_it_as_in_descend():
    betas = gd.descend(PROBLEM, 0.01, 5, momentum=0.5).betas
    assert gd.diagnose(PROBLEM, 0.01, betas, momentum=0.5).correct
    assert not gd.diagnose(PROBLEM, 0.01, betas).correct


def test_evenly_spaced_rows_are_followed_past_where_single_rows_are_looked_for():
    betas = gd.descend(PROBLEM, 0.001, 3000, "iterations", method="stochastic", shuffle=False).betas
    assert gd.diagnose(PROBLEM, 0.001, betas[::35], method="stochastic").correct
