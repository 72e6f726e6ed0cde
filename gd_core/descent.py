"""The one loop. It owns stopping; methods supply the batches and the update rule."""

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.closed_form import check_alpha, forecast
from gd_core.cost import gradient
from gd_core.errors import DataError
from gd_core.methods import MAX_ITERATIONS, Method
from gd_core.problem import Problem
from gd_core.run import Ending, Run
from gd_core.start import Start, starting_point
from gd_core.stopping import TOLERANCE_RULES, auto_gap, check_rule, fires
from gd_core.verdict import ordinary_cost

DEFAULT_ITERATIONS = 1_000
KEEP_ALL_UP_TO = 10_000
BLOW_UP = 1e12
QUICK_SECONDS = 8.0


def descend(
    problem: Problem,
    alpha: float | None = None,
    max_iter: int | None = None,
    stop: str = "auto",
    tol: float = 1e-6,
    start: Start = None,
    method: str = "batch",
    batch_size: int = 32,
    momentum: float = 0.9,
    seed: int = 0,
    progress: Callable[[float], None] | None = None,
) -> Run:
    """Run gradient descent. Divergence is a verdict, never an exception.

    `alpha` defaults to the suggested one, and `max_iter` to as many iterations as the forecast
    needs if that is quick, else 1,000. `start` is in the scaled space, or "random".
    """
    how = Method(method, batch_size, momentum)
    beta = starting_point(problem, start, seed)
    alpha = how.suggested_alpha(problem, beta) if alpha is None else float(alpha)
    check_alpha(alpha)
    check_rule(stop, tol)
    if max_iter is None:
        max_iter = planned_iterations(problem, how, alpha, beta, stop, tol)
    if not 0 <= max_iter <= MAX_ITERATIONS or max_iter != int(max_iter):
        raise DataError(f"max_iter must be a whole number from 0 to {MAX_ITERATIONS:,}.")

    path = _path(problem, how, alpha, beta, seed)
    steps, betas = np.zeros(1, dtype=np.int64), beta[None]
    costs = problem.costs(betas)
    history = [(steps, costs, betas)]
    ceiling = BLOW_UP * ordinary_cost(problem, costs[0])
    near = auto_gap(problem, alpha)
    first_near = 0 if problem.gap(beta) <= near else None
    ending = Ending.ARRIVED if stop == "auto" and first_near == 0 else None

    # Iterates are judged a stretch at a time: judging each alone would cost more than the step.
    while ending is None and steps[-1] < max_iter:
        done = int(steps[-1])
        count = min(max(32, done // 2), 1024, how.affordable(problem, 0.1), int(max_iter) - done)
        with np.errstate(all="ignore"):
            betas = np.array([betas[-1], *islice(path, count)])
            costs = problem.costs(betas)
            is_near = problem.gap(betas[1:]) <= near
            stops = is_near & (stop == "auto")
            if stop in TOLERANCE_RULES:
                stops = fires(stop, tol, betas, costs)
        blown = ~(costs[1:] <= ceiling)
        ends = np.flatnonzero(stops | blown)
        if len(ends):
            count = int(ends[0]) + 1
            ending = Ending.ARRIVED if stop == "auto" else Ending.TOLERANCE
            if blown[count - 1]:
                ending = Ending.BLEW_UP
                count -= not (costs[count] < 1e290 and abs(betas[count]).max() < 1e140)
        if first_near is None and is_near[:count].any():
            first_near = done + 1 + int(is_near.argmax())
        steps, costs, betas = done + np.arange(count + 1), costs[: count + 1], betas[: count + 1]
        kept = kept_steps(steps, is_last=ending is not None or steps[-1] == max_iter)
        history.append((steps[kept], costs[kept], betas[kept]))
        if progress:
            progress(steps[-1] / max_iter)

    all_steps, all_costs, all_betas = (np.concatenate(part) for part in zip(*history, strict=True))
    all_steps, once = np.unique(all_steps, return_index=True)
    ending = ending or Ending.EXHAUSTED
    return Run(
        problem, how, alpha, seed, all_steps, all_costs[once], all_betas[once], ending, first_near
    )


def planned_iterations(
    problem: Problem,
    method: Method,
    alpha: float,
    start: Floats,
    stop: str,
    tol: float,
    seconds: float = QUICK_SECONDS,
) -> int:
    """As many as the forecast needs if they fit in about `seconds`, else 1,000."""
    if not method.is_batch(problem):
        return DEFAULT_ITERATIONS
    needed = forecast(problem, alpha, start, "auto" if stop == "iterations" else stop, tol)
    if needed is None or needed > method.affordable(problem, seconds):
        return DEFAULT_ITERATIONS
    if stop == "iterations":
        return needed
    return min(needed + needed // 50 + 10, MAX_ITERATIONS)  # room for rounding


def _path(
    problem: Problem, method: Method, alpha: float, beta: Floats, seed: int
) -> Iterator[Floats]:
    update, memory = method.rule(alpha), None
    for X, y, n in method.batches(problem, seed):
        beta, memory = update(beta, gradient(X, y, beta, problem.cost, n), memory)
        yield beta


def kept_steps(steps: Ints, is_last: bool) -> Ints:
    """Which iterations of a stretch to keep.

    Late ones are kept in neighbouring pairs, even then odd, so that a zigzag shows both its sides.
    """
    kept = (steps <= KEEP_ALL_UP_TO + 1) | (steps % np.where(steps < 100_000, 100, 1000) < 2)
    if is_last:
        kept[-2:] |= [steps[-1] % 2 == 1, True][-len(steps) :]
    return np.flatnonzero(kept)
