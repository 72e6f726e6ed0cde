"""What Check my work says of a diagnosis."""

from collections import Counter

from gd_core import Diagnosis, Problem
from gd_core.phrases import counted, listed, quoted, short
from gd_core.teaching.checking.claims import Kind, Role
from gd_core.teaching.checking.findings import Checked
from gd_view.wording import labels
from gd_view.wording.numbers import number

MOST_READ = 12
_SYMBOLS = {Kind.COST: "J", Kind.STEP_COST: "the batch's J", Kind.TEST_COST: "test J"}


def role_name(role: Role, problem: Problem, symbol: str) -> str:
    if role.kind not in (Kind.COEFFICIENT, Kind.GRADIENT):
        return _SYMBOLS.get(role.kind, role.kind.value)
    name = labels.coefficient_symbol(problem, role.place, symbol)
    return name if role.kind is Kind.COEFFICIENT else f"∂J/∂{name}"


def quantity(one: Checked, problem: Problem, symbol: str) -> str:
    return role_name(Role(one.kind, one.parameter), problem, symbol)


def judgement(found: Diagnosis, problem: Problem, symbol: str) -> tuple[str, str, str]:
    """A verdict's name for the colour, a headline and a sentence."""
    left = f" Not checked: {listed(map(quoted, found.unplaced))}." if found.unplaced else ""
    if wrong := next((one for one in found.checked if not one.is_right), None):
        said = f"You have {quantity(wrong, problem, symbol)} = {short(wrong.text)}"
        headline = f"First wrong at iteration {wrong.iteration:,}"
        return "diverged", headline, f"{said}; it should be {number(wrong.right_value, 6)}.{left}"
    if not found.checked:
        return (
            "slow",
            "Not checked",
            "These numbers follow neither the right run nor a known mistake. Say what each column "
            "is with the menu over it, and make sure that the question is yours.",
        )
    counts = Counter(one.kind.value for one in found.checked)
    checked = listed(counted(count, noun) for noun, count in counts.items())
    if found.unplaced:
        return "slow", "Partly checked", f"What the lab understood is right: {checked}.{left}"
    if not found.correct:
        return "slow", "Cannot tell", "Right work could give these numbers, but so could a mistake."
    updates = {one.updates for one in found.checked}
    which = f" That is iteration {max(updates):,}." if len(updates) == 1 else ""
    if updates == {0} and Kind.GRADIENT not in {one.kind for one in found.checked}:
        which = " That is only the start, though: give the iterations after it too."
    return "converged", "Correct", f"{checked} checked, to the precision you typed.{which}"


def what_was_read(found: Diagnosis, problem: Problem, symbol: str) -> list[list[str]]:
    """A header, then some of the numbers beside the right ones: from near the first wrong one."""
    wrong = next((i for i, one in enumerate(found.checked) if not one.is_right), 0)
    first = max(0, min(wrong - MOST_READ // 3, len(found.checked) - MOST_READ))
    rows = [
        [
            f"{one.iteration:,}",
            quantity(one, problem, symbol),
            short(one.text),
            number(one.right_value, 7),
            "✓" if one.is_right else "✗ wrong",
        ]
        for one in found.checked[first : first + MOST_READ]
    ]
    return [["Iteration", "Read as", "Yours", "Right", "Mark"], *rows]
