"""Fair comparisons: learning rates for each fate, stopping rules, variations on a problem."""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.closed_form import excess_after, forecast, iterates
from gd_core.cure import round_down, suggested_alpha
from gd_core.data.design import MAX_COLUMNS
from gd_core.data.rows import Term
from gd_core.methods import Method
from gd_core.model import Model
from gd_core.problem import Problem
from gd_core.stability import stability
from gd_core.stopping import STOPS, TOLERANCE_RULES
from gd_core.verdict import Verdict, judge

LADDER = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
SHORT_RACE = 200
TWIN_CORRELATION = 0.99
OUTLIER_RANGES = 20


@dataclass(frozen=True)
class FourFates:
    alphas: tuple[float, float, float, float]  # too small, good, oscillating, diverging
    budget: int


def four_fates(problem: Problem, start: Floats, most: int) -> FourFates:
    """Just long enough for the good α to arrive. If that is over `most`, no α here is good."""
    found = stability(problem)
    good = round_down(0.9 * found.alpha_overshoot)
    needed = forecast(problem, good, start)
    if needed is None or needed > SHORT_RACE:
        good = suggested_alpha(problem)
        needed = forecast(problem, good, start)
    budget = SHORT_RACE if needed is None or needed > most else max(20, _round_up(needed))
    # So near the limit that a tenth to nine tenths of the bounce outlasts the race.
    low, high = (found.alpha_limit * (1 + left ** (1 / budget)) / 2 for left in (0.1, 0.9))
    bouncing = next(a for digits in range(2, 16) if (a := round_down(high, digits)) >= low)
    diverging = float(f"{1.09 * found.alpha_limit:.2g}")
    return FourFates((round_down(good / 30, 1), good, bouncing, diverging), budget)


def _round_up(count: int) -> int:
    unit = 10 ** max(1, len(str(count)) - 2)
    return math.ceil(count / unit) * unit


def same_model(beta: Floats, source: Problem, other: Problem) -> Floats:
    """The coefficients that make, under the other problem's scaling, the same predictions."""
    model = Model.from_beta(source, beta)
    slopes = model.coef.to_numpy(np.float64)
    scaled = slopes * other.scaler.spread
    intercept = model.intercept + slopes @ other.scaler.centre
    return np.append(intercept, scaled) if other.intercept else scaled


def with_copied_term(problem: Problem) -> Problem:
    """The first term twice, which makes XᵀX singular."""
    design = problem.design
    count = len(design.terms)
    terms = (*design.terms, Term(f"copy of {design.names[0]}"))
    summary = problem.summary.select([*range(count), 0, count])
    design = replace(design, terms=terms)
    return replace(problem, design=design, summary=summary, rows=None, test_rows=None)


def with_twin(problem: Problem, rows: Floats, seed: int) -> Problem:
    """These raw rows, with a new feature that nearly repeats the first."""
    first = rows[:, 0]
    noise = np.random.default_rng(seed).standard_normal(len(rows))
    twin = first + first.std() * math.sqrt(TWIN_CORRELATION**-2 - 1) * noise
    return _from_rows(
        problem, np.column_stack([twin, rows[:, :-1][:, : MAX_COLUMNS - 1], rows[:, -1]])
    )


def with_outlier(problem: Problem, rows: Floats) -> Problem:
    """These raw rows, one value of the first feature far beyond the rest."""
    changed = rows.copy()
    changed[rows[:, 0].argmax(), 0] += OUTLIER_RANGES * np.ptp(rows[:, 0])
    return _from_rows(problem, changed)


def _from_rows(like: Problem, rows: Floats) -> Problem:
    return Problem.from_frame(
        pd.DataFrame(rows),
        rows.shape[1] - 1,
        ddof=like.ddof,
        intercept=like.intercept,
        cost=like.cost,
    )


@dataclass(frozen=True)
class RuleStop:
    rule: str
    iteration: int
    excess: float  # J − J*
    gap: float
    verdict: Verdict
    arrived: bool


def rule_stops(
    problem: Problem, alpha: float, start: Floats, tol: float, max_iter: int | None
) -> list[RuleStop]:
    """Where each stopping rule ends batch descent. Rules that never fire are left out."""
    stops, arrival = [], forecast(problem, alpha, start)
    for rule in STOPS:
        count = max_iter if rule == "iterations" else forecast(problem, alpha, start, rule, tol)
        if count is None:
            continue
        steps = np.array([0.0, float(count)])
        betas = iterates(problem, alpha, steps, start)
        fired = rule in TOLERANCE_RULES
        verdict = judge(problem, Method(), alpha, np.arange(2), betas, tolerance_fired=fired)
        excess, gap = excess_after(problem, alpha, count, start)
        arrived = arrival is not None and arrival <= count
        stops.append(RuleStop(rule, count, excess, gap, verdict, arrived))
    return stops
