"""Check a student's own iterations, and name every known mistake that reproduces them."""

from typing import Any

import numpy as np
import pandas as pd

from gd_core.errors import DataError
from gd_core.methods import Method, method_asked_for
from gd_core.problem.problem import Problem, require_problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.blocks import Block, Column, blocks_of
from gd_core.teaching.checking.claims import Kind, written_as
from gd_core.teaching.checking.findings import Diagnosis, Doubt
from gd_core.teaching.checking.gradient_function import GradientFunction, check_functions
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.labels import Hint, Label, label_of, plain_words
from gd_core.teaching.checking.printout import lines_of
from gd_core.teaching.checking.verdicts import of_blocks, withheld
from gd_core.theory.start import Start, starting_point


def diagnose(
    problem: Problem,
    alpha: float | None = None,
    betas: Any = None,
    costs: Any = None,
    start: Start = None,
    method: str | Method | None = None,
    *,
    decay: float | None = None,
    shuffle: bool | None = None,
    seed: int = 0,
    gradient: GradientFunction | None = None,
    cost: GradientFunction | None = None,
    **options: float,
) -> Diagnosis:
    """`betas` (in the scaled space) or `costs`: arrays, or the text that was printed.

    Text is searched for both, whichever it was given as. Nothing in it is ever run as code.
    Unless `shuffle` says which, rows are tried in the table's order and as `descend` draws them.
    `gradient` and `cost` check functions of your own instead: f(X, y, beta) or f(X, y, w, b).
    """
    require_problem(problem, "diagnose")
    both = {Kind.COEFFICIENT: betas, Kind.COST: costs}
    given = {kind: one for kind, one in both.items() if one is not None}
    if bool(given) == (gradient is not None or cost is not None):
        raise DataError("Give betas or costs, or else a gradient or cost function.")
    if given and alpha is None:
        raise DataError("Give alpha, the learning rate that made those numbers.")
    plan = Plan(method_asked_for(method, **options), alpha=alpha, decay=decay, seed=seed)
    plan = plan.but(start=starting_point(problem, start, seed), shuffle=bool(shuffle))
    if not given:
        return check_functions(plan, problem, cost, gradient)
    blocks = []
    for kind, one in given.items():
        blocks += _printed(one, problem) if isinstance(one, str) else [_array(one, kind, problem)]
    if shuffle is not None or not plan.method.samples_rows(problem):
        return of_blocks(Judge(plan, problem), blocks)
    tried = []
    for is_shuffled in (False, True):
        tried.append(found := of_blocks(Judge(plan.but(shuffle=is_shuffled), problem), blocks))
        if found.correct or found.explanations or found.rival:
            return found
    return tried[0] if tried[0].first_wrong is None else withheld(tried[0], Doubt.ORDER)


def check_paste(plan: Plan, problem: Problem, text: str) -> Diagnosis:
    return of_blocks(Judge(plan, problem), _printed(text, problem))


def _printed(text: str, problem: Problem) -> list[Block]:
    if blocks := blocks_of(lines_of(text, problem.parameter_names), problem.n_parameters):
        return blocks
    raise DataError("There are no numbers in that.")


def _array(given: Any, kind: Kind, problem: Problem) -> Block:
    """The shortest text that gives a float is the precision that it was typed to."""
    try:
        rows = np.atleast_1d(np.asarray(given))
        cells = [written_as(str(value).removesuffix(".0")) for value in rows.ravel()]
        assert cells
    except (TypeError, ValueError, AssertionError):
        raise DataError("Give a list of numbers, or the text that was printed.") from None
    p, hint = problem.n_parameters, Hint[kind.name]
    width = 1 if kind is Kind.COST else rows[0].size
    if width == 1 and kind is Kind.COEFFICIENT:
        width = p if not len(cells) % p else len(cells)
    labels = [Label("", hint)] * width
    if width > p and isinstance(given, pd.DataFrame):  # it holds more than β, so its names count
        labels = [label_of(plain_words(str(name).lower()), None, True) for name in given.columns]
    columns = [Column(cells[j::width], label) for j, label in enumerate(labels)]
    counters = [one for one in columns if one.label.hint is Hint.COUNTER]
    columns = [one for one in columns if one not in counters]
    if not columns:
        raise DataError("That table holds only iteration counts.")
    is_plain = kind is Kind.COST or width in (p, p - problem.intercept)
    return Block(columns, counters, kind if is_plain else None)
