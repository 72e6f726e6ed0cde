"""Check a student's own iterations, and name every known mistake that reproduces them."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from gd_core.errors import DataError
from gd_core.methods import Method, make_method
from gd_core.problem.problem import Problem, require_problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.blocks import Block, Column, blocks_of
from gd_core.teaching.checking.claims import Kind, Role, written_as
from gd_core.teaching.checking.evidence import Proposal
from gd_core.teaching.checking.findings import Diagnosis, ReadColumn
from gd_core.teaching.checking.gradient_function import GradientFunction, check_cost, check_gradient
from gd_core.teaching.checking.judge import Judge
from gd_core.teaching.checking.labels import FEATURE, Hint, Label, label_of, plain_words
from gd_core.teaching.checking.printout import lines_of
from gd_core.teaching.checking.search import Search
from gd_core.theory.start import Start, starting_point

SetRoles = Mapping[tuple[int, int], Role | None]  # by block and column; None ignores one


def diagnose(
    problem: Problem,
    alpha: float | None = None,
    betas: Any = None,
    costs: Any = None,
    start: Start = None,
    method: str | Method = "batch",
    *,
    decay: float | None = None,
    gradient: GradientFunction | None = None,
    cost: GradientFunction | None = None,
    **options: float,
) -> Diagnosis:
    """`betas` (in the scaled space) or `costs`: arrays, or the text that was printed.

    Text is searched for both, whichever it was given as. Nothing in it is ever run as code.
    Stochastic and mini-batch steps take the rows in the table's order.
    `gradient` and `cost` check functions of your own instead: f(X, y, beta) or f(X, y, w, b).
    """
    require_problem(problem, "diagnose")
    given = {
        kind: one
        for kind, one in {Kind.COEFFICIENT: betas, Kind.COST: costs}.items()
        if one is not None
    }
    if bool(given) == (gradient is not None or cost is not None):
        raise DataError("Give betas or costs, or else a gradient or cost function.")
    if given and alpha is None:
        raise DataError("Give alpha, the learning rate that made those numbers.")
    plan = Plan(make_method(method, **options), alpha=alpha, decay=decay)
    plan = plan.but(start=starting_point(problem, start))
    if not given:
        checks = (check_cost, cost), (check_gradient, gradient)
        found = [check(plan, problem, one) for check, one in checks if one is not None]
        checked = [one for each in found for one in each.checked]
        named = [one for each in found for one in each.explanations]
        return Diagnosis(checked, [], named, has_steps=False)
    blocks = []
    for kind, one in given.items():
        blocks += _printed(one, problem) if isinstance(one, str) else [_array(one, kind, problem)]
    return _check(Judge(plan, problem), blocks, {})


def check_paste(
    plan: Plan, problem: Problem, text: str, roles: SetRoles | None = None
) -> Diagnosis:
    return _check(Judge(plan, problem), _printed(text, problem), roles or {})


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
    columns = [
        Column(cells[j::width], label)
        for j, label in enumerate(labels)
        if label.hint is not Hint.COUNTER
    ]
    if not columns:
        raise DataError("That table holds only iteration counts.")
    is_plain = kind is Kind.COST or width in (p, p - problem.intercept)
    return Block(columns, [], [0] * (len(cells) // width), kind=kind if is_plain else None)


def _check(judge: Judge, blocks: list[Block], roles: SetRoles) -> Diagnosis:
    with np.errstate(all="ignore"):
        search = Search(judge)
        proposals = search.propose(blocks)
        chosen = [_set_roles(number, one, roles, judge) for number, one in enumerate(proposals)]
        if any(chosen):
            proposals = search.revise(proposals, chosen)
    claims = [claim for proposal in proposals for claim in proposal.claims()]
    columns = [
        one
        for number, proposal in enumerate(proposals)
        for one in _as_read(number, proposal, chosen[number], judge)
    ]
    passed_over = [
        cell.text for block in search.left_out for one in block.columns for cell in one.cells
    ]
    found = judge.diagnosis(
        claims, [text for one in columns for text in one.unplaced] + passed_over
    )
    # A fitted factor can match a few numbers by chance, so it must leave none unexplained.
    named = [m for m in found.explanations if not (found.unplaced and "wrong-factor" in m.names)]
    return replace(found, columns=columns, explanations=named)


def _set_roles(
    number: int, proposal: Proposal, roles: SetRoles, judge: Judge
) -> dict[int, Role | None]:
    """Those that the student chose, or that follow from the kind of array or from an overflow."""
    block, p = proposal.sheet.block, judge.right.problem.n_parameters
    chosen = {
        j: role for (own, j), role in roles.items() if own == number and j < len(block.columns)
    }
    width, known = len(block.columns), proposal.roles
    if (
        block.is_numbered
        and max(c.value for c in block.counters[0].cells) > judge.right.most_iterations
    ):
        raise DataError(f"The lab checks up to iteration {judge.right.most_iterations - 1:,} here.")
    has_overflowed = not np.isfinite(proposal.sheet.numbers.values).any()
    is_cost = block.kind is Kind.COST or all(one.label.hint is Hint.COST for one in block.columns)
    if len(known) < width and (block.kind or (has_overflowed and (is_cost or width == p))):
        places = range(width) if is_cost else range(p - width, p)
        usual = {
            j: Role(Kind.COST) if is_cost else Role(Kind.COEFFICIENT, place)
            for j, place in enumerate(places)
        }
        return usual | chosen
    return chosen


def _as_read(
    number: int, proposal: Proposal, chosen: Mapping[int, Role | None], judge: Judge
) -> Iterator[ReadColumn]:
    steps = {j: match.steps for match in proposal.matches for j in match.placing.columns}
    alpha, names, roles = (
        judge.right.plan.alpha,
        judge.right.problem.parameter_names,
        proposal.roles,
    )
    for j, column in enumerate(proposal.sheet.block.columns):
        label, cells = column.label, column.cells
        is_alpha = label.hint is Hint.UNKNOWN and all(cell.value == alpha for cell in cells)
        is_ignored = j not in roles and (j in chosen or label.hint is Hint.SETTING or is_alpha)
        unplaced = (
            []
            if is_ignored
            else [
                cell.text for row, cell in enumerate(cells) if j not in steps or steps[j][row] < 0
            ]
        )
        title = label.words + ("" if label.subscript is None else str(label.subscript))
        if label.words.endswith(FEATURE) and (label.subscript or 0) < len(names):
            title = names[label.subscript or 0]
        yield ReadColumn(
            (number, j), title, [cell.text for cell in cells], roles.get(j), is_ignored, unplaced
        )
