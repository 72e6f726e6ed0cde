"""What the screen calls each setting's values, and the coefficients."""

from collections.abc import Iterable

from gd_core import Problem, Verdict
from gd_ui.wording.numbers import subscript

SCALINGS = {
    "none": "None",
    "standard": "Standard",
    "minmax": "Min-max",
    "mean": "Mean normalisation",
}
COSTS = {"half-mse": "SSE / 2n", "mse": "SSE / n", "half-sse": "SSE / 2"}
DDOFS = {0: "n, as NumPy", 1: "n − 1, as Octave and pandas"}
SYMBOLS = {"beta": "β", "theta": "θ"}
STOPS = {
    "auto": "At the optimum",
    "parameters": "‖Δβ‖ < tolerance",
    "each-parameter": "Every |Δβⱼ| < tolerance",
    "cost": "|ΔJ| < tolerance",
    "iterations": "After a fixed number",
}
METHODS = {
    "batch": "Batch",
    "stochastic": "Stochastic",
    "minibatch": "Mini-batch",
    "momentum": "Momentum",
    "adam": "Adam",
}
VERDICTS = {
    Verdict.DIVERGED: "Diverged",
    Verdict.CONVERGED: "Converged",
    Verdict.STALLED: "Stopped early",
    Verdict.NOISY: "Hovering",
    Verdict.OSCILLATING: "Oscillating",
    Verdict.SLOW: "Too slow",
}


def scaling_formula(scaling: str, intercept: bool = True) -> str:
    if scaling == "none":
        return "x as it is"
    spread = "σ" if scaling == "standard" else "range"
    centre = "min" if scaling == "minmax" else "mean"
    return f"(x − {centre}) / {spread}" if intercept else f"x / {spread}"


def short(name: object, most: int = 28) -> str:
    text = str(name)
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(name: object) -> str:
    return f"“{short(name, 40)}”"


def listed(items: Iterable[str], most: int = 6) -> str:
    words = list(items)
    if len(words) > most:
        words = [*words[: most - 1], f"{len(words) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def parameter(problem: Problem, index: int) -> str:
    """A coefficient in a sentence."""
    is_intercept = problem.intercept and index == 0
    return "the intercept" if is_intercept else quoted(problem.parameter_names[index])


def coefficient(problem: Problem, index: int, symbol: str) -> str:
    """A coefficient on an axis: β₁ size."""
    name = short(problem.parameter_names[index])
    return f"{subscript(symbol, index + (not problem.intercept))} {name}"
