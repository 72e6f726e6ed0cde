"""The verdict that batch descent will get, known without running it."""

from collections.abc import Sequence

import numpy as np

from gd_core.problem.problem import Problem
from gd_core.running.execute import Allowance, wanted_and_allowed
from gd_core.running.plan import Plan
from gd_core.running.verdict import Outcome, Verdict, judge, looks_arrived
from gd_core.theory.closed_form import forecast, iterates, stops_at
from gd_core.theory.stability import is_past, stability
from gd_core.theory.stopping import TOLERANCE_RULES

_STRIDE = 12


def outlook(plan: Plan, problem: Problem, allowance: Allowance) -> Outcome:
    alpha, start = plan.alpha_on(problem), plan.first_beta(problem)
    if is_past(alpha, stability(problem).alpha_limit):
        return Outcome(Verdict.DIVERGED, False, False)
    allowed = wanted_and_allowed(plan, problem, allowance)[1]
    arrival = forecast(problem, alpha, start)
    stop = arrival if plan.stop == "auto" else stops_at(problem, alpha, start, plan.stop, plan.tol)
    steps = np.array([0, allowed if stop is None else min(stop, allowed)])
    fired = plan.stop in TOLERANCE_RULES and stop == steps[1]
    betas = iterates(problem, alpha, steps, start)
    verdict = judge(problem, plan.method, alpha, steps, betas, tolerance_fired=bool(fired))
    has_arrived = bool(arrival is not None and arrival <= steps[1])
    return Outcome(verdict, has_arrived, looks_arrived(problem, start, betas[-1]))


def outlooks(
    plan: Plan, problem: Problem, allowance: Allowance, alphas: Sequence[float]
) -> list[Outcome]:
    """The outcome at each of the rising `alphas`. Only the ends of equal stretches are computed."""
    known: dict[int, Outcome] = {}

    def at(i: int) -> Outcome:
        if i not in known:
            known[i] = outlook(plan.but(alpha=alphas[i]), problem, allowance)
        return known[i]

    def between(first: int, last: int) -> list[Outcome]:
        if last - first == 1 or (last - first <= _STRIDE and at(first) == at(last)):
            return [at(first)] * (last - first)
        middle = (first + last) // 2
        return between(first, middle) + between(middle, last)

    return [*between(0, len(alphas) - 1), at(len(alphas) - 1)]
