"""The one description of a run. Links, lessons, races and `descend` all become a Plan."""

import itertools
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal

import pandas as pd

from gd_core.arrays import Floats
from gd_core.descent import RowsOfStep, gradient_descent
from gd_core.errors import require_choice
from gd_core.methods import METHODS, Method
from gd_core.problem.problem import Problem
from gd_core.rules import decayed
from gd_core.running.batches import batches
from gd_core.running.start import starting_point

# What a field is first needed for. A change at one stage leaves the earlier stages' results good.
Stage = Literal["rows", "problem", "run"]
_ROWS, _PROBLEM = {"stage": "rows"}, {"stage": "problem"}


@dataclass(frozen=True)
class Plan:
    """Everything but the table. It is hashable, so it is also the key of whatever it leads to."""

    target: Hashable = field(default=None, metadata=_ROWS)
    features: tuple[Hashable, ...] = field(default=(), metadata=_ROWS)
    test_share: float = field(default=0.0, metadata=_ROWS)
    keep_constants: bool = field(default=False, metadata=_ROWS)  # as in a question set by hand
    scaling: str = field(default="standard", metadata=_PROBLEM)
    ddof: int = field(default=0, metadata=_PROBLEM)
    intercept: bool = field(default=True, metadata=_PROBLEM)
    cost: str = field(default="half-mse", metadata=_PROBLEM)
    ridge: float = field(default=0.0, metadata=_PROBLEM)
    method: str = "batch"
    batch_size: int = 32
    momentum: float = 0.9
    shuffle: bool = True  # False: mini-batches take the rows in the table's order
    alpha: float | None = None  # None for the suggested one
    decay: float | None = None  # τ: update t uses α / (1 + t/τ)
    start: str | tuple[float, ...] = "zeros"  # or "random", or values in the scaled space
    stop: str = "auto"
    tol: float = 1e-6
    max_iter: int | None = None  # None for as many as are needed, if that is quick
    seed: int = 0

    @classmethod
    def on(cls, problem: Problem, **how: Any) -> "Plan":
        """A run on a problem that is already made."""
        posed = {name: getattr(problem, name) for name in _FIELDS_OF["problem"]}
        return cls(problem.design.target, tuple(problem.design.features), **posed).but(**how)

    def but(self, **changes: Any) -> "Plan":
        """A changed copy. A start may be given as any sequence of numbers."""
        if not isinstance(start := changes.get("start", ""), str | tuple):
            changes["start"] = "zeros" if start is None else tuple(start)
        return replace(self, **changes)

    def up_to(self, stage: Stage) -> "Plan":
        """Without the fields that only later stages need."""
        if stage == "run":
            return self
        names = _FIELDS_OF["rows"] + _FIELDS_OF["problem"] * (stage == "problem")
        kept = {name: getattr(self, name) for name in names}
        return Plan(**kept, seed=self.seed if self.test_share else 0)

    def summarise(self, frame: pd.DataFrame) -> Problem:
        """The only pass over the rows."""
        of_rows = {name: getattr(self, name) for name in _FIELDS_OF["rows"]}
        return Problem.from_frame(frame, **of_rows, seed=self.seed)

    def pose(self, problem: Problem) -> Problem:
        """The same rows under this plan's scaling and conventions."""
        posed = {name: getattr(self, name) for name in _FIELDS_OF["problem"]}
        is_same = all(getattr(problem, name) == value for name, value in posed.items())
        return problem if is_same else replace(problem, **posed)

    @property
    def how(self) -> Method:
        require_choice("method", self.method, METHODS)
        return METHODS[self.method](self.batch_size, self.momentum)

    def is_forecastable(self, problem: Problem) -> bool:
        """Whether its steps are those of batch descent with a steady α."""
        return self.how.is_batch(problem) and self.decay is None

    def alpha_limit(self, problem: Problem) -> float | None:
        """None where there is no sharp limit. A decaying α may start past it, and recover."""
        return None if self.decay else self.how.alpha_limit(problem)

    def first_beta(self, problem: Problem) -> Floats:
        return starting_point(problem, self.start, self.seed)

    def alpha_on(self, problem: Problem) -> float:
        if self.alpha is None:
            return self.how.suggested_alpha(problem, self.first_beta(problem))
        return float(self.alpha)

    def alphas(self, problem: Problem) -> Iterator[float]:
        """The α of each step."""
        alpha = self.alpha_on(problem)
        if self.decay is None:
            return itertools.repeat(alpha)
        return (decayed(alpha, self.decay, t) for t in itertools.count())

    def rows_of_steps(self, problem: Problem) -> Iterator[RowsOfStep]:
        size = self.how.rows_per_step(problem)
        return batches(problem, size, self.seed if self.shuffle else None)

    def path(self, problem: Problem) -> Iterator[Floats]:
        """β after each step, without end."""
        rows, alphas = self.rows_of_steps(problem), self.alphas(problem)
        return gradient_descent(self.first_beta(problem), rows, alphas, self.how.rule, problem.cost)


_FIELDS_OF = {
    stage: [entry.name for entry in fields(Plan) if entry.metadata.get("stage") == stage]
    for stage in ("rows", "problem")
}
