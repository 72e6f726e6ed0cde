"""The smallest change of settings that makes a run converge, checked before it is offered."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from gd_core.closed_form import forecast
from gd_core.descent import descend
from gd_core.methods import Method
from gd_core.problem import Problem
from gd_core.run import Run
from gd_core.stability import stability
from gd_core.start import Start, starting_point
from gd_core.verdict import Verdict

COMFORTABLE = 1_000  # iterations that nobody minds


@dataclass(frozen=True)
class Cure:
    """Settings under which the `auto` rule converges, in `iterations`."""

    alpha: float
    scaling: str
    iterations: int
    method: str = "batch"
    drop: tuple[Hashable, ...] = ()  # if any, the start goes back to zeros


def round_down(value: float, digits: int = 2) -> float:
    """An α that is short to read and to type, and no nearer the limit."""
    exponent = math.floor(math.log10(value)) - digits + 1
    return float(f"{math.floor(value / 10.0**exponent * (1 + 1e-12))}e{exponent}")


def suggested_alpha(problem: Problem) -> float:
    return round_down(stability(problem).alpha_suggested)


def gentle_alpha(problem: Problem) -> float:
    """An α that never overshoots, for a smooth first descent."""
    overshoot = stability(problem).alpha_overshoot
    gentle = round_down(0.25 * overshoot, 1)
    is_long = (forecast(problem, gentle) or 0) > 5 * COMFORTABLE
    return round_down(0.9 * overshoot) if is_long else gentle


def find_cure(run: Run, start: Start, seconds: float) -> Cure | None:
    """A cure whose run takes no more than about `seconds`; None if there is no such thing."""
    if run.method.name in ("momentum", "adam") and (kept := _with_same_method(run, start)):
        return kept
    problem, budget = run.problem, Method().affordable(run.problem, seconds)
    standard = problem.rescaled("standard")
    tries = [(problem, suggested_alpha(problem)), (standard, suggested_alpha(standard))]
    if (
        run.method.is_batch(problem)
        and run.arrival is None
        and run.verdict is not Verdict.OSCILLATING
    ):
        tries.insert(0, (problem, run.alpha))  # perhaps it was only stopped too soon
    cures = [
        Cure(alpha, tried.scaling, needed)
        for tried, alpha in tries
        if (needed := forecast(tried, alpha, start, seed=run.seed)) is not None and needed <= budget
    ]
    if cures:
        good_enough = max(COMFORTABLE, 3 * min(cure.iterations for cure in cures))
        return next(cure for cure in cures if cure.iterations <= good_enough)
    for fewer, dropped in _ever_fewer_features(standard):
        needed = forecast(fewer, suggested_alpha(fewer))
        if needed is not None and needed <= budget:
            return Cure(suggested_alpha(fewer), "standard", needed, drop=dropped)
    return None


def _with_same_method(run: Run, start: Start) -> Cure | None:
    """There is no forecast for these methods, so each candidate is really run."""
    method = run.method
    for scaling in dict.fromkeys([run.problem.scaling, "standard"]):
        problem = replace(run.problem, scaling=scaling)
        beta = starting_point(problem, start, run.seed)
        alpha = round_down(method.suggested_alpha(problem, beta))
        trial = descend(problem, alpha, start=beta, method=method.name, momentum=method.momentum)
        if trial.arrival is not None:
            return Cure(alpha, scaling, trial.arrival, method.name)
    return None


def _ever_fewer_features(problem: Problem) -> Iterator[tuple[Problem, tuple[Hashable, ...]]]:
    """Drop the feature that lies most along the valley's floor, again and again."""
    dropped: tuple[Hashable, ...] = ()
    tries = min(len(problem.design.features) - 1, 12, 1000 // problem.n_parameters)
    for _ in range(tries):
        floor = abs(problem.bowl.directions[int(problem.intercept) :, -1]).round(3)
        # Of two that share the blame equally, the one chosen later goes.
        worst = problem.design.terms[len(floor) - 1 - int(floor[::-1].argmax())].column
        problem, dropped = problem.without(worst), (*dropped, worst)
        yield problem, dropped
