"""Each known mistake in plain words, and how to mend it."""

import math

from gd_core import Problem
from gd_core.teaching.checking.mistakes import Mistake
from gd_view.wording import labels
from gd_view.wording.numbers import number

_CONVENTION = "That is only another course's convention"
_WHERE = "under “Your course's conventions”"

_ADVICE = {
    "sum-not-mean": (
        "A sum where the mean belongs",
        f"Divide the sum over the rows by n, in the cost and in the gradient. {_CONVENTION} if "
        f"your cost is SSE / 2: choose it {_WHERE}.",
    ),
    "factor-two": (
        "A factor of two",
        f"The ½ in the cost cancels the 2 from differentiating, so use both or neither. "
        f"{_CONVENTION} if yours has SSE / n for SSE / 2n, or the reverse: choose it {_WHERE}.",
    ),
    "divided-twice": (
        "Divided by n twice",
        "A mean has already been divided by the number of rows. Do not divide it again.",
    ),
    "divided-by-features": (
        "Divided by the number of columns",
        "n is the number of rows. Look for the wrong side of X's shape.",
    ),
    "divided-by-all-rows": (
        "Divided by all the rows",
        "A step that uses some of the rows divides by the number of those rows.",
    ),
    "wrong-factor": (
        "A wrong constant factor",
        "Check α, and what the sum over the rows is multiplied or divided by.",
    ),
    "never-moves": (
        "The coefficients never move",
        "Keep the result of each update. Look for a new variable that is never used, a return "
        "inside the loop, or an array of whole numbers that drops every small step.",
    ),
    "stale-gradient": (
        "The gradient is computed only once",
        "Work out the predictions, errors and gradient again inside the loop, at every step.",
    ),
    "gradient-not-reset": (
        "The gradient is never reset",
        "Each step adds to the last step's gradient. Set the sums back to zero before each step.",
    ),
    "skips-a-row": (
        "A row is left out",
        "The sum misses the first or the last row. Check where the loop starts and ends.",
    ),
    "missing-x": (
        "The factor xⱼ is left out",
        "Each slope's gradient is the error times its own feature, added over the rows. Only the "
        "intercept takes the error alone.",
    ),
    "uneven-steps": (
        "The intercept and the slopes are not treated alike",
        "Divide every coefficient's sum by the same n, and use one α for them all.",
    ),
    "swapped-gradients": (
        "The gradients are swapped",
        "Each coefficient is updated with another's gradient. Check the order in which they are "
        "returned and unpacked.",
    ),
    "update-per-row": (
        "An update after every row",
        "Batch descent adds over all the rows and then updates once. If your exercise is "
        "stochastic descent, choose that under “Method, start and stopping”.",
    ),
    "batch-instead": (
        "This is batch descent",
        "Your steps are those of plain batch descent. If that is what your exercise asks for, "
        "choose it under “Method, start and stopping”.",
    ),
    "no-penalty": (
        "The penalty is left out",
        "With ridge, add λ times each slope to its sum before dividing, and λ Σβ² to the SSE.",
    ),
    "penalty-not-divided": (
        "The penalty is not divided by n",
        "λ times a slope is added to that slope's sum, and the whole is then divided. If your "
        "course adds it afterwards, set λ here to n times yours.",
    ),
    "penalty-subtracted": (
        "The penalty has the wrong sign",
        "Add λ times each slope to its gradient, so that the step pulls the slope towards zero.",
    ),
    "cost-without-penalty": (
        "The cost leaves the penalty out",
        "Your steps are right. With ridge, add λ Σβ² over the slopes to the SSE in the cost too.",
    ),
    "penalised-intercept": ("The intercept is penalised too", "Ridge shrinks the slopes alone."),
    "no-decay": ("α does not decay", "Update t, counted from 0, uses α / (1 + t/τ)."),
    "broadcast": (
        "A column minus a flat array",
        "Shape (n, 1) minus shape (n,) makes an n × n table of errors. Give the predictions and y "
        "the same shape, for instance with ravel().",
    ),
    "overflow": (
        "The numbers overflowed",
        "inf or nan means that your run blew up, though the right one does not by then. Look for "
        "unscaled features, a larger α than the one set, or a missing value in your data.",
    ),
    "one-at-a-time": (
        "The update is not simultaneous",
        "Work out the whole gradient from the old coefficients, and only then change them.",
    ),
    "wrong-sign": (
        "The step goes uphill",
        "The error is prediction minus target, and α times the gradient is subtracted.",
    ),
    "no-intercept": (
        "No intercept",
        f"Put a column of ones in front of X. If your model has none, switch it off {_WHERE}.",
    ),
    "unscaled": (
        "The features were not scaled",
        "Scale them before the loop or, if your exercise does not, set Scaling to None.",
    ),
    "other-scaling": (
        "Another scaling",
        "If that is what your exercise asks for, choose it under Scaling.",
    ),
    "other-ddof": (
        "The other standard deviation",
        f"{_CONVENTION}: NumPy divides by n, Octave and pandas by n − 1. Choose yours {_WHERE}.",
    ),
    "scaled-target": (
        "The target was scaled too",
        "Scale the features alone and leave y as it is.",
    ),
    "stale-cost": (
        "The cost is out of date",
        "Compute the predictions and the cost again after each update, from the new coefficients.",
    ),
}
_MEAN_NOT_SUM = (
    "A mean where the sum belongs",
    f"With your cost nothing is divided by n. {_CONVENTION} if your cost is SSE / 2n: "
    f"choose it {_WHERE}.",
)


def advice(mistake: Mistake, problem: Problem) -> tuple[str, str]:
    """A heading, and what went wrong with how to mend it."""
    known = _ADVICE | ({"sum-not-mean": _MEAN_NOT_SUM} if problem.cost.endswith("sse") else {})
    titles, fixes = zip(*(known[name] for name in mistake.names), strict=True)
    heading = ", and ".join([titles[0], *(title[0].lower() + title[1:] for title in titles[1:])])
    found = [
        f"Your {what} are {_times(factor, problem)}."
        for what, factor in (("steps", mistake.gradient_factor), ("costs", mistake.cost_factor))
        if factor != 1
    ]
    if mistake.scaling not in (None, "none"):
        formula = labels.scaling_formula(str(mistake.scaling), problem.intercept)
        found.append(f"Your features are scaled as {formula}.")
    return heading, " ".join([*found, *fixes])


def _times(factor: float, problem: Problem) -> str:
    """Such as "2n = 6 times too large"."""
    if factor < 0:
        return f"{number(factor)} times the right ones"
    n, features, size = problem.n_rows, len(problem.design.terms), max(factor, 1 / factor)
    names = {
        "": 2,
        "n = ": n,
        "2n = ": 2 * n,
        "n² = ": n * n,
        "n / 2 = ": n / 2,
        "(the number of features) ": features,
        "(the number of coefficients) ": problem.n_parameters,
    }
    name = next((name for name, value in names.items() if math.isclose(value, size)), "")
    amount = f"{number(size)} {name.strip()}" if name.startswith("(") else name + number(size)
    return f"{amount} times too {'large' if factor > 1 else 'small'}"
