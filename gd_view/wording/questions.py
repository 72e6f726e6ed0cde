"""A generated question in words, and what is said of an answer to it."""

import numpy as np

from gd_core.arrays import Floats
from gd_core.teaching.marking import MOST_DECIMALS, Mark
from gd_core.teaching.questions import Question
from gd_view.wording import labels
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import exact, subscript

STAGE_NAMES = {
    "errors": "Errors",
    "step_cost": "Cost J of these errors",
    "gradient": "Gradient",
    "next_beta": "New coefficients",
}
_HINTS = {
    "errors": "Predict each of this step's rows with the coefficients so far, and subtract its y.",
    "step_cost": "Square each error and add them up to get the SSE. J = {cost}, for n rows.",
    "gradient": "For each coefficient, multiply every error by its row's x (by 1 for the "
    "intercept), and {sums}.",
    "next_beta": "Subtract α times {along} from each coefficient, all from the same gradient.",
}
_SUMS = {
    "half-mse": "take the average",
    "mse": "multiply the sum by 2/n",
    "half-sse": "add them up",
    "sse": "double the sum",
}
# Where each known mistake is made; any other is made in the update.
_MADE_AT = {
    "Errors": ("broadcast", "scaled-target", "other-scaling"),
    "Gradient": (
        "sum-not-mean", "factor-two", "divided-twice", "divided-by-features", "divided-by-all-rows",
        "wrong-factor", "missing-x", "stale-gradient", "gradient-not-reset", "uneven-steps",
    ),
}  # fmt: skip
_MOST_NAMED = 3  # mistakes that give the same numbers


def coefficient_names(question: Question, symbol: str) -> list[str]:
    problem = question.problem
    return [labels.coefficient_symbol(problem, j, symbol) for j in range(problem.n_parameters)]


def table_of(question: Question) -> tuple[list[str], list[list[str]]]:
    count = len(question.spec.features)
    features = [subscript("x", j + 1) for j in range(count)]
    return [*features, "y"], [list(map(str, row)) for row in question.rows]


def statement(question: Question, symbol: str) -> str:
    plan, problem, names = question.plan, question.problem, coefficient_names(question, symbol)
    factors = ([""] if question.spec.intercept else []) + table_of(question)[0][:-1]
    model = " + ".join(name + factor for name, factor in zip(names, factors, strict=True))
    start = ", ".join(
        f"{n} = {exact(v)}" for n, v in zip(names, question.steps[0].beta, strict=True)
    )
    own = ", over each step's own rows" if plan.method.samples_rows(problem) else ""
    coasting = (
        " The velocity starts at 0: v ← μv + ∇J, and the step is −αv." if plan.method.coasts else ""
    )
    when = (
        "one iteration" if question.iterations == 1 else f"each of {question.iterations} iterations"
    )
    return (
        f"Fit the prediction ŷ = {model} to these rows, unscaled, with the cost J = "
        f"{labels.COSTS[question.spec.cost]}{own}. "
        f"{labels.method_on_paper(plan, problem)} starts from {start}.{coasting} Find the "
        f"coefficients after {when}, to {MOST_DECIMALS} decimals."
    )


def hints(question: Question) -> dict[str, str]:
    """How each stage is done."""
    cost, along = (
        question.spec.cost,
        "the velocity" if question.plan.method.coasts else "its gradient",
    )
    return {
        stage: hint.format(cost=labels.COSTS[cost], sums=_SUMS[cost], along=along)
        for stage, hint in _HINTS.items()
    }


def answer_table(question: Question) -> tuple[list[str], list[list[str]]]:
    """What belongs in each of Practice's boxes."""

    def written(values: Floats) -> str:
        return "; ".join(exact(round(v, MOST_DECIMALS) + 0.0) for v in np.ravel(values).tolist())

    rows = [
        [name, *(written(getattr(step, stage)) for step in question.steps)]
        for stage, name in STAGE_NAMES.items()
    ]
    return ["Answer", *(f"Iteration {step.iteration}" for step in question.steps)], rows


def feedback(question: Question, found: Mark) -> tuple[labels.Tone, str, str]:
    """A tone, a headline, and a hint that does not give the answer."""
    if found.first_wrong is None:
        if (question.iterations, "next_beta") in found.right:
            return "good", "Correct", "Every number that you gave is right."
        return (
            "plain",
            "Right so far",
            f"Carry on to the coefficients after iteration {question.iterations}.",
        )
    iteration, stage = found.first_wrong
    if found.is_turned:
        return (
            "plain",
            "Right numbers, wrong places",
            "Give the intercept first, then the slopes.",
        )
    if found.lacks_digits:
        return (
            "plain",
            "More digits, please",
            f"So few digits cannot tell right work from a mistake. Give {MOST_DECIMALS} decimals.",
        )
    places = {
        next((at for at, names in _MADE_AT.items() if one.names[0] in names), "Update")
        for one in found.mistakes
    }
    if stage == "next_beta" and len(places) == 1 and len(found.mistakes) <= _MOST_NAMED:
        titles, fixes = zip(*(advice(one, question.problem) for one in found.mistakes), strict=True)
        told = f"{titles[0]}. {fixes[0]}"
        if titles[1:]:
            told = f"Any of these gives your numbers. {'. '.join(titles)}."
        return "bad", f"Iteration {iteration}: look at the {places.pop().lower()}", told
    hint = ("Only the signs are reversed. " if found.is_reversed else "") + hints(question)[stage]
    if stage == "next_beta" and (iteration, "gradient") not in found.right:
        hint += " The slip may be earlier: give the errors and the gradient too, to find it."
    return (
        "bad",
        f"First wrong: iteration {iteration}, "
        f"{STAGE_NAMES[stage][0].lower()}{STAGE_NAMES[stage][1:]}",
        hint,
    )
