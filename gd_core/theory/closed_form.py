"""Batch descent without running it: t steps multiply each direction's error by (1 − αλ)ᵗ."""

import math

import numpy as np

from gd_core.arrays import Bools, Floats, Ints
from gd_core.errors import require_number, warn
from gd_core.problem.problem import Problem, require_problem
from gd_core.theory.stability import is_past, stability
from gd_core.theory.start import Start, is_random, starting_point
from gd_core.theory.stopping import DEFAULT_TOL, GAP, auto_gap, check_rule, rule_asked_for

_FOREVER = 1e300
_OFF_CHART = math.exp(100)  # far off any chart, yet finite
_BRANCHES = 24
_SEARCH_BUDGET = 200


def forecast(
    problem: Problem,
    alpha: float,
    start: Start = None,
    stop: str = "auto",
    tol: float | None = None,
    seed: int = 0,
) -> int | None:
    """The iteration at which batch descent stops by this rule; None if it never does.

    The arguments are those of `descend`.
    """
    require_problem(problem, "forecast")
    first = starting_point(problem, start, seed)
    if seed and not is_random(start):
        warn("seed plays no part in a forecast unless start='random'.")
    return stops_at(problem, alpha, first, *rule_asked_for(stop, tol))


def stops_at(
    problem: Problem, alpha: float, start: Floats, stop: str = "auto", tol: float = DEFAULT_TOL
) -> int | None:
    """The forecast for a plan, whose `tol` is idle under `auto`."""
    check_alpha(alpha)
    check_rule(stop, tol)
    if stop == "iterations" or is_past(alpha, stability(problem).alpha_limit):
        return None
    bowl = problem.bowl
    error = bowl.coordinates(start)
    shrink = alpha * bowl.curvatures
    decay, flips = np.minimum(_log_factor(shrink), 0), shrink > 1
    if stop in ("auto", GAP):
        terms = problem.standard_units @ bowl.directions * error
        return _first_within(terms, decay, flips, tol if stop == GAP else auto_gap(problem, alpha))
    if stop == "each-parameter":
        before = _first_within(bowl.directions * shrink * error, decay, flips, tol)
    else:
        # ‖Δβ‖² and |ΔJ| are sums of squares, which decay twice as fast and never change sign.
        cost_drop = 0.5 * bowl.curvatures * error**2 * shrink * (2 - shrink)
        sizes, bound = (cost_drop, tol) if stop == "cost" else ((shrink * error) ** 2, tol * tol)
        before = _first_within(sizes[None], 2 * decay, np.zeros_like(flips), bound)
    return None if before is None else before + 1


def share_left(shrink: Floats, steps: Floats | Ints | float, largest: float = math.inf) -> Floats:
    """(1 − αλ)ᵗ, given αλ: the share of a direction's distance that is left after t steps."""
    with np.errstate(over="ignore"):
        size = np.minimum(np.exp(steps * _log_factor(shrink)), largest)
    return np.where((shrink > 1) & (steps % 2 == 1), -size, size)


def iterates(
    problem: Problem, alpha: float, steps: Floats | Ints, start: Floats, largest: float = _OFF_CHART
) -> Floats:
    """β at each of the given iterations of batch descent. Growth stops at `largest` times."""
    bowl = problem.bowl
    shrink, t = alpha * bowl.curvatures, np.asarray(steps, dtype=np.float64)[:, None]
    share = share_left(shrink, t, largest)
    left = bowl.coordinates(start) * share
    # Each is measured from whichever end is nearer, where it keeps its digits.
    moved = np.where(shrink < 0.5, np.expm1(t * _log_factor(shrink.clip(max=0.5))), share - 1)
    from_start = start + (moved * bowl.coordinates(start)) @ bowl.directions.T
    from_end = bowl.nearest_optimum(start) + left @ bowl.directions.T
    return np.where((abs(share) > 0.5).any(axis=1, keepdims=True), from_start, from_end)


