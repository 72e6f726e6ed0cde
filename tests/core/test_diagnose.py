import json
import re
from decimal import ROUND_HALF_UP, Decimal
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.teaching.checking.findings import Doubt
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
    betas[2, 1] += 0.0031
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
        found = gd.diagnose(problem_of(frame), 0.1, **{kind: typed})
        assert found.correct or (digits < 5 and found.rival)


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
        "0 [0.07 0.1533 0.1567] 21.8\n1 [0.1331 0.2913 0.298] 17.71",
        "0.0700 0.1331\n0.1533 0.2913\n0.1567 0.2980",
        "[[0.07      ]\n [0.15333333]\n [0.15666667]]",
        "[[0.07 0.1533 0.1567]\n [0.1331 0.2913 0.298 ]]",
        "Iteration 1\n0.0700\n0.1533\n0.1567\nIteration 2\n0.1331\n0.2913\n0.2980",
        "iter  theta0  theta1  theta2  cost\n1  0.07  0.1533  0.1567  21.80\n2  0.1331  0.2913  "
        "0.298  17.71",
        "        b      w1      w2\n0  0.0700  0.1533  0.1567\n1  0.1331  0.2913  0.2980",
        "0    0.070000\n1    0.153333\n2    0.156667\ndtype: float64",
        "(Intercept)      x1      x2\n     0.0700  0.1533  0.1567",
        "3-element Vector{Float64}:\n 0.07\n 0.15333333333333332\n 0.15666666666666668",
        "θ0 = 0 - 0.01*(-7) = 0.07\nθ1 = 0 - 0.01*(-15.333) = 0.1533\nθ2 = 0 - 0.01*(-15.667) = "
        "0.1567",
        "Итерация 1: веса [0.1533 0.1567], смещение 0.07\nИтерация 2: веса [0.2913 0.298], "
        "смещение 0.1331",
        "Theta found by gradient descent:\n0.133100\n0.291322\n0.297978",
        "Training on 3 samples for 2 epochs\ntheta: [0.1331 0.29132222 0.29797778]",
        '{"step": 1, "w": [0.15333, 0.15667], "b": 0.07}\n'
        '{"step": 2, "w": [0.29132, 0.29798], "b": 0.1331}',
        "gradient: [-7. -15.333 -15.667]\ntheta: [0.07 0.1533 0.1567]",
        "w[0] = 0.1533, w[1] = 0.1567, b = 0.07",
        "theta(1) = 0.07, theta(2) = 0.1533, theta(3) = 0.1567",
        "b: [0.07, 0.1331]\nw1: [0.1533, 0.2913]\nw2: [0.1567, 0.298]",
        "Initial cost: 26.83\nIteration 1: cost 21.80\nIteration 2: cost 17.71\nFinal theta: "
        "[0.1331 0.2913 0.298]",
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
        "21,80\n17,71",
        "[21.7999 17.7135 ... 0.0012 0.0012]",
        "Iteración 1: costo = 21,80\nIteración 2: costo = 17,71",
        "第1次迭代，损失：21.7999\n第2次迭代，损失：17.7135",
        "Durchlauf 1 von 50, Verlust 21.7999\nDurchlauf 2 von 50, Verlust 17.7135",
        "Epoch 1/9\n1/1 [======] - 0s 212ms/step - loss: 26.8333\nEpoch 2/9\n1/1 [======] - 0s "
        "3ms/step - loss: 21.7999",
        "2026-01-05 12:00:01,123 INFO step=1 lr=0.01 loss=21.7999\n2026-01-05 12:00:01,456 INFO "
        "step=2 lr=0.01 loss=17.7135",
        "J = (36 + 25 + 100)/6 = 161/6 = 26.83\nJ = 130.8/6 = 21.80",
        "[1] 26.83333 21.79985 17.71348",
        "Iteration 1: MSE = 43.5997\nIteration 2: MSE = 35.4270",
        "Cost at iteration 1: 21.7999\nCost at iteration 2: 17.7135",
        "Initial cost: 26.8333\nFinal cost: 17.7135",
        "Cost after 1 iterations: 21.799854\nCost after 2 iterations: 17.713475",
    ],
)
def test_costs_as_they_are_printed(text):
    assert gd.diagnose(BY_HAND, 0.01, costs=text).correct


