import math

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import gd_core as gd
from gd_core.problem.scaling import SCALINGS
from gd_core.running.without_the_loop import run_from_closed_form
from gd_core.theory.closed_form import iterates
from tests.tables import H, design_matrix, plain_loop, problem_of, random_frame


@settings(max_examples=200)
@given(
    seed=st.integers(0, 10**6),
    n=st.integers(3, 40),
    p=st.integers(1, 6),
    scaling=st.sampled_from(SCALINGS),
    intercept=st.booleans(),
    share=st.floats(0.02, 0.999),
    start=st.sampled_from([None, "random"]),
)
def test_forecast_is_the_real_runs_length(seed, n, p, scaling, intercept, share, start):
    problem = problem_of(random_frame(seed, n, p, 0.3), scaling=scaling, intercept=intercept)
    alpha = share * gd.stability(problem).alpha_limit
    needed = gd.forecast(problem, alpha, start)
    assume(needed < 20_000)
    run = gd.descend(problem, alpha, 40_000, start=start)
    assert abs(run.iterations - needed) <= 1


def test_a_trillion_iterations_are_forecast_without_running():
    # One standardised feature has H = I, and the intercept's error is the largest.
    problem = problem_of(H[["size", "price"]])
    expected = math.log(1e-6 * H.price.std(ddof=0) / H.price.mean()) / math.log1p(-1e-11)
    assert gd.forecast(problem, 1e-11) == pytest.approx(expected, rel=1e-6)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_stability_follows_the_eigenvalues(scaling):
    X, _ = design_matrix(H, scaling)
    low, *_, high = np.linalg.eigvalsh(X.T @ X / len(X))
    found = gd.stability(problem_of(H, scaling=scaling))
    assert found.alpha_limit == pytest.approx(2 / high)
    assert found.alpha_best == pytest.approx(2 / (low + high))
    assert found.alpha_suggested == pytest.approx(min(2 / (low + high), 1.8 / high))
    assert found.condition == pytest.approx(high / low)


def test_the_flattest_curvature_survives_timestamps():
    # det H is the variance of the one feature, so λmin is that over λmax.
    frame = H[["size", "price"]].assign(size=H["size"] + 1.7e15)
    steepest, flattest = problem_of(frame, scaling="none").bowl.curvatures
    assert steepest * flattest == pytest.approx(H["size"].var(ddof=0), rel=1e-3)


@pytest.mark.parametrize("alpha", [0.01, 1.0, 1.3])
def test_closed_form_iterates_match_a_plain_loop(alpha):
    betas, _ = plain_loop(*design_matrix(H), alpha, 12, start=[1, 2, 3])
    found = iterates(problem_of(H), alpha, np.arange(13), betas[0])
    np.testing.assert_allclose(found, betas, rtol=1e-9)


@pytest.mark.parametrize("stop", ["auto", "iterations"])
@pytest.mark.parametrize(
    ("alpha", "most"),
    [(0.3, 0), (0.3, 3000), (1e-3, 10_001), (1e-3, 20_100), (1.0, 500), (1e-3, 150_003)],
)
def test_a_run_from_the_closed_form_is_the_loops_own(alpha, most, stop):
    problem, start = problem_of(H), np.array([1.0, 2, 3])
    looped = gd.descend(problem, alpha, most, stop, start=start)
    foreseen = run_from_closed_form(looped.plan, problem, most)
    assert (foreseen.verdict, foreseen.ending) == (looped.verdict, looped.ending)
    np.testing.assert_array_equal(foreseen.steps, looped.steps)
    np.testing.assert_allclose(foreseen.betas, looped.betas, rtol=1e-9)
    np.testing.assert_allclose(foreseen.costs, looped.costs, atol=1e-10 * looped.costs[0])
