"""Programs that are right or have one bug, printed in random layouts, spacings and digits."""

import os
import random
from functools import cache

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from tests.tables import design_matrix, problem_of

PRINTOUTS = int(os.environ.get("GD_PRINTOUTS", 150))
# These keep to the right path at another speed, so no printout of theirs may be called correct.
OF_SPEED = ["sum", "double", "half", "divided twice", "never moves"]
OTHERS = ["uphill", "in turn", "stale", "no intercept", "intercept's sum", "swapped", "skips a row"]
UNKNOWN = ["signs of errors", "odd rows", "three times"]
COUNTS = ["Iteration {t}: ", "epoch={t} ", "Epoch [{t}/9000] ", "Runde {t} - ", "step {t}\n"]
NO_COUNTS = ["", "", "{row} ", "main.js:31 ", "[1] "]
BETAS = ["theta = [{all}]", "[{all}]", "w = [{slopes}], b = {b}", "Gewichte ({all})", "{column}"]
COSTS = ["cost = {J}", "Loss: {J}", "coût {J}", "J={J}"]
DIGITS = ["{:.1f}", "{:.2f}", "{:.3f}", "{:.4f}", "{:.4f}", "{:.6f}", "{:.3g}", "{:.4e}", "{!r}"]
BANNERS = ["", "", "", "Training...\n", "alpha = {alpha}\n", "Trained for {last} iterations\n"]


def program(X, y, alpha, steps, bug):
    n, beta = len(y), np.zeros(X.shape[1])
    betas = [beta]
    for _ in range(steps):
        errors = X @ (betas[0] if bug == "stale" else beta) - y
        errors = np.sign(errors) if bug == "signs of errors" else errors
        rows = {"skips a row": slice(1, None), "odd rows": slice(1, None, 2)}.get(bug, slice(None))
        slope = X[rows].T @ errors[rows] / n
        factors = [n, 2, 0.5, 1 / n, 0, -1, 3]
        slope *= dict(zip([*OF_SPEED, "uphill", "three times"], factors, strict=True)).get(bug, 1)
        slope[0] *= {"no intercept": 0, "intercept's sum": n}.get(bug, 1)
        beta = beta - alpha * (slope[::-1] if bug == "swapped" else slope)
        if bug == "in turn":
            beta = betas[-1].copy()
            for j in range(len(beta)):
                beta[j] -= alpha * X[:, j] @ (X @ beta - y) / n
        betas.append(beta)
    return np.array(betas), ((np.array(betas) @ X.T - y) ** 2).mean(axis=1) / 2


@cache
def case(seed):
    """What was said, what would be true, whether it has a count and four decimals, and the text."""
    chance, draws = random.Random(seed), np.random.default_rng(seed)
    n, p = chance.choice([4, 5, 6, 10, 25, 80]), chance.choice([1, 1, 2, 3])
    values = draws.integers(1, 9, (n, p)) + np.eye(n, p)
    frame = pd.DataFrame(values).add_prefix("x")
    frame["y"] = (values @ draws.uniform(0.5, 3, p) + draws.normal(2, 1, n)).round(1)
    scaling = chance.choice(["none", "none", "standard"])
    X, y = design_matrix(frame, scaling)
    share = chance.choice([0.002, 0.02, 0.1, 0.3, 0.8])
    alpha = float(f"{share / np.linalg.eigvalsh(X.T @ X / n)[-1]:.1g}")
    bug = chance.choice([None] * 10 + OF_SPEED * 2 + OTHERS + UNKNOWN)
    stride, rows = chance.choice([1, 1, 1, 2, 5, 10, 50, 100]), chance.choice([1, 2, 3, 5, 10, 30])
    first = chance.choice([0, 1, stride] if rows > 1 else [1, stride, 10 * stride])
    steps = first + stride * np.arange(rows)
    opening, form = chance.choice(COUNTS + NO_COUNTS), chance.choice(DIGITS)
    shows = [chance.choice(BETAS), chance.choice(COSTS)][chance.choice(np.s_[:1, 1:, :, ::-1])]
    lag, from_zero = (chance.randint(0, 1) * bool(first) for _ in range(2))
    glue, banner = chance.choice([" ", ", ", " | ", "\n"]), chance.choice(BANNERS)

    def printed(bug):
        with np.errstate(all="ignore"):
            betas, costs = program(X, y, alpha, steps[-1], bug)
        lines, numbers = [], []
        for row, t in enumerate(steps):
            b, *slopes, J = (form.format(float(v)) for v in (*betas[t], costs[t - lag]))
            column = "\n  ".join(["theta =", b, *slopes])
            parts = {"all": " ".join([b, *slopes]), "slopes": ", ".join(slopes), "column": column}
            said = ("\n" if "{column}" in shows else glue).join(shows).format(b=b, J=J, **parts)
            lines.append(opening.format(t=t - from_zero, row=row) + said)
            numbers += [b, *slopes] * any(one in BETAS for one in shows)
            numbers += [J] * any(one in COSTS for one in shows)
        return banner.format(alpha=alpha, last=steps[-1]) + "\n".join(lines), numbers

    (text, numbers), (_, right) = printed(bug), printed(None)
    found = gd.diagnose(problem_of(frame, scaling=scaling), alpha, text)
    said = "correct" if found.correct else "neither" if found.first_wrong is None else "wrong"
    is_hidden = bug not in OF_SPEED and all(map(is_alike, numbers, right))
    in_any_order = all(map(is_alike, *(sorted(one, key=float) for one in (numbers, right))))
    if bug == "swapped" and in_any_order:  # right work with its intercept last can print the same
        is_hidden = said == "correct"
    is_clear = opening in COUNTS and form in ("{:.4f}", "{:.6f}", "{!r}")
    return said, "correct" if is_hidden else "wrong", is_clear, f"{bug}, {alpha}\n{text}\n{found}"


def is_alike(one, other):
    """Within one unit of the last digit."""
    digits, _, power = one.partition("e")
    unit = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
    return abs(float(one) - float(other)) <= 1.001 * unit + 1e-9 * abs(float(other))


@pytest.mark.parametrize("seed", range(PRINTOUTS))
def test_no_verdict_is_false(seed):
    said, truth, _, story = case(seed)
    assert said in (truth, "neither"), story


def test_most_printouts_with_a_count_and_four_decimals_get_a_true_verdict():
    verdicts = [said == truth for said, truth, is_clear, _ in map(case, range(300)) if is_clear]
    assert np.mean(verdicts) > 0.7
