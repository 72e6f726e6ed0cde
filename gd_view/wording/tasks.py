"""What a lesson says of a student's own work."""

from gd_core import Problem
from gd_core.teaching.checking.mistakes import Mistake
from gd_core.teaching.fill_in import Cell, Slip
from gd_core.teaching.loop_puzzle import Attempt, Line
from gd_core.teaching.worked import WorkedStep
from gd_view.wording import labels
from gd_view.wording.mistakes import advice
from gd_view.wording.numbers import exact, number, subscript

Verdict = tuple[labels.Tone, str, str]
_SLIPS = {
    Slip.NO_NUMBER: "That is not a number.",
    Slip.SUM: "That is the sum. Divide it by the number of rows.",
    Slip.NO_X: "That is the error alone.",
    Slip.SIGN: "Look at the sign.",
}
# Without the advice on other courses' conventions, which a lesson does not follow.
BUG_EFFECTS = {
    "wrong-sign": "The gradient points uphill, so adding it raises the cost at every step.",
    "sum-not-mean": "Without / n, each step is n times as long as α says.",
    "missing-x": "Without X.T no error is multiplied by its x, so all coefficients move alike.",
    "never-moves": "Nothing is stored in beta, so every pass starts from zeros again.",
}


def x_symbol(problem: Problem, j: int) -> str:
    """The column of X that coefficient j multiplies."""
    if problem.intercept and j == 0:
        return "1"
    return "x" if len(problem.design.terms) == 1 else subscript("x", j + (not problem.intercept))


def cell_name(problem: Problem, cell: Cell) -> str:
    row, symbol = f"row {cell.row + 1}", labels.coefficient_symbol(problem, cell.column, "β")
    return {
        "predictions": f"ŷ of {row}",
        "errors": f"the error of {row}",
        "products": f"error × {x_symbol(problem, cell.column)} of {row}",
        "gradient": f"the gradient for {symbol}",
        "update": f"the new {symbol}",
    }[cell.part]


def how_to_find(problem: Problem, step: WorkedStep, cell: Cell) -> str:
    """The sum for a cell in the table's own numbers, but not its result."""

    def factor(value: float) -> str:
        return f"({number(value, 5)})" if value < 0 else number(value, 5)

    i, j = cell.row, cell.column
    match cell.part:
        case "predictions":
            terms = (
                f"{factor(b)} × {factor(x)}" for b, x in zip(step.beta, step.X[i], strict=True)
            )
            return f"Multiply each β by the row's number under it, and add: {' + '.join(terms)}."
        case "errors":
            return f"An error is ŷ − y: {number(step.predictions[i], 5)} − {factor(step.y[i])}."
        case "products":
            which = f"its own {x_symbol(problem, j)}"
            return (
                f"The row's error times {which}: {factor(step.errors[i])} × {factor(step.X[i, j])}."
            )
        case "gradient":
            return f"Average the {len(step.y)} numbers above it."
    parts = number(step.beta[j], 5), exact(step.alpha), factor(step.gradient[j])
    return "The old one, less α times its gradient: {} − {} × {}.".format(*parts)


def on_the_table(
    problem: Problem, step: WorkedStep, cells: list[Cell], marks: dict[Cell, Slip]
) -> Verdict:
    """On the first cell that is wrong, or else on the first that is empty."""
    if wrong := next((cell for cell, slip in marks.items() if slip is not Slip.NONE), None):
        why = f"{_SLIPS.get(marks[wrong], '')} {how_to_find(problem, step, wrong)}".strip()
        return "caution", f"Look again at {cell_name(problem, wrong)}", why
    if empty := next((cell for cell in cells if cell not in marks), None):
        is_first = all(cell.part != empty.part for cell in marks)  # later ones she finds alone
        help = how_to_find(problem, step, empty) if is_first else "Right so far."
        return "plain", f"Next: {cell_name(problem, empty)}", help
    return "good", "Every number is right", ""


def on_the_loop(attempt: Attempt, lines: list[Line], problem: Problem) -> Verdict:
    if attempt.too_early is not None:
        needed = lines[attempt.too_early].needs
        told = f"It uses {needed}, which no line above it has made."
        return "caution", f"Python would stop at line {attempt.too_early + 1}", told
    if attempt.is_right:
        first, last = (number(cost, 4) for cost in attempt.costs[[0, -1]])
        return "good", "That is gradient descent", f"Its cost goes from {first} to {last}."
    effects = " ".join(BUG_EFFECTS[name] for name in attempt.mistakes)
    return "caution", advice(Mistake(attempt.mistakes), problem)[0], effects
