"""The smallest change of settings that makes a run converge, checked before it is offered."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import cast

from gd_core.analysis.causes import (
    NARROW,
    Correlated,
    Overlapping,
    UncentredPower,
    UnequalScales,
    far_from_zero,
    valley_cause,
)
from gd_core.analysis.closed_form import forecast
from gd_core.analysis.stability import stability
from gd_core.analysis.verdict import CONVERGED_GAP, Verdict
from gd_core.cost import weight
from gd_core.errors import DataError
from gd_core.methods import Batch
from gd_core.problem.formulas import power_name, round_centre
from gd_core.problem.problem import Problem
from gd_core.problem.variations import with_features
from gd_core.running.execute import execute
from gd_core.running.plan import Plan
from gd_core.running.run import Run

COMFORTABLE = 1_000  # iterations that nobody minds
_FAR_START = 1e4  # times the cost at zeros
_TRIAL_LENGTHS = (5_000, 20_000, 80_000)


@dataclass(frozen=True)
class Cure:
    """A plan that arrives in `iterations` or, if its steps are noisy, is all but there by then."""

    plan: Plan
    iterations: int

    @property
    def alpha(self) -> float:
        return cast(float, self.plan.alpha)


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


def first_alpha(plan: Plan, problem: Problem) -> float:
    """The α that a visitor starts with."""
    method = plan.how
    if method.rescales_steps or method.samples_rows(problem):
        return round_down(method.suggested_alpha(problem, plan.first_beta(problem)))
    return gentle_alpha(problem)


def find_cure(run: Run, seconds: float) -> Cure | None:
    """A cure whose run takes no more than about `seconds`; None if there is no such thing."""
    problem, plan = run.problem, run.plan.but(stop="auto", max_iter=None, decay=None)
    if run.costs[0] > _FAR_START * problem.costs(0 * run.betas[:1])[0]:
        plan = plan.but(start="zeros")
    is_batch = run.method.is_batch(problem)
    if run.method.samples_rows(problem):
        if run.verdict is Verdict.CONVERGED:
            return None
        if kept := _by_decay(plan, problem, seconds):
            return kept
    elif not is_batch and (kept := _by_trial(plan, problem)):
        return kept
    plan = plan.but(method=Batch.name)
    budget, standard = Batch().affordable(problem, seconds), problem.rescaled("standard")
    tries = [(problem, suggested_alpha(problem)), (standard, suggested_alpha(standard))]
    if is_batch and run.arrival is None and run.verdict is not Verdict.OSCILLATING:
        tries.insert(0, (problem, run.alpha))  # perhaps it was only stopped too soon
    cures = [
        Cure(plan.but(alpha=alpha, scaling=tried.scaling), needed)
        for tried, alpha in tries
        if (needed := forecast(tried, alpha, plan.start, seed=plan.seed)) is not None
        and needed <= budget
    ]
    if (centred := centring_cure(standard, plan)) and centred.iterations <= budget:
        cures.append(centred)
    if cures:
        good_enough = max(COMFORTABLE, 3 * min(cure.iterations for cure in cures))
        return next(cure for cure in cures if cure.iterations <= good_enough)
    for fewer, dropped in _ever_fewer_features(standard):
        needed = forecast(fewer, alpha := suggested_alpha(fewer))
        if needed is not None and needed <= budget:
            rest = tuple(name for name in plan.features if name not in dropped)
            return Cure(
                plan.but(features=rest, alpha=alpha, scaling="standard", start=None), needed
            )
    return None


def settling_decay(plan: Plan, problem: Problem) -> float:
    """The τ with which the flattest direction's error still fades like 1/t²."""
    size = plan.how.rows_per_step(problem)
    share = weight(problem.cost, size) * size / (problem.weight * problem.n_rows)
    return round_down(
        max(2.5 / (plan.alpha_on(problem) * share * problem.bowl.curvatures[-1]), 1), 1
    )


def _by_decay(plan: Plan, problem: Problem, seconds: float) -> Cure | None:
    """Noise dies down with α. No forecast holds, so ever longer runs are really tried."""
    most = plan.how.affordable(problem, seconds / 2)
    for scaling in dict.fromkeys([problem.scaling, "standard"]):
        posed = problem.rescaled(scaling)
        safe = round_down(plan.but(alpha=None).alpha_on(posed))
        alpha = plan.alpha_on(problem)
        tried = plan.but(scaling=scaling, alpha=alpha if safe / 4 <= alpha <= 2 * safe else safe)
        decay = settling_decay(tried, posed)
        for count in (count for count in _TRIAL_LENGTHS if 30 * decay <= count <= most):
            run = execute(tried.but(decay=decay, max_iter=count), posed)
            if run.verdict is Verdict.CONVERGED:
                return Cure(run.plan, run.iterations)
            if run.gap > CONVERGED_GAP * most / count:  # it fades no faster than 1/t
                break
    return None


def centring_cure(problem: Problem, plan: Plan) -> Cure | None:
    """Centred powers in place of plain ones. With every lower power, they fit at least as well."""
    problem, design = problem.rescaled("standard"), problem.design
    if not isinstance(valley_cause(problem), UncentredPower) or problem.rows is None:
        return None
    far, features = far_from_zero(problem), list[Hashable]()
    for name in design.chosen:
        if name not in far:
            features.append(name)
            continue
        place = design.names.index(str(far[name]))
        centre = round_centre(problem.summary.mean[place], problem.spreads[place])
        powers = range(2, (design.formulas[name].power or 1) + 1)
        features += [power_name(far[name], k, centre) for k in powers]
    features = list(dict.fromkeys(features))
    try:
        centred = with_features(problem, features)
    except DataError:  # too many columns
        return None
    needed = forecast(centred, alpha := suggested_alpha(centred))
    changes = {"method": Batch.name, "decay": None, "stop": "auto", "max_iter": None, "start": None}
    plan = plan.but(features=tuple(features), alpha=alpha, scaling="standard", **changes)
    return None if needed is None else Cure(plan, needed)


def ridge_cure(problem: Problem, plan: Plan) -> Cure | None:
    """For nearly dependent columns, a penalty that widens the valley. It changes the answer."""
    cause = valley_cause(problem)
    is_dependent = isinstance(cause, Correlated | Overlapping) or not problem.bowl.is_unique
    if problem.ridge or not is_dependent or isinstance(cause, UnequalScales | UncentredPower):
        return None
    ridge = round_down(problem.bowl.curvatures[0] / problem.weight / NARROW, 1)
    plan = plan.but(ridge=ridge, method=Batch.name, decay=None, stop="auto", max_iter=None)
    alpha = suggested_alpha(posed := plan.pose(problem))
    needed = forecast(posed, alpha, plan.start, seed=plan.seed)
    return (
        None if needed is None or needed > 5 * COMFORTABLE else Cure(plan.but(alpha=alpha), needed)
    )


def _by_trial(plan: Plan, problem: Problem) -> Cure | None:
    """There is no forecast for this method, so each candidate is really run."""
    for scaling in dict.fromkeys([problem.scaling, "standard"]):
        tried = plan.but(scaling=scaling, alpha=None)
        tried = tried.but(alpha=round_down(tried.alpha_on(tried.pose(problem))))
        if (arrival := execute(tried, problem).arrival) is not None:
            return Cure(tried, arrival)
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
