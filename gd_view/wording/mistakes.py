"""Each known mistake's name on screen, and how to mend it."""

from gd_core import Problem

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


def advice(mistake: str, problem: Problem) -> tuple[str, str]:
    if mistake == "sum-not-mean" and problem.cost == "half-sse":
        return (
            "A mean where the sum belongs",
            f"With J = SSE / 2 nothing is divided by n. {_CONVENTION} if your cost is SSE / 2n: "
            f"choose it {_WHERE}.",
        )
    return _ADVICE[mistake]
