"""Check a student's own iterations, and name every known mistake that reproduces them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.analysis.closed_form import check_alpha, iterates
from gd_core.arrays import Bools, Floats, Ints
from gd_core.errors import DataError
from gd_core.methods import Batch
from gd_core.problem.problem import Problem
from gd_core.running.start import Start, starting_point
from gd_core.teaching.mistakes import Recipe, right_recipe, wrong_recipes
from gd_core.teaching.printed import Printed, readings

MOST_ITERATIONS = 10_000


@dataclass(frozen=True, eq=False)
class Diagnosis:
    correct: bool  # to the precision typed
    mistakes: list[str]  # empty if correct, and if nothing known fits
    first_wrong: int | None  # an iteration
    steps: Ints  # the iteration of each row given
    given: Floats
    expected: Floats


@dataclass(frozen=True, eq=False)
class _Attempt:
    """One way to line the given rows up with iterations."""

    printed: Printed
    steps: Ints
    are_costs: bool


def diagnose(
    problem: Problem, alpha: float, betas: Any = None, costs: Any = None, start: Start = None
) -> Diagnosis:
    """`betas` (scaled space, intercept first) or `costs`: numbers, or the text that was printed.

    The list may or may not begin with the start. Nothing in it is ever run as code.
    """
    check_alpha(alpha)
    if (betas is None) == (costs is None):
        raise DataError("Give either betas or costs.")
    are_costs = betas is None
    found = readings(
        costs if are_costs else betas, 1 if are_costs else problem.n_parameters, are_costs
    )
    attempts = [_Attempt(one, steps, are_costs) for one in found for steps in _alignments(one)]
    most = min(MOST_ITERATIONS, Batch().affordable(problem, 1.0) // problem.n_parameters)
    last = max(int(attempt.steps.max()) for attempt in attempts)
    if last > most + 1:
        raise DataError(f"That reaches iteration {last - 1:,}; up to {most:,} can be checked.")
    right = right_recipe(problem, alpha, starting_point(problem, start))
    with np.errstate(all="ignore"):
        history = right.run(last)
        agreement = [_agreement(attempt, right, history) for attempt in attempts]
        correct = any(rows.all() for rows in agreement)
        fits = [] if correct else list(_fitting_mistakes(attempts, right, last))
        if not correct and not fits and (late := _as_final_answer(found[0], right, most)):
            attempts, history = [late], right.run(int(late.steps[0]))
            agreement, correct = [np.array([True])], True
    # The alignment that a mistake explains, or else the one that stays right for longest.
    leading = [int(np.append(rows, False).argmin()) for rows in agreement]
    best = max([index for _, index in fits] or range(len(attempts)), key=leading.__getitem__)
    attempt = attempts[best]
    return Diagnosis(
        correct,
        list(dict.fromkeys(name for name, _ in fits)),
        None if correct else int(attempt.steps[leading[best]]),
        attempt.steps,
        _widened(attempt.printed.values, 1 if are_costs else problem.n_parameters),
        _expected(attempt, history),
    )


def _alignments(printed: Printed) -> list[Ints]:
    """Courses number their first update 0 or 1, and may or may not print the start."""
    labels = printed.labels
    return [labels + 1, labels] if labels.min() == 0 else [labels, labels + 1, labels - 1]


def _as_final_answer(printed: Printed, right: Recipe, most: int) -> _Attempt | None:
    """A lone row of coefficients may be from any iteration, if it is too precise to fit by luck."""
    values, units = printed.values, printed.units
    if values.shape != (1, len(right.start)) or (abs(values) >= 100 * units).sum() < 2:
        return None
    if printed.labels[0]:  # it says itself which iteration it is from
        return None
    path = iterates(right.problem, right.alpha, np.arange(most + 1), right.start)
    matches = np.flatnonzero((abs(path - values) <= 0.5 * units + 1e-10 * abs(values)).all(axis=1))
    return _Attempt(printed, matches[:1], False) if len(matches) else None


def _fitting_mistakes(
    attempts: list[_Attempt], right: Recipe, last: int
) -> Iterator[tuple[str, int]]:
    for name, recipe in wrong_recipes(right):
        history = recipe.run(last)
        for index, attempt in enumerate(attempts):
            # A single digit would fit some mistake or other by luck.
            is_telling = (abs(attempt.printed.values) >= 10 * attempt.printed.units).any()
            if is_telling and _agreement(attempt, recipe, history).all():
                yield name, index


def _expected(attempt: _Attempt, history: tuple[Floats, Floats]) -> Floats:
    betas, costs = history
    return costs[attempt.steps, None] if attempt.are_costs else betas[attempt.steps]


def _widened(values: Floats, width: int) -> Floats:
    """A missing intercept is one that stayed at zero."""
    return np.pad(values, ((0, 0), (max(0, width - values.shape[1]), 0)))


def _agreement(attempt: _Attempt, recipe: Recipe, history: tuple[Floats, Floats]) -> Bools:
    """For each row, whether the recipe gives it."""
    given, units = attempt.printed.values, attempt.printed.units
    expected = _widened(_expected(attempt, history), given.shape[1])
    if expected.shape != given.shape:
        return np.zeros(len(given), dtype=bool)
    # Below this, two right programs differ by their rounding alone.
    slack = (4e-7 if attempt.printed.is_single_precision else 1e-11) * abs(expected).max(axis=1)
    slack = slack[:, None]
    if attempt.are_costs:
        slack = slack + 1e-13 * np.sqrt(expected * history[1][0])
    rounded = (abs(given - expected) <= 0.5 * units + slack).all(axis=1) & np.isfinite(slack[:, 0])
    overflowed = np.isinf(given).any(axis=1)
    rounded = np.where(overflowed, ~(abs(expected) < 1e30).all(axis=1), rounded)
    if rounded.all():
        return rounded
    cut_off = (expected - given) * np.sign(expected)
    if ((cut_off > -slack) & (cut_off < units - slack)).all():  # a display that drops digits
        return np.ones_like(rounded)
    is_consecutive = (np.diff(attempt.steps) == 1).all()
    if not attempt.are_costs and is_consecutive and given.shape[1] == len(recipe.start):
        # By hand, each step starts from the rounded one before.
        carried = np.array([expected[0], *(recipe.step(beta) for beta in given[:-1])])
        by_hand = (abs(given - carried) <= 0.5 * units + slack).all(axis=1)
        # A step so small that it rounds away would excuse coefficients that never move.
        if by_hand.all() and (np.diff(given, axis=0) != 0).any(axis=1).all():
            return by_hand
    return rounded
