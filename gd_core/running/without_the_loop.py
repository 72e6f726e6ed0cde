"""A long run of batch descent from the closed form: the same history, without the wait."""

import numpy as np

from gd_core.problem.problem import Problem
from gd_core.running.history import KEEP_ALL_UP_TO, kept_steps
from gd_core.running.plan import Plan
from gd_core.running.run import Ending, Run
from gd_core.theory.closed_form import forecast, iterates
from gd_core.theory.stability import is_past, stability

_MOST_CELLS = 250_000


def has_closed_form(plan: Plan, problem: Problem) -> bool:
    """Whether the formula gives this run. A tolerance rule needs the loop's own rounding."""
    is_stable = not is_past(plan.alpha_on(problem), stability(problem).alpha_limit)
    return plan.is_forecastable(problem) and is_stable and plan.stop in ("auto", "iterations")


def run_from_closed_form(plan: Plan, problem: Problem, max_iter: int) -> Run:
    """What the loop gives, to rounding."""
    alpha, start = plan.alpha_on(problem), plan.first_beta(problem)
    needed = forecast(problem, alpha, start)
    first_near = needed if needed is not None and needed <= max_iter else None
    last, ending = max_iter, Ending.EXHAUSTED
    if plan.stop == "auto" and first_near is not None:
        last, ending = first_near, Ending.ARRIVED
    # A wide history is thinned sooner, or each visitor would hold tens of megabytes.
    dense = min(KEEP_ALL_UP_TO, _MOST_CELLS // problem.n_parameters // 100 * 100)
    hundreds = np.arange(dense, last, 100)
    ends = np.array([max(last - 1, 0), last])
    steps = np.unique(np.concatenate([np.arange(min(last, dense)), hundreds, hundreds + 1, ends]))
    steps = steps[kept_steps(steps, is_last=True)]
    betas = iterates(problem, alpha, steps, start)
    betas[0] = start
    return Run(problem, plan, steps, problem.costs(betas), betas, ending, first_near)
