"""How a run prints: its verdict and the cause, in a few lines."""

from typing import TYPE_CHECKING

from gd_core.problem.problem import Problem
from gd_core.rules import decayed
from gd_core.running.verdict import Verdict
from gd_core.theory import causes
from gd_core.theory.closed_form import forecast
from gd_core.theory.stability import is_past

if TYPE_CHECKING:
    from gd_core.running.run import Run


def summary_of(run: "Run") -> str:
    count = run.iterations if run.arrival is None else run.arrival
    first, last = run.shown(slice(None, None, max(len(run.steps) - 1, 1)))[1][[0, -1]]
    lines = [
        f"Run: {run.verdict} {'after' if run.arrival is None else 'in'} {count:,} iterations "
        f"({run.method.label}, α = {run.alpha:g})",
        f"  J: {first:.6g} → {last:.6g}; the lowest possible is {run.problem.bowl.lowest:.6g}",
    ]
    if run.verdict is not Verdict.CONVERGED:
        lines += filter(str.strip, [f"  cause: {_cause(run)}", f"  {_valley(run.problem)}"])
    return "\n".join(lines)


def _cause(run: "Run") -> str:
    limit = run.plan.alpha_limit(run.problem)
    if run.verdict is Verdict.DIVERGED:
        is_known = limit is not None and is_past(run.alpha, limit)
        return (
            f"α is past this data's limit of {limit:.6g}"
            if is_known
            else "α is too large for these steps"
        )
    cause = {
        Verdict.STALLED: "the stopping rule fired before the optimum",
        Verdict.NOISY: "its steps stay too long to settle, so try a decay or a smaller α",
        Verdict.OSCILLATING: "its steps overshoot the bottom",
    }.get(run.verdict, "it ran out of iterations")
    if run.plan.decay and run.verdict is Verdict.SLOW:
        return f"α has decayed to {decayed(run.alpha, run.plan.decay, run.iterations):.2g}"
    needed = forecast(run.problem, run.alpha, run.betas[0]) if run.is_forecastable else None
    return cause if needed is None else f"{cause}, and at this α it needs {needed:,}"


def _valley(problem: Problem) -> str:
    names = problem.parameter_names
    match causes.valley_cause(problem):
        case None:
            return ""
        case causes.UnequalScales():
            return "the features' scales make a narrow valley, so try scaling='standard'"
        case causes.HeavyPenalty():
            return "the ridge penalty is so heavy that it makes a narrow valley"
        case causes.UncentredPower(power, column):
            return f"{power!r} moves with {column!r}, so centre it, as in (x-2000)^2"
        case causes.Correlated(first, second, correlation):
            pair = f"{names[first]!r} and {names[second]!r}"
            return f"{pair} move together (correlation {correlation:.6g})"
    return "some columns nearly follow from the rest, which makes a narrow valley"
