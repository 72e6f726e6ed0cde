"""Derived features, ridge, decay, test costs and intervals, each against an outside answer."""

import json

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import Ridge

import gd_core as gd
from gd_core.analysis.bends import best_term
from gd_core.analysis.cure import find_cure
from gd_core.analysis.early_stopping import learning
from gd_core.analysis.inference import prediction_margins
from gd_core.data.synthetic import synthesise
from gd_core.problem.predictions import predict_rows
from gd_core.running.execute import execute
from tests.reference import FOLDER
from tests.tables import H, design_matrix, problem_of, random_frame

X20 = pd.DataFrame({"x": np.arange(20)})
FEATURES = ["a", "b^3", "a * b", "log(a)", "sqrt(b)"]
needs_reference = pytest.mark.skipif(
    not FOLDER.exists(), reason="no reference data: set GD_REFERENCE"
)


def positive_frame(seed):
    a, b, noise = np.random.default_rng(seed).uniform(0.5, 4, (3, 60))
    return pd.DataFrame({"a": a, "b": b, "y": a * b + noise})


def by_hand(frame):
    a, b = frame.a, frame.b
    return np.column_stack([a, b**3, a * b, np.log(a), np.sqrt(b)])


def is_printed_as(value, text):
    digits = len(text.split("e")[0].split(".")[1])
    return float(f"{value:.{digits}{'e' if 'e' in text else 'f'}}") == float(text)


def test_a_course_s_unscaled_powers():
    # Ng, Machine Learning Specialization, course 1, week 2, lab 4.
    problem = gd.Problem.from_frame(
        X20.assign(y=X20.x**2), "y", ["x", "x^2", "x^3"], scaling="none"
    )
    run = gd.descend(problem, 1e-7, 10_000, "iterations")
    assert [f"{run.costs[t]:.5e}" for t in (1, 1001, 9001)] == [
        "1.14029e+03",
        "3.28539e+02",
        "9.26132e+01",
    ]


@needs_reference
def test_every_published_curve_comes_out_to_its_digits():
    folder = FOLDER / "courses"
    for name, case in json.loads((folder / "curves.json").read_text(encoding="utf-8")).items():
        if "file" in case:
            frame = pd.read_csv(folder / case["file"])
        else:
            frame = X20.assign(y=X20.x**2 + case["y"].startswith("1 +"))
        options = {"scaling": case.get("scaling", "none"), "ridge": case.get("ridge", 0)}
        problem, published = (
            gd.Problem.from_frame(frame, "y", case["features"], **options),
            case["published"],
        )
        pairs = []
        if "alpha" in case:
            run = gd.descend(problem, case["alpha"], case["iterations"], "iterations")
            costs = dict(zip(run.steps, run.costs, strict=True))
            pairs += [(costs[int(t)], text) for t, text in published["cost_after_updates"].items()]
            pairs += zip(run.betas[-1], published["theta"], strict=True)
        elif "theta" in published:
            model = gd.solve(problem)
            pairs += zip([model.intercept, *model.coef], published["theta"], strict=True)
        else:
            pairs += zip(
                gd.solve(problem).predict(case["predict_at"]), published["prediction"], strict=True
            )
        assert all(is_printed_as(*pair) for pair in pairs), (name, pairs)


@pytest.mark.parametrize("route", ["frame", "batches", "dask"])
def test_derived_features_by_every_route(route):
    frame, new = positive_frame(0), positive_frame(1)
    given = pd.concat(
        [frame, pd.DataFrame({"a": [0, -1, 1, None], "b": [1, 1, -1, 1], "y": 1})]
    ).astype(float)
    if route == "batches":
        problem = gd.Problem.from_batches([given[:25], given[25:60], given[60:]], "y", FEATURES)
    else:
        problem = gd.Problem.from_frame(
            dd.from_pandas(given, 3) if route == "dask" else given, "y", FEATURES
        )
    expected = sm.OLS(frame.y, sm.add_constant(by_hand(frame))).fit()
    np.testing.assert_allclose(
        gd.solve(problem).predict(new[["a", "b"]]), expected.predict(sm.add_constant(by_hand(new)))
    )
    assert (problem.design.dropped_rows, problem.design.undefined) == (
        4,
        {"log(a)": 2, "sqrt(b)": 1},
    )


