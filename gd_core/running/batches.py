"""The rows that each step sees."""

import itertools
from collections.abc import Iterator

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.descent import RowsOfStep
from gd_core.problem.problem import Problem


def batches(problem: Problem, size: int, seed: int | None) -> Iterator[RowsOfStep]:
    """`size` rows at a time, without end: reshuffled each epoch, or in order without a seed.

    All rows at once are given as their summary.
    """
    if size >= problem.n_rows:
        return itertools.repeat((*problem.reduced, problem.n_rows))
    return _some_rows(problem, size, seed)


def _some_rows(problem: Problem, size: int, seed: int | None) -> Iterator[RowsOfStep]:
    rows = problem.require_rows("Stochastic or mini-batch descent")
    generator = np.random.default_rng(seed)
    fetch = size * max(1, 4096 // size)

    def scaled(which: Ints) -> tuple[Floats, Floats]:
        block = rows.take(which)
        return problem.scale(block[:, :-1]), block[:, -1]

    # A small table is scaled once; a large one a block at a time, so that it is never copied.
    whole = scaled(np.arange(len(rows))) if len(rows) <= fetch else None
    while True:
        order = np.arange(len(rows)) if seed is None else generator.permutation(len(rows))
        for first in range(0, len(rows), fetch):
            which = order[first : first + fetch]
            X, y = scaled(which) if whole is None else (whole[0][which], whole[1][which])
            for i in range(0, len(y), size):
                count = min(size, len(y) - i)
                yield *problem.with_penalty(X[i : i + size], y[i : i + size], count), count
