"""What a descent leaves behind."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.lazy import lazy
from gd_core.methods import Method
from gd_core.problem.model import Model
from gd_core.problem.problem import Problem
from gd_core.problem.spec import ProblemSpec
from gd_core.running.plan import Plan
from gd_core.running.printing import summary_of
from gd_core.running.verdict import Outcome, Verdict, judge, looks_arrived
from gd_core.theory.rounding import shown_betas, shown_costs


class Ending(StrEnum):
    ARRIVED = "arrived"  # `auto` found the gap closed
    TOLERANCE = "tolerance"  # a tolerance rule fired
    EXHAUSTED = "exhausted"  # max_iter was reached
    CUT_SHORT = "cut-short"  # by the allowance, before max_iter
    BLEW_UP = "blew-up"


@dataclass(frozen=True, eq=False, repr=False)
class Run:
    """`steps`, `costs` and `betas` are aligned, from iteration 0. Betas are in the scaled space."""

    problem: Problem
    plan: Plan
    steps: Ints
    costs: Floats
    betas: Floats
    ending: Ending
    first_near: int | None = None  # the first iteration at which `auto` would have stopped

    def __repr__(self) -> str:
        return summary_of(self)

    @property
    def spec(self) -> ProblemSpec:
        """The choices that made its problem."""
        return ProblemSpec.of(self.problem)

    @property
    def method(self) -> Method:
        return self.plan.method

    @lazy
    def alpha(self) -> float:
        return self.plan.alpha_on(self.problem)

    @property
    def iterations(self) -> int:
        return int(self.steps[-1])

    @lazy
    def verdict(self) -> Verdict:
        return judge(
            self.problem,
            self.method,
            self.alpha,
            self.steps,
            self.betas,
            blew_up=self.ending is Ending.BLEW_UP,
            tolerance_fired=self.ending is Ending.TOLERANCE,
            decay=self.plan.decay,
        )

    @lazy
    def outcome(self) -> Outcome:
        near = looks_arrived(self.problem, self.betas[0], self.betas[-1])
        return Outcome(self.verdict, self.arrival is not None, near)

    @property
    def arrival(self) -> int | None:
        """The iteration at which it reached the optimum, however long it was then left to run."""
        return self.first_near if self.verdict is Verdict.CONVERGED else None

    def shown(self, entries: Ints | slice = slice(None)) -> tuple[Floats, Floats]:
        """These betas and costs of the history, without rounding errors."""
        problem = self.problem
        return shown_betas(problem, self.betas[entries], self.alpha), shown_costs(
            problem, self.costs[entries]
        )

    @property
    def is_forecastable(self) -> bool:
        return self.plan.is_forecastable(self.problem)

    @lazy
    def test_costs(self) -> Floats | None:
        """Over the held-out rows, without the penalty. None if there are none."""
        with np.errstate(over="ignore"):
            return self.problem.test_costs(self.betas)

    @property
    def gap(self) -> float:
        return float(self.problem.gap(self.betas[-1]))

    @property
    def destination(self) -> Floats:
        """The optimum that the run is heading for."""
        return self.problem.bowl.nearest_optimum(
            self.betas[-1 if self.method.rescales_steps else 0]
        )

    @property
    def passes(self) -> Floats:
        return self.method.passes(self.problem, self.steps)

    @lazy
    def model(self) -> Model:
        model = Model.from_beta(self.problem, self.betas[-1])
        return replace(model, is_diverged=self.verdict is Verdict.DIVERGED)

    def predict(self, cases: Any) -> Floats:
        """With the model at which the run ended, for raw rows in a DataFrame or an array."""
        return self.model.predict(cases)
