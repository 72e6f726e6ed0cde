"""The library as a notebook or a scikit-learn pipeline uses it."""

import re

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

import gd_core as gd
import gd_view
from gd_core.estimator import GradientDescentRegressor
from tests.driving import ROOT
from tests.tables import H, problem_of, random_frame

FRAME = random_frame(3, n=25)


def right(X, y, beta):
    return X.T @ (X @ beta - y) / len(y)


@pytest.mark.parametrize(
    ("function", "mistakes"),
    [
        (right, []),
        (lambda X, y, b: right(X, y, b)[:, None].astype(np.float32), []),
        (lambda X, y, b: (right(X, y, b)[1:], right(X, y, b)[0]), []),
        (lambda X, y, b: X.T @ (X @ b - y), ["sum-not-mean"]),
        (lambda X, y, b: 2 * right(X, y, b), ["factor-two"]),
        (lambda X, y, b: X.T @ (X @ b - y) / len(b), ["divided-by-features"]),
        (lambda X, y, b: 0.37 * right(X, y, b), ["wrong-factor"]),
        (lambda X, y, b: X.T @ (y - X @ b) / len(y), ["wrong-sign"]),
        (lambda X, y, b: [np.mean(X @ b - y)] * len(b), ["missing-x"]),
        (lambda X, y, b: X.T @ (X @ b[:, None] - y) / len(y), ["broadcast"]),
        (lambda X, y, b: (X.T @ (X @ b[:, None] - y)).mean(axis=1) / len(y), ["broadcast"]),
        (lambda X, y, b: np.subtract(b, 0.1 * right(X, y, b), out=b), ["returns-new-beta"]),
        (lambda X, y, b: -X.T @ np.subtract(y, X @ b, out=y) / len(y), ["changes-its-inputs"]),
    ],
)
@pytest.mark.parametrize("scaling", ["none", "standard"])
def test_a_student_s_gradient_function(function, mistakes, scaling):
    found = gd.diagnose(problem_of(FRAME, scaling=scaling), 0.1, gradient=function)
    assert (found.correct, found.mistakes) == (not mistakes, mistakes)


def test_a_function_that_is_wrong_in_no_known_way_or_does_not_run():
    problem = problem_of(random_frame(1, n=3000))
    assert gd.diagnose(problem, 0.1, gradient=right).correct
    odd = gd.diagnose(problem, 0.1, gradient=lambda X, y, b: right(X, y, b) + b**2)
    assert (odd.correct, odd.mistakes) == (False, [])
    for function, said in (
        (lambda X, y, b: None, "must return 4 numbers"),
        (lambda X, y, b: b @ X, "raised ValueError"),
        (lambda X, y, b: X * y[:, None], r"shape \(2000, 4\)"),
    ):
        with pytest.raises(gd.DataError, match=said):
            gd.diagnose(problem, 0.1, gradient=function)


def test_the_app_cannot_reach_the_check_that_calls_code():
    sources = [
        file for folder in ("gd_ui", "gd_view", "pages") for file in (ROOT / folder).rglob("*.py")
    ]
    assert len(sources) > 50
    assert not [
        f
        for f in sources
        if re.search(r"\bdiagnose\b|gradient_function", f.read_text(encoding="utf-8"))
    ]


def test_things_print_as_short_summaries():
    raw = problem_of(H, scaling="none")
    assert re.search(
        r"diverged.*\n.*\n  cause: α is past this data's limit of 4.44.*\n.*scal",
        repr(gd.descend(raw, 0.01)),
    )
    assert "ran out of iterations" in repr(gd.descend(raw, 1e-7))
    assert re.fullmatch(
        r"Run: converged in \d+ iterations.*\n  J: 43480 → .*", repr(gd.descend(problem_of(H)))
    )
    assert repr(gd.solve(raw)) == "Model: price = 50 + 0.1 × size + 10 × beds"
    assert "sum-not-mean (steps × 5)" in repr(
        gd.diagnose(raw, 1e-7, gradient=lambda X, y, b: X.T @ (X @ b - y))
    )


def test_play_takes_any_runs_and_says_what_it_wants(tmp_path):
    streamed = gd.descend(gd.Problem.from_batches([H], "price"))
    assert "converged" in gd_view.play(streamed).caption
    rescaled = [
        gd.descend(problem_of(H, scaling=scaling), max_iter=20) for scaling in ("none", "minmax")
    ]
    assert len(gd_view.play(*rescaled).show["panels"]) == 1, "two bowls share no map"
    for wrong in (
        lambda: gd_view.play(problem_of(H)),
        lambda: gd_view.play(streamed).save(tmp_path / "a.gif"),
    ):
        with pytest.raises(gd.DataError):
            wrong()


@pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.SkipTestWarning", "ignore::sklearn.exceptions.ConvergenceWarning"
)
def test_the_estimator_passes_scikit_learn_s_checks():
    results = check_estimator(GradientDescentRegressor())
    assert sum(one["status"] == "passed" for one in results) > 30


def test_the_estimator_in_a_search_chooses_what_ridge_does():
    X, y = FRAME.iloc[:, :-1], FRAME.y
    ours = GridSearchCV(
        make_pipeline(StandardScaler(), GradientDescentRegressor()),
        {"gradientdescentregressor__ridge": [0.01, 3, 300]},
    ).fit(X, y)
    theirs = GridSearchCV(
        make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": [0.01, 3, 300]}
    ).fit(X, y)
    np.testing.assert_allclose(
        ours.cv_results_["mean_test_score"], theirs.cv_results_["mean_test_score"], atol=1e-4
    )
    with pytest.raises(ValueError, match="past this data's limit"):
        GradientDescentRegressor(alpha=9).fit(X, y)
    with pytest.warns(ConvergenceWarning):
        GradientDescentRegressor(max_iter=1).fit(X, y)


@pytest.mark.parametrize("intercept", [True, False])
def test_her_own_column_of_ones_gives_the_least_squares_fit(intercept):
    X = np.c_[np.ones(len(FRAME)), FRAME.iloc[:, :-1]]
    run = gd.descend(gd.Problem.from_arrays(X, FRAME.y, intercept=intercept))
    np.testing.assert_allclose(run.model.predict(X), X @ np.linalg.lstsq(X, FRAME.y)[0], atol=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_a_few_steps_that_are_too_long_are_not_taken_for_late_ones(seed):
    problem = problem_of(random_frame(seed, n=40, p=2, mixing=0))
    found = gd.diagnose(problem, 0.1, betas=gd.descend(problem, 1.0).betas[:3])
    assert (found.first_wrong, found.mistakes) == (1, ["wrong-factor"])


def test_more_wrong_calls_and_a_decay_s_cause():
    problem = problem_of(H)
    assert "α has decayed to 0.0017" in repr(gd.descend(problem, 0.5, 300, decay=1))
    for wrong in (
        lambda: gd.Problem(H, H.price),
        lambda: gd.Problem.from_frame(H, H.price),
        lambda: gd.descend(problem, [0.1, 0.2]),
    ):
        with pytest.raises(gd.DataError, match=r"from_arrays|once for each"):
            wrong()
