"""A long run of batch descent from the closed form: the same history, without the wait."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.closed_form import forecast, iterates
from gd_core.descent import KEEP_ALL_UP_TO, kept_steps
from gd_core.methods import Method
from gd_core.problem import Problem
from gd_core.run import Ending, Run
from gd_core.stability import is_past, stability

_MOST_CELLS = 250_000


def can_foresee(problem: Problem, method: Method, alpha: float, stop: str) -> bool:
    """A tolerance rule may fire on rounding alone, which only the loop itself can tell."""
    is_stable = not is_past(alpha, stability(problem).alpha_limit)
    return method.is_batch(problem) and is_stable and stop in ("auto", "iterations")


def foresee(
    problem: Problem,
    method: Method,
    alpha: float,
    max_iter: int,
    stop: str,
    start: Floats,
    seed: int,
) -> Run:
    """What `descend` returns for these settings, to rounding."""
    needed = forecast(problem, alpha, start)
    first_near = needed if needed is not None and needed <= max_iter else None
    last, ending = max_iter, Ending.EXHAUSTED
    if stop == "auto" and first_near is not None:
        last, ending = first_near, Ending.ARRIVED
    # A wide history is thinned sooner, or each visitor would hold tens of megabytes.
    dense = min(KEEP_ALL_UP_TO, _MOST_CELLS // problem.n_parameters // 100 * 100)
    hundreds = np.arange(dense, last, 100)
    ends = np.array([max(last - 1, 0), last])
    steps = np.unique(np.concatenate([np.arange(min(last, dense)), hundreds, hundreds + 1, ends]))
    steps = steps[kept_steps(steps, is_last=True)]
    betas = iterates(problem, alpha, steps, start)
    betas[0] = start
    return Run(problem, method, alpha, seed, steps, problem.costs(betas), betas, ending, first_near)
