"""The smallest change of settings that makes a run converge, checked before it is offered."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import cast

from gd_core.cost import weight
from gd_core.errors import DataError
from gd_core.methods import Batch
from gd_core.problem.formulas import power_name, round_centre
from gd_core.problem.problem import Problem
from gd_core.problem.spec import ProblemSpec
from gd_core.problem.variations import with_features
from gd_core.running.execute import execute
from gd_core.running.plan import Plan
from gd_core.running.run import Run
from gd_core.running.verdict import CONVERGED_GAP, Verdict
from gd_core.theory.causes import (
    NARROW,
    Correlated,
    Overlapping,
    UncentredPower,
    UnequalScales,
    far_from_zero,
    valley_cause,
)
from gd_core.theory.closed_form import forecast
from gd_core.theory.stability import stability

COMFORTABLE = 1_000  # iterations that nobody minds
_FAR_START = 1e4  # times the cost at zeros
_TRIAL_LENGTHS = (5_000, 20_000, 80_000)


@dataclass(frozen=True)
class Cure:
    """A run that arrives in `iterations` or, if its steps are noisy, is all but there by then."""

    spec: ProblemSpec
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
    method = plan.method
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
    plan = plan.but(method=Batch())
    budget, standard = Batch().iterations_in(problem, seconds), problem.rescaled("standard")
    tries = [(problem, suggested_alpha(problem)), (standard, suggested_alpha(standard))]
    if is_batch and run.arrival is None and run.verdict is not Verdict.OSCILLATING:
        tries.insert(0, (problem, run.alpha))  # perhaps it was only stopped too soon
    cures = [
        Cure(ProblemSpec.of(tried), plan.but(alpha=alpha), needed)
        for tried, alpha in tries
        if (needed := forecast(tried, alpha, plan.first_beta(tried))) is not None
        and needed <= budget
    ]
    if (centred := centring_cure(standard, plan)) and centred.iterations <= budget:
        cures.append(centred)
    if cures:
        good_enough = max(COMFORTABLE, 3 * min(cure.iterations for cure in cures))
        return next(cure for cure in cures if cure.iterations <= good_enough)
    for fewer in _ever_fewer_features(standard):
        needed = forecast(fewer, alpha := suggested_alpha(fewer))
        if needed is not None and needed <= budget:
            return Cure(ProblemSpec.of(fewer), plan.but(alpha=alpha, start=None), needed)
    return None


def settling_decay(plan: Plan, problem: Problem) -> float:
    """The τ with which the flattest direction's error still fades like 1/t²."""
    size = plan.method.rows_per_step(problem)
    share = weight(problem.cost, size) * size / (problem.weight * problem.n_rows)
    return round_down(
        max(2.5 / (plan.alpha_on(problem) * share * problem.bowl.curvatures[-1]), 1), 1
    )


def _by_decay(plan: Plan, problem: Problem, seconds: float) -> Cure | None:
    """A decaying α that settles mini-batches, found by running ever longer trials."""
    most = plan.method.iterations_in(problem, seconds / 2)
    for scaling in dict.fromkeys([problem.scaling, "standard"]):
        scaled = problem.rescaled(scaling)
        safe = round_down(plan.but(alpha=None).alpha_on(scaled))
        alpha = plan.alpha_on(problem)
        tried = plan.but(alpha=alpha if safe / 4 <= alpha <= 2 * safe else safe)
        decay = settling_decay(tried, scaled)
        for count in (count for count in _TRIAL_LENGTHS if 30 * decay <= count <= most):
            run = execute(tried.but(decay=decay, max_iter=count), scaled)
            if run.verdict is Verdict.CONVERGED:
                return Cure(run.spec, run.plan, run.iterations)
            if run.gap > CONVERGED_GAP * most / count:  # it fades no faster than 1/t
                break
    return None


def centring_cure(problem: Problem, plan: Plan) -> Cure | None:
    """Centred powers in place of plain ones. With every lower power, they fit at least as well."""
    problem = problem.rescaled("standard")
    if not isinstance(valley_cause(problem), UncentredPower) or problem.rows is None:
        return None
    try:
        centred = with_features(problem, centred_features(problem))
        needed = forecast(centred, alpha := suggested_alpha(centred))
    except DataError:  # too many columns, or powers too high even so
        return None
    plan = _plain(plan).but(alpha=alpha, start=None)
    return None if needed is None else Cure(ProblemSpec.of(centred), plan, needed)


def centred_features(problem: Problem) -> list[Hashable]:
    """Its features, with the powers of each column that lies far from zero centred."""
    design, far, features = problem.design, far_from_zero(problem), list[Hashable]()
    for name in design.chosen:
        if name not in far:
            features.append(name)
            continue
        place = design.names.index(str(far[name]))
        centre = round_centre(problem.summary.mean[place], problem.spreads[place])
        powers = range(2, (design.formulas[name].power or 1) + 1)
        features += [power_name(far[name], k, centre) for k in powers]
    return list(dict.fromkeys(features))


def _plain(plan: Plan) -> Plan:
    """Batch descent at a steady α, run to the optimum."""
    return plan.but(method=Batch(), decay=None, stop="auto", max_iter=None)


def ridge_cure(problem: Problem, plan: Plan) -> Cure | None:
    """For nearly dependent columns, a penalty that widens the valley. It changes the answer."""
    cause = valley_cause(problem)
    is_dependent = isinstance(cause, Correlated | Overlapping) or not problem.bowl.is_unique
    if problem.ridge or not is_dependent or isinstance(cause, UnequalScales | UncentredPower):
        return None
    ridge = round_down(problem.bowl.curvatures[0] / problem.weight / NARROW, 1)
    penalised = replace(problem, ridge=ridge)
    needed = forecast(penalised, alpha := suggested_alpha(penalised), plan.first_beta(penalised))
    if needed is None or needed > 5 * COMFORTABLE:
        return None
    return Cure(ProblemSpec.of(penalised), _plain(plan).but(alpha=alpha), needed)


def _by_trial(plan: Plan, problem: Problem) -> Cure | None:
    """The first whose trial arrives: the same α, the method's own, or that and standardising."""
    if (arrival := execute(plan, problem).arrival) is not None:
        return Cure(ProblemSpec.of(problem), plan, arrival)
    for scaled in map(problem.rescaled, dict.fromkeys([problem.scaling, "standard"])):
        tried = plan.but(alpha=round_down(plan.but(alpha=None).alpha_on(scaled)))
        if (arrival := execute(tried, scaled).arrival) is not None:
            return Cure(ProblemSpec.of(scaled), tried, arrival)
    return None


def _ever_fewer_features(problem: Problem) -> Iterator[Problem]:
    """Drop the feature that lies most along the valley's floor, again and again."""
    tries = min(len(problem.design.features) - 1, 12, 1000 // problem.n_parameters)
    for _ in range(tries):
        floor = abs(problem.bowl.directions[int(problem.intercept) :, -1]).round(3)
        # Of two that share the blame equally, the one chosen later goes.
        worst = problem.design.terms[len(floor) - 1 - int(floor[::-1].argmax())].column
        if (problem := problem.without(worst)).loses_digits:
            return
        yield problem
