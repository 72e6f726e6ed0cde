"""The exact fit where columns are dependent, units are large or rows are few."""

from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.cost import cost, gradient
from gd_core.problem.scaling import SCALINGS
from tests.tables import problem_of

START = np.array([0, 61, 135, 190, 274, 333]) * 1_000_003
DURATION = np.array([12, 31, 7, 25, 18, 40]) * 100_003
OTHER = np.array([3, 1, 4, 1, 5, 9])
Y = np.array([11.0, 25.5, 9.1, 18.0, 19.9, 41.2])


def jobs(epoch, lag=0):
    start = START + int(epoch)
    columns = {"start": start, "end": start + DURATION + lag, "duration": DURATION, "other": OTHER}
    return pd.DataFrame(columns).assign(y=Y)


@pytest.mark.parametrize("scaling", SCALINGS)
@pytest.mark.parametrize("lag", [0, 5, 10**6])
@pytest.mark.parametrize("epoch", [0, 1e12, 1.7e15])
def test_timestamps_and_their_difference_fit_as_the_independent_columns_do(epoch, lag, scaling):
    X = np.column_stack([np.ones(6), START / 1e8, DURATION / 1e6, OTHER])
    fitted = X @ np.linalg.lstsq(X, Y)[0]
    frame = jobs(epoch, lag)
    problem = problem_of(frame, scaling=scaling)
    model = gd.solve(problem)
    np.testing.assert_allclose(model.predict(frame), fitted, atol=1e-7)
    by_equation = model.intercept + frame.iloc[:, :-1].to_numpy(float) @ model.coef
    np.testing.assert_allclose(by_equation, fitted, atol=1e-4)
    assert problem.bowl.lowest == pytest.approx(((fitted - Y) ** 2).mean() / 2)


@pytest.mark.parametrize("epoch", [0, 1e12, 1.7e15])
def test_the_answer_is_the_shortest(epoch):
    """The shortest has no part along (start, end, duration) = (1, −1, 1)."""
    start, end, duration, _ = gd.solve(problem_of(jobs(epoch), scaling="none")).coef
    assert abs(start - end + duration) < 1e-9 * abs(duration)


def exactly_fitted(X, y):
    """The projection of y on the columns, in exact fractions."""
    basis = []
    for column in X.T.tolist():
        rest = np.array([Fraction(value) for value in column])
        for known in basis:
            rest = rest - known * (rest @ known) / (known @ known)
        if rest.any():
            basis.append(rest)
    y = np.array([Fraction(value) for value in y.tolist()])
    return sum(known * (y @ known) / (known @ known) for known in basis).astype(float)


@given(st.integers(0, 10**6), st.integers(3, 9), st.integers(2, 7), st.booleans())
def test_fitted_values_do_not_depend_on_the_scaling(seed, n, p, intercept):
    rng = np.random.default_rng(seed)
    X = rng.integers(-1000, 1000, (n, p)).astype(float)
    if intercept:
        X += 10.0 ** rng.integers(0, 13, p)
    X = np.column_stack([X, X[:, 0] - X[:, 1] + intercept * rng.choice([0, 32])])
    X *= 2.0 ** rng.integers(-25, 25, p + 1)
    y = rng.normal(size=n)
    fitted = exactly_fitted(np.column_stack([np.ones(n), X]) if intercept else X, y)
    frame = pd.DataFrame(X).assign(y=y)
    for scaling in SCALINGS:
        problem = problem_of(frame, scaling=scaling, intercept=intercept)
        np.testing.assert_allclose(gd.solve(problem).predict(frame), fitted, atol=1e-6)
        assert problem.bowl.lowest == pytest.approx(((fitted - y) ** 2).mean() / 2, abs=1e-9)


@pytest.mark.parametrize("y_shape", [(3,), (3, 1), (1, 3)])
@pytest.mark.parametrize("beta_shape", [(3,), (3, 1), (1, 3)])
def test_columns_and_flat_arrays_give_the_same_cost_and_gradient(y_shape, beta_shape):
    X, y = np.array([[1.0, 1, 2], [1, 2, 1], [1, 3, 3]]), np.reshape([6.0, 5, 10], y_shape)
    beta = np.zeros(beta_shape)
    beta = beta - 0.01 * gradient(X, y, beta)
    assert beta.shape == beta_shape
    np.testing.assert_allclose(beta.ravel(), [0.07, 0.153333, 0.156667], atol=1e-6)
    assert cost(pd.DataFrame(X), pd.DataFrame(y), beta) == pytest.approx(21.7999, abs=1e-4)


def test_a_target_of_another_length_is_refused():
    with pytest.raises(ValueError, match="size 1"):
        cost(np.ones((3, 2)), [1.0], np.zeros(2))
