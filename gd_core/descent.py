"""Gradient descent: the loop that `descend` runs.

For a long run of batch descent, the app gets the same history from a formula instead. See
running/without_the_loop.py.
"""

from collections.abc import Iterable, Iterator

from gd_core.arrays import Floats
from gd_core.cost import gradient
from gd_core.rules import Rule, plain

# X, y and the number of rows n. Batch descent is given the same ones at every step.
RowsOfStep = tuple[Floats, Floats, int]


def gradient_descent(
    beta: Floats,
    batches: Iterable[RowsOfStep],
    alphas: Iterable[float],
    rule: Rule = plain,
    convention: str = "half-mse",
) -> Iterator[Floats]:
    """β after each step. Whoever asks for the steps decides when to stop."""
    memory = None
    for (X, y, n), alpha in zip(batches, alphas, strict=False):
        slope = gradient(X, y, beta, convention, n)  # ∇J = (1/n) Xᵀ(Xβ − y)
        beta, memory = rule(beta, slope, alpha, memory)  # β ← β − α ∇J, if the rule is plain
        yield beta
