"""A long run of batch descent from the closed form: the same history, without the wait."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.closed_form import forecast, iterates
from gd_core.descent import KEEP_ALL_UP_TO, kept_steps
from gd_core.methods import Method
from gd_core.problem import Problem
from gd_core.run import Ending, Run
from gd_core.stability import is_past, stability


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
    needed = forecast(problem, alpha, start, stop)
    last = max_iter if needed is None else min(needed, max_iter)
    ending = Ending.ARRIVED if last == needed else Ending.EXHAUSTED
    hundreds = np.arange(KEEP_ALL_UP_TO, last, 100)
    candidates = np.concatenate(
        [np.arange(min(last, KEEP_ALL_UP_TO)), hundreds, hundreds + 1, [max(last - 1, 0), last]]
    )
    steps = np.unique(candidates)
    steps = steps[kept_steps(steps, is_last=True)]
    betas = iterates(problem, alpha, steps, start)
    betas[0] = start
    return Run(problem, method, alpha, seed, steps, problem.costs(betas), betas, ending)
