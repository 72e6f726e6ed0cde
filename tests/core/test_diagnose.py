import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.teaching.worked import check_gradient, cross_products, work_step
from tests.tables import EXAM, H, design_matrix, plain_loop, problem_of, random_frame

FRAME = random_frame(11, n=9, p=2, decades=0.3)
BY_HAND = problem_of(EXAM, scaling="none")


def homework(mistake=None, alpha=0.05, steps=5):
    """A student's program, with one mistake in it."""
    scaling = "none" if mistake == "unscaled" else "standard"
    X, y = design_matrix(FRAME, scaling, ddof=int(mistake == "other-ddof"))
    if mistake == "no-intercept":
        X = X[:, 1:]
    if mistake == "scaled-target":
        y = (y - y.mean()) / y.std()
    n = {"sum-not-mean": 1, "factor-two": len(y) / 2}.get(mistake, len(y))
    sign = -1 if mistake == "wrong-sign" else 1
    beta = np.zeros(X.shape[1])
    betas, costs = [beta.copy()], [y @ y / (2 * n)]
    for _ in range(steps):
        error = X @ beta - y
        for j in range(len(beta)):
            now = X @ beta - y if mistake == "one-at-a-time" else error
            beta[j] -= sign * alpha * (X[:, j] @ now) / n
        if mistake != "stale-cost":
            error = X @ beta - y
        betas.append(beta.copy())
        costs.append(error @ error / (2 * n))
    return np.array(betas), np.array(costs)


MISTAKES = [
    "sum-not-mean",
    "factor-two",
    "one-at-a-time",
    "wrong-sign",
    "no-intercept",
    "unscaled",
    "other-ddof",
    "scaled-target",
]


@pytest.mark.parametrize("first", [0, 1])
@pytest.mark.parametrize("kind", ["betas", "costs"])
@pytest.mark.parametrize("mistake", [None, *MISTAKES])
def test_each_mistake_is_named_and_no_other(mistake, kind, first):
    numbers = homework(mistake)[kind == "costs"][first:].round(6).tolist()
    found = gd.diagnose(problem_of(FRAME), 0.05, **{kind: numbers})
    assert found.correct == (mistake is None)
    assert found.mistakes == [mistake] * (mistake is not None)


def test_a_stale_cost():
    found = gd.diagnose(problem_of(FRAME), 0.05, costs=homework("stale-cost")[1])
    assert (found.mistakes, found.first_wrong) == (["stale-cost"], 1)


def test_a_slip_is_located_and_no_mistake_is_guessed():
    betas = homework()[0][1:].round(4)
    betas[2, 1] += 0.001
    found = gd.diagnose(problem_of(FRAME), 0.05, betas=betas)
    assert (found.correct, found.mistakes, found.first_wrong) == (False, [], 3)


@given(st.integers(0, 10**6), st.integers(3, 17), st.sampled_from([1e-5, 1, 1e6]), st.booleans())
def test_right_work_is_correct_at_any_precision(seed, digits, unit, as_text):
    frame = random_frame(seed, n=6, p=2)
    frame = frame.assign(y=frame.y * unit)
    for kind, values in zip(
        ("betas", "costs"), plain_loop(*design_matrix(frame), 0.1, 4), strict=True
    ):
        rows = [[f"{value:.{digits}g}" for value in np.ravel(row)] for row in values]
        typed = "\n".join(map(" ".join, rows)) if as_text else np.array(rows, dtype=float).tolist()
        assert gd.diagnose(problem_of(frame), 0.1, **{kind: typed}).correct