def test_thousands_marks_in_costs():
    costs = plain_loop(*design_matrix(H), 0.1, 1)[1]
    assert gd.diagnose(problem_of(H), 0.1, costs="{:,.1f}\n{:,.1f}".format(*costs)).correct


@pytest.mark.parametrize(
    "text",
    [
        "0 0.1533 0.1567",
        "0.07 0.1535 0.1567",
        "1 1 1",
        "[0. 0. 0.]\n" * 20,
        "0.07 0.1567 0.1533",
        "0.1533 0.07 0.1567",
        "b = 0.1567, w = [0.07 0.1533]",
        "Iteration 1: theta = [0.1331 0.2913 0.298]\nIteration 2: theta = [0.07 0.1533 0.1567]",
        "[0.07 0.1533 0.1567] 43.6",
        "0.07 0.1533 0.1567\n...\n9 9 9",
        "theta: [0.07 0.1533 0.1567]\ngradient: [-7. -15.333 -19.667]",
        "w1 = 0.1533, w2 = 0.2980, b = 0.07",
    ],
)
def test_near_misses_are_not_correct(text):
    assert not gd.diagnose(BY_HAND, 0.01, betas=text).correct


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("import os", "no numbers"),
        ("step 999999: 1 2 3", "up to"),
    ],
)
def test_what_cannot_be_checked_says_why(text, cause):
    with pytest.raises(gd.DataError, match=cause):
        gd.diagnose(BY_HAND, 0.01, betas=text)


def test_an_overflow_is_checked_like_any_other_number():
    pasted = "Iteration 0: cost 43480.0\nIteration 100: cost nan"
    found = gd.diagnose(problem_of(H), 0.1, costs=pasted)
    assert (found.correct, found.first_wrong, found.mistakes) == (False, 100, ["unscaled"])
    for text in (pasted, "nan", "[nan nan nan]", "Iteration 5: cost inf"):
        found = gd.diagnose(problem_of(H, scaling="none"), 0.1, costs=text)
        assert (found.first_wrong, found.doubt) == (None, Doubt.LIMIT)


def test_a_single_precision_program_and_a_data_frame():
    X, y = (values.astype(np.float32) for values in design_matrix(EXAM, "none"))
    betas = [np.zeros(3, np.float32)]
    for _ in range(10):
        betas.append(betas[-1] - np.float32(0.01) * X.T @ (X @ betas[-1] - y) / np.float32(3))
    assert gd.diagnose(BY_HAND, 0.01, betas="\n".join(map(str, betas))).correct
    assert gd.diagnose(BY_HAND, 0.01, betas=pd.DataFrame(betas)).correct


PRINTOUTS = json.loads(Path(__file__).with_name("printouts.json").read_text(encoding="utf-8"))
WITHHELD = {
    "wrong rows after '...'": Doubt.TABLE,
    "labels that contradict the values": Doubt.TABLE,
    "a lone later row with two digits swapped": Doubt.TABLE,
    "final cost alone": Doubt.COUNT,
}
NAMED = {
    "never move": ["never-moves"],
    "sum-not-mean + factor-two": ["sum-not-mean", "factor-two"],
    "sum-not-mean": ["sum-not-mean"],
    "factor-two": ["factor-two"],
    "stale gradient": ["stale-gradient"],
    "missing x_j": ["missing-x"],
    "wrong divisor": ["divided-by-features"],
    "per-row": ["update-per-row"],
    "accumulated": ["gradient-not-reset"],
    "double division": ["divided-twice"],
    "broadcast": ["broadcast"],
    "overflowed": ["overflow"],
}


