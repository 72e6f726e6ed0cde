"""What Check my work says of a diagnosis."""

from collections import Counter

from gd_core import Diagnosis, Problem
from gd_core.phrases import counted, listed, quoted, short
from gd_core.teaching.checking.findings import Checked
from gd_core.teaching.checking.labels import Kind
from gd_view.wording import labels
from gd_view.wording.numbers import number

MOST_READ = 12
_NOUNS = {Kind.COEFFICIENT: "coefficient", Kind.COST: "cost", Kind.GRADIENT: "gradient value"}


def quantity(one: Checked, problem: Problem, symbol: str) -> str:
    if one.kind is Kind.COST:
        return "J"
    name = labels.coefficient_symbol(problem, one.parameter, symbol)
    return name if one.kind is Kind.COEFFICIENT else f"∂J/∂{name}"


def judgement(found: Diagnosis, problem: Problem, symbol: str) -> tuple[str, str, str]:
    """A verdict's name for the colour, a headline and a sentence."""
    left = ""
    if found.unplaced:
        left = f" It could not place {listed(map(quoted, found.unplaced))}."
    if wrong := next((one for one in found.checked if not one.is_right), None):
        said = f"You have {quantity(wrong, problem, symbol)} = {short(wrong.text)}"
        right = number(wrong.right_value, 6)
        if found.is_numbered or found.explanations or any(one.is_right for one in found.checked):
            headline = f"First wrong at iteration {wrong.iteration:,}"
            return "diverged", headline, f"{said}; it should be {right}.{left}"
        there = f"at iteration {wrong.iteration:,} it is {right}"
        return "diverged", "Wrong", f"No iteration gives these numbers. {said}; {there}.{left}"
    if not found.checked:
        return "slow", "Cannot tell", f"The lab could not check these.{left} Try the grid."
    counts = Counter(_NOUNS[one.kind] for one in found.checked)
    checked = listed(counted(count, noun) for noun, count in counts.items())
    if found.unplaced:
        return "slow", "Partly checked", f"What the lab understood is right: {checked}.{left}"
    if not found.correct:
        return "slow", "Cannot tell", "Right work could give these numbers, but so could a mistake."
    updates = {one.updates for one in found.checked}
    which = f" That is iteration {max(updates):,}." if len(updates) == 1 else ""
    if updates == {0} and Kind.GRADIENT not in {one.kind for one in found.checked}:
        which = " That is only the start, though: paste the iterations after it too."
    return "converged", "Correct", f"{checked} checked, to the precision you typed.{which}"


def what_was_read(found: Diagnosis, problem: Problem, symbol: str) -> list[list[str]]:
    """A header, then some of her numbers beside the right ones: from near the first wrong one."""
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
