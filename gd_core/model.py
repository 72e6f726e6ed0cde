"""A fitted equation in the user's own units."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.data.design import Design
from gd_core.problem import Problem


@dataclass(frozen=True, eq=False)
class Model:
    intercept: float
    coef: "pd.Series[float]"
    design: Design = field(repr=False)

    @classmethod
    def from_beta(cls, problem: Problem, beta: Floats) -> "Model":
        """Undo the scaling: bⱼ = βⱼ / spreadⱼ and b₀ = β₀ − Σ bⱼ centreⱼ."""
        slopes = beta[int(problem.intercept) :] / problem.scaler.spread
        intercept = beta[0] - slopes @ problem.scaler.centre if problem.intercept else 0.0
        return cls(float(intercept), pd.Series(slopes, problem.design.names), problem.design)

    def predict(self, frame: pd.DataFrame) -> Floats:
        """Predictions for raw, unscaled rows; NaN where a feature is missing."""
        return self.apply(self.design.matrix(frame))

    def apply(self, raw: Floats) -> Floats:
        return self.intercept + raw @ self.coef.to_numpy(np.float64)


def solve(problem: Problem) -> Model:
    """The exact least-squares model; of many equally good ones, the shortest in scaled space."""
    return Model.from_beta(problem, problem.bowl.optimum)
