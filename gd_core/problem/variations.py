"""A problem changed on purpose, for a comparison."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.problem.design import MAX_COLUMNS, finish_design, summarise_rows
from gd_core.problem.formulas import formula_of
from gd_core.problem.model import Model
from gd_core.problem.powers import with_basis
from gd_core.problem.problem import Problem
from gd_core.problem.rows import Derived, EncodedColumn, Term

TWIN_CORRELATION = 0.99  # at least
OUTLIER_RANGES = 20


def same_model(beta: Floats, source: Problem, other: Problem) -> Floats:
    """The coefficients that make, under the other problem's scaling, the same predictions."""
    model = Model.from_beta(source, beta)
    slopes = model.coef.to_numpy(np.float64)
    scaled = slopes * other.scaler.spread
    intercept = model.intercept + slopes @ other.scaler.centre
    return np.append(intercept, scaled) if other.intercept else scaled


def with_copied_term(problem: Problem) -> Problem:
    """The first term twice, which makes XᵀX singular."""
    design = problem.design
    count = len(design.terms)
    terms = (*design.terms, Term(f"copy of {design.names[0]}"))
    summary = problem.summary.select([*range(count), 0, count])
    design = replace(design, terms=terms)
    return replace(
        problem, design=design, summary=summary, rows=None, test_rows=None, test_summary=None
    )


def with_twin(problem: Problem, rows: Floats, seed: int) -> Problem:
    """These raw rows, with a new feature that nearly repeats the first."""
    first = rows[:, 0]
    noise = np.random.default_rng(seed).standard_normal(len(rows))
    # On a table that has a valley already, only a closer twin makes a narrower one.
    flattest = problem.rescaled("standard").bowl.curvatures[-1] / (problem.weight * problem.n_rows)
    correlation = max(TWIN_CORRELATION, 1 - max(flattest / 10, 1e-9))
    twin = first + first.std() * math.sqrt(correlation**-2 - 1) * noise
    names = problem.design.names[: MAX_COLUMNS - 1]
    wider = np.column_stack([twin, rows[:, : len(names)], rows[:, -1]])
    return _from_rows(problem, wider, [f"twin of {names[0]}", *names])


def with_outlier(problem: Problem, rows: Floats) -> Problem:
    """These raw rows, one value of the first feature far beyond the rest."""
    changed = rows.copy()
    changed[rows[:, 0].argmax(), 0] += OUTLIER_RANGES * np.ptp(rows[:, 0])
    return _from_rows(problem, changed, problem.design.names)


def _from_rows(like: Problem, rows: Floats, names: list[str]) -> Problem:
    """The target is named by its position, which no term's name can be."""
    is_distinct = len(set(names)) == len(names)
    return Problem.from_frame(
        pd.DataFrame(rows, columns=[*names, len(names)] if is_distinct else None),
        len(names),
        ddof=like.ddof,
        intercept=like.intercept,
        cost=like.cost,
        ridge=like.ridge,
        keep_constants=any(like.summary.is_constant),
    )


def with_features(problem: Problem, features: Sequence[Hashable]) -> Problem:
    """The same training rows, with other formulas of the columns that they hold."""
    rows = problem.require_rows("Another term")
    known = rows.inputs
    columns = {}
    for name in (*features, problem.design.target):
        formula = formula_of(name, known)
        derived = formula and Derived(formula, {one: known[one] for one in formula.inputs})
        columns[name] = EncodedColumn(derived) if derived else known[name]
    rows = replace(rows, columns=columns)
    design, summary = finish_design(summarise_rows(rows, 0), problem.design.keeps_constants)
    design = replace(design, test_share=problem.design.test_share, seed=problem.design.seed)
    rows = rows.with_terms((*design.terms, Term(design.target)))
    design, summary = with_basis(design, summary, rows)
    return replace(
        problem, design=design, summary=summary, rows=rows, test_rows=None, test_summary=None
    )
