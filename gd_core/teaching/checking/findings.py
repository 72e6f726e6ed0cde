"""What a check of a student's numbers found."""

from dataclasses import dataclass, field
from enum import Enum

from gd_core.teaching.checking.claims import Claim, Kind
from gd_core.teaching.checking.mistakes import Mistake


@dataclass(frozen=True)
class Checked:
    """One of the student's numbers, beside the right one."""

    iteration: int  # as the student numbered it
    updates: int  # how many came before this number
    kind: Kind
    parameter: int
    text: str
    value: float
    right_value: float
    is_right: bool
    is_exact: bool = True  # False for a right number that only follows from her earlier ones


class Doubt(Enum):
    """Why there is no verdict, as the one thing that would settle it."""

    TABLE = "give the numbers as arrays, since the text may have been misread"
    UNREAD = "leave out the numbers that are not results"
    COUNT = "say which iteration each row is from"
    DIGITS = "give more digits"
    EARLIER = "give one of the first iterations"
    LATER = "give an iteration after the start"
    INTERCEPT = "give the intercept too"
    START = "give the start"
    ORDER = "give shuffle=False if the rows were taken in order, or else the lab's seed"
    LIMIT = "right code blows up too with this alpha; give the first iterations"


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """It is correct, or wrong from `first_wrong` on, or neither: then `doubt` says why."""

    checked: list[Checked]
    unplaced: list[str]  # numbers that it could not place, as they were written
    explanations: list[Mistake]  # each gives exactly these numbers
    doubt: Doubt | None = None
    rival: Mistake | None = None  # one that gives these numbers, and leaves that doubt
    read: list[Claim] = field(default_factory=list)  # the table that a paste was taken for
    start: tuple[float, ...] | None = None  # the first row, if that was taken as the start
    has_steps: bool = True  # False for a function, which is tried at a few points

    def __repr__(self) -> str:
        if self.correct:
            own = f", from your start {self.start}" if self.start else ""
            return f"Diagnosis: correct; all {len(self.checked):,} numbers were checked{own}"
        is_spoiling = self.mistakes == ["changes-its-inputs"]
        lines = [f"Diagnosis: {'right only once' if is_spoiling else 'cannot tell'}"]
        wrong = [one for one in self.checked if not one.is_right]
        if wrong:
            when = f" from iteration {wrong[0].iteration:,}" if self.has_steps else ""
            lines = [f"Diagnosis: wrong{when}"]
        firsts = {one.kind: one for one in reversed(wrong[: 1 if self.has_steps else None])}
        for kind, one in firsts.items():
            what = f"the {kind.value}"
            if kind in (Kind.COEFFICIENT, Kind.GRADIENT):
                what = f"{kind.name.lower()} [{one.parameter}]"
            order = "" if self.has_steps or kind is Kind.COST else " (any intercept, b, is [0])"
            lines.append(f"  {what} is {one.text}, and should be {one.right_value:.6g}{order}")
        for mistake in self.explanations:
            factor = (
                f" (steps × {mistake.gradient_factor:g})" if mistake.gradient_factor != 1 else ""
            )
            lines.append(
                f"  this mistake gives those numbers: {' and '.join(mistake.names)}{factor}"
            )
        if self.rival:
            lines.append(f"  this mistake gives them too: {' and '.join(self.rival.names)}")
        if self.doubt:
            lines.append(f"  to settle it: {self.doubt.value}")
        if self.unplaced:
            lines.append(f"  not placed: {', '.join(self.unplaced[:8])}")
        return "\n".join(lines)

    @property
    def first_wrong(self) -> int | None:
        return min((one.iteration for one in self.checked if not one.is_right), default=None)

    @property
    def correct(self) -> bool:
        return self.first_wrong is None and not (self.doubt or self.explanations)

    @property
    def mistakes(self) -> list[str]:
        return list(dict.fromkeys(name for one in self.explanations for name in one.names))
