from itertools import islice

import numpy as np
import pytest

from gd_core.methods import make_method
from gd_core.running.plan import Plan
from gd_core.teaching.worked import check_gradient, cross_products, work_step, worked_steps
from gd_view.worked.tex import Tex
from tests.tables import design_matrix, plain_loop, problem_of, random_frame


@pytest.mark.parametrize("cost", ["half-mse", "mse", "half-sse"])
def test_a_worked_step_shows_first_rows_and_sums_over_all(cost):
    frame = random_frame(0, n=50)
    X, y = design_matrix(frame)
    betas, costs = plain_loop(X, y, 0.001, 2, cost)
    problem = problem_of(frame, cost=cost)
    step = work_step(Plan(alpha=0.001), problem, 2, betas[1], betas[0])
    np.testing.assert_allclose(step.errors, (X @ betas[1] - y)[:4])
    np.testing.assert_allclose(step.error_sums, X.T @ (X @ betas[1] - y))
    np.testing.assert_allclose(
        [step.cost, step.next_cost, *step.next_beta], [*costs[1:], *betas[2]]
    )
    np.testing.assert_allclose(cross_products(problem)[0], X.T @ X, atol=1e-12)
    np.testing.assert_allclose(*check_gradient(problem, betas[1])[:2], rtol=1e-8)


@pytest.mark.parametrize(
    ("method", "size", "mu"), [("stochastic", 1, 0), ("minibatch", 3, 0), ("momentum", 7, 0.5)]
)
def test_other_methods_are_worked_with_the_rows_in_order(method, size, mu):
    frame = random_frame(1, n=7)
    (X, y), problem = design_matrix(frame), problem_of(frame)
    plan = Plan(make_method(method, batch_size=size, momentum=mu), alpha=0.002)
    beta, velocity, first = np.zeros(X.shape[1]), 0, 0
    for step in islice(worked_steps(plan, problem), 9):
        rows = slice(first, first + size)
        velocity = mu * velocity + X[rows].T @ (X[rows] @ beta - y[rows]) / len(y[rows])
        beta, first = beta - 0.002 * velocity, first + size if first + size < 7 else 0
        np.testing.assert_allclose(step.next_beta, beta)
        np.testing.assert_allclose(step.y, y[rows])


@pytest.mark.parametrize(
    ("value", "decimals", "written"),
    [
        (2.3453125, 6, "2.345313"),
        (0.07, 1, "0.07"),
        (-0.125, 2, "−0.13"),
        (2.5, 0, "3"),
        (1.005, 2, "1.01"),
        (0.000123, 2, "0.00012"),
        (1.25e-9, 1, "1.3e-9"),
        (2e12, 4, "2e12"),
    ],
)
def test_numbers_are_rounded_as_people_round(value, decimals, written):
    assert Tex(None, "beta", decimals).plain(value) == written
