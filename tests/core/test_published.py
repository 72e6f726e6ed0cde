"""Figures that others printed: course notebooks and NIST's certified values."""

from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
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
