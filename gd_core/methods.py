"""A method: which rows each step sees, which rule it applies, and what can be known of it."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from gd_core import rules
from gd_core.arrays import Floats, Ints
from gd_core.cost import weight
from gd_core.errors import DataError, require_choice
from gd_core.problem import Problem
from gd_core.stability import stability

MAX_ITERATIONS = 1_000_000


@dataclass(frozen=True)
class Method:
    name: str = "batch"
    batch_size: int = 32
    momentum: float = 0.9

    def __post_init__(self) -> None:
        require_choice("method", self.name, rules.METHODS)
        if self.batch_size < 1 or self.batch_size != int(self.batch_size):
            raise DataError(f"batch_size must be a whole number from 1, not {self.batch_size}.")
        if not 0 <= self.momentum < 1:
            raise DataError(f"momentum must be at least 0 and below 1, not {self.momentum}.")

    def rows_per_step(self, problem: Problem) -> int:
        wanted = {"stochastic": 1, "minibatch": int(self.batch_size)}.get(self.name)
        return min(wanted or problem.n_rows, problem.n_rows)

    def samples_rows(self, problem: Problem) -> bool:
        return self.rows_per_step(problem) < problem.n_rows

    def is_batch(self, problem: Problem) -> bool:
        """Whether the steps are those of batch descent, as with a mini-batch of every row."""
        return self.name not in ("momentum", "adam") and not self.samples_rows(problem)

    def rule(self, alpha: float) -> rules.Rule:
        if self.name == "momentum":
            return rules.heavy_ball(alpha, self.momentum)
        return rules.adam(alpha) if self.name == "adam" else rules.plain(alpha)

    def batches(self, problem: Problem, seed: int) -> Iterator[tuple[Floats, Floats, int]]:
        """X, y and the number of rows they stand for, step after step without end."""
        if self.samples_rows(problem):
            return _shuffled_batches(problem, self.rows_per_step(problem), seed)
        return itertools.repeat((*problem.compact, problem.n_rows))

    def passes(self, problem: Problem, steps: Ints) -> Floats:
        """Passes over the data after these steps. An epoch's last batch may be short."""
        size = self.rows_per_step(problem)
        epochs, batches = np.divmod(steps, math.ceil(problem.n_rows / size))
        return np.asarray(epochs + batches * size / problem.n_rows)

    def alpha_limit(self, problem: Problem) -> float | None:
        """None for the methods that have no sharp limit."""
        if self.name == "momentum":
            return (1 + self.momentum) * stability(problem).alpha_limit
        return stability(problem).alpha_limit if self.is_batch(problem) else None

    def suggested_alpha(self, problem: Problem, start: Floats) -> float:
        if self.name == "adam":
            # Adam's α is a distance: no coefficient moves much more than α in a step.
            return float(abs(problem.bowl.error(start)).max()) / 30 or 1e-3
        if not self.samples_rows(problem):
            return stability(problem).alpha_suggested
        # A small batch can be far steeper than the whole bowl: allow for the most extreme row.
        size = self.rows_per_step(problem)
        corners = problem.scale(
            np.array([problem.summary.minimum, problem.summary.maximum])[:, :-1]
        )
        extreme = (corners**2).max(axis=0).sum()
        typical = problem.bowl.curvatures[0] / (problem.weight * problem.n_rows)
        return float(0.5 / (weight(problem.cost, size) * ((size - 1) * typical + extreme)))

    def affordable(self, problem: Problem, seconds: float) -> int:
        """Iterations that take about this long. From sizes, not a clock, so that runs repeat."""
        k = problem.n_parameters
        microseconds = (12 if self.name == "adam" else 5) + k * k / 1500
        if self.samples_rows(problem):
            microseconds += 4 + self.rows_per_step(problem) * (k + 2) / 50
        return max(1, min(MAX_ITERATIONS, int(seconds * 1e6 / microseconds)))


def _shuffled_batches(
    problem: Problem, size: int, seed: int
) -> Iterator[tuple[Floats, Floats, int]]:
    rows = problem.require_rows("Stochastic or mini-batch descent")
    generator = np.random.default_rng(seed)
    fetch = size * max(1, 4096 // size)

    def scaled(which: Ints) -> tuple[Floats, Floats]:
        block = rows.take(which)
        return problem.scale(block[:, :-1]), block[:, -1]

    # A small table is scaled once; a large one a block at a time, so that it is never copied.
    whole = scaled(np.arange(len(rows))) if len(rows) <= fetch else None
    while True:
        order = generator.permutation(len(rows))
        for first in range(0, len(rows), fetch):
            which = order[first : first + fetch]
            X, y = scaled(which) if whole is None else (whole[0][which], whole[1][which])
            for i in range(0, len(y), size):
                yield X[i : i + size], y[i : i + size], min(size, len(y) - i)