@pytest.mark.parametrize("given_as", ["betas", "costs"])
@pytest.mark.parametrize("case", PRINTOUTS, ids=lambda case: case["about"])
def test_what_students_paste_whichever_argument_carries_it(case, given_as):
    problem = problem_of(pd.DataFrame(case["table"]), scaling="none", cost=case["cost"])
    found = gd.diagnose(problem, case["alpha"], **{given_as: case["text"]})
    if doubt := WITHHELD.get(case["about"]):
        assert (found.correct, found.first_wrong, found.doubt) == (False, None, doubt)
        return
    assert found.correct == (case["right"] == "correct")
    if given_as == case["given_as"]:
        assert (found.first_wrong is None) == found.correct
        assert found.mistakes == next((v for k, v in NAMED.items() if k in case["right"]), [])
    if at := re.search(r"at iteration (\d+)", case["right"]):
        assert found.first_wrong == int(at[1])


@pytest.mark.parametrize(
    ("text", "unplaced"),
    [
        ("1.5 2.5 3.5 4.5 5.5", ["1.5", "2.5", "3.5", "4.5", "5.5"]),
        ("theta = [0.07 0.1533 0.1567], Zeit 0.0031", ["0.0031"]),
        ("theta: [0.07 0.1533 0.1567], gradient: [7. 15.333 15.667]", ["7.", "15.333", "15.667"]),
    ],
)
def test_what_is_not_understood_is_neither_correct_nor_wrong(text, unplaced):
    found = gd.diagnose(BY_HAND, 0.01, betas=text)
    assert (found.correct, found.first_wrong, found.unplaced) == (False, None, unplaced)


def test_coefficients_and_costs_may_be_given_together():
    betas, costs = plain_loop(*design_matrix(EXAM, "none"), 0.01, 4)
    assert gd.diagnose(BY_HAND, 0.01, betas=betas[1:], costs=costs).correct
    assert gd.diagnose(BY_HAND, 0.01, betas=betas, costs=2 * costs).mistakes == ["factor-two"]


@pytest.mark.parametrize("kind", [0, 1])
@pytest.mark.parametrize("factor", [0.1, 0.37, 3.3, 9])
def test_any_other_factor_is_fitted(factor, kind):
    numbers = plain_loop(*design_matrix(EXAM, "none"), 0.01 * factor, 4)[kind][1:].round(6)
    found = gd.diagnose(BY_HAND, 0.01, **{["betas", "costs"][kind]: numbers})
    assert [(one.names, one.gradient_factor) for one in found.explanations] == [
        (("wrong-factor",), factor)
    ]


@pytest.mark.parametrize("scaling", ["minmax", "mean"])
def test_another_scaling_is_named(scaling):
    betas = plain_loop(*design_matrix(FRAME, scaling), 0.05, 3)[0][1:].round(5)
    (found,) = gd.diagnose(problem_of(FRAME), 0.05, betas=betas).explanations
    assert (found.names, found.scaling) == (("other-scaling",), scaling)


@pytest.mark.parametrize("iteration", [7, 150, 1500, 10_000])
def test_a_lone_answer_is_correct_with_its_count_and_never_wrong_without(iteration):
    beta = plain_loop(*design_matrix(EXAM, "none"), 0.001, iteration)[0][-1]
    assert gd.diagnose(BY_HAND, 0.001, betas=f"Trained for {iteration} iterations\n{beta}").correct
    found = gd.diagnose(BY_HAND, 0.001, betas=str(beta))
    assert found.correct or found.doubt is Doubt.COUNT
    assert found.checked[0].iteration == iteration


