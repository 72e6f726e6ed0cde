import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.cost import CONVENTIONS, cost, gradient
from gd_core.problem.scaling import SCALINGS
from tests.tables import EXAM, H, design_matrix, plain_loop, problem_of, random_frame

seeds = st.integers(0, 10**6)


@given(
    seed=seeds,
    n=st.integers(2, 12),
    p=st.integers(1, 5),
    scaling=st.sampled_from(SCALINGS),
    convention=st.sampled_from(CONVENTIONS),
    ddof=st.integers(0, 1),
    intercept=st.booleans(),
    share=st.floats(0.01, 1.1),
    start=st.sampled_from([None, "random"]),
)
def test_matches_a_plain_loop(seed, n, p, scaling, convention, ddof, intercept, share, start):
    frame = random_frame(seed, n, p)
    problem = problem_of(frame, scaling=scaling, ddof=ddof, intercept=intercept, cost=convention)
    alpha = share * gd.stability(problem).alpha_limit
    run = gd.descend(problem, alpha, 15, "iterations", start=start)
    X, y = design_matrix(frame, scaling, ddof, intercept)
    betas, costs = plain_loop(X, y, alpha, 15, convention, run.betas[0])
    np.testing.assert_allclose(run.betas, betas, atol=1e-10 * abs(betas).max())
    np.testing.assert_allclose(run.costs, costs, atol=1e-10 * costs.max())


def test_two_iterations_by_hand():
    run = gd.descend(problem_of(EXAM, scaling="none"), 0.01, 2)
    np.testing.assert_allclose(run.betas[1], [0.07, 0.153333, 0.156667], atol=5e-7)
    np.testing.assert_allclose(run.betas[2], [0.1331, 0.291322, 0.297978], atol=5e-7)
    np.testing.assert_allclose(run.costs, [26.8333, 21.7999, 17.7135], atol=5e-5)


def test_the_formulas_work_on_plain_arrays():
    X, y = design_matrix(EXAM, "none")
    assert cost(X, y, np.zeros(3)) == pytest.approx(161 / 6)
    np.testing.assert_allclose(gradient(X, y, np.zeros(3)), [-21 / 3, -46 / 3, -47 / 3])


def test_scaled_coefficients_come_back_in_original_units():
    run = gd.descend(problem_of(H), 0.1, 5000, "iterations")
    np.testing.assert_allclose(run.betas[-1], [284, 70.71, 10.20], atol=0.005)
    np.testing.assert_allclose([run.model.intercept, *run.model.coef], [50, 0.1, 10])
    assert run.model.predict(H.iloc[:1].assign(size=1800, beds=3)) == pytest.approx([260])


@pytest.mark.parametrize("stop", ["parameters", "each-parameter", "cost"])
def test_tolerance_rules_fire_where_a_plain_loop_says(stop):
    betas, costs = plain_loop(*design_matrix(H), 0.3, 400)
    moves = np.diff(betas, axis=0)
    change = {
        "parameters": np.sqrt((moves**2).sum(1)),
        "each-parameter": abs(moves).max(1),
        "cost": abs(np.diff(costs)),
    }[stop]
    expected = np.flatnonzero(change < 1e-3)[0] + 1
    assert gd.descend(problem_of(H), 0.3, stop=stop, tol=1e-3).iterations == expected
    assert gd.forecast(problem_of(H), 0.3, stop=stop, tol=1e-3) == expected


@pytest.mark.parametrize(
    ("options", "settings", "verdict"),
    [
        ({"scaling": "none"}, {"alpha": 0.01}, "diverged"),
        ({"scaling": "none"}, {"alpha": 1e-7, "max_iter": 1000}, "slow"),
        ({}, {"alpha": 1e-12, "stop": "cost", "tol": 1e-6}, "stalled"),
        ({}, {}, "converged"),
    ],
)
def test_verdicts_on_table_h(options, settings, verdict):
    assert gd.descend(problem_of(H, **options), **settings).verdict == verdict


def test_exactly_on_the_limit_a_run_bounces_for_ever():
    problem = problem_of(H[["size", "price"]])
    assert gd.descend(problem, 2.0).verdict == "oscillating"
    assert gd.forecast(problem, 2.0) is None
    assert gd.descend(problem, 2.00001, 1).verdict == "diverged"


@pytest.mark.parametrize("alpha", [3, 1e6, 1e80, 1e150])
@pytest.mark.parametrize("method", ["batch", "stochastic", "momentum"])
def test_a_blow_up_holds_no_nan_or_infinity(alpha, method):
    run = gd.descend(problem_of(H, scaling="none"), alpha, 500, "iterations", method=method)
    assert run.verdict == "diverged"
    assert np.isfinite([*run.costs, *run.betas.ravel(), *run.model.coef]).all()


@given(seeds, st.sampled_from(SCALINGS), st.sampled_from([None, 0.01, 0.97, 1.2]))
def test_the_targets_unit_changes_no_verdict(seed, scaling, share):
    frame = random_frame(seed, decades=0.5)
    results = set()
    for unit in (1, 1e-9, 1e12):
        problem = problem_of(frame.assign(y=frame.y * unit), scaling=scaling)
        run = gd.descend(problem, share and share * gd.stability(problem).alpha_limit, 300)
        results.add((run.verdict, run.iterations))
    assert len(results) == 1


def test_defaults_converge_where_that_takes_over_100000_iterations():
    frame = random_frame(1, n=200, p=2, mixing=130)
    run = gd.descend(problem_of(frame.assign(y=frame.x1 / frame.x1.std())))
    assert run.verdict == "converged"
    assert run.iterations > 100_000
    assert list(run.steps[:10_001]) == list(range(10_001))
    assert len(run.steps) < 15_000
    assert (np.diff(run.steps) % 2 == 1).all(), "an even stride would hide a zigzag"


@pytest.mark.parametrize("offset", [1e6, 1e10, 1e12])
def test_a_target_far_from_zero_still_converges(offset):
    frame = random_frame(3)
    run = gd.descend(problem_of(frame.assign(y=frame.y + offset)), 0.1)
    assert (run.verdict, run.ending) == ("converged", "arrived")


@pytest.mark.parametrize(
    "bad",
    [
        {"alpha": 0},
        {"alpha": float("nan")},
        {"max_iter": 1_000_001},
        {"max_iter": -1},
        {"stop": "never"},
        {"tol": 0},
        {"start": [1, 2]},
        {"start": "ones"},
        {"start": [0, 0, float("inf")]},
        {"method": "newton"},
        {"batch_size": 0},
        {"momentum": 1},
    ],
)
def test_bad_settings_are_named(bad):
    with pytest.raises(gd.DataError, match=next(iter(bad)).replace("alpha", "α")):
        gd.descend(problem_of(H), **bad)
