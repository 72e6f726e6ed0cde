"""The six steps, each with its formula and its lines of NumPy."""

from enum import IntEnum

from gd_core.running.plan import Plan
from gd_view.worked import notation as n
from gd_view.worked.loop import loop_lines
from gd_view.worked.notation import Notation, error, letter, times, velocity, y_hat

FORMS = {"matrix": "Matrices", "sums": "Sums"}  # of the formulas


class Beat(IntEnum):
    """One press of the clicker. Its number is a link's `stage`."""

    START = 1
    PREDICT = 2
    ERRORS = 3
    COST = 4
    SUMS = 5
    GRADIENT = 6
    UPDATE = 7
    REPEAT = 8

    @property
    def step(self) -> str:
        return {Beat.COST: "errors", Beat.SUMS: "gradient"}.get(self, self.name.lower())


def turned(iteration: int, beat: Beat, by: int) -> tuple[int, Beat]:
    """One press on or back. Only the first iteration has a start."""
    if by > 0 and beat is Beat.REPEAT:
        return iteration + 1, Beat.PREDICT
    if by < 0 and beat <= Beat.PREDICT and iteration > 1:
        return iteration - 1, Beat.REPEAT
    return iteration, Beat(max(beat + by, Beat.START))


def steps_markup(hers: Notation, plan: Plan, beat: Beat, as_sums: bool) -> str:
    """In the order of the code, so that the last column reads as the loop."""
    lines, formulas = loop_lines(hers.problem, plan, hers.symbol), _formulas(hers, plan, as_sums)
    items = []
    for step in dict.fromkeys(line.step for line in lines):
        own = [line for line in lines if line.step == step]
        current = ' aria-current="step"' * (step == beat.step)
        items.append(
            f'<tr class="{"gd-inside" * own[0].is_inside}"{current}><th scope="row">'
            f'<button data-stage="{Beat[step.upper()]:d}">{step.title()}</button></th>'
            f'<td class="gd-maths">{"".join(f"<div>{one}</div>" for one in formulas[step])}</td>'
            f"<td>{''.join(n.code(line.indented) for line in own)}</td></tr>"
        )
    return f'<table aria-label="The steps: formula and NumPy">{"".join(items)}</table>'


def _formulas(hers: Notation, plan: Plan, as_sums: bool) -> dict[str, list[str]]:
    problem, is_sampled = hers.problem, plan.method.samples_rows(hers.problem)
    i, j = ("i", "j") if as_sums else ("", "")
    beta = hers.coefficient(j) if as_sums else hers.vector
    count = letter("m" if is_sampled else "n")
    ridge = n.LAMBDA + (n.fraction(count, letter("n")) if is_sampled else "")
    x, with_b = letter("x", "ij"), as_sums and hers.has_b
    if as_sums:
        first = f"{hers.coefficient(0)} + " if problem.intercept else ""
        last = problem.n_parameters - 1
        slopes = [
            f"{hers.coefficient(k)}{letter('x', f'i{hers.index(k)}')}"
            for k in range(problem.intercept, last + 1)
        ]
        prediction = first + " + ".join(slopes if len(slopes) < 4 else [slopes[0], "⋯", slopes[-1]])
        squares, sums = f"{n.OVER_ROWS} {error(i)}²", f"{n.OVER_ROWS} {x}{error(i)}"
        penalty, pull = f"{n.OVER_COLUMNS} {beta}²", beta
    else:
        prediction = f"{n.X}{beta}"
        squares, sums = f"{error()}<sup>T</sup>{error()}", f"{n.X_TURNED}{error()}"
        penalty, pull = f"{beta}<sup>T</sup>{hers.penalised}", hers.penalised
    if problem.ridge:
        squares, sums = f"{squares} + {ridge} {penalty}", f"{sums} + {ridge} {pull}"
    slope, is_a_sum = hers.slope(j) if as_sums else n.GRADIENT, bool(problem.ridge)
    gradient = [f"{slope} = {times(hers.of_gradient(count), sums, is_a_sum)}"]
    if as_sums and problem.intercept and (with_b or problem.ridge):
        of_ones = times(hers.of_gradient(count), f"{n.OVER_ROWS} {error(i)}")
        gradient.append(f"{hers.slope(0)} = {of_ones}")
    elif problem.intercept and problem.ridge:
        gradient.append(f"<small>{letter('D')} puts 0 for the intercept</small>")
    start = f"{beta} = {'the start' if plan.first_beta(problem).any() else 0}"
    start = f"{hers.coefficient(0)}, {start}" if with_b else start
    update, along = [], slope
    if plan.decay:
        update.append(f"{n.ALPHA} = {letter('α', 0)} / (1 + {letter('t')}/{letter('τ')})")
    if any("velocity" in lines for lines in plan.method.script):
        start, along = f"{start}, {velocity(j)} = 0", velocity(j)
        update.append(f"{along} ← {n.MU}{along} + {slope}")
    update.append(f"{beta} ← {beta} − {n.ALPHA} {along}")
    start += (
        f",&emsp;{letter('α', 0) if plan.decay else n.ALPHA} = {n.setting(plan.alpha_on(problem))}"
    )
    if with_b:
        update[-1] += f", and {hers.coefficient(0)} alike"
    cost = f"{n.J} = {times(hers.of_cost(count), squares, is_a_sum)}"
    errors = f"{error(i)} = {y_hat(i)} − {letter('y', i)}"
    return {
        "start": [start],
        "repeat": [f"{letter('t')} = 0, 1, 2, …", *[f"take the next {count} rows"] * is_sampled],
        "predict": [f"{y_hat(i)} = {prediction}"],
        "errors": [errors, cost] if problem.ridge else [f"{errors},&emsp;{cost}"],
        "gradient": gradient,
        "update": update,
    }