@given(st.integers(0, 10**6), st.integers(2, 4), st.booleans(), st.booleans())
def test_hand_rounding_is_right_work(seed, decimals, rounds_everything, shows_coefficients):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.integers(0, 7, (3, 3)) + np.eye(3) * 7, columns=["x1", "x2", "y"])
    X, y = design_matrix(frame, "none")

    def written(values):
        unit = Decimal(1).scaleb(-decimals)
        return np.array([float(Decimal(f"{v:.12g}").quantize(unit, ROUND_HALF_UP)) for v in values])

    along = written if rounds_everything else np.asarray
    beta, lines = np.zeros(3), []
    for _ in range(3):
        beta = written(beta - 0.01 * along(X.T @ along(X @ beta - y) / 3))
        cost = along(along(X @ beta - y) ** 2).sum() / 6
        lines.append(f"{beta} " * shows_coefficients + f"J = {cost:.4f}")
    found = gd.diagnose(problem_of(frame, scaling="none"), 0.01, costs="\n".join(lines))
    assert found.correct or (found.rival and not found.unplaced)


@pytest.mark.parametrize(
    ("method", "size", "mu"), [("stochastic", 1, 0), ("minibatch", 2, 0), ("momentum", 3, 0.5)]
)
def test_other_methods_take_the_rows_in_order(method, size, mu):
    X, y = design_matrix(EXAM, "none")
    beta, velocity, betas = np.zeros(3), 0, []
    for first in list(range(0, 3, size)) * 3:
        rows = slice(first, first + size)
        velocity = mu * velocity + X[rows].T @ (X[rows] @ beta - y[rows]) / len(y[rows])
        betas.append(beta := beta - 0.01 * velocity)
    how = {"method": method, "batch_size": size, "momentum": mu}
    run = gd.descend(BY_HAND, 0.01, len(betas), shuffle=False, **how)
    np.testing.assert_allclose(run.betas[1:], betas)
    per_epoch = len(betas) // 3
    for shown in (betas, betas[per_epoch - 1 :: per_epoch]):
        assert gd.diagnose(BY_HAND, 0.01, betas=np.round(shown, 4), **how).correct
    batch = plain_loop(X, y, 0.01, 3)[0][1:].round(4)
    assert gd.diagnose(BY_HAND, 0.01, betas=batch, **how).mistakes == ["batch-instead"]


MORE = [
    case
    for name in ("more_printouts.json", "unsure_printouts.json")
    for case in json.loads(Path(__file__).with_name(name).read_text(encoding="utf-8"))
]


@pytest.mark.parametrize("case", MORE, ids=lambda case: case["about"])
def test_more_of_what_students_paste(case):
    problem = gd.Problem.from_frame(pd.DataFrame(case["table"]), "y", **case["problem"])
    found = gd.diagnose(problem, case["alpha"], betas=case["text"], **case["run"])
    assert {
        "correct": found.correct,
        "not wrong": found.first_wrong is None,
        "not correct": not found.correct,
        "named": found.first_wrong is not None and found.mistakes,
    }[case["right"]], found


@pytest.mark.parametrize(
    "final", ["theta: [0. 0. 0.]", "cost: 26.8333", "theta: [0.07 0.1533 0.1567]"]
)
def test_a_final_result_is_never_taken_for_an_earlier_step(final):
    exam = gd.Problem.from_arrays([[1, 2], [2, 1], [3, 3]], [6, 5, 10], scaling="none")
    X, beta, lines = np.array([[1, 1, 2], [1, 2, 1], [1, 3, 3]]), np.zeros(3), []
    for t in range(1, 4):
        beta = beta - 0.01 * X.T @ (X @ beta - [6, 5, 10]) / 3
        lines.append(f"iter {t}: theta = {beta.round(4)}")
    assert gd.diagnose(exam, 0.01, "\n".join([*lines, f"Final theta: {beta.round(4)}"])).correct
    assert not gd.diagnose(exam, 0.01, "\n".join([*lines, f"Final {final}"])).correct


def test_a_loop_that_misses_the_last_row_is_named():
    exam = gd.Problem.from_arrays([[1, 2], [2, 1], [3, 3]], [6, 5, 10], scaling="none")
    text = "Iteration 1: theta = [0.0367 0.0533 0.0567], cost = 24.9071\n"
    text += "Iteration 2: theta = [0.072  0.1047 0.1113], cost = 23.1195"
    assert gd.diagnose(exam, 0.01, text).mistakes == ["skips-a-row"]
