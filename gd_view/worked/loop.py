"""The NumPy loop, line by line: the one source for the screen and the script."""

import re
from dataclasses import dataclass

from gd_core import Problem
from gd_core.running.plan import Plan

NAMES = {"beta": "beta", "theta": "theta", "wb": "w"}  # of the coefficients, by notation


@dataclass(frozen=True)
class Line:
    step: str  # "start", "repeat", "predict", "errors", "gradient" or "update"
    code: str
    is_inside: bool = True  # the loop

    @property
    def indented(self) -> str:
        return "    " * self.is_inside + self.code


def loop_lines(problem: Problem, plan: Plan, symbol: str = "beta") -> list[Line]:
    """They need X, y, n, iterations, alpha (with decay, alpha_0) and `further_inputs`."""
    is_sampled, (before, update) = plan.method.samples_rows(problem), plan.method.script
    X, y, count = ("X[rows]", "y[rows]", "len(rows)") if is_sampled else ("X", "y", "n")
    start = "np.array(start)" if plan.first_beta(problem).any() else "np.zeros(X.shape[1])"
    lines = [Line("start", code, False) for code in (f"beta = {start}", *before.splitlines())]
    lines.append(Line("repeat", "for t in range(iterations):", False))
    if is_sampled:
        lines.append(Line("repeat", "rows = next(batches)"))
    lines += [Line("predict", f"y_hat = {X} @ beta"), Line("errors", f"errors = y_hat - {y}")]
    sums = f"{X}.T @ errors"
    if problem.ridge:
        share = " * len(rows) / n" if is_sampled else ""
        slopes = "D @ beta" if problem.intercept else "beta"
        lines.append(Line("gradient", f"penalty = ridge * {slopes}{share}"))
        sums = f"{sums} + penalty" if problem.cost == "half-sse" else f"({sums} + penalty)"
    twice = "2 * " if problem.cost in ("mse", "sse") else ""
    mean = f" / {count}" if problem.cost.endswith("mse") else ""
    lines.append(Line("gradient", f"gradient = {twice}{sums}{mean}"))
    if plan.decay:
        lines.append(Line("update", "alpha = alpha_0 / (1 + t / tau)"))
    lines += [Line("update", code) for code in update.splitlines()]
    return [Line(one.step, _in_notation(one.code, symbol), one.is_inside) for one in lines]


def further_inputs(problem: Problem, plan: Plan) -> dict[str, str]:
    """What else the lines read: each name, with the code of its value."""
    inputs = {}
    if (start := plan.first_beta(problem)).any():
        inputs["start"] = repr(start.tolist())
    if plan.method.samples_rows(problem):
        inputs["batches"] = f"in_batches(len(y), {plan.method.rows_per_step(problem)})"
    if problem.ridge:
        inputs["ridge"] = repr(problem.ridge)
    if problem.ridge and problem.intercept:
        inputs["D"] = "np.diag([0] + [1] * (X.shape[1] - 1))  # the intercept is spared"
    if plan.decay:
        inputs["tau"] = repr(plan.decay)
    return inputs


def _in_notation(code: str, symbol: str) -> str:
    return re.sub(r"\bbeta\b", NAMES[symbol], code)
