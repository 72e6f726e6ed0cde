"""The coefficients behind a run's blow-up, zigzag or crawl."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gd_core.problem.problem import Problem
from gd_core.running.run import Run
from gd_core.running.verdict import Verdict
from gd_core.theory import causes
from gd_core.theory.stability import stability

LONG = 200  # iterations, from which a run that arrives is worth explaining
TINY = 30  # an α this many times below the suggested one is itself to blame
OVAL = 6  # a condition number from which some coefficients lag clearly behind the rest


class Trouble(StrEnum):
    BLOW_UP = "blow-up"
    ZIGZAG = "zigzag"
    SCALE = "scale"  # one column is so wide that a safe α hardly moves the other coefficients
    CRAWL = "crawl"  # along any other narrow valley, whose cause `valley_cause` gives
    LAG = "lag"  # no valley, but these coefficients are the last to settle


@dataclass(frozen=True)
class Blame:
    trouble: Trouble
    parameters: list[int]


def blame(run: Run) -> Blame | None:
    """None if the run went well, or if no column stands out."""
    problem, verdict, bowl = run.problem, run.verdict, run.problem.bowl
    if problem.n_parameters == 1:
        return None
    if verdict is Verdict.DIVERGED:
        return _along(problem, _growing(run), Trouble.BLOW_UP)
    if run.outcome.is_nearly_there or verdict is Verdict.NOISY:
        return None
    if verdict is Verdict.OSCILLATING and run.is_forecastable:
        return _along(problem, 0, Trouble.ZIGZAG)
    # Other methods can take long for reasons of their own, as momentum does to stop ringing.
    if run.arrival is not None and (run.arrival <= LONG or not run.is_forecastable):
        return None
    cause = causes.valley_cause(problem)
    if isinstance(cause, causes.UnequalScales) and cause.is_stark:
        return None if run.method.rescales_steps else Blame(Trouble.SCALE, [cause.large])
    if run.alpha < run.method.suggested_alpha(problem, run.betas[0]) / TINY:
        return None
    if cause:
        named = _named_by(cause, problem)
        return Blame(Trouble.CRAWL, named) if named else None
    if run.arrival is None or stability(problem).condition < OVAL:
        return None
    arriving = run.betas[np.searchsorted(run.steps, run.arrival, side="right") - 1]
    left = bowl.error(arriving) * problem.column_lengths
    return Blame(Trouble.LAG, causes.leading_parameters(left, 2))


def _along(problem: Problem, direction: int, trouble: Trouble) -> Blame | None:
    """None where another direction is as steep, since the choice between them is arbitrary."""
    bowl = problem.bowl
    if (abs(bowl.curvatures / bowl.curvatures[direction] - 1) < 0.02).sum() > 1:
        return None
    return Blame(trouble, causes.leading_parameters(bowl.directions[:, direction]))


def _growing(run: Run) -> int:
    """Past a sharp limit, the steepest direction. Otherwise the one that held most of the peak."""
    if run.plan.alpha_limit(run.problem) is not None:
        return 0
    bowl = run.problem.bowl
    peak = bowl.coordinates(run.betas[run.costs.argmax()])
    return int((np.sqrt(bowl.curvatures) * abs(peak)).argmax())


def _named_by(cause: causes.Cause, problem: Problem) -> list[int]:
    lead, terms = int(problem.intercept), problem.design.terms
    match cause:
        case causes.UnequalScales():
            return causes.leading_parameters(problem.bowl.directions[:, -1])
        case causes.Correlated(first, second) | causes.Uncentred(first, second):
            return [first, second]
        case causes.Overlapping(parameters):
            return parameters
        case causes.UncentredPower(power, column):
            return [lead + j for j, term in enumerate(terms) if term.column in (power, column)]
    return []  # a penalty, or a baseline level, has no coefficient of its own
