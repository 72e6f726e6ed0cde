"""What a check of a student's numbers found."""

from dataclasses import dataclass, field

from gd_core.teaching.checking.claims import Kind, Role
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


@dataclass(frozen=True)
class ReadColumn:
    """One column of a paste, and what it was taken for."""

    key: tuple[int, int]  # its block, and its place there
    label: str
    texts: list[str]
    role: Role | None  # None if it is ignored or not checked
    is_ignored: bool
    unplaced: list[str]


@dataclass(frozen=True, eq=False, repr=False)
class Diagnosis:
    """It is correct, or wrong from `first_wrong` on, or neither: then the lab cannot tell."""

    checked: list[Checked]
    unplaced: list[str]  # numbers that it could not place, as they were written
    explanations: list[Mistake]  # each gives exactly these numbers
    columns: list[ReadColumn] = field(default_factory=list)
    has_steps: bool = True  # False for a function, which is tried at a few points

    def __repr__(self) -> str:
        if self.correct:
            return f"Diagnosis: correct; all {len(self.checked):,} numbers were checked"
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
        if self.unplaced:
            lines.append(f"  not placed: {', '.join(self.unplaced[:8])}")
        return "\n".join(lines)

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
