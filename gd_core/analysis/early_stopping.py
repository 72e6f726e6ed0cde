"""Training and test cost, along a descent. Neither holds the penalty."""

from dataclasses import dataclass
from typing import cast

import numpy as np

from gd_core.analysis.cure import suggested_alpha
from gd_core.arrays import Floats
from gd_core.problem.problem import Problem
from gd_core.theory.closed_form import forecast, iterates
from gd_core.theory.rounding import shown_costs
from gd_core.theory.stability import stability

LONGEST = 10**12  # iterations
_LOOKED_AT = 600


@dataclass(frozen=True, eq=False)
class Costs:
    along: Floats  # iterations
    training: Floats
    test: Floats

    @property
    def best(self) -> int:
        """The first place with the lowest test cost, to within rounding."""
        return int(np.argmax(self.test <= self.test.min() * (1 + 1e-6)))


@dataclass(frozen=True, eq=False)
class Learning:
    """Batch descent from zeros, from the closed form."""

    alpha: float
    betas: Floats
    costs: Costs
    arrives: bool


def _both(problem: Problem, betas: Floats) -> Floats:
    both = [problem.unpenalised.costs(betas), cast(Floats, problem.test_costs(betas))]
    return shown_costs(problem, np.array(both))


def learning(problem: Problem, alpha: float | None = None) -> Learning:
    """The costs along batch descent at `alpha`, or at the best safe α if that one diverges."""
    if alpha is None or alpha >= stability(problem).alpha_limit:
        alpha = suggested_alpha(problem)
    needed = forecast(problem, alpha)
    arrives = needed is not None and needed <= LONGEST
    last = max(needed or 0, 2) if arrives else LONGEST
    steps = np.unique(np.geomspace(1, last, _LOOKED_AT).round())
    betas = iterates(problem, alpha, steps, np.zeros(problem.n_parameters))
    return Learning(alpha, betas, Costs(steps, *_both(problem, betas)), arrives)
