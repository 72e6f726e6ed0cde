"""A chart in words and numbers, for whoever cannot see it or wants to check it.

Both come from the run, never from the traces, which are clipped and squeezed to fit.
"""

from collections.abc import Callable, Sequence

import numpy as np

from gd_core import Problem, Run
from gd_core.arrays import Floats, Ints
from gd_core.phrases import counted, short
from gd_core.theory.rounding import shown_betas, zero_if_rounding
from gd_view.charts.figure import Figure
from gd_view.charts.runner import Runner
from gd_view.wording import labels
from gd_view.wording.numbers import number

Columns = dict[str, Floats]
_FIRST, _LATER = 4, 8  # rows of a run's table


def some_of(count: int) -> Ints:
    """Positions in a sequence: the first few, then ever further apart, and the last."""
    if count <= _FIRST + _LATER:
        return np.arange(count)
    later = np.geomspace(_FIRST, count - 1, _LATER).round().astype(np.int64)
    return np.union1d(np.arange(_FIRST), later)


def from_to(columns: Columns) -> str:
    def course(values: Floats) -> str:
        first, last = (number(float(value), 4) for value in values[[0, -1]])
        return f"is {first}" if len(values) == 1 else f"goes from {first} to {last}"

    return "; ".join(f"{name} {course(values)}" for name, values in columns.items())


def describe_runs(
    figure: Figure, runners: Sequence[Runner], at: Callable[[Run, Ints], Columns], more: str = ""
) -> Figure:
    """`at` gives the same quantities for each run, at some entries of its history."""
    told, names, parts = [], [], []
    for runner in runners:
        run, entries = runner.run, some_of(len(runner.run.steps))
        columns = at(run, entries)
        when = f"in {counted(run.iterations, 'iteration')}" if run.iterations else "at the start"
        lead = f"{runner.name}: {when}" if runner.name else when.capitalize()
        told.append(f"{lead}, {from_to(columns)}.")
        names += [runner.name] * len(entries)
        parts.append({"iteration": run.steps[entries] * 1.0} | columns)
    numbers = [(name, np.concatenate([part[name] for part in parts])) for name in parts[0]]
    runs = [("run", names)] if len(runners) > 1 else []
    return figure.describe(" ".join([*told, more]), *runs, *numbers)


def describe_coefficients(
    figure: Figure, runners: Sequence[Runner], which: Sequence[int], symbol: str
) -> Figure:
    first = runners[0].run
    problem, scaled = first.problem, labels.if_scaled(first.problem)
    names = [labels.coefficient(problem, j, symbol, 60) + scaled for j in which]

    def at(run: Run, entries: Ints) -> Columns:
        return dict(zip(names, run.shown(entries)[0][:, which].T, strict=True))

    best = shown_betas(problem, first.destination, np.inf)
    listed = ", ".join(number(float(best[j]), 4) for j in which)
    return describe_runs(figure, runners, at, f"The optimum is at {listed}.")


def describe_dots(figure: Figure, *columns: tuple[str, Floats], more: str = "") -> Figure:
    ranges = (
        f"{name} runs from {number(float(values.min()), 4)} to {number(float(values.max()), 4)}"
        for name, values in columns
    )
    count = counted(len(columns[0][1]), "dot")
    return figure.describe(f"{count}: {'; '.join(ranges)}. {more}", *columns)


def describe_fit(
    figure: Figure, problem: Problem, actual: Floats, predicted: Floats, model: str
) -> Figure:
    target, size = short(problem.design.target), float(abs(actual).max())
    with np.errstate(over="ignore"):
        miss = float(zero_if_rounding(abs(predicted - actual).mean(), size))
    return figure.describe(
        f"On the {counted(len(actual), 'row')} drawn, {model} misses {target} by {number(miss)} "
        "on average.",
        (f"actual {target}", actual),
        ("predicted", zero_if_rounding(predicted, size)),
    )
