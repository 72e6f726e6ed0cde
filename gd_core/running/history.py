"""Following the loop: when it ends, and which of its iterations are kept."""

import time
from collections.abc import Callable
from itertools import islice

import numpy as np

from gd_core.arrays import Ints
from gd_core.problem.problem import Problem
from gd_core.running.plan import Plan
from gd_core.running.run import Ending, Run
from gd_core.running.verdict import ordinary_cost
from gd_core.theory.stopping import GAP, TOLERANCE_RULES, auto_gap, fires

KEEP_ALL_UP_TO = 10_000
BLOW_UP = 1e12
LEAST_SECONDS = 2.0  # before the clock may end a run, so that short runs always repeat
STEPS_OF_A_BLOW_UP = 8  # are taken however fast it grows, as far as doubles allow


def run_the_loop(
    plan: Plan, problem: Problem, max_iter: int, progress: Callable[[float], None], seconds: float
) -> Run:
    """`max_iter` should fit in `seconds`. On a slow machine the run is cut short instead."""
    deadline = time.thread_time() + max(seconds, LEAST_SECONDS)
    path, beta, method, stop = plan.path(problem), plan.first_beta(problem), plan.method, plan.stop
    steps, betas = np.zeros(1, dtype=np.int64), beta[None]
    costs = problem.costs(betas)
    history = [(steps, costs, betas)]
    # A decaying α can come back from any burst that doubles can hold.
    ceiling = (1e100 if plan.decay else BLOW_UP) * ordinary_cost(problem, costs[0])
    near = auto_gap(problem, plan.alpha_on(problem))
    first_near = 0 if problem.gap(beta) <= near else None
    ending = Ending.ARRIVED if stop == "auto" and first_near == 0 else None
    if stop == GAP and problem.gap(beta) <= plan.tol:
        ending = Ending.TOLERANCE

    # Iterates are judged a stretch at a time: judging each alone would cost more than the step.
    while ending is None and steps[-1] < max_iter:
        done = int(steps[-1])
        count = min(max(32, done // 2), 1024, method.iterations_in(problem, 0.03), max_iter - done)
        with np.errstate(all="ignore"):
            betas = np.array([betas[-1], *islice(path, count)])
            costs = problem.costs(betas)
            gaps = problem.gap(betas[1:])
            is_near = gaps <= near
            stops = gaps <= plan.tol if stop == GAP else is_near & (stop == "auto")
            if stop in TOLERANCE_RULES:
                stops = fires(stop, plan.tol, betas, costs)
            is_holdable = (costs[1:] < 1e290) & (abs(betas[1:]).max(axis=1) < 1e140)
        has_had_its_steps = done + np.arange(1, count + 1) >= min(STEPS_OF_A_BLOW_UP, max_iter)
        blown = ~is_holdable | ((costs[1:] > ceiling) & has_had_its_steps)
        ends = np.flatnonzero(stops | blown)
        if len(ends):
            count = int(ends[0]) + 1
            ending = Ending.ARRIVED if stop == "auto" else Ending.TOLERANCE
            if blown[count - 1]:
                ending = Ending.BLEW_UP
                count -= not is_holdable[count - 1]
        if first_near is None and is_near[:count].any():
            first_near = done + 1 + int(is_near.argmax())
        steps, costs, betas = done + np.arange(count + 1), costs[: count + 1], betas[: count + 1]
        if ending is None and steps[-1] < max_iter and time.thread_time() > deadline:
            ending = Ending.CUT_SHORT
        kept = kept_steps(steps, is_last=ending is not None or steps[-1] == max_iter)
        history.append((steps[kept], costs[kept], betas[kept]))
        progress(steps[-1] / max_iter)

    all_steps, all_costs, all_betas = (np.concatenate(part) for part in zip(*history, strict=True))
    all_steps, once = np.unique(all_steps, return_index=True)
    ending = ending or Ending.EXHAUSTED
    return Run(problem, plan, all_steps, all_costs[once], all_betas[once], ending, first_near)


def kept_steps(steps: Ints, is_last: bool) -> Ints:
    """Which iterations of a stretch to keep.

    Late ones are kept in neighbouring pairs, even then odd, so that a zigzag shows both its sides.
    """
    kept = (steps <= KEEP_ALL_UP_TO + 1) | (steps % np.where(steps < 100_000, 100, 1000) < 2)
    if is_last:
        kept[-2:] |= [steps[-1] % 2 == 1, True][-len(steps) :]
    return np.flatnonzero(kept)
