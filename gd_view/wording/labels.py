"""What the screen calls each setting's values, and the coefficients."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import takewhile
from typing import Literal

import numpy as np

from gd_core import Problem, Run, Verdict
from gd_core.arrays import Floats
from gd_core.methods import Method, MiniBatch
from gd_core.phrases import isolated, listed, quoted, raised, short, whole_words
from gd_core.running.plan import Plan
from gd_core.running.verdict import Outcome
from gd_view.wording.numbers import exact, number, subscript

Tone = Literal["good", "near", "caution", "bad", "plain"]  # green, blue, amber, red and grey
SCALINGS = {
    "none": "None",
    "standard": "Standard",
    "minmax": "Min-max",
    "mean": "Mean normalisation",
}
COSTS = {"half-mse": "SSE / 2n", "mse": "SSE / n", "half-sse": "SSE / 2", "sse": "SSE"}
DDOFS = {0: "n, as NumPy", 1: "n − 1, as Octave and pandas"}
SPLITS = {"lab": "The lab's own", "sklearn": "As scikit-learn"}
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


def tone(outcome: Outcome) -> Tone:
    tones: dict[Verdict, Tone] = {Verdict.CONVERGED: "good", Verdict.DIVERGED: "bad"}
    return "near" if outcome.is_nearly_there else tones.get(outcome.verdict, "caution")


def verdict_of(run: Run) -> str:
    return verdict(run.outcome)


def options_of(method: Method) -> str:
    """Such as ", μ = 0.9"."""
    declared = method.declared_options()
    named = ((declared[name].symbol, value) for name, value in method.options.items())
    return "".join(f", {symbol} = {exact(value)}" for symbol, value in named if symbol)


def method_on_paper(plan: Plan, problem: Problem) -> str:
    """The run that worked steps and Check my work follow."""
    method = plan.method
    told = method.label if method.rescales_steps else f"{method.title} descent"
    if isinstance(method, MiniBatch):
        told += f", {method.rows_per_step(problem):,} rows at a time"
    order = " in the table's order," if method.samples_rows(problem) else ""
    decay = f" / (1 + t/{exact(plan.decay)})" if plan.decay else ""
    ridge = f", ridge λ = {exact(problem.ridge)}" if problem.ridge else ""
    alpha = exact(plan.alpha_on(problem))
    return f"{told}{order} with α = {alpha}{decay}{options_of(method)}{ridge}"


def stops(symbol: str) -> dict[str, str]:
    return {rule: text.replace("β", symbol) for rule, text in _STOPS.items()}


def scaling_formula(scaling: str, intercept: bool = True) -> str:
    if scaling == "none":
        return "x as it is"
    spread = "σ" if scaling == "standard" else "range"
    centre = "min" if scaling == "minmax" else "mean"
    return f"(x − {centre}) / {spread}" if intercept else f"x / {spread}"


def distinct(names: Iterable[object], most: int = 28) -> list[str]:
    """Short names that are still told apart, however much of each that takes."""
    whole = list(map(str, names))
    # Units and remarks in brackets go first.
    bare = [re.sub(r"(?<=\w) [(\[].*[)\]] ?$", "", n) if most < len(n) < 200 else n for n in whole]
    whole = bare if len(set(bare)) == len(set(whole)) else whole
    shown = [short(name, most) for name in whole]
    for cut, count in Counter(shown).items():
        places = [j for j, one in enumerate(shown) if one == cut] if count > 1 else []
        for j, name in zip(
            places, _where_they_differ([whole[j] for j in places], most), strict=True
        ):
            shown[j] = name
    while len(set(shown)) < len(set(whole)):
        most += max(6, most // 3)
        shown = [short(name, most) for name in whole]
    return shown


def _where_they_differ(names: list[str], most: int) -> list[str]:
    """Names that begin and end alike, as their start and the first words that are their own."""
    if len(set(names)) < 2:
        return [short(name, most) for name in names]
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    shared, lead = "".join(letters[0] for letters in alike), (most - 2) // 2
    own = max(len(re.sub(r"[^\W_]*$", "", shared)), len(shared) - lead // 2)  # from a word's start
    first = whole_words(shared, lead) or shared[:lead]
    starts = (f"{first}…{name[own:]}" if own > lead else name for name in names)
    cut = (
        one if len(one) <= most else f"{one[: most - 1].rstrip()}…" for one in map(raised, starts)
    )
    return list(map(isolated, cut))


def parameter(problem: Problem, index: int) -> str:
    """A coefficient in a sentence."""
    is_intercept = problem.intercept and index == 0
    return "the intercept" if is_intercept else quoted(problem.parameter_names[index])


def coefficient_symbol(problem: Problem, index: int, symbol: str) -> str:
    """β₁, θ₁ or w₁. Beside w, the intercept is b."""
    place = index + (not problem.intercept)
    return "b" if (symbol, place) == ("w", 0) else subscript(symbol, place)


def coefficient(problem: Problem, index: int, symbol: str, most: int = 28) -> str:
    """A coefficient on an axis: β₁ size."""
    name = short(problem.parameter_names[index], most)
    return f"{coefficient_symbol(problem, index, symbol)} {name}"


def if_scaled(problem: Problem) -> str:
    """What follows a coefficient's name on an axis."""
    return " (scaled)" if problem.scaling != "none" else ""


def start(problem: Problem, beta: Floats, most: int = 12) -> str:
    """Such as "zeros", or "intercept = 1 and size = 0.5"."""
    if not beta.any():
        return "zeros"
    named = zip(distinct(problem.parameter_names), beta.tolist(), strict=True)
    return listed((f"{name} = {number(value, 6)}" for name, value in named), most)


def direction(problem: Problem, vector: Floats, longest: int = 16) -> str:
    """What changes along it, such as "more size, less age and rooms"."""
    order = np.argsort(-abs(vector).round(9), kind="stable")
    main = order[: np.searchsorted((vector[order] ** 2).cumsum(), 0.9) + 1]
    names, parts = distinct(problem.parameter_names, longest), []
    for word, sign in (("more", 1), ("less", -1)):
        own = [names[j] for j in main if sign * vector[j] > 0]
        if own:
            parts.append(
                f"{word} {listed([*own[:2], f'{len(own) - 2} others'] if own[3:] else own)}"
            )
    return ", but ".join(parts)
