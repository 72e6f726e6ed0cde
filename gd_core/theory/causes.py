"""Which columns give the bowl its shape."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.problem.least_squares import least_squares
from gd_core.problem.problem import Problem
from gd_core.theory.rounding import zero_if_rounding
from gd_core.theory.stability import stability

NARROW = 30  # a condition number from which a bowl is called a valley
HIGH_VIF = 10
ALIKE = 0.8  # a correlation from which two features are said to move together


@dataclass(frozen=True)
class UnequalScales:
    """Standardising would widen the valley. Parameters by index, with their root mean squares."""

    large: int
    large_size: float
    small: int
    small_size: float

    @property
    def is_stark(self) -> bool:
        """If not, the trouble is that the columns are not centred."""
        return self.large_size > 3 * self.small_size


@dataclass(frozen=True)
class Correlated:
    """The valley outlives standardising. Indices are of parameters."""

    first: int
    second: int
    correlation: float


@dataclass(frozen=True)
class Uncentred:
    """Without an intercept nothing is shifted, and columns far from zero look alike."""

    first: int
    second: int


@dataclass(frozen=True)
class Overlapping:
    """No two terms are alike, but these together nearly cancel. Indices are of parameters."""

    parameters: list[int]


@dataclass(frozen=True)
class RareBaseline:
    """A category's indicators add up to nearly the intercept's column of ones."""

    column: Hashable
    baseline_rows: int


@dataclass(frozen=True)
class HeavyPenalty:
    """Ridge steepens the slopes' directions, and leaves the intercept's as it was."""


@dataclass(frozen=True)
class UncentredPower:
    """Far from zero, a column's powers are nearly straight lines of it."""

    power: Hashable
    column: Hashable


Cause = (
    UnequalScales
    | Correlated
    | Uncentred
    | Overlapping
    | RareBaseline
    | HeavyPenalty
    | UncentredPower
)


def leading_parameters(direction: Floats, most: int = 3) -> list[int]:
    """The parameters that make up most of a direction, the largest first."""
    order = np.argsort(-abs(direction).round(9), kind="stable")[:most]
    return [int(j) for j in order if abs(direction[j]) > 0.4 * abs(direction).max()]


def valley_cause(problem: Problem) -> Cause | None:
    condition = stability(problem).condition
    if condition < NARROW:
        return None
    if problem.ridge and problem.ridge * problem.weight > problem.steepest:
        return HeavyPenalty()
    standard = problem.rescaled("standard")
    if condition > 5 * stability(standard).condition or len(problem.design.terms) == 1:
        sizes = np.linalg.norm(problem.unpenalised.reduced[0], axis=0) / np.sqrt(problem.n_rows)
        large = int(sizes.argmax())
        # Blame a feature before the intercept, if one is much smaller than the largest.
        features = np.arange(int(problem.intercept), len(sizes))
        small = int(features[sizes[features].argmin()])
        if sizes[small] > sizes[large] / 20:
            small = int(sizes.argmin())
        return UnequalScales(large, float(sizes[large]), small, float(sizes[small]))
    lead = int(problem.intercept)
    floor = standard.bowl.directions[lead:, -1]
    first, second = np.argsort(-abs(floor))[:2]
    if not problem.intercept:
        centred = replace(standard, intercept=True)
        if stability(standard).condition > 5 * stability(centred).condition:
            return Uncentred(int(first), int(second))
    for name in (problem.design.terms[j].column for j in (first, second)):
        if column := far_from_zero(problem).get(name):
            return UncentredPower(name, column)
    correlation = float(correlations(problem)[first, second])
    for column in problem.design.levels:
        own = np.array([term.column == column for term in problem.design.terms])
        others = round(problem.n_rows * (1 - problem.summary.mean[:-1][own].sum()))
        if problem.intercept and (floor[own] ** 2).sum() > 0.9 and others < problem.n_rows / 10:
            return RareBaseline(column, others)
    if abs(correlation) > ALIKE:
        return Correlated(int(first) + lead, int(second) + lead, correlation)
    return Overlapping([int(j) + lead for j in np.argsort(-abs(floor))[:3]])


def far_from_zero(problem: Problem) -> dict[Hashable, Hashable]:
    """The plain powers that centring would free from their own column, each with that column."""
    design, summary = problem.design, problem.summary
    far = {
        term.column
        for term, mean, sd in zip(design.terms, summary.mean, summary.sd(), strict=False)
        if abs(mean) > sd and problem.intercept
    }
    powers = ((name, design.formulas.get(name)) for name in design.features)
    return {
        name: formula.inputs[0]
        for name, formula in powers
        if formula and formula.power and not formula.centre and formula.inputs[0] in far
    }


def correlations(problem: Problem) -> Floats:
    """Between all terms and, last, the target."""
    unit = problem.summary.unit_columns
    return zero_if_rounding(np.clip(unit.T @ unit, -1, 1), 1.0)


def dependent_terms(problem: Problem) -> list[int]:
    """The terms that are exact combinations of one another."""
    return [int(j) for j in np.flatnonzero(problem.fit.free.any(axis=1))]


def variance_inflation(problem: Problem) -> "pd.Series[float]":
    """1/(1 − R²) of each term on the others: the diagonal of the inverse correlation matrix."""
    _, singular, right = np.linalg.svd(problem.summary.unit_columns[:-1, :-1])
    free = least_squares(problem.summary, intercept=True).free
    rank = len(singular) - free.shape[1]
    inflation = ((right[:rank] / singular[:rank, None]) ** 2).sum(axis=0)
    return pd.Series(np.where(free.any(axis=1), np.inf, inflation), problem.design.names)
