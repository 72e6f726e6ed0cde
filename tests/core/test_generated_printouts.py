"""Right and wrong runs, printed in formats that are drawn at random."""

import os
import random

import numpy as np
import pytest

import gd_core as gd
from tests.tables import design_matrix, plain_loop, problem_of, random_frame

COUNTERS = [
    "",
    "{}",
    "{}:",
    "Iteration {}:",
    "epoch={}",
    "Epoch [{}/900]",
    "Runde {} -",
    "第{}步",
    "[{:4}]",
]
COSTS = ["cost = {}", "Loss: {}", "J={}", "coût {}", "Verlust: {}", "loss tensor({})", "{}"]
VECTORS = ["theta = [{}]", "[{}]", "params: array([{}])", "pesos ({})", "{}"]
SLOPES_AND_INTERCEPT = ["w = [{}], b = {}", "Weights: [{}] Bias: {}", "coef=[{}] intercept={}"]
NUMBERS = ["{:.4f}", "{:.6f}", "{:.4e}", "{:.6g}", "{!r}"]
BANNERS = ["", "", "Starting...\n", "Learning rate: 0.05\n", "=== Training ===\n\n"]


def printed(chance, betas, costs):
    """Some of the iterations as text, and the argument to give it as."""
    form, counter, banner = (chance.choice(forms) for forms in (NUMBERS, COUNTERS, BANNERS))
    shows = chance.choice([["betas"], ["costs"], ["betas", "costs"], ["costs", "betas"]])
    cost_form, vector_form = chance.choice(COSTS), chance.choice(VECTORS + SLOPES_AND_INTERCEPT)
    comma, glue = chance.choice([" ", ", "]), chance.choice([" ", ", ", " | ", "\n", "\t"])
    is_last, stride, lag = chance.random() < 0.3, chance.choice([1, 1, 10]), chance.choice([0, 1])
    first_number = chance.choice([0, 1])
    if glue == "\n" and (counter in ("{}", "{}:", "[{:4}]") or "{}" in (cost_form, vector_form)):
        glue = " "  # bare numbers on lines of their own could be anything
    lines = []
    for step in range(1, 2 + stride * chance.randint(1, 4), stride):
        values = [form.format(float(value)) for value in betas[step]]
        if vector_form in SLOPES_AND_INTERCEPT:
            vector = vector_form.format(comma.join(values[1:]), values[0])
        else:
            vector = vector_form.format(comma.join(values[1:] + values[:1] if is_last else values))
        parts = {"betas": vector, "costs": cost_form.format(form.format(float(costs[step - lag])))}
        opening = [counter.format(step - 1 + first_number)] * bool(counter)
        lines.append(glue.join(opening + [parts[name] for name in shows]))
    return banner + "\n".join(lines), shows[0]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GD_PRINTOUTS", 60))))
def test_a_right_run_is_correct_and_a_wrong_one_never_is(seed):
    frame = random_frame(seed, n=7, p=1 + seed % 3, decades=0.3)
    problem, (X, y) = problem_of(frame), design_matrix(frame)

    def checked(betas, costs):
        text, given_as = printed(random.Random(seed), betas, costs)
        return gd.diagnose(problem, 0.05, **{given_as: text}), text

    betas, costs = plain_loop(X, y, 0.05, 42)
    found, text = checked(betas, costs)
    assert found.correct, text

    found, text = checked(*plain_loop(X, y, 0.05, 42, "mse"))
    assert (found.correct, "factor-two" in found.mistakes) == (False, True), text

    spoilt = np.arange(43) > 0
    found, text = checked(
        betas + np.outer(spoilt, np.eye(X.shape[1])[-1]) / 7, costs * 1.37 + spoilt
    )
    assert not found.correct, text


BESIDE = [
    "error: [{} {} {} {}]",
    "time {}",
    "Test Loss: {}",
    "R2 = {}",
    "prediction for the first house: {}",
    "weights elsewhere {} {}",
    "Zeit {} Abstand {}",
    "norm {}",
    "Normal equation: [{} {} {}]",
    "sigma = [{} {} {}]",
    "accuracy: {}, mae: {}",
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("GD_PRINTOUTS", 60))))
def test_right_work_is_never_wrong_whatever_is_printed_beside_it(seed):
    chance, frame = random.Random(seed), random_frame(seed, n=7, p=1 + seed % 3, decades=0.3)
    text, _ = printed(chance, *plain_loop(*design_matrix(frame), 0.05, 42))

    def other(form, digits):
        return form.format(*(f"{chance.gauss(0, 3):.{digits}f}" for _ in range(4)))

    (on_each, above, below), digits = chance.sample(BESIDE, 3), chance.randint(2, 6)
    glue = chance.choice([" | ", "\n", ", "])
    lines = [f"{line}{glue}{other(on_each, digits)}" for line in text.splitlines() if "." in line]
    text = "\n".join([other(above, digits), *(lines if seed % 2 else [text]), other(below, digits)])
    found = gd.diagnose(problem_of(frame), 0.05, betas=text)
    assert found.first_wrong is None, text
    assert found.checked, text
    assert not found.correct, text
