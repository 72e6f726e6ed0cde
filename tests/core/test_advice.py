"""What the lab suggests must work: a first α, a term to add, a cure."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import gd_core as gd
from gd_core.analysis.bends import best_term
from gd_core.analysis.cure import find_cure, ridge_cure
from gd_core.data.samples import load_sample
from gd_core.data.synthetic import synthesise
from gd_core.methods import METHODS
from gd_core.problem.formulas import with_degree
from tests.tables import H, design_matrix, problem_of, random_frame

YEARS = np.arange(1990, 2024)
NOISE = np.random.default_rng(0).normal(0, 8, len(YEARS))
SALES = pd.DataFrame({"year": YEARS, "sales": 100 + 0.35 * (YEARS - 1990) ** 2 + NOISE})


@pytest.mark.parametrize("name", ["(year-2006)^2", "(year - 2006) ^ 2", "(year−2006.0)^2"])
def test_a_centred_power_is_that_column(name):
    expected = np.polyfit(YEARS, SALES.sales, 2)
    model = gd.solve(gd.Problem.from_frame(SALES, "sales", ["year", name]))
    assert model.coef[name] == pytest.approx(expected[0])
    assert model.predict([2030])[0] == pytest.approx(np.polyval(expected, 2030))
    assert with_degree(["year", name], SALES.columns, ["year"], 3)[-1] == "(year-2006)^3"


def test_the_term_that_is_offered_for_years_is_centred_and_descent_finishes_it():
    term = best_term(problem_of(SALES), SALES)
    run = gd.descend(gd.Problem.from_frame(SALES, "sales", ["year", term]))
    assert term == "(year-2006)^2"
    assert run.arrival < 100
    assert run.predict([2023])[0] == pytest.approx(
        np.polyval(np.polyfit(YEARS, SALES.sales, 2), 2023)
    )


@pytest.mark.parametrize("power", [2, 3])
def test_a_power_that_overlaps_its_column_is_centred_and_not_dropped_or_penalised(power):
    problem = gd.Problem.from_frame(SALES, "sales", ["year", f"year^{power}"])
    run = gd.descend(problem, max_iter=1000)
    cure = find_cure(run, 2)
    cured = gd.Problem.from_frame(SALES, "sales", cure.spec.features)
    assert gd.descend(cured, cure.alpha).arrival == cure.iterations
    assert cured.bowl.lowest <= problem.bowl.lowest * (1 + 1e-9)
    assert ridge_cure(problem, run.plan) is None


def bent_in_a_weak_feature(seed, bend):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(300, 5))
    y = X @ [30, 20, 10, 5, 0] + bend * X[:, 4] ** 2 + rng.normal(size=300)
    return pd.DataFrame(X, columns=list("abcde")).assign(y=y)


@pytest.mark.parametrize("intercept", [True, False])
def test_each_columns_bend_is_tested_as_statsmodels_would(intercept):
    frame = bent_in_a_weak_feature(1, 0.1)
    X, y = design_matrix(frame, "none", intercept=intercept)
    found = gd.assumptions(problem_of(frame, intercept=intercept)).column_p
    for name, p in found.items():
        wider = sm.OLS(y, np.c_[X, frame[name] ** 2, frame[name] ** 3]).fit()
        assert p == pytest.approx(wider.compare_f_test(sm.OLS(y, X).fit())[1], rel=1e-6)


def test_a_bend_in_a_weak_feature_is_found_and_false_alarms_stay_rare():
    p, column = gd.assumptions(problem_of(bent_in_a_weak_feature(0, 1.2))).bend
    assert (p < 1e-9, column) == (True, "e")
    straight = (gd.assumptions(problem_of(bent_in_a_weak_feature(seed, 0))) for seed in range(200))
    assert sum(found.bend[0] < 0.05 for found in straight) <= 16


@pytest.mark.parametrize("scaling", ["none", "standard", "minmax"])
def test_adams_own_alpha_never_takes_the_cost_above_its_start(scaling):
    frames = [synthesise("houses").frame, load_sample("longley").frame, H]
    for frame in (*frames, *(random_frame(seed, decades=4) for seed in range(10))):
        run = gd.descend(problem_of(frame, scaling=scaling), method="adam")
        assert run.costs.max() == run.costs[0]


@pytest.mark.parametrize("ridge", [1, 100, 1e6])
@pytest.mark.parametrize("method", METHODS)
def test_no_method_blows_up_at_its_own_alpha_under_ridge(method, ridge):
    run = gd.descend(problem_of(H, ridge=ridge), method=method, batch_size=2, max_iter=500)
    assert run.verdict != "diverged"


@pytest.mark.parametrize("mu", [0.3, 0.9])
def test_momentums_limit_is_where_a_plain_loop_turns(mu):
    X, y = design_matrix(H)
    limit = METHODS["momentum"](momentum=mu).alpha_limit(problem_of(H))
    for share in (0.99, 1.01):
        beta = velocity = np.zeros(3)
        for _ in range(1000):
            velocity = mu * velocity + X.T @ (X @ beta - y) / len(y)
            beta = beta - share * limit * velocity
        assert (abs(X @ beta - y).max() < 1) == (share < 1)


@pytest.mark.parametrize(("gap", "verdict"), [(0.9e-3, "converged"), (1.1e-3, "slow")])
def test_converged_means_a_gap_under_a_thousandth(gap, verdict):
    start = np.linalg.lstsq(*design_matrix(H))[0] + [0, gap * H.price.std(ddof=0), 0]
    assert gd.descend(problem_of(H), 0.1, start=start, max_iter=0).verdict == verdict


@pytest.mark.parametrize("value", [None, "fast", [1, 2], float("nan"), -1])
@pytest.mark.parametrize(
    "option",
    ["alpha", "max_iter", "stop", "tol", "start", "method", "seed", "decay", "progress", "shuffle"],
)
def test_a_wrong_argument_is_named(option, value):
    if value is None and option not in ("seed", "shuffle"):
        assert gd.descend(problem_of(H), **{option: value}).verdict == "converged"
        return
    with pytest.raises(gd.DataError, match=f"{option}|α"):
        gd.descend(problem_of(H), **{option: value})


def test_calls_that_look_like_other_libraries_are_put_right():
    X, y = H[["size", "beds"]], H.price
    with pytest.raises(gd.DataError, match=r"from_arrays\(X, y\)"):
        gd.solve(X, y)
    with pytest.raises(gd.DataError, match="seed"):
        problem_of(H, test_share=0.2, seed=None)
    with pytest.raises(gd.DataError, match="diverged"):
        gd.descend(problem_of(H), 9).predict(X)
    assert gd.descend(problem_of(H)).predict([1800, 3])[0] == pytest.approx(260)
