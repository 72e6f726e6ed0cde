"""A history of coefficients from someone's own program, as a run that can be drawn."""

from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.cost import gradient
from gd_core.errors import DataError
from gd_core.methods import Batch
from gd_core.problem.problem import Problem, require_problem
from gd_core.running.plan import Plan
from gd_core.running.run import Ending, Run
from gd_core.theory.start import Start, starting_point

_TOO_LARGE = 1e60


class Recorded(Batch):
    """Steps from another program. They need not be right, so no formula may stand in for them."""

    def is_batch(self, problem: Problem) -> bool:
        return False


def recorded_run(problem: Problem, history: Any, start: Start = None) -> Run:
    """The start is put in front unless it is there. The run's α best explains the first step."""
    require_problem(problem, "play")
    first, betas = starting_point(problem, start), _as_rows(history, problem.n_parameters)
    if not np.array_equal(betas[0], first) or len(betas) == 1:
        betas = np.vstack([first, betas])
    kept = betas[: np.argmin([*(abs(betas).max(axis=1) < _TOO_LARGE), False])]
    if len(kept) < 2:
        raise DataError("That history overflows in its first step, so there is nothing to draw.")
    slope = gradient(*problem.reduced, first, problem.cost, problem.n_rows)
    fitted = abs(float((first - kept[1]) @ slope)) / (float(slope @ slope) or 1.0)
    alpha = float(f"{fitted:.3g}") or Batch().suggested_alpha(problem, first)
    plan = Plan(Recorded(), alpha=alpha, start=tuple(first), stop="iterations")
    ending = Ending.EXHAUSTED if len(kept) == len(betas) else Ending.BLEW_UP
    return Run(problem, plan, np.arange(len(kept)), problem.costs(kept), kept, ending)


def _as_rows(history: Any, width: int) -> Floats:
    """An entry is a β, the intercept first, or a pair (w, b)."""
    try:
        entries = history.to_numpy() if hasattr(history, "to_numpy") else history
        rows = np.array([_as_row(entry) for entry in entries], dtype=np.float64)
    except (TypeError, ValueError):
        rows = np.empty(0)
    if rows.shape[1:] != (width,):
        raise DataError(f"Give a β of {width} numbers for each iteration, the intercept first.")
    return rows


def _as_row(entry: Any) -> Floats:
    is_pair = isinstance(entry, tuple | list) and list(map(np.ndim, entry)) == [1, 0]
    return np.append(entry[1], entry[0]) if is_pair else np.ravel(entry)
