"""How a descent is run. Links, lessons, races and `descend` all become a Plan."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from gd_core.arrays import Floats
from gd_core.descent import RowsOfStep, gradient_descent
from gd_core.methods import Batch, Method
from gd_core.problem.problem import Problem
from gd_core.rules import decayed
from gd_core.running.batches import batches
from gd_core.theory.start import starting_point


@dataclass(frozen=True)
class Plan:
    """All of a run but its problem. It is hashable, so it can be part of a cache's key."""

    method: Method = field(default_factory=Batch)
    shuffle: bool = True  # False: mini-batches take the rows in the table's order
    alpha: float | None = None  # None for the suggested one
    decay: float | None = None  # τ: update t uses α / (1 + t/τ)
    start: str | tuple[float, ...] = "zeros"  # or "random", or values in the scaled space
    stop: str = "auto"
    tol: float = 1e-6
    max_iter: int | None = None  # None for as many as are needed, if that is quick
    seed: int = 0  # of a random start and of the shuffles

    def but(self, **changes: Any) -> "Plan":
        """A changed copy. A start may be given as any sequence of numbers."""
        if not isinstance(start := changes.get("start", ""), str | tuple):
            changes["start"] = "zeros" if start is None else tuple(start)
        return replace(self, **changes)

    def is_forecastable(self, problem: Problem) -> bool:
        """Whether its steps are those of batch descent with a steady α."""
        return self.method.is_batch(problem) and self.decay is None

    def alpha_limit(self, problem: Problem) -> float | None:
        """None where there is no sharp limit. A decaying α may start past it, and recover."""
        return None if self.decay else self.method.alpha_limit(problem)

    def first_beta(self, problem: Problem) -> Floats:
        return starting_point(problem, self.start, self.seed)

    def alpha_on(self, problem: Problem) -> float:
        if self.alpha is None:
            return self.method.suggested_alpha(problem, self.first_beta(problem))
        return float(self.alpha)

    def alphas(self, problem: Problem) -> Iterator[float]:
        """The α of each step."""
        alpha = self.alpha_on(problem)
        if self.decay is None:
            return itertools.repeat(alpha)
        return (decayed(alpha, self.decay, t) for t in itertools.count())

    def rows_of_steps(self, problem: Problem) -> Iterator[RowsOfStep]:
        size = self.method.rows_per_step(problem)
        return batches(problem, size, self.seed if self.shuffle else None)

    def path(self, problem: Problem) -> Iterator[Floats]:
        """β after each step, without end."""
        rows, alphas = self.rows_of_steps(problem), self.alphas(problem)
        return gradient_descent(
            self.first_beta(problem), rows, alphas, self.method.rule, problem.cost
        )
