"""Which iterations of a run are drawn, and for how long."""

from dataclasses import dataclass

import numpy as np

from gd_core import Run, Verdict
from gd_core.arrays import Ints

ONE_BY_ONE = 30
MOST_FRAMES = 130
MOST_WAVY_POINTS = 1200


@dataclass(frozen=True, eq=False)
class Timeline:
    points: Ints  # the entries of the run's history that lines pass through
    upto: Ints  # for each frame, its last point

    @property
    def frames(self) -> Ints:
        """The entry of the run's history that each frame shows."""
        return self.points[self.upto]


def spaced(steps: Ints, most: int = MOST_FRAMES) -> Ints:
    """Positions in `steps`: the first ones all, then ever further apart.

    Neighbours are an odd number of iterations apart. A direction that overshoots changes sign at
    every step, so an even stride would show only one side of its zigzag.
    """
    if len(steps) <= most:
        return np.arange(len(steps))
    wanted = np.geomspace(ONE_BY_ONE, steps[-1], most - ONE_BY_ONE)
    chosen = list(range(ONE_BY_ONE))
    last = len(steps) - 1
    for position in np.searchsorted(steps, wanted[:-1]).tolist():
        position = max(position, chosen[-1] + 1)
        position += int(steps[min(position, last)] - steps[chosen[-1]]) % 2 == 0
        if position < last - 1:
            chosen.append(position)
    if (steps[last] - steps[chosen[-1]]) % 2 == 0:
        chosen.append(last - 1)
    return np.array([*chosen, last])


def timeline_of(run: Run, frames: Ints) -> Timeline:
    """`frames` are the entries of the run's history that the clock has chosen."""
    if run.method.is_batch(run.problem):
        points = np.union1d(frames, spaced(run.steps))
    elif len(run.steps) <= MOST_WAVY_POINTS:
        points = np.arange(len(run.steps))
    else:
        # Waves have any length, so keep each stretch's highest and lowest cost.
        stretches = np.array_split(np.arange(400, len(run.steps)), MOST_WAVY_POINTS // 3)
        extremes = [s[pick(run.costs[s])] for s in stretches for pick in (np.argmin, np.argmax)]
        points = np.union1d(frames, [*range(400), *extremes])
    return Timeline(points, np.searchsorted(points, frames))


def holds(count: int, verdict: Verdict | None = None) -> list[int]:
    """Slow enough at first to follow each step, then quickening to 30 frames a second."""
    first, quickening = (520, 0.9) if verdict is Verdict.DIVERGED or count < 25 else (260, 0.9)
    return [max(30, round(first * quickening**frame)) for frame in range(count)]
