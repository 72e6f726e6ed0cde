"""What the screen calls each setting's values, and the coefficients."""

import re
import unicodedata
from collections.abc import Iterable

from gd_core import Problem, Run, Verdict
from gd_core.analysis.verdict import Outcome
from gd_core.running.plan import Plan
from gd_view.wording.numbers import exact, subscript

_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}

SCALINGS = {
    "none": "None",
    "standard": "Standard",
    "minmax": "Min-max",
    "mean": "Mean normalisation",
}
COSTS = {"half-mse": "SSE / 2n", "mse": "SSE / n", "half-sse": "SSE / 2"}
DDOFS = {0: "n, as NumPy", 1: "n − 1, as Octave and pandas"}
SYMBOLS = {"beta": "β", "theta": "θ", "wb": "w"}
_STOPS = {
    "auto": "At the optimum",
    "parameters": "‖Δβ‖ < tolerance",
    "each-parameter": "Every |Δβⱼ| < tolerance",
    "cost": "|ΔJ| < tolerance",
    "iterations": "After a fixed number",
}
VERDICTS = {
    Verdict.DIVERGED: "Diverged",
    Verdict.CONVERGED: "Converged",
    Verdict.STALLED: "Stopped early",
    Verdict.NOISY: "Hovering",
    Verdict.OSCILLATING: "Oscillating",
    Verdict.SLOW: "Too slow",
}


def verdict(outcome: Outcome) -> str:
    """Only a run that has an arrival count is said to have converged."""
    return "Nearly there" if outcome.is_nearly_there else VERDICTS[outcome.verdict]


def tone(outcome: Outcome) -> str:
    """The name of its colour."""
    return "near" if outcome.is_nearly_there else outcome.verdict


def verdict_of(run: Run) -> str:
    return verdict(run.outcome)


def method_by_hand(plan: Plan, problem: Problem) -> str:
    """The run that worked steps and Check my work follow."""
    how = plan.how
    told = f"{how.label if how.rescales_steps else how.label + ' descent'}"
    if "batch_size" in how.options:
        told = f"Mini-batch descent, {how.rows_per_step(problem):,} rows at a time"
    order = " in the table's order," * how.samples_rows(problem)
    mu = f", μ = {exact(how.momentum)}" * ("momentum" in how.options)
    decay = f" / (1 + t/{exact(plan.decay)})" if plan.decay else ""
    ridge = f", ridge λ = {exact(problem.ridge)}" * bool(problem.ridge)
    return f"{told}{order} with α = {exact(plan.alpha_on(problem))}{decay}{mu}{ridge}"


def stops(symbol: str) -> dict[str, str]:
    return {rule: text.replace("β", symbol) for rule, text in _STOPS.items()}


def scaling_formula(scaling: str, intercept: bool = True) -> str:
    if scaling == "none":
        return "x as it is"
    spread = "σ" if scaling == "standard" else "range"
    centre = "min" if scaling == "minmax" else "mean"
    return f"(x − {centre}) / {spread}" if intercept else f"x / {spread}"


def short(name: object, most: int = 28) -> str:
    """A user's name for a line of ours. Its end is kept too, since that often tells it apart."""
    text = str(name)
    if len(text) > most:
        column, equals, level = text.partition("=")
        end = min(len(equals + level), most - 6) if equals and column else most // 3
        text = f"{text[: most - end - 1].rstrip()}…{text[-end:].lstrip()}"
    return isolated(text)


def isolated(text: str) -> str:
    """Right-to-left script would otherwise drag the numbers and signs around it along."""
    if text.isascii() or not _RIGHT_TO_LEFT.intersection(map(unicodedata.bidirectional, text)):
        return text
    return "\u2068" + re.sub("[\u2066-\u2069]", "", text) + "\u2069"


def distinct(names: Iterable[object], most: int = 28) -> list[str]:
    """Short names that are still told apart, however much of each that takes."""
    whole = list(map(str, names))
    while len(set(shown := [short(name, most) for name in whole])) < len(set(whole)):
        most += max(6, most // 3)
    return shown


def quoted(name: object) -> str:
    return f"“{short(name, 60)}”"


def listed(items: Iterable[str], most: int = 6) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def parameter(problem: Problem, index: int) -> str:
    """A coefficient in a sentence."""
    is_intercept = problem.intercept and index == 0
    return "the intercept" if is_intercept else quoted(problem.parameter_names[index])


def coefficient_symbol(problem: Problem, index: int, symbol: str) -> str:
    """β₁, θ₁ or w₁. Beside w, the intercept is b."""
    number = index + (not problem.intercept)
    return "b" if (symbol, number) == ("w", 0) else subscript(symbol, number)


def coefficient(problem: Problem, index: int, symbol: str, most: int = 28) -> str:
    """A coefficient on an axis: β₁ size."""
    name = short(problem.parameter_names[index], most)
    return f"{coefficient_symbol(problem, index, symbol)} {name}"
