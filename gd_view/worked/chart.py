"""The iteration as a picture: each row's prediction beside its truth, and the cost so far.

Places are percentages, so the picture fills any box while its words keep their size.
"""

from collections.abc import Callable, Sequence
from decimal import ROUND_DOWN, Context
from html import escape
from itertools import pairwise

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.teaching.worked import WorkedStep
from gd_core.theory.rounding import shown_costs
from gd_view.wording.numbers import number
from gd_view.worked import notation as n
from gd_view.worked.notation import Notation
from gd_view.worked.steps import Beat

MOST_DOTS, LEAST_ITERATIONS = 30, 4
Scale = Callable[[float], str]


def chart_markup(hers: Notation, step: WorkedStep, beat: Beat, steps: Ints, costs: Floats) -> str:
    """`costs` are the whole table's after these `steps`, which end where this step begins."""
    some = slice(0, -1, 1 + len(steps) // MOST_DOTS)
    every = [
        *zip(steps[some].tolist(), shown_costs(hers.problem, costs[some]).tolist(), strict=True)
    ]
    every += [(step.iteration - 1, step.cost), (step.iteration, step.next_cost)]
    return _rows(hers, step, beat) + _costs(hers, step, beat, every)


def _scale(low: float, high: float, first: float, last: float) -> Scale:
    return lambda value: f"{first + (last - first) * (value - low) / (high - low or 1):.2f}%"


def _ticks(place: Scale, furthest: float) -> dict[str, str]:
    """Zero, and a round number on the way to the furthest value."""
    rounded = float(Context(1, ROUND_DOWN).create_decimal(f"{furthest:.12g}"))
    return {place(value): number(value) for value in (0, rounded)}


def _line(x1: str, y1: str, x2: str, y2: str, kind: str, more: str = "") -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" class="{kind}"{more}/>'


def _dot(x: str, y: str, kind: str, more: str = "", radius: float = 5) -> str:
    return f'<circle cx="{x}" cy="{y}" r="{radius}" class="{kind}"{more}/>'


def _figure(
    title: str,
    said: str,
    marks: Sequence[str],
    across: dict[str, str],
    up: dict[str, str],
    axis: str,
) -> str:
    grid = [_line("0", y, "100%", y, "gd-rule") for y in up]
    words = [f'<text x="-5" y="{y}" dy="0.3em" text-anchor="end">{v}</text>' for y, v in up.items()]
    words += [
        f'<text x="{x}" y="100%" dy="0.9em" text-anchor="middle">{value}</text>'
        for x, value in across.items()
    ]
    words.append(f'<text x="50%" y="100%" dy="1.9em" text-anchor="middle">{axis}</text>')
    return (
        f'<figure style="--gd-letters:{max(map(len, up.values()))}">'
        f'<figcaption class="gd-maths">{title}</figcaption><div><svg role="img" '
        f'aria-label="{escape(said)}">{"".join([*grid, *words, *marks])}</svg></div></figure>'
    )


def _rows(hers: Notation, step: WorkedStep, beat: Beat) -> str:
    values = np.concatenate([[0], step.y, step.predictions, step.next_predictions])
    low, high, count = values.min(), values.max(), len(step.y)
    x, y = _scale(-0.5, count - 0.5, 0, 100), _scale(low, high, 96, 4)
    marks, said = [], []
    for i, (truth, predicted) in enumerate(zip(step.y, step.predictions, strict=True)):
        said.append(f"Row {step.rows[i] + 1:,}: truth {hers.plain(truth)}")
        if beat >= Beat.ERRORS:
            mark = f' data-mark="error-{i}"'
            marks.append(_line(x(i), y(truth), x(i), y(predicted), "gd-gap gd-of-error", mark))
        marks.append(_dot(x(i), y(truth), "gd-ring gd-of-data", f' data-mark="y-{i}"', 8))
        if beat >= Beat.PREDICT:
            said[-1] += f", prediction {hers.plain(predicted)}"
            mark = f' data-mark="prediction-{i}"'
            marks.append(_dot(x(i), y(predicted), "gd-of-prediction", mark))
        if beat >= Beat.UPDATE:
            said[-1] += f", next prediction {hers.plain(step.next_predictions[i])}"
            moved = f' style="--gd-from:{y(predicted)}"' * (beat is Beat.UPDATE)
            marks.append(_dot(x(i), y(step.next_predictions[i]), "gd-ring gd-of-prediction", moved))
    keys = [(Beat.START, f"○&thinsp;{n.letter('y')}")]
    keys.append((Beat.PREDICT, n.coloured("prediction", f"●&thinsp;{n.y_hat()}")))
    keys.append((Beat.ERRORS, n.coloured("error", f"<strong>|</strong>&thinsp;{n.error()}")))
    keys.append((Beat.UPDATE, n.coloured("prediction", f"○&thinsp;next {n.y_hat()}")))
    named = range(count) if count <= 6 else (0, count - 1)
    return _figure(
        "&ensp;".join(key for first, key in keys if beat >= first),
        f"Predictions beside the truth. {'. '.join(said)}.",
        marks,
        {x(i): f"{step.rows[i] + 1:,}" for i in named},
        _ticks(y, max(low, high, key=abs)),
        f"first {count} rows" if step.is_cut else "row",
    )


def _costs(hers: Notation, step: WorkedStep, beat: Beat, every: list[tuple[int, float]]) -> str:
    last, high = max(step.iteration, LEAST_ITERATIONS), max(cost for _, cost in every)
    x, y = _scale(0, last, 6, 88), _scale(0, high, 96, 4)
    is_known = beat >= Beat.COST or step.iteration > 1
    known = every if beat >= Beat.UPDATE else every[:-1] if is_known else []
    places = [(x(t), y(cost)) for t, cost in known]
    marks = [_line(*a, *b, "gd-of-data") for a, b in pairwise(places)]
    marks += [_dot(*place, "gd-of-data", radius=2.5) for place in places[:-1]]
    title = f"cost {n.J}" if len(step.rows) == hers.problem.n_rows else f"all rows' {n.J}"
    said = "The cost is not worked out yet."
    if known:
        moved = f' style="--gd-from:{places[-2][1]}"' if beat is Beat.UPDATE else ""
        marks.append(_dot(*places[-1], "gd-of-data", moved))
        title += f" {hers.gives(known[-1][1])}"
        ends = dict([known[0], *known[-2:]]).items()
        told = ", ".join(f"{hers.plain(cost)} at iteration {t:,}" for t, cost in ends)
        said = f"The cost of the whole table: {told}."
    ticks = range(last + 1) if last <= 6 else (0, last)
    up = _ticks(y, high if known else 0)
    return _figure(title, said, marks, {x(t): f"{t:,}" for t in ticks}, up, "iteration")
