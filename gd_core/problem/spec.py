"""The choices that make a problem out of a table."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from gd_core.errors import DataError
from gd_core.problem.building import constants_kept, summarise_frame
from gd_core.problem.problem import Problem

_WITHOUT_READING = "scaling", "ddof", "intercept", "cost", "ridge"


@dataclass(frozen=True)
class ProblemSpec:
    """The arguments of `Problem.from_frame`, as one value that can be compared and hashed."""

    target: Hashable
    features: tuple[Hashable, ...]
    test_share: float = 0.0
    seed: int = 0  # of the split
    keep_constants: bool = False
    split: str = "lab"
    scaling: str = "standard"
    ddof: int = 0
    intercept: bool = True
    cost: str = "half-mse"
    ridge: float = 0.0

    def __post_init__(self) -> None:
        if not self.test_share:  # the seed then plays no part
            object.__setattr__(self, "seed", 0)

    @classmethod
    def of(cls, problem: Problem) -> "ProblemSpec":
        design = problem.design
        how_made = design.test_share, design.seed, design.keeps_constants, design.split
        return cls(design.target, design.chosen, *how_made, **_later_choices(problem))

    def build(self, frame: pd.DataFrame) -> Problem:
        """As `Problem.from_frame`, without its warnings."""
        keeps = constants_kept(self.keep_constants, self.scaling, self.intercept)
        made = summarise_frame(
            frame, self.target, self.features, self.test_share, self.seed, self.split, keeps
        )
        return Problem.of(made, **_later_choices(self))

    @property
    def of_rows(self) -> "ProblemSpec":
        """Only the choices for which the rows must be read again."""
        return replace(self, **_later_choices(ProblemSpec(None, ())))

    def applied_to(self, problem: Problem) -> Problem:
        """The same as `build`, from a problem that has already read the same rows."""
        if ProblemSpec.of(problem).of_rows != self.of_rows:
            raise DataError("That problem has other columns or rows. Build this one afresh.")
        wanted = _later_choices(self)
        return problem if _later_choices(problem) == wanted else replace(problem, **wanted)


def _later_choices(holder: Problem | ProblemSpec) -> dict[str, Any]:
    return {name: getattr(holder, name) for name in _WITHOUT_READING}
