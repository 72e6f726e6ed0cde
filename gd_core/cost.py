"""The formulas of the lecture. X holds one row per example and a leading column of ones.

`n` is the number of examples. It defaults to the rows of X, and is given only when X and y are the
triangular summary that stands in for them.
"""

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import DataError

CONVENTIONS = ("half-mse", "mse", "half-sse", "sse")


def predict(X: Floats, beta: Floats) -> Floats:
    """ŷ = Xβ"""
    return np.asarray(X) @ np.asarray(beta).ravel()


def errors(X: Floats, y: Floats, beta: Floats) -> Floats:
    """e = ŷ − y. Both are made flat: a column minus a flat array would be an n × n table."""
    return predict(X, beta) - np.asarray(y).reshape(len(X))


def cost(
    X: Floats, y: Floats, beta: Floats, convention: str = "half-mse", n: int | None = None
) -> float:
    """J = (1/2n) ‖Xβ − y‖²"""
    error = errors(X, y, beta)
    return float(error @ error) * weight(convention, n or len(X)) / 2


def gradient(
    X: Floats, y: Floats, beta: Floats, convention: str = "half-mse", n: int | None = None
) -> Floats:
    """∇J = (1/n) Xᵀ(Xβ − y), in the shape of β"""
    X, beta = np.asarray(X), np.asarray(beta)
    error = errors(X, y, beta)
    return (X.T @ error * weight(convention, n or len(X))).reshape(beta.shape)


def weight(convention: str, n: int) -> float:
    """What stands for 1/n when a course's cost is SSE/2n, SSE/n, SSE/2 or SSE."""
    if convention == "half-mse":
        return 1 / n
    if convention == "mse":
        return 2 / n
    if convention == "half-sse":
        return 1.0
    if convention == "sse":
        return 2.0
    raise DataError(f"cost must be one of {', '.join(CONVENTIONS)}, not {convention!r}.")
