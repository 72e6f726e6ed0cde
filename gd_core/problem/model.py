"""A fitted equation in the user's own units."""

from dataclasses import dataclass, replace
from typing import Any, Never

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.problem.arrays_in import table_of_cases
from gd_core.problem.design import Design
from gd_core.problem.powers import Curve
from gd_core.problem.problem import Problem, require_problem

_MOST_PRINTED = 10


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A fitted equation in original units: `intercept`, `coef`, and `predict` for new rows.

    It is stored as its prediction at one point, since an intercept far from the rows rounds badly.
    """

    coef: "pd.Series[float]"
    origin: Floats
    at_origin: float
    design: Design
    curve: Curve | None = None  # predicts in place of `coef`, whose powers would cancel
    is_diverged: bool = False

    def __repr__(self) -> str:
        first = self.coef.iloc[:_MOST_PRINTED].items()
        terms = "".join(
            f" {'-' if slope < 0 else '+'} {abs(slope):.6g} × {name}" for name, slope in first
        )
        more = " + …" if len(self.coef) > _MOST_PRINTED else ""
        title = "Model of a diverged run" if self.is_diverged else "Model"
        return f"{title}: {self.design.target} = {self.intercept:.6g}{terms}{more}"

    @classmethod
    def from_beta(cls, problem: Problem, beta: Floats) -> "Model":
        """Undo the scaling: bⱼ = βⱼ / spreadⱼ and b₀ = β₀ − Σ bⱼ centreⱼ."""
        slopes = beta[int(problem.intercept) :] / problem.scaler.spread
        level = float(beta[0]) if problem.intercept else 0.0
        coef = pd.Series(slopes, problem.design.names)
        return cls(coef, problem.scaler.centre, level, problem.design)

    @property
    def intercept(self) -> float:
        if self.curve:
            return self.curve.intercept
        return float(self.apply(np.zeros_like(self.origin)))

    def predict(self, frame: Any) -> Floats:
        """For raw, unscaled rows in a DataFrame or an array. NaN where a value is missing."""
        self.require_usable()
        design = self.design  # an array has the columns that it was trained on, constant ones too
        return self.apply(design.matrix(table_of_cases(frame, design.inputs_of(design.chosen))))

    def require_usable(self) -> None:
        if self.is_diverged:
            raise DataError("This run diverged, so it gives no model to predict with.")

    def apply(self, raw: Floats) -> Floats:
        if self.curve:
            return self.curve.apply(raw)
        return self.at_origin + (raw - self.origin) @ self.coef.to_numpy(np.float64)


def solve(problem: Problem, *extra: Never) -> Model:
    """The exact least-squares model; of many equally good ones, the shortest in scaled space."""
    require_problem(problem, "solve")
    if extra:
        raise DataError("solve takes the Problem alone. Its options are given when it is made.")
    if not problem.ridge and (curve := problem.curve):
        coef = pd.Series(problem.fit.slopes, problem.design.names)
        return Model(coef, np.zeros(len(coef)), curve.intercept, problem.design, curve)
    model, summary = Model.from_beta(problem, problem.bowl.optimum), problem.summary
    if not problem.intercept:
        return model
    origin = summary.shift[:-1]
    level = summary.mean[-1] - summary.mean_about(summary.shift)[:-1] @ model.coef.to_numpy()
    return replace(model, origin=origin, at_origin=float(level))
