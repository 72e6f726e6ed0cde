"""For each number of an iteration: the sum that gives it, and the numbers that go into that."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape

from gd_core.phrases import counted, quoted
from gd_core.teaching.worked import WorkedStep, first_rows, telling_cell
from gd_view.wording import labels
from gd_view.worked import notation as n
from gd_view.worked.notation import Notation, error, letter, times, velocity, y_hat
from gd_view.worked.steps import Beat
from gd_view.worked.tex import course_of_cost

# What each convention does with a column's sum.
_THEN = {
    "half-mse": " and divided by the number of rows.",
    "mse": ", doubled and divided by the number of rows.",
    "half-sse": " over the rows.",
    "sse": " and doubled.",
}


@dataclass(frozen=True)
class Sum:
    beat: Beat  # from which its number is on show
    words: str  # both are markup
    working: str
    parts: list[str] = field(default_factory=list)  # the cells that it is made from


def sums_of(hers: Notation, step: WorkedStep) -> dict[str, Sum]:
    """By cell: "x-0-1" is X's first row and second column, and "error-0" that row's error."""
    return dict([*_of_rows(hers, step), ("cost", _cost(hers, step)), *_of_columns(hers, step)])


def opening(hers: Notation, step: WorkedStep, beat: Beat, sums: dict[str, Sum]) -> tuple[str, Sum]:
    """The cell that is lit until another is pointed at, if any, and what is said."""
    i, j = telling_cell(hers.problem, step)
    cells = {
        Beat.PREDICT: f"prediction-{i}",
        Beat.ERRORS: f"error-{i}",
        Beat.COST: "cost",
        Beat.SUMS: f"sum-{j}",
        Beat.GRADIENT: f"gradient-{j}",
        Beat.UPDATE: f"next-{j}",
    }
    if beat in cells:
        return cells[beat], sums[cells[beat]]
    return "", _start(hers, step) if beat is Beat.START else _repeat(hers, step)


def _start(hers: Notation, step: WorkedStep) -> Sum:
    problem = hers.problem
    ones = "a column of ones for the intercept, then " * problem.intercept
    scaled = "" if problem.scaling == "none" else "scaled "
    b = f" {hers.vector} holds {hers.coefficient(0)} first." * hers.has_b
    words = f"{n.X} holds {ones}the {scaled}features.{b}{_rows_used(hers, step)}"
    hint = "Point at a number, or tap it, to see where it comes from."
    return Sum(Beat.START, words, f"<small>{hint}</small>")


def _repeat(hers: Notation, step: WorkedStep) -> Sum:
    went = course_of_cost(step)
    whole = " of the whole table" * (len(step.rows) < hers.problem.n_rows)
    return Sum(
        Beat.REPEAT,
        f"Go round again with the new {hers.vector}.",
        f"The cost {n.J}{whole} {went} from {hers.plain(step.cost)} to "
        f"{hers.plain(step.next_cost)}.",
    )


def _rows_used(hers: Notation, step: WorkedStep) -> str:
    first, last = step.rows.start + 1, step.rows.stop
    if len(step.rows) == hers.problem.n_rows:
        return ""
    rows = f"row {last:,}" if first == last else f"rows {first:,} to {last:,}"
    return f" This step uses {rows} alone."


def _of_rows(hers: Notation, step: WorkedStep) -> Iterator[tuple[str, Sum]]:
    raw, target = first_rows(hers.problem, step.rows), escape(quoted(hers.problem.design.target))
    for i, (xs, y) in enumerate(zip(step.X, step.y, strict=True)):
        row, predicted = step.rows[i] + 1, step.predictions[i]
        for j in hers.shown:
            yield f"x-{i}-{j}", _x(hers, row, j, xs[j], raw[i, j - hers.problem.intercept])
        truth = f"{letter('y', row)} {hers.gives(y)}"
        yield f"y-{i}", Sum(Beat.START, f"The true {target} of row {row:,}.", truth)
        products = hers.dot(list(xs[: hers.most]), list(step.beta), "beta", hers.has_more_columns)
        prediction = Sum(
            Beat.PREDICT,
            f"Multiply each number in row {row:,} by its coefficient, and add."
            + _rows_used(hers, step),
            f"{y_hat(row)} = {products} {hers.gives(predicted, 'prediction')}",
            [cell for j in hers.shown for cell in (f"x-{i}-{j}", f"beta-{j}")],
        )
        yield f"prediction-{i}", prediction
        difference = Sum(
            Beat.ERRORS,
            "The error is the prediction minus the truth, in that order.",
            f"{error(row)} = {hers.value(predicted, 'prediction')} − {hers.operand(y)} "
            f"{hers.gives(step.errors[i], 'error')}",
            [f"prediction-{i}", f"y-{i}"],
        )
        yield f"error-{i}", difference


def _x(hers: Notation, row: int, j: int, value: float, raw: float) -> Sum:
    problem, x = hers.problem, letter("x", f"{row},{hers.index(j)}")
    if not hers.index(j):
        return Sum(Beat.START, "Every row has a 1, which multiplies the intercept.", f"{x} = 1")
    words = f"Row {row:,} of {hers.name(j)}"
    if problem.scaling == "none":
        return Sum(Beat.START, f"{words}.", f"{x} {hers.gives(value)}")
    centre, spread = (
        one[j - problem.intercept] for one in (problem.scaler.centre, problem.scaler.spread)
    )
    shifted = f"({hers.value(raw)} − {hers.operand(centre)})" if problem.intercept else None
    return Sum(
        Beat.START,
        f"{words}, scaled as {labels.scaling_formula(problem.scaling, problem.intercept)}.",
        f"{x} = {shifted or hers.value(raw)} / {hers.value(spread)} {hers.gives(value)}",
    )


def _over_rows(step: WorkedStep) -> str:
    return f" over all {counted(len(step.rows), 'row')}" if step.is_cut else ""


def _cost(hers: Notation, step: WorkedStep) -> Sum:
    total = n.added((f"{hers.operand(e, 'error')}²" for e in step.errors), step.is_cut)
    words = f"The cost squares the errors and adds them{_over_rows(step)}."
    parts = [f"error-{i}" for i in range(len(step.y))]
    if step.ridge:
        total += f" + {n.setting(step.ridge)}×{hers.value(step.squared_slopes, 'beta')}"
        words += " Ridge adds the sum of the squared slopes, weighted."
        parts += [f"beta-{j}" for j in hers.shown if hers.index(j)]
    if len(step.rows) < hers.problem.n_rows:
        words += f" Over the whole table it is {hers.plain(step.cost)}."
    working = times(hers.of_cost(f"{len(step.rows):,}"), total, True)
    return Sum(Beat.COST, words, f"{n.J} = {working} {hers.gives(step.step_cost)}", parts)


def _of_columns(hers: Notation, step: WorkedStep) -> Iterator[tuple[str, Sum]]:
    origin = "the start" if step.iteration == 1 else f"iteration {step.iteration - 1:,}"
    for j in hers.shown:
        beta, total = hers.coefficient(j), step.error_sums[j]
        about = f"The coefficient of {hers.name(j)}" if hers.index(j) else "The intercept"
        given = f"{beta} {hers.gives(step.beta[j], 'beta')}"
        yield f"beta-{j}", Sum(Beat.START, f"{about}, from {origin}.", given)
        column = [cell for i in range(len(step.y)) for cell in (f"x-{i}-{j}", f"error-{i}")]
        products = hers.dot(list(step.X[:, j]), list(step.errors), "error", step.is_cut)
        own = f"its row's {hers.name(j)}" if hers.index(j) else "its row's 1"
        added = Sum(
            Beat.SUMS,
            f"Multiply each error by {own}, and add{_over_rows(step)}.",
            f"{n.OVER_ROWS} {letter('x', f'i{hers.index(j)}')}{error('i')} = {products} "
            f"{hers.gives(total, 'gradient')}",
            column,
        )
        yield f"sum-{j}", added
        yield f"gradient-{j}", _gradient(hers, step, j, products, column)
        if step.momentum:
            kept = Sum(
                Beat.UPDATE,
                f"The velocity keeps the share {n.MU} of itself, and gains the gradient.",
                f"{velocity(hers.index(j))} ← {n.setting(step.momentum)}×"
                f"{hers.operand(step.velocity[j], 'gradient')} + "
                f"{hers.operand(step.gradient[j], 'gradient')} "
                f"{hers.gives(step.next_velocity[j], 'gradient')}",
                [f"gradient-{j}"],
            )
            yield f"velocity-{j}", kept
        yield f"next-{j}", _update(hers, step, j)


def _gradient(hers: Notation, step: WorkedStep, j: int, products: str, column: list[str]) -> Sum:
    factor, total = hers.of_gradient(f"{len(step.rows):,}"), step.error_sums[j]
    words = f"How steeply the cost rises with {hers.coefficient(j)}: each error times its x, added"
    words += _THEN[hers.problem.cost]
    parts, pull = [*column, f"sum-{j}"], ""
    if step.ridge and hers.index(j):
        pull = f" + {n.setting(step.ridge)}×{hers.operand(step.beta[j], 'beta')}"
        words += " Ridge adds a pull towards 0."
        parts.append(f"beta-{j}")
    forms = [times(factor, products + pull, True)] if len(step.y) <= 5 and not step.is_cut else []
    if factor or pull or not forms:
        forms.append(times(factor, hers.value(total, "gradient") + pull, True))
    working = f"{hers.slope(j)} = {' = '.join(forms)} {hers.gives(step.gradient[j], 'gradient')}"
    return Sum(Beat.GRADIENT, words, working, parts)


def _update(hers: Notation, step: WorkedStep, j: int) -> Sum:
    along = "velocity" if step.momentum else "gradient"
    words = f"Every coefficient steps against its {along}, {n.ALPHA} times as far."
    if step.decay:
        words += (
            f" Here {n.ALPHA} is {n.setting(step.first_alpha)} / "
            f"(1 + {step.iteration - 1:,}/{n.setting(step.decay)})."
        )
    return Sum(
        Beat.UPDATE,
        words,
        f"{hers.coefficient(j)} ← {hers.value(step.beta[j], 'beta')} − {n.setting(step.alpha)}×"
        f"{hers.operand(step.next_velocity[j], 'gradient')} "
        + hers.gives(step.next_beta[j], "beta"),
        [f"beta-{j}", f"{along}-{j}"],
    )