def test_a_real_column_wins_and_a_case_says_why_it_has_no_prediction():
    frame = positive_frame(0).assign(**{"a^2": np.arange(60.0), "u*v": np.arange(60.0) % 7})
    problem = gd.Problem.from_frame(frame, "y", ["a^2", "log(b)", "u*v*b"])
    assert problem.design.inputs == ["a^2", "b", "u*v"]
    cases = pd.DataFrame({"a^2": [1, 1, 1], "b": [2, 0, None], "u*v": 1})
    assert list(predict_rows(problem, gd.solve(problem), cases).reasons) == [
        "",
        "log(b) is undefined or too large",
        "b is blank",
    ]


@pytest.mark.parametrize(
    ("features", "options", "said"),
    [
        (["size^99"], {}, "lower power"),
        (["size^1000"], {}, "no column named"),
        (["__import__('os')"], {}, "no column named"),
        (["log(zero)"], {}, "needs a number above 0"),
        (["town^2"], {}, "holds text"),
        (["size*price"], {}, "part of one"),
        ([f"size^{k % 9 + 2}*beds^{k // 9 + 1}" for k in range(501)], {}, "501 columns"),
        (["size"], {"ridge": -1}, "from 0 up"),
        (["size"], {"ridge": np.nan}, "from 0 up"),
    ],
)
def test_bad_terms_and_penalties_are_named(features, options, said):
    with pytest.raises(gd.DataError, match=said):
        gd.Problem.from_frame(H.assign(zero=0, town=list("ababa")), "price", features, **options)


@pytest.mark.parametrize("cost", ["half-mse", "mse", "half-sse"])
@pytest.mark.parametrize(("seed", "n", "intercept"), [(0, 30, True), (1, 3, True), (2, 30, False)])
def test_ridge_is_scikit_learn_s_and_its_limit_and_forecast_hold(seed, n, intercept, cost):
    frame = random_frame(seed, n=n, p=4, decades=0.2)
    X, y = frame.to_numpy()[:, :-1], frame.y.to_numpy()
    problem = problem_of(frame, scaling="none", ridge=2.5, cost=cost, intercept=intercept)
    expected = Ridge(alpha=2.5, fit_intercept=intercept).fit(X, y)
    run, limit = gd.descend(problem), gd.stability(problem).alpha_limit
    np.testing.assert_allclose(gd.solve(problem).predict(X), expected.predict(X))
    np.testing.assert_allclose(run.model.coef, expected.coef_, atol=1e-4)
    total = ((expected.predict(X) - y) ** 2).sum() + 2.5 * expected.coef_ @ expected.coef_
    assert problem.bowl.lowest == pytest.approx(
        total / {"half-mse": 2 * n, "mse": n, "half-sse": 2}[cost]
    )
    assert run.arrival == gd.forecast(problem, run.alpha)
    below, above = (
        gd.descend(problem, share * limit, 2000, "iterations").costs for share in (0.99, 1.01)
    )
    assert below[-1] < below[0] < above[-1]


def test_mini_batches_with_ridge_and_a_decay_are_a_plain_loop_s_and_can_be_checked():
    frame = random_frame(5, n=7)
    (X, y), problem = design_matrix(frame), problem_of(frame, ridge=3)
    beta, betas = np.zeros(4), []
    for t, first in enumerate([0, 3, 6] * 3):
        rows = slice(first, first + 3)
        m = len(y[rows])
        slope = (X[rows].T @ (X[rows] @ beta - y[rows]) + 3 * m / 7 * beta * [0, 1, 1, 1]) / m
        betas.append(beta := beta - 0.05 / (1 + t / 4) * slope)
    how = {"method": "minibatch", "batch_size": 3, "decay": 4}
    run = gd.descend(problem, 0.05, 9, "iterations", shuffle=False, **how)
    np.testing.assert_allclose(run.betas[1:], betas)
    assert gd.diagnose(problem, 0.05, betas=np.round(betas, 5), **how).correct
    plain = gd.descend(problem_of(frame), 0.05, 4, "iterations").betas[1:].round(6)
    assert gd.diagnose(problem, 0.05, betas=plain).mistakes == ["no-penalty"]


def test_a_decaying_alpha_may_start_past_the_limit():
    problem = problem_of(H)
    past = 1.3 * gd.stability(problem).alpha_limit
    assert gd.descend(problem, past, 9000, decay=20).verdict != "diverged"
    assert gd.descend(problem, past, decay=1e9).verdict == "diverged"
    with pytest.raises(gd.DataError, match="decay"):
        gd.descend(problem, decay=0)


