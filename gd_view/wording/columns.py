"""What there is to say about the chosen columns."""

from collections.abc import Sequence

import numpy as np

from gd_core import Problem
from gd_core.analysis.influence import Influence
from gd_core.phrases import counted, listed, quoted, short
from gd_core.theory.causes import correlations, dependent_terms
from gd_view.wording.numbers import number, told_apart


def rows_used(problem: Problem) -> str:
    parts = [f"{counted(problem.n_rows, 'row')} used"]
    if problem.test_rows is not None:
        parts.append(f"{len(problem.test_rows):,} held out for testing")
    if problem.design.dropped_rows:
        kinds = "missing or undefined" if problem.design.undefined else "missing or infinite"
        parts.append(f"{problem.design.dropped_rows:,} dropped for {kinds} values")
    text = ", ".join(parts) + "."
    for name, count in problem.design.undefined.items():
        domain = problem.design.formulas[name].domain
        text += f" {quoted(name)} needs {domain}, and has none in {counted(count, 'row')}."
    if problem.design.constant:
        text += f" Left out as constant: {listed(map(quoted, problem.design.constant))}."
    return text


def influence_sentence(row: int, cells: Sequence[object], found: Influence) -> str:
    shown = [short(f"{cell:.10g}" if isinstance(cell, float) else cell, 20) for cell in cells[:4]]
    what = f"slope of {quoted(found.term)}" if found.term else "intercept"
    return (
        f"Row {row:,} of the table ({', '.join(shown + ['…'] * (len(cells) > 4))}) changes the fit "
        f"by itself: the least-squares {what} is {number(found.with_it)} with it, and "
        f"{number(found.without_it)} without."
    )


def baselines(problem: Problem) -> list[str]:
    design = problem.design
    return [
        f"{quoted(name)} is a category: {quoted(levels[0])} is the baseline, and each other level "
        "gets a column of 0s and 1s."
        for name, levels in design.levels.items()
        if name in design.features
    ]


def dependence(problem: Problem) -> str:
    """Empty if the coefficients are unique."""
    if problem.bowl.is_unique:
        return ""
    if problem.n_rows < problem.n_parameters:
        why = f"{problem.n_rows} rows cannot settle {problem.n_parameters} coefficients"
    else:
        names = listed(quoted(problem.design.names[j]) for j in dependent_terms(problem))
        why = f"{names} are dependent: one follows exactly from the rest"
    return f"{why}, so the coefficients are not unique. The fitted values still are."


def ranges_sentence(problem: Problem) -> str:
    summary, names = problem.summary, problem.design.names
    widths = (summary.maximum - summary.minimum)[:-1]
    wide, narrow = int(widths.argmax()), int(widths.argmin())
    if len(names) == 1:
        ones = ", beside the intercept's column of ones" if problem.intercept else ""
        return (
            f"{quoted(names[0])} runs from {number(summary.minimum[0])} to "
            f"{number(summary.maximum[0])}{ones}."
        )
    if summary.is_constant[narrow]:
        return f"{quoted(names[narrow])} is {number(summary.minimum[narrow])} in every row."
    ratio = widths[wide] / widths[narrow]
    if ratio < 3:
        return "The features span similar ranges, so one learning rate can suit them all."
    return (
        f"{quoted(names[wide])} spans {number(ratio)} times the range of {quoted(names[narrow])}. "
        "Unscaled, a step that is safe for one barely moves the other."
    )


def target_sentence(problem: Problem) -> str:
    with_target = correlations(problem)[:-1, -1]
    best = int(abs(with_target).argmax())
    value = float(with_target[best])
    return (
        f"On its own, {quoted(problem.design.names[best])} says most about "
        f"{quoted(problem.design.target)}: their correlation is "
        f"{correlation(value) if abs(value) > 0.99 else number(value, 2)}."
    )


def correlation_sentence(problem: Problem) -> str:
    if len(problem.design.terms) == 1:
        return target_sentence(problem)
    between = np.triu(correlations(problem)[:-1, :-1], 1)
    first, second = np.unravel_index(abs(between).argmax(), between.shape)
    strongest = float(between[first, second])
    if abs(strongest) < 0.3:
        return "No two features move together much: every correlation between them is below 0.3."
    names = listed(quoted(problem.design.names[j]) for j in (first, second))
    return (
        f"{names} move together most (correlation {correlation(strongest)}). "
        "The nearer that is to ±1, the narrower the valley, under any scaling."
    )


def correlation(value: float) -> str:
    """Never rounded to 1 unless it is 1."""
    return ("−" if value < 0 else "") + told_apart(round(abs(value), 12), 1)
