"""The textbook loop against the normal equation, counted, and timed to the same accuracy."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import gradient

ACCURACY = 1e-6
FIXED_FEATURES, FIXED_ROWS = 20, 4_000
# No table has more than four million cells, which bounds the memory.
MORE_ROWS = tuple((n, FIXED_FEATURES) for n in (300, 1_000, 3_000, 10_000, 50_000, 200_000))
MORE_FEATURES = tuple((FIXED_ROWS, p) for p in (3, 10, 30, 100, 300, 1_000))
_MOST_ITERATIONS = 500


@dataclass(frozen=True)
class Timing:
    rows: int
    features: int
    iterations: int
    descent_seconds: float
    normal_seconds: float


def multiplications(rows: int, p: Floats, iterations: int) -> tuple[Floats, Floats]:
    """Of descent and of the normal equation, for each number of coefficients in `p`."""
    return 2.0 * rows * p * float(max(iterations, 1)), rows * p**2 / 2 + p**3 / 3


def break_even(rows: int, iterations: int) -> float:
    """The number of coefficients past which descent takes fewer multiplications."""
    work = 2.0 * rows * float(max(iterations, 1))
    return float(2 * work / (rows / 2 + np.sqrt(rows**2 / 4 + 4 * work / 3)))


def time_both(rows: int, features: int, seed: int = 0) -> Timing:
    """On independent standardised features, which is descent's best case."""
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((rows, features + 1))
    X[:, 0] = 1
    y = X @ generator.standard_normal(features + 1) + generator.standard_normal(rows)
    alpha = 1 / (1 + features / rows)  # 2/(λmin + λmax) for such data

    def normal_equation() -> Floats:
        return np.asarray(np.linalg.solve(X.T @ X, X.T @ y))

    def textbook_loop(iterations: int, beta: Floats) -> Floats:
        for _ in range(iterations):
            beta = beta - alpha * gradient(X, y, beta)
        return beta

    # The iterations are counted first, so that the clock does not run while accuracy is scored.
    exact, zeros = normal_equation(), np.zeros(features + 1)
    beta, needed = zeros, 0
    while abs(beta - exact).max() > ACCURACY and needed < _MOST_ITERATIONS:
        beta, needed = textbook_loop(1, beta), needed + 1
    descent = _quickest(lambda: textbook_loop(needed, zeros))
    return Timing(rows, features, needed, descent, _quickest(normal_equation))


def time_sizes(
    sizes: tuple[tuple[int, int], ...], seconds: float, progress: Callable[[float], None]
) -> list[Timing]:
    """As many of the sizes as can be begun within `seconds`."""
    deadline = time.monotonic() + seconds
    timings = []
    for rows, features in sizes:
        timings.append(time_both(rows, features))
        progress(len(timings) / len(sizes))
        if time.monotonic() > deadline:
            break
    return timings


def _quickest(job: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)