@pytest.mark.parametrize("method", ["stochastic", "minibatch"])
def test_the_cure_for_hovering_is_a_decay_that_works(method):
    problem = problem_of(synthesise("houses").frame)
    run = gd.descend(problem, 0.05, method=method, batch_size=8)
    cure = find_cure(run, 2)
    assert (run.verdict, cure.plan.method.name, bool(cure.plan.decay)) == ("noisy", method, True)
    assert execute(cure.plan, problem).verdict == "converged"


def test_test_costs_are_over_the_held_out_rows_without_the_penalty():
    frame = random_frame(6, n=50)
    problem = problem_of(frame, scaling="none", test_share=0.3, ridge=5)
    X, y = design_matrix(frame.iloc[problem.test_rows.positions], "none")
    run = gd.descend(problem, max_iter=30)
    np.testing.assert_allclose(run.test_costs, ((run.betas @ X.T - y) ** 2).mean(axis=1) / 2)
    assert gd.descend(problem_of(frame)).test_costs is None


def test_the_best_place_to_stop_is_the_loop_s():
    features = ["x", *(f"x^{k}" for k in range(2, 10))]
    problem = gd.Problem.from_frame(synthesise("curve").frame, "y", features, test_share=0.4)
    learnt = learning(problem)
    run = gd.descend(problem, learnt.alpha, 3000)
    assert learnt.costs.along[learnt.costs.best] == pytest.approx(run.test_costs.argmin(), rel=0.05)
    assert learnt.costs.test.min() == pytest.approx(run.test_costs.min(), rel=1e-3)


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize("seed", range(3))
def test_intervals_are_statsmodels(seed, intercept):
    frame = random_frame(seed, n=8 + 20 * seed, decades=2)
    X = design_matrix(frame, "none")[0][:, int(not intercept) :]
    expected = sm.OLS(frame.y, X).fit()
    problem = gd.Problem.from_batches([frame[:5], frame[5:]], "y", intercept=intercept)
    table = np.column_stack([expected.params, expected.bse, expected.pvalues, expected.conf_int()])
    found = gd.inference(problem)
    assert list(found.columns) == ["estimate", "std_error", "p_value", "low", "high"]
    np.testing.assert_allclose(found, table, rtol=1e-7)
    low, high = expected.get_prediction(X[:4]).conf_int(obs=True).T
    np.testing.assert_allclose(
        prediction_margins(problem, frame.to_numpy()[:4, :-1]), (high - low) / 2
    )


@pytest.mark.parametrize(
    ("frame", "ridge", "said"),
    [(H, 1, "penalty"), (H[:3], 0, "more rows"), (H.assign(beds=H["size"] * 2), 0, "Dependent")],
)
def test_no_intervals_where_none_hold(frame, ridge, said):
    with pytest.raises(gd.DataError, match=said):
        gd.inference(problem_of(frame, ridge=ridge))


def test_the_term_that_helps_most_is_the_one_that_was_left_out():
    frame = positive_frame(3)
    assert best_term(problem_of(frame), frame) == "(a-2.3)*(b-2.3)"
    bent = frame.assign(y=20 * np.log(frame.b) + frame.y / 100)
    assert best_term(problem_of(bent), bent) == "log(b)"


def test_arrays_work_wherever_frames_do():
    X, y = H[["size", "beds"]].to_numpy(), H.price.to_numpy()
    for target in (y, y[:, None], list(y)):
        model = gd.solve(gd.Problem.from_arrays(X, target))
        assert model.predict([1800, 3]) == pytest.approx([260])
    assert model.predict(X) == pytest.approx(y)
    assert gd.solve(gd.Problem.from_arrays([1, 2, 3], [1, 4, 9], features=["x1^2"])).predict(
        [4, 5]
    ) == pytest.approx([16, 25])
    for wrong, said in (
        (lambda: gd.descend(X, y), "from_arrays"),
        (lambda: gd.solve(H), "from_frame"),
        (lambda: gd.Problem.from_frame(X, y), "from_arrays"),
        (lambda: gd.Problem.from_arrays(X, y[:3]), "each of X's 5 rows"),
        (lambda: model.predict(np.ones((2, 3))), "no column of ones"),
    ):
        with pytest.raises(gd.DataError, match=said):
            wrong()