@pytest.mark.parametrize(
    "text",
    [
        "[0.07       0.15333333 0.15666667]\n[0.1331     0.29132222 0.29797778]",
        "[array([0., 0., 0.]), array([0.07, 0.1533, 0.1567])]",
        "[np.float64(0.07), np.float64(0.1533), np.float64(0.1567)]",
        "theta =\n\n   0.070000\n   0.153333\n   0.156667\n\ntheta =\n\n 0.1331\n 0.2913\n 0.2980",
        "theta =\n\n   1.0e-01 *\n\n   0.7000\n   1.5333\n   1.5667",
        "θ₀ = 7×10^-2, θ₁ = 1.533E-1, θ₂ = 1.567×10⁻¹",
        "β¹ = (0.07, 0.153333, 0.156667); β² = (0.1331, 0.291322, 0.297978)",
        "0,07; 0,1533; 0,1567",
        "0.07,0.1533,0.1567",
        "Iteration 2: cost = 17.71, theta[0]=0.1331 theta[1]=0.2913 theta[2]=0.298",
        "1 0.07 0.1533 0.1567\n2 0.1331 0.2913 0.2980",
        "0.07 0.1533 0.1566\n0.1331 0.2913 0.2979",
        "0.07 0.15 0.16\n0.13 0.29 0.30",
        "0 [0.07 0.1533 0.1567] 21.8\n1 [0.1331 0.2913 0.298] 17.71",
        "0.0700 0.1331\n0.1533 0.2913\n0.1567 0.2980",
        "w = [0.1533 0.1567], b = 0.07\nw = [0.2913 0.298], b = 0.1331",
    ],
)
def test_coefficients_as_they_are_printed(text):
    assert gd.diagnose(BY_HAND, 0.01, betas=text).correct


@pytest.mark.parametrize(
    "text",
    [
        "26.8333, 21.7999, 17.7135",
        "J(1) = 21.80\nJ(2) = 17.71",
        "Iteration    0: Cost 2.18e+01\nIteration    1: Cost 1.77e+01",
        "iter 2  cost=17.7135  w=[0.29 0.30] b=0.13",
        "Columns 1 through 2:\n  21.800  17.713",
        "21,8\n17,7",
        "[21.7999 17.7135 ... 0.0012 0.0011]",
        "Cost after 1 iterations: 21.799854\nCost after 2 iterations: 17.713475",
    ],
)
def test_costs_as_they_are_printed(text):
    assert gd.diagnose(BY_HAND, 0.01, costs=text).correct


def test_thousands_marks_in_costs():
    assert gd.diagnose(problem_of(H), 0.1, costs="43,480.0").correct


@pytest.mark.parametrize(
    "text", ["0 0.1533 0.1567", "0.07 0.1535 0.1567", "1 1 1", "[0. 0. 0.]\n" * 20]
)
def test_near_misses_are_not_correct(text):
    assert not gd.diagnose(BY_HAND, 0.01, betas=text).correct


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import os", "no numbers"),
        ("1.5 2 3 4 5", "3 coefficients"),
        ("step 999999: 1 2 3", "up to"),
    ],
)
def test_what_cannot_be_checked_says_why(text, cause):
    with pytest.raises(gd.DataError, match=cause):
        gd.diagnose(BY_HAND, 0.01, betas=text)


@pytest.mark.parametrize("cost", ["half-mse", "mse", "half-sse"])
def test_a_worked_step_shows_first_rows_and_sums_over_all(cost):
    frame = random_frame(0, n=50)
    X, y = design_matrix(frame)
    betas, costs = plain_loop(X, y, 0.001, 2, cost)
    problem = problem_of(frame, cost=cost)
    step = work_step(problem, 0.001, betas[1], 2)
    np.testing.assert_allclose(step.errors, (X @ betas[1] - y)[:4])
    np.testing.assert_allclose(step.error_sums, X.T @ (X @ betas[1] - y))
    np.testing.assert_allclose(
        [step.cost, step.next_cost, *step.next_beta], [*costs[1:], *betas[2]]
    )
    np.testing.assert_allclose(cross_products(problem)[0], X.T @ X, atol=1e-12)
    np.testing.assert_allclose(*check_gradient(problem, betas[1])[:2], rtol=1e-8)


def test_an_overflow_is_checked_like_any_other_number():
    pasted = "Iteration 0: cost 43480.0\nIteration 100: cost nan"
    found = gd.diagnose(problem_of(H), 0.1, costs=pasted)
    assert (found.correct, found.first_wrong, found.mistakes) == (False, 100, ["unscaled"])
    assert gd.diagnose(problem_of(H, scaling="none"), 0.1, costs=pasted).correct


def test_a_single_precision_program_and_a_data_frame():
    X, y = (values.astype(np.float32) for values in design_matrix(EXAM, "none"))
    betas = [np.zeros(3, np.float32)]
    for _ in range(10):
        betas.append(betas[-1] - np.float32(0.01) * X.T @ (X @ betas[-1] - y) / np.float32(3))
    assert gd.diagnose(BY_HAND, 0.01, betas="\n".join(map(str, betas))).correct
    assert gd.diagnose(BY_HAND, 0.01, betas=pd.DataFrame(betas)).correct
