"""Update rules. Each takes β, the gradient, α and its own memory, and never sees the data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from gd_core.arrays import Floats

# (β, ∇J, α, memory) -> (new β, new memory). The memory starts as None.
Rule = Callable[[Floats, Floats, float, Any], tuple[Floats, Any]]


def plain(beta: Floats, slope: Floats, alpha: float, memory: None) -> tuple[Floats, None]:
    """β ← β − α ∇J"""
    return beta - alpha * slope, memory


def heavy_ball(
    beta: Floats, slope: Floats, alpha: float, velocity: Floats | None, mu: float = 0.9
) -> tuple[Floats, Floats]:
    """v ← μv + ∇J, then β ← β − αv"""
    velocity = slope if velocity is None else mu * velocity + slope
    return beta - alpha * velocity, velocity


def adam(beta: Floats, slope: Floats, alpha: float, memory: Any) -> tuple[Floats, Any]:
    """Each coefficient steps by its mean gradient over its root mean square gradient."""
    mean, square, t = memory or (0.0, 0.0, 0)
    mean = 0.9 * mean + (1 - 0.9) * slope
    square = 0.999 * square + (1 - 0.999) * slope**2
    t += 1
    step = (mean / (1 - 0.9**t)) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
    return beta - alpha * step, (mean, square, t)


def decayed(alpha: float, tau: float | None, t: int) -> float:
    """The α of update t = 0, 1, …: α / (1 + t/τ), or α itself with no τ."""
    return alpha if tau is None else alpha / (1 + t / tau)
