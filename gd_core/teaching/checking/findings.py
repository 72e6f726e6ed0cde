"""What a check of a student's numbers found."""

from dataclasses import dataclass

from gd_core.teaching.checking.labels import Kind
from gd_core.teaching.checking.mistakes import Mistake


@dataclass(frozen=True)
class Checked:
    """One of her numbers, as it was understood."""

    iteration: int  # as she numbered it, if she did
    updates: int  # how many came before this number
    kind: Kind
    parameter: int
    text: str
    value: float
    right_value: float
    is_right: bool


@dataclass(frozen=True, eq=False)
class Diagnosis:
    """It is correct, or wrong from `first_wrong` on, or neither: then the lab cannot tell."""

    checked: list[Checked]
    unplaced: list[str]  # numbers that it could not place, as she wrote them
    explanations: list[Mistake]  # each gives exactly her numbers
    is_numbered: bool  # whether she said which iterations they are from

    @property
    def first_wrong(self) -> int | None:
        return min((one.iteration for one in self.checked if not one.is_right), default=None)

    @property
    def correct(self) -> bool:
        is_doubtful = self.unplaced or self.explanations or not self.checked
        return self.first_wrong is None and not is_doubtful

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.explanations for name in one.names))
