"""Where a run begins."""

from collections.abc import Sequence

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import DataError, require_seed
from gd_core.problem.problem import Problem

Start = Sequence[float] | Floats | str | None

LARGEST_START = 1e70


def is_random(start: Start) -> bool:
    return isinstance(start, str) and start == "random"


def starting_point(problem: Problem, start: Start = None, seed: int = 0) -> Floats:
    """Zeros, "random", or the given values in the scaled space, intercept first."""
    require_seed(seed)
    size = problem.n_parameters
    if start is None or (isinstance(start, str) and start == "zeros"):
        return np.zeros(size)
    if is_random(start):
        # Sized so that the predictions are about as large as the target, whatever the units.
        natural = np.linalg.norm(problem.reduced[1]) / problem.column_lengths / np.sqrt(size)
        return np.random.default_rng(seed).standard_normal(size) * natural
    try:
        beta = np.array(start, dtype=np.float64).ravel()
    except (TypeError, ValueError):
        raise DataError(f"start must be numbers or 'random', not {start!r}.") from None
    if len(beta) != size:
        raise DataError(
            f"The start needs {size} values, one for each coefficient, not {len(beta)}."
        )
    if not (abs(beta) <= LARGEST_START).all():
        raise DataError(f"The start's values must be numbers within ±{LARGEST_START:g}.")
    return beta
