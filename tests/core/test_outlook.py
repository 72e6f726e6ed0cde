import numpy as np
import pytest

from gd_core.analysis.outlook import outlooks
from gd_core.running.execute import Allowance, execute
from gd_core.running.plan import Plan
from gd_core.theory.closed_form import overflow_iteration
from gd_core.theory.stability import stability
from tests.tables import design_matrix, problem_of, random_frame

ALLOWANCE = Allowance(unasked_seconds=0.01)


@pytest.mark.parametrize(
    "how",
    [{}, {"max_iter": 40}, {"stop": "cost", "tol": 1e-3}, {"stop": "iterations", "max_iter": 300}],
)
@pytest.mark.parametrize("scaling", ["standard", "minmax", "none"])
def test_the_verdict_that_is_foreseen_is_the_one_that_the_loop_gets(scaling, how):
    problem = problem_of(random_frame(3, decades=1), scaling=scaling)
    plan = Plan(**how)
    alphas = (stability(problem).alpha_limit * np.geomspace(0.005, 3, 30)).tolist()
    runs = [execute(plan.but(alpha=alpha), problem, ALLOWANCE) for alpha in alphas]
    assert outlooks(plan, problem, ALLOWANCE, alphas) == [run.outcome for run in runs]


@pytest.mark.parametrize("past", [1.2, 3, 1e6])
@pytest.mark.parametrize("seed", range(3))
def test_a_plain_program_prints_inf_when_it_was_said_to(seed, past):
    frame = random_frame(seed)
    (X, y), problem = design_matrix(frame), problem_of(frame)
    alpha, beta, count = past * stability(problem).alpha_limit, np.zeros(X.shape[1]), 0
    with np.errstate(over="ignore"):
        while np.isfinite(np.sum((X @ beta - y) ** 2) / (2 * len(y))):
            beta, count = beta - alpha * X.T @ (X @ beta - y) / len(y), count + 1
    assert overflow_iteration(problem, alpha, np.zeros(X.shape[1])) == count
    assert overflow_iteration(problem, alpha / past / 2, np.zeros(X.shape[1])) is None
