"""Figures that others printed: course notebooks and NIST's certified values."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.data.samples import load_sample
from tests.reference import FOLDER, cases
from tests.tables import problem_of


def assert_as_printed(value, printed):
    figure = Decimal(printed)
    last_place = max(figure.as_tuple().exponent, figure.adjusted() - 11)
    assert abs(value - float(figure)) <= 0.5000001 * 10.0**last_place, (value, printed)


@pytest.mark.parametrize(("name", "case"), cases("courses"))
def test_every_printed_digit_of_the_courses(name, case):
    frame = gd.read_table(FOLDER / "courses" / case["file"]).frame
    frame = frame.iloc[:, case["features"]].assign(y=frame.iloc[:, -1] / case["target_divided_by"])
    problem = problem_of(frame, scaling=case["scaling"], ddof=case["ddof"])
    published = case["published"]
    if case["method"] == "exact":
        model = gd.solve(problem)
        theta = [model.intercept, *model.coef]
    else:
        run = gd.descend(
            problem, case["alpha"], case["iterations"], "iterations", start=case["start"]
        )
        model, theta = run.model, run.betas[-1]
        for step, printed in published.get("cost_after_updates", {}).items():
            assert_as_printed(run.costs[int(step)], printed)
    for value, printed in zip(theta, published.get("theta", []), strict=False):
        assert_as_printed(value, printed)
    if case["predict_at"]:
        predictions = model.predict(pd.DataFrame(case["predict_at"], columns=frame.columns[:-1]))
        for value, printed in zip(predictions, published["prediction"], strict=True):
            assert_as_printed(value, printed)
    assert gd.stability(problem).alpha_limit == pytest.approx(case["alpha_limit"], rel=1e-9)


@pytest.mark.parametrize("scaling", ["none", "standard", "minmax", "mean"])
@pytest.mark.parametrize(("name", "case"), cases("nist"))
def test_six_certified_digits(name, case, scaling):
    table = gd.read_table(FOLDER / "nist" / case["csv"]).frame
    frame = table[case["predictors"]].astype(float)
    for power in range(2, (case["polynomial_degree"] or 1) + 1):
        frame[f"x^{power}"] = frame["x"] ** power
    problem = problem_of(frame.assign(y=table["y"]), intercept=case["intercept"], scaling=scaling)
    model = gd.solve(problem)
    found = [model.intercept] * case["intercept"] + list(model.coef)
    np.testing.assert_allclose(found, case["coefficients"], rtol=1e-6)


@pytest.mark.skipif(not FOLDER.exists(), reason="no reference data: set GD_REFERENCE")
def test_verdicts_of_the_feature_scaling_lab():
    frame = gd.read_table(FOLDER / "courses" / "houses_99.csv").frame
    problem = problem_of(frame, scaling="none")
    assert gd.descend(problem, 9.9e-7, 10).verdict == "diverged"
    assert gd.descend(problem, 9e-7, 10).verdict == "oscillating"
    stalled = gd.descend(problem, 1e-7, stop="parameters", tol=1e-3)
    assert (stalled.verdict, stalled.iterations) == ("stalled", 18)


# These need no outside file.


@pytest.mark.parametrize("scaling", ["none", "standard", "minmax", "mean"])
def test_nists_certified_coefficients_for_the_longley_sample(scaling):
    problem = problem_of(load_sample("longley").frame, scaling=scaling)
    model = gd.solve(problem)
    certified = [-3482258.63459582, 15.0618722713733, -0.035819179292591, -2.02022980381683]
    certified += [-1.03322686717359, -0.0511041056535807, 1829.15146461355]
    np.testing.assert_allclose([model.intercept, *model.coef], certified, rtol=1e-9)
    assert 2 * 16 * problem.bowl.lowest == pytest.approx(836424.055505915, rel=1e-9)


def test_nists_wampler1_is_a_polynomial_of_ones():
    frame = pd.DataFrame({f"x{power}": np.arange(21.0) ** power for power in range(1, 6)})
    model = gd.solve(problem_of(frame.assign(y=1 + frame.sum(axis=1))))
    np.testing.assert_allclose([model.intercept, *model.coef], 1, rtol=1e-7)


@pytest.mark.parametrize(
    ("alpha", "iterations", "theta", "costs"),
    [
        (
            0.01,
            10_000,
            ["100.0116", "199.9929"],
            {1: "7.93e+04", 1001: "3.41e+00", 9001: "2.90e-05"},
        ),
        (0.8, 10, ["-2.99567e+04", "-4.845e+04"], {1: "2.58e+05", 5: "2.18e+07", 10: "5.60e+09"}),
    ],
)
def test_ngs_two_houses(alpha, iterations, theta, costs):
    """Machine Learning Specialization, course 1, week 1, lab 5."""
    problem = problem_of(pd.DataFrame({"size": [1, 2], "price": [300, 500]}), scaling="none")
    run = gd.descend(problem, alpha, iterations, "iterations")
    for value, printed in zip(
        [*run.betas[-1], *run.costs[list(costs)]], [*theta, *costs.values()], strict=True
    ):
        assert_as_printed(value, printed)
