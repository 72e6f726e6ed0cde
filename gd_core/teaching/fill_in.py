"""One iteration as a table to fill in, and the marks for what was typed."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.problem.problem import Problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import written_as
from gd_core.teaching.checking.mistakes import suspects
from gd_core.teaching.checking.recipes import Recipe
from gd_core.teaching.worked import WorkedStep

PARTS = "predictions", "errors", "products", "gradient", "update"
MOST_ROWS, MOST_FEATURES = 5, 4
_COARSEST = 0.01  # fewer decimals count as if zeros followed


class Cell(NamedTuple):
    part: str
    row: int = 0
    column: int = 0

    @property
    def name(self) -> str:
        return f"{self.part} {self.row} {self.column}"


class Slip(Enum):
    NONE = "none"
    NO_NUMBER = "no number"
    SIGN = "sign"  # the error reversed, or the step added
    SUM = "sum"  # where the average belongs
    NO_X = "no x"  # the error alone
    OTHER = "other"


def right_cells(step: WorkedStep, upto: str) -> dict[Cell, float]:
    """In the order in which they are worked, as far as the part `upto`."""
    products = step.errors[:, None] * step.X
    parts = step.predictions[:, None], step.errors[:, None], products, [step.gradient]
    cells = {
        Cell(part, *place): float(value)
        for part, values in zip(PARTS, [*parts, [step.next_beta]], strict=True)
        if PARTS.index(part) <= PARTS.index(upto)
        for place, value in np.ndenumerate(np.asarray(values))
    }
    # Along each row, as a table is read: a row's ŷ and its error stand side by side.
    return dict(
        sorted(cells.items(), key=lambda one: (max(PARTS.index(one[0].part), 1), one[0].row))
    )


def value_of(text: str) -> float | None:
    try:
        value = written_as(text).value
    except DataError:
        return None
    return value if abs(value) < 1e30 else None


def marks(step: WorkedStep, upto: str, typed: Mapping[str, str]) -> dict[Cell, Slip]:
    """For each cell that has something in it."""
    found = {}
    for cell, right in right_cells(step, upto).items():
        if text := typed.get(cell.name, "").strip():
            rivals = {Slip.NONE: right} | slips(step, cell, right)
            alike = (slip for slip, value in rivals.items() if _reads_as(text, value))
            found[cell] = Slip.NO_NUMBER if value_of(text) is None else next(alike, Slip.OTHER)
    return found


def _reads_as(text: str, value: float) -> bool:
    """Within one unit of its last digit, so 0.33 and 0.34 are a third, but 0.71 is not 0.7."""
    written = written_as(text)
    return abs(written.value - value) < max(min(written.unit, _COARSEST), 1e-9) * (1 - 1e-6)


def slips(step: WorkedStep, cell: Cell, right: float) -> dict[Slip, float]:
    """What the usual ones would give in this cell."""
    match cell.part:
        case "errors":
            return {Slip.SIGN: -right}
        case "products":
            return {Slip.NO_X: float(step.errors[cell.row]), Slip.SIGN: -right}
        case "gradient":
            return {Slip.SUM: right * len(step.y), Slip.SIGN: -right}
        case "update":
            return {Slip.SIGN: 2 * float(step.beta[cell.column]) - right}
    return {}


def her_coefficients(step: WorkedStep, typed: Mapping[str, str]) -> Floats:
    """Right or wrong. One that she has not given stays where it was."""
    given = (value_of(typed.get(Cell("update", 0, j).name, "")) for j in range(len(step.beta)))
    return np.array([b if one is None else one for one, b in zip(given, step.beta, strict=True)])


def steps_in_turn(plan: Plan, problem: Problem) -> list[Floats]:
    """β after one step, if each is updated from those before: the intercept first, and last."""
    in_turn = (s for s in suspects(Recipe(plan, problem)) if s.mistake.names == ("one-at-a-time",))
    return [one.at(np.array([1]))[0, : problem.n_parameters] for one in in_turn]
