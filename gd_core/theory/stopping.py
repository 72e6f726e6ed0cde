"""The rules that end a run."""

import numpy as np

from gd_core.arrays import EPS, Bools, Floats
from gd_core.errors import require_choice, require_number, warn
from gd_core.problem.problem import Problem

TOLERANCE_RULES = ("parameters", "each-parameter", "cost")
STOPS = ("auto", *TOLERANCE_RULES, "iterations")
GAP = "gap"  # `auto` with a tolerance of the caller's own
AUTO_GAP = DEFAULT_TOL = 1e-6


def rule_asked_for(stop: str, tol: float | None) -> tuple[str, float]:
    """The rule and tolerance of a public call, in which `tol` acts under `auto` too."""
    if tol is None:
        return stop, DEFAULT_TOL
    check_rule(stop, tol)
    if stop == "iterations":
        warn("tol plays no part under stop='iterations'.")
    return GAP if stop == "auto" else stop, tol


def check_rule(stop: str, tol: float) -> None:
    require_choice("stop", stop, (*STOPS, GAP))
    require_number("tol", tol, 1e-300, 1e300, "a positive number")


def auto_gap(problem: Problem, alpha: float) -> float:
    """The gap at which `auto` stops: 1e-6, unless rounding keeps a run from getting that near."""
    bowl = problem.bowl
    last_digit = EPS * float((abs(problem.standard_units) @ abs(bowl.optimum)).max())
    # A step below β's last digit is lost, so small steps come to rest further out.
    shrink = min(max(alpha * float(bowl.curvatures[-1]), 2e-3), 0.5)
    return max(AUTO_GAP, 2 * last_digit, min(2 * last_digit / shrink, 5e-4))


def fires(stop: str, tol: float, betas: Floats, costs: Floats) -> Bools:
    """For each iterate after the first, whether a tolerance rule stops the run there."""
    if stop == "cost":
        change = abs(np.diff(costs))
    else:
        order = 2 if stop == "parameters" else np.inf
        change = np.linalg.norm(np.diff(betas, axis=0), order, axis=1)
    fired: Bools = change < tol
    return fired
