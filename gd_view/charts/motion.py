"""A run as the browser can continue it: between frames, or with another α or start.

The browser knows only where the run is along each of the bowl's directions. Whatever else it draws
is the iteration, the cost, or a linear function of β, whose matrix is worked out here.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gd_core import Run
from gd_core.arrays import Floats, Ints
from gd_core.lazy import lazy
from gd_view.charts.packing import Json, pack

TRIAL_STEPS = 40  # of a run that is being tried by hand
MOST_LISTED = 12_000  # numbers, of a run that has no closed form
Limits = Sequence[float] | Floats | None
STEP: Json = {"step": True}


@dataclass(frozen=True, eq=False)
class Motion:
    run: Run
    place: int = 0  # among the show's runs

    @property
    def has_closed_form(self) -> bool:
        return self.run.is_forecastable

    @property
    def knows_every_step(self) -> bool:
        run = self.run
        is_listed = len(run.steps) == run.iterations + 1 and run.betas.size <= MOST_LISTED
        return self.has_closed_form or is_listed

    @lazy
    def _basis(self) -> Floats:
        bowl = self.run.problem.bowl
        return np.hstack([bowl.directions, bowl.flat])

    def follow(self, **attributes: Json) -> Json:
        return {"run": self.place, "follow": attributes}

    def cost(self, limits: Limits = None, above_lowest: bool = False) -> Json:
        lowest = 0.0 if above_lowest else self.run.problem.bowl.lowest
        return {"lowest": lowest} | _limited(limits)

    def linear(
        self,
        matrix: ArrayLike,
        at_start: ArrayLike | None = None,
        limits: Limits = None,
    ) -> Json:
        """matrix @ β, plus whatever makes it `at_start` at the start."""
        rows = np.atleast_2d(np.asarray(matrix, dtype=np.float64))
        first = (
            rows @ self.run.betas[0] if at_start is None else np.atleast_1d(np.asarray(at_start))
        )
        return {"at": pack(first, True), "matrix": pack(rows @ self._basis, True)} | _limited(
            limits
        )

    def places(self, entries: Ints | slice) -> Json:
        """Where these entries of the run's history lie along each direction."""
        return pack((self.run.betas[entries] - self.run.problem.bowl.optimum) @ self._basis, True)

    def shift_to(self, beta: ArrayLike | None) -> list[float]:
        """From the run's start to this β, or to nowhere else, along each direction."""
        first = self.run.betas[0]
        return ((np.asarray(first if beta is None else beta) - first) @ self._basis).tolist()

    def handle(self, kind: str, matrix: Floats, at_start: Floats | None = None) -> Json:
        """Two numbers that a hand sets, and the change of start that gives them."""
        inverse = pack(self._basis.T @ np.linalg.pinv(matrix), True)
        return self.linear(matrix, at_start) | {"kind": kind, "inverse": inverse}

    def to_json(self) -> Json:
        run, bowl = self.run, self.run.problem.bowl
        is_listed = self.knows_every_step and not self.has_closed_form
        return {
            "curvatures": pack(np.pad(bowl.curvatures, (0, bowl.flat.shape[1])), True),
            "places": self.places(slice(None if is_listed else 1)),
            "alpha": run.alpha if self.has_closed_form else None,
            "last": run.iterations,
        }


def _limited(limits: Limits) -> Json:
    return {} if limits is None else {"limits": np.clip(limits, -1e308, 1e308).tolist()}
