"""Why each error is multiplied by its x: the chain rule, on one row and one coefficient."""

from dataclasses import dataclass, replace

import numpy as np

from gd_core.arrays import Floats
from gd_core.running.plan import Plan
from gd_core.teaching.worked import (
    check_gradient,
    nudged_costs,
    row_slopes,
    telling_cell,
    work_step,
)
from gd_view.worked import notation as n
from gd_view.worked.loop import loop_lines
from gd_view.worked.notation import Notation, error, fraction, letter, times, y_hat

LONGEST_SUM = 45  # characters; of a longer one, only this row's term is written


@dataclass(frozen=True)
class Reason:
    words: str  # all three are markup
    formula: str
    numbers: str


def count_of_reasons(has_ridge: bool) -> int:
    return 7 + has_ridge


def reasons(hers: Notation, at: Floats) -> list[Reason]:
    """For the gradient of the whole table, at these coefficients."""
    problem = hers.problem
    step = work_step(Plan(), problem, 1, at, at)
    i, j = telling_cell(problem, step)
    row, k, beta = i + 1, hers.index(j), hers.coefficient(j)
    e, x, its_x = error(row), letter("x", f"{row},{k}"), step.X[i, j]
    by_error, by_beta = row_slopes(step, i, j)
    rest = " + ⋯" * (problem.n_parameters > j + 1)
    prediction = f"{hers.coefficient(0)} + " * (j > 0) + f"{beta}{x}{rest}"
    rows, count = letter("n"), f"{problem.n_rows:,}"
    column = f"{n.OVER_ROWS} {letter('x', f'i{k}')}{error('i')}"
    products = hers.dot(list(step.X[:, j]), list(step.errors), "error", step.is_cut)
    if sum(len(hers.plain(value)) + 2 for value in (*step.X[:, j], *step.errors)) > LONGEST_SUM:
        products = hers.dot([its_x], [step.errors[i]], "error", problem.n_rows > 1)
    half = " The 2 cancels." * problem.cost.startswith("half")
    squares = f"{n.J} = " * (not problem.ridge)
    squares += times(hers.of_cost(rows), f"{n.OVER_ROWS} {error('i')}²")
    plain = work_step(Plan(), problem.unpenalised, 1, at, at) if problem.ridge else step
    _, nudged, nudges = check_gradient(problem, at)
    above, below = nudged_costs(problem, at, np.diag(nudges)[j])
    # Dividing by 2h magnifies the rounding of the two costs.
    finer = replace(hers, decimals=hers.decimals + 1 + max(0, round(-np.log10(nudges[j]))))
    h, matrix = letter("h"), f"{n.X_TURNED}{error()}"
    matrix += f" + {n.LAMBDA}{hers.penalised}" * bool(problem.ridge)
    code = [one.code for one in loop_lines(problem, Plan(), hers.symbol) if one.step == "gradient"]
    ridge = Reason(
        f"Ridge adds {n.LAMBDA}{beta}² beside the squared errors, and so its own slope.",
        f"{hers.slope(j)} = {times(hers.of_gradient(rows), f'{column} + {n.LAMBDA}{beta}', True)}",
        times(
            hers.of_gradient(count),
            f"{hers.value(step.error_sums[j], 'gradient')} + {n.setting(step.ridge)}×"
            f"{hers.operand(step.beta[j], 'beta')}",
            True,
        )
        + f" {hers.gives(step.gradient[j], 'gradient')}",
    )
    return [
        Reason(
            f"Take just row {row}, and just {beta}, the coefficient of {hers.name(j)}.",
            f"{e} = {prediction} − {letter('y', row)}",
            f"{y_hat(row)} − {letter('y', row)} = "
            f"{hers.value(step.predictions[i], 'prediction')} − "
            f"{hers.operand(step.y[i])} {hers.gives(step.errors[i], 'error')}",
        ),
        Reason(
            f"Add 1 to {beta}, and this error changes by its {letter('x')}.",
            f"{fraction(f'∂{e}', f'∂{beta}')} = {x}",
            f"{x} {hers.gives(its_x)}",
        ),
        Reason(
            "The cost counts the error's square. A square's slope is twice the number.",
            f"{fraction(f'∂{e}²', f'∂{e}')} = 2{e}",
            f"2×{hers.operand(step.errors[i], 'error')} {hers.gives(by_error)}",
        ),
        Reason(
            f"The chain rule multiplies the two. <strong>That is why each error is multiplied "
            f"by its {letter('x')}.</strong>",
            f"{fraction(f'∂{e}²', f'∂{beta}')} = {x} × 2{e}",
            f"{hers.operand(its_x)}×{hers.operand(by_error)} {hers.gives(by_beta)}",
        ),
        Reason(
            f"{squares} adds up the rows, so their slopes add too.{half}",
            f"{hers.slope(j) + ' = ' if not problem.ridge else ''}"
            f"{times(hers.of_gradient(rows), column)}",
            f"{times(hers.of_gradient(count), products, True)} "
            f"{hers.gives(plain.gradient[j], 'gradient')}",
        ),
        *[ridge] * bool(problem.ridge),
        Reason(
            f"Check it without calculus: nudge {beta} each way by {h} = {n.setting(nudges[j])}.",
            fraction(f"{n.J}({beta} + {h}) − {n.J}({beta} − {h})", f"2{h}"),
            fraction(f"{finer.plain(above)} − {finer.plain(below)}", n.setting(2 * nudges[j]))
            + f" {hers.gives(nudged[j], 'gradient')}",
        ),
        Reason(
            f"Each coefficient does the same with its own column, and "
            f"{n.X_TURNED}{error()} does them all at once.",
            f"{n.GRADIENT} = {times(hers.of_gradient(rows), matrix, bool(problem.ridge))}",
            "".join(map(n.code, code)),
        ),
    ]


def reasons_markup(every: list[Reason], count: int) -> str:
    """The first `count` of them, the last one lit."""
    current = ' aria-current="step"'
    items = "".join(
        f'<li{current * (place == count)}><p>{one.words}</p><p class="gd-maths">{one.formula}</p>'
        f'<p class="gd-maths">{one.numbers}</p></li>'
        for place, one in enumerate(every[:count], 1)
    )
    return f'<ol class="gd-reasons" style="--gd-lines:{len(every)}">{items}</ol>'