def excess_after(
    problem: Problem, alpha: float, steps: float, start: Floats
) -> tuple[float, float]:
    """J − J* and the gap after this many steps; infinite where a program would overflow."""
    bowl = problem.bowl
    error = bowl.coordinates(start)
    with np.errstate(over="ignore", invalid="ignore"):
        left = np.where(error == 0, 0, error * share_left(alpha * bowl.curvatures, steps))
        excess = float(0.5 * bowl.curvatures @ left**2)
        gap = float(abs(problem.standard_units @ bowl.directions @ left).max())
    return (excess, gap) if math.isfinite(excess) else (math.inf, math.inf)


def overflow_iteration(problem: Problem, alpha: float, start: Floats) -> int | None:
    """When the sum of squared errors outgrows a double, so that a program prints inf for J."""
    bowl = problem.bowl
    growth, errors = 2 * _log_factor(alpha * bowl.curvatures), abs(bowl.coordinates(start))
    growing = (growth > 0) & (errors > 0)
    if not growing.any():
        return None
    sizes = np.log(bowl.curvatures[growing] / problem.weight) + 2 * np.log(errors[growing])
    room = math.log(np.finfo(np.float64).max) - sizes
    soonest = ((room - math.log(len(room))) / growth[growing]).min()
    steps = np.unique(np.ceil(np.linspace(soonest, (room / growth[growing]).min(), 200)))
    logs = np.logaddexp.reduce(np.outer(steps, growth[growing]) - room, axis=1)
    return int(steps[min(int(np.searchsorted(logs, 0.0)), len(steps) - 1)])


def check_alpha(alpha: float) -> None:
    require_number("α", alpha, 1e-200, 1e150, "one positive number of sensible size")


def _log_factor(shrink: Floats) -> Floats:
    """log |1 − αλ|, by log1p because αλ can be 1e-12."""
    below_one = np.where(shrink > 1, shrink - 2, -shrink)
    return np.log1p(np.maximum(below_one, -1 + 1e-16))


def _first_within(terms: Floats, decay: Floats, flips: Bools, bound: float) -> int | None:
    """The first t at which every row of Σₖ termsₖ (±1)ᵗ exp(t decayₖ) lies within ±bound.

    The sums are not monotone, so bisection would miss early dips. Each term is, over even t and
    over odd t, and that bounds a sum over any stretch: stretches that cannot dip are discarded.
    """
    bound = max(bound, 1e-300)
    sizes = abs(terms).max(axis=0)
    fading = (decay < 0) & (sizes > 0)
    folds = np.log(sizes[fading]) + math.log(1e3 * len(sizes)) - math.log(bound)
    latest = np.max(folds / np.maximum(-decay[fading], 1e3 / _FOREVER), initial=0.0)
    found = []
    for parity in (0, 1):
        signed = np.where(flips, -terms, terms) if parity else terms
        half = _search(signed * np.exp(parity * decay), 2 * decay, bound, latest // 2 + 1)
        if half is not None:
            found.append(2 * int(half) + parity)
    return min(found, default=None)


def _search(terms: Floats, decay: Floats, bound: float, last: float) -> float | None:
    positive, negative = np.maximum(terms, 0), np.minimum(terms, 0)
    best = None
    stretches = [(0.0, last)]
    for _ in range(_SEARCH_BUDGET):
        if not stretches:
            break
        first, last = stretches.pop()
        shares = np.linspace(0, 1, _BRANCHES + 1)
        inner = np.round((first + 1) * ((last + 1) / (first + 1)) ** shares - 1)
        times = np.unique(np.clip([first, *inner, last], first, last))
        powers = np.exp(np.outer(decay, times))
        up, down = positive @ powers, negative @ powers
        inside = np.flatnonzero((abs(up + down) <= bound).all(axis=0))
        if len(inside):
            best, stretches = float(times[inside[0]]), []
        may_dip = (up[:, 1:] + down[:, :-1] <= bound) & (up[:, :-1] + down[:, 1:] >= -bound)
        wide = np.diff(times) > np.maximum(1, 1e-7 * times[1:])
        open_ = np.flatnonzero(may_dip.all(axis=0) & wide)
        stretches += [
            (times[i], times[i + 1]) for i in open_[::-1] if best is None or times[i] < best
        ]
    return best
