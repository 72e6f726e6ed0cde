"""Where each stopping rule would end the same run of batch descent."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.methods import Batch
from gd_core.problem.problem import Problem
from gd_core.running.verdict import Outcome, judge, looks_arrived
from gd_core.theory.closed_form import excess_after, forecast, iterates, stops_at
from gd_core.theory.stopping import STOPS, TOLERANCE_RULES


@dataclass(frozen=True)
class RuleStop:
    rule: str
    iteration: int
    excess: float  # J − J*
    gap: float
    outcome: Outcome


def rule_stops(
    problem: Problem, alpha: float, start: Floats, tol: float, max_iter: int
) -> list[RuleStop]:
    """Where each stopping rule ends batch descent. Rules that never fire are left out."""
    stops, arrival = [], forecast(problem, alpha, start)
    for rule in STOPS:
        count = max_iter if rule == "iterations" else stops_at(problem, alpha, start, rule, tol)
        if count is None:
            continue
        steps = np.array([0.0, float(count)])
        betas = iterates(problem, alpha, steps, start)
        fired = rule in TOLERANCE_RULES
        verdict = judge(problem, Batch(), alpha, np.arange(2), betas, tolerance_fired=fired)
        excess, gap = excess_after(problem, alpha, count, start)
        arrived = arrival is not None and arrival <= count
        outcome = Outcome(verdict, arrived, looks_arrived(problem, start, betas[-1]))
        stops.append(RuleStop(rule, count, excess, gap, outcome))
    return stops
