"""The four ways to scale a feature. The target is never scaled."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.summary import Summary

SCALINGS = ("none", "standard", "minmax", "mean")


@dataclass(frozen=True, eq=False)
class Scaler:
    """x becomes (x − centre) / spread."""

    centre: Floats
    spread: Floats

    def apply(self, raw: Floats) -> Floats:
        return (raw - self.centre) / self.spread


def learn_scaler(summary: Summary, scaling: str, ddof: int, intercept: bool) -> Scaler:
    zeros = np.zeros_like(summary.shift)
    extent = summary.maximum - summary.minimum
    centre, spread = {
        "none": (zeros, zeros + 1),
        "standard": (summary.mean, summary.sd(ddof)),
        "minmax": (summary.minimum, extent),
        "mean": (summary.mean, extent),
    }[scaling]
    spread = np.where(summary.is_constant, 1.0, spread)
    # A shift would smuggle an intercept into a model that was asked to have none.
    return Scaler((centre if intercept else zeros)[:-1], spread[:-1])
