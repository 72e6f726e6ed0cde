"""The one function that runs a plan, and `descend`, the front door to it."""

import math
from collections.abc import Callable, Sized
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from gd_core.cost import weight
from gd_core.errors import DataError, require_choice, require_number, require_whole, warn
from gd_core.methods import MAX_ITERATIONS, Method, method_asked_for
from gd_core.problem.problem import Problem, require_problem
from gd_core.running.history import run_the_loop
from gd_core.running.plan import Plan
from gd_core.running.run import Ending, Run
from gd_core.running.without_the_loop import has_closed_form, run_from_closed_form
from gd_core.theory.closed_form import check_alpha, excess_after, stops_at
from gd_core.theory.start import Start, is_random, starting_point
from gd_core.theory.stopping import check_rule, rule_asked_for

DEFAULT_ITERATIONS = 1_000
Progress = Callable[[float], None]
# Told whether the work is heavy, it gives what to call with the share that is done.
Watch = Callable[[bool], AbstractContextManager[Progress]]
_HEAVY_SECONDS, _HEAVY_PARAMETERS = 0.3, 100
_MOST_EPOCHS, _MOST_SAMPLED_SECONDS = 20, 2.0  # of mini-batches, if no length is asked for
_LITTLE_LEFT = 0.005  # of the cost of predicting the mean


@dataclass(frozen=True)
class Allowance:
    """How much work a run may be."""

    unasked_seconds: float = 8.0  # if the plan leaves its length open
    most_seconds: float = math.inf
    loop_up_to: float = math.inf  # iterations; a longer run comes from the closed form if it can


_UNBOUNDED = Allowance()


def _unwatched(is_heavy: bool) -> AbstractContextManager[Progress]:
    return nullcontext(lambda share: None)


def execute(
    plan: Plan, problem: Problem, allowance: Allowance = _UNBOUNDED, watch: Watch = _unwatched
) -> Run:
    """Runs the plan on the problem, within the allowance."""
    plan = plan.but(alpha=plan.alpha_on(problem))
    wanted, allowed = wanted_and_allowed(plan, problem, allowance)
    if allowed > allowance.loop_up_to and has_closed_form(plan, problem):
        with watch(problem.n_parameters > _HEAVY_PARAMETERS):
            run = run_from_closed_form(plan, problem, allowed)
    else:
        with watch(allowed > plan.method.iterations_in(problem, _HEAVY_SECONDS)) as progress:
            run = run_the_loop(plan, problem, allowed, progress, allowance.most_seconds)
    is_cut = allowed < wanted and run.ending is Ending.EXHAUSTED
    return replace(run, ending=Ending.CUT_SHORT) if is_cut else run


def descend(
    problem: Problem,
    alpha: float | None = None,
    max_iter: int | None = None,
    stop: str | None = None,
    tol: float | None = None,
    start: Start = None,
    method: str | Method | None = None,
    *,
    seed: int = 0,
    progress: Progress | None = None,
    shuffle: bool = True,
    decay: float | None = None,
    epochs: int | None = None,
    **options: float,
) -> Run:
    """Run gradient descent. Divergence is a verdict, never an exception.

    `alpha` defaults to the suggested one, and `max_iter` to as many iterations as the forecast
    needs if that is quick. `tol` alone stops the run at that gap from the optimum. `start` is in
    the scaled space, or "random". With `decay` τ, update t = 0, 1, … uses α / (1 + t/τ).
    `options` are a method's own, such as `batch_size` and `momentum`, and choose it if no `method`
    is named. `epochs`, in place of `max_iter`, counts passes over the rows.
    """
    require_problem(problem, "descend")
    if isinstance(alpha, Sized) and not isinstance(alpha, str) and np.size(alpha) != 1:
        raise DataError("alpha is one number. For several, call descend once for each.")
    require_choice("shuffle", shuffle, (True, False))
    if alpha is not None:
        check_alpha(alpha)
    if not (progress is None or callable(progress)):
        raise DataError("progress must be a function, which is given the share that is done.")
    first = tuple(starting_point(problem, start, seed))
    chosen = method_asked_for(method, **options)
    if stop is None:
        stop = "auto" if epochs is None or tol is not None else "iterations"
    stop, tol = rule_asked_for(stop, tol)
    if epochs is not None:
        if max_iter is not None:
            raise DataError("Give epochs or max_iter, not both.")
        if not isinstance(epochs, Integral) or int(epochs) < 0:
            raise DataError("epochs must be a whole number from 0 up.")
        max_iter = epochs * math.ceil(problem.n_rows / chosen.rows_per_step(problem))
    if not (shuffle or chosen.samples_rows(problem)):
        warn("shuffle plays no part, since each step takes every row.")
    if seed and not (is_random(start) or (shuffle and chosen.samples_rows(problem))):
        warn("seed plays no part, since neither the start nor the order of the rows is random.")
    plan = Plan(
        method=chosen,
        shuffle=shuffle,
        alpha=alpha,
        decay=decay,
        start=first,
        stop=stop,
        tol=tol,
        max_iter=max_iter,
        seed=seed,
    )
    return execute(
        plan, problem, watch=(lambda _: nullcontext(progress)) if progress else _unwatched
    )


def wanted_and_allowed(plan: Plan, problem: Problem, allowance: Allowance) -> tuple[int, int]:
    """The most iterations that the plan asks for, and that it gets."""
    wanted = _iterations(plan, problem, allowance.unasked_seconds)
    return wanted, min(wanted, plan.method.iterations_in(problem, allowance.most_seconds))


def _iterations(plan: Plan, problem: Problem, seconds: float) -> int:
    """The plan's, or as many as the forecast needs if they fit in about `seconds`, or 1,000."""
    alpha, stop, asked = plan.alpha_on(problem), plan.stop, plan.max_iter
    check_alpha(alpha)
    check_rule(stop, plan.tol)
    if plan.decay is not None:
        require_number(
            "decay", plan.decay, 1e-300, 1e300, "a positive number of iterations, or None"
        )
    if asked is not None:
        require_whole("max_iter", asked, 0, MAX_ITERATIONS)
        return int(asked)
    if plan.method.samples_rows(problem):
        return _sampled_iterations(plan, problem, min(seconds / 2, _MOST_SAMPLED_SECONDS))
    if not plan.is_forecastable(problem):
        return DEFAULT_ITERATIONS
    rule = "auto" if stop == "iterations" else stop
    needed = stops_at(problem, alpha, plan.first_beta(problem), rule, plan.tol)
    if needed is None or needed > plan.method.iterations_in(problem, seconds):
        return DEFAULT_ITERATIONS
    if stop == "iterations":
        return needed
    return min(needed + needed // 50 + 10, MAX_ITERATIONS)  # room for rounding


def _sampled_iterations(plan: Plan, problem: Problem, seconds: float) -> int:
    """Noisy steps never arrive, so they go on until their mean path has little left to gain."""
    size, start = plan.method.rows_per_step(problem), plan.first_beta(problem)
    whole = problem.weight * problem.n_rows
    alpha = plan.alpha_on(problem) * weight(problem.cost, size) * size / whole
    little = _LITTLE_LEFT * problem.spreads[-1] ** 2 * whole / 2
    most = min(
        _MOST_EPOCHS * math.ceil(problem.n_rows / size), plan.method.iterations_in(problem, seconds)
    )
    count = DEFAULT_ITERATIONS
    while count < most and little < excess_after(problem, alpha, count, start)[0] < math.inf:
        count = min(2 * count, most)
    return count
