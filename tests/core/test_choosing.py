"""Scores, cross-validation and lasso, against scikit-learn and published figures."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.datasets import load_diabetes
from sklearn.linear_model import ElasticNet, Lasso, LinearRegression, Ridge
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import gd_core as gd
import gd_view
from gd_core.analysis.cross_validation import Folds, within_one_standard_error
from gd_core.analysis.penalties import Penalty
from gd_core.data.samples import load_sample
from tests.apps import unpack

AS_SKLEARN = {"test_share": 0.2, "seed": 42, "split": "sklearn"}
CARS = load_sample("auto-mpg").frame


def powers(degree, **options):
    terms = ["horsepower", *(f"horsepower^{k}" for k in range(2, degree + 1))]
    return gd.Problem.from_frame(CARS, "mpg", terms, **options)


def test_published_test_scores():
    houses, patients = load_sample("california").frame, load_sample("diabetes").frame
    rooms, income = (
        gd.scores(gd.Problem.from_frame(houses, "MedHouseVal", [name], **AS_SKLEARN)).loc["test"]
        for name in ("AveRooms", "MedInc")
    )
    assert [rooms.mse, rooms.r2, income.mse] == pytest.approx(
        [1.2923314441, 0.0137953375, 0.7091157772], abs=5e-11
    )
    assert houses.AveBedrms.isna().sum() == 207
    pd.testing.assert_frame_equal(patients, load_diabetes(as_frame=True).frame)
    found = gd.scores(gd.Problem.from_frame(patients, "target", **AS_SKLEARN)).loc["test"]
    assert found.round(4).tolist() == [2900.1936, 53.8534, 42.7941, 0.4526]


def test_published_leave_one_out_errors():
    """James, Witten, Hastie and Tibshirani, An Introduction to Statistical Learning, 5.3.2."""
    found = [round(gd.cross_validate(powers(k), len(CARS)).mse, 5) for k in range(1, 6)]
    assert found == [24.23151, 19.24821, 19.33498, 19.42443, 19.03321]


def test_horsepower_gets_degree_two_for_any_seed():
    models = [powers(k) for k in range(1, 13)]
    for seed in range(25):
        folds = Folds.of(models[-1], 10, seed)
        assert (
            within_one_standard_error([folds.errors(one, [Penalty()])[0] for one in models])[1][0]
            == 1
        )


@pytest.mark.parametrize("seed", range(24))
def test_folds_and_penalties_match_scikit_learn(seed):
    random = np.random.default_rng(seed)
    n, p, folds = random.integers(25, 90), random.integers(1, 7), int(random.integers(2, 8))
    X = random.normal(size=(n, p)) @ random.normal(size=(p, p)) + random.normal(0, 5, p)
    y = X @ (random.normal(size=p) * random.integers(0, 2, p)) + random.normal(size=n)
    scaling, scalers = [
        ("standard", [StandardScaler()]),
        ("minmax", [MinMaxScaler()]),
        ("none", []),
    ][seed % 3]
    intercept, penalty, share = (
        bool(scalers or seed % 2),
        10 ** random.uniform(-2, 0),
        random.uniform(0.1, 0.3),
    )
    options = {
        "scaling": scaling,
        "intercept": intercept,
        "test_share": share,
        "seed": seed,
        "split": "sklearn",
    }
    learn_X, test_X, learn_y, _ = train_test_split(X, y, test_size=share, random_state=seed)
    for ridge, lasso, theirs in (
        (0, None, LinearRegression(fit_intercept=intercept)),
        (10 * penalty, None, Ridge(10 * penalty, fit_intercept=intercept)),
        (0, penalty, Lasso(penalty, fit_intercept=intercept, tol=1e-13, max_iter=10**7)),
    ):
        problem, pipeline = (
            gd.Problem.from_arrays(X, y, ridge=ridge, **options),
            make_pipeline(*scalers, theirs),
        )
        errors = -cross_val_score(
            pipeline, learn_X, learn_y, cv=folds, scoring="neg_mean_squared_error"
        )
        found = gd.cross_validate(problem, folds, lasso)
        assert [found.mse, found.std_error] == pytest.approx(
            [errors.mean(), errors.std(ddof=1) / folds**0.5], 1e-6
        )
        model = gd.lasso(problem, lasso) if lasso else gd.solve(problem)
        assert model.predict(test_X) == pytest.approx(
            pipeline.fit(learn_X, learn_y).predict(test_X), 1e-6, 1e-7
        )
        assert list(model.coef == 0) == list(theirs.coef_ == 0)


def test_a_level_that_a_fold_lacks_and_too_few_rows():
    frame = pd.DataFrame({"x": [1, 2, 4, 5, 7, 9, 10, 12], "kind": list("aabbaabc")}).assign(
        y=[2, 3, 7, 9, 9, 12, 16, 25]
    )
    problem = gd.Problem.from_frame(frame, "y", split="sklearn")
    X, theirs = (
        pd.get_dummies(frame[["x", "kind"]], drop_first=True),
        make_pipeline(StandardScaler(), LinearRegression()),
    )
    errors = cross_val_score(theirs, X, frame.y, cv=8, scoring="neg_mean_squared_error")
    assert gd.cross_validate(problem, 8).mse == pytest.approx(-errors.mean())
    for bad in (1, 9, 2.5, None):
        with pytest.raises(gd.DataError, match="from 2 to 8 folds"):
            gd.cross_validate(problem, bad)
    with pytest.raises(gd.DataError, match="from 0 up"):
        gd.lasso(problem, -1)


def test_the_learning_curve_ends_at_the_cross_validated_error():
    problem = powers(2)
    rows, training, results = Folds.of(problem, 8).learning_curve(problem, Penalty())
    assert rows.tolist() == [49 * k for k in range(1, 8)]
    assert results[-1].mse == pytest.approx(gd.cross_validate(problem, 8).mse)
    assert training[-1] == pytest.approx(gd.scores(problem).mse["training"], 0.01)


def test_epochs_and_prediction_intervals():
    problem = powers(1)
    assert gd.descend(problem, method="stochastic", epochs=2).iterations == 2 * 392
    assert gd.descend(problem, method="minibatch", batch_size=100, epochs=3).iterations == 12
    fitted = sm.OLS(CARS.mpg, sm.add_constant(CARS.horsepower)).fit()
    found = gd.prediction_intervals(problem, [[98]])[["low", "high"]].to_numpy()
    assert found == pytest.approx(fitted.get_prediction([1, 98]).conf_int(obs=True))


def test_functions_of_w_and_b_and_a_cost_function():
    def slopes(X, y, w, b):
        errors = X @ w + b - y
        return errors.mean(), X.T @ errors / len(y)

    def cost(X, y, w, b, lambda_=1):
        return (((X @ w + b - y) ** 2).sum() + lambda_ * w @ w) / (2 * len(y))

    problem = powers(2)
    assert gd.diagnose(problem, 0.1, gradient=slopes, cost=cost).correct
    assert gd.diagnose(powers(2, ridge=30), cost=cost).correct
    assert gd.diagnose(
        problem, 0.1, cost=lambda X, y, beta: ((X @ beta - y) ** 2).mean()
    ).mistakes == ["factor-two"]
    assert not gd.diagnose(problem, 0.1, cost=lambda X, y, beta: abs(X @ beta - y).mean()).correct


@pytest.mark.parametrize("factor", [1, -1, 1e9])
def test_a_history_of_ones_own_is_played_as_it_is(factor):
    problem, beta, history = powers(1), np.zeros(2), []
    X = np.c_[
        np.ones(392), (CARS.horsepower - CARS.horsepower.mean()) / CARS.horsepower.std(ddof=0)
    ]
    for _ in range(12):
        history.append(beta := beta - factor * 0.1 * X.T @ (X @ beta - CARS.mpg) / 392)
    played = gd_view.play(history, problem=problem, alpha=0.1)
    show = played.show
    assert played.caption.endswith("follows it." if factor == 1 else "leaves it at iteration 1.")
    right, own = show["motions"]["runs"]
    assert (right["alpha"], own["alpha"]) == (0.1, None)
    distances = np.linalg.norm(np.array(history[:4]) - problem.bowl.optimum, axis=1)
    assert np.linalg.norm(unpack(own["places"])[1:5], axis=1) == pytest.approx(distances)
    if factor == 1:
        assert "α = 0.1," in gd_view.play([(b[1:], b[0]) for b in history], problem=problem).caption


def test_lasso_on_a_problem_with_a_ridge_is_the_elastic_net():
    X, y = load_diabetes(return_X_y=True)
    ridge, lasso = 200.0, 2.0

    def theirs(rows):
        total = lasso + ridge / len(rows)
        net = ElasticNet(total, l1_ratio=lasso / total, tol=1e-13, max_iter=10**6)
        return make_pipeline(StandardScaler(), net).fit(X[rows], y[rows])

    problem, rows = gd.Problem.from_arrays(X, y, ridge=ridge, split="sklearn"), np.arange(len(y))
    assert gd.lasso(problem, lasso).predict(X) == pytest.approx(theirs(rows).predict(X))
    first, second = np.array_split(rows, 2)
    pairs = (second, first), (first, second)
    errors = [((theirs(learnt).predict(X[held]) - y[held]) ** 2).mean() for learnt, held in pairs]
    assert gd.cross_validate(problem, 2, lasso).fold_mse == pytest.approx(errors)
