"""Update rules. Each takes β, the gradient and its own memory, and never sees the data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gd_core.arrays import Floats

METHODS = ("batch", "stochastic", "minibatch", "momentum", "adam")

# (β, gradient, memory) -> (new β, new memory). The memory starts as None.
Rule = Callable[[Floats, Floats, Any], tuple[Floats, Any]]


def plain(alpha: float) -> Rule:
    """β ← β − α ∇J"""

    def update(beta: Floats, gradient: Floats, memory: None) -> tuple[Floats, None]:
        return beta - alpha * gradient, memory

    return update


def heavy_ball(alpha: float, momentum: float) -> Rule:
    """v ← μv + ∇J, then β ← β − αv"""

    def update(beta: Floats, gradient: Floats, velocity: Floats | None) -> tuple[Floats, Floats]:
        velocity = gradient if velocity is None else momentum * velocity + gradient
        return beta - alpha * velocity, velocity

    return update


def adam(alpha: float, decay1: float = 0.9, decay2: float = 0.999, epsilon: float = 1e-8) -> Rule:
    """Each coefficient steps by its mean gradient over its root mean square gradient."""

    def update(beta: Floats, gradient: Floats, memory: Any) -> tuple[Floats, Any]:
        mean, square, t = memory or (0.0, 0.0, 0)
        mean = decay1 * mean + (1 - decay1) * gradient
        square = decay2 * square + (1 - decay2) * gradient**2
        t += 1
        step = (mean / (1 - decay1**t)) / (np.sqrt(square / (1 - decay2**t)) + epsilon)
        return beta - alpha * step, (mean, square, t)

    return update
