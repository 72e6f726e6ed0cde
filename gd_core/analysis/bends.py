"""Bends that a model misses: a test along each column, and the derived feature that helps most."""

import math
from collections.abc import Hashable
from dataclasses import replace

import numpy as np
import pandas as pd

from gd_core.analysis.scores import residuals
from gd_core.problem.design import LARGEST, MAX_COLUMNS
from gd_core.problem.formulas import centred, degree_of, formula_of, round_centre, simple_formulas
from gd_core.problem.least_squares import factor_of
from gd_core.problem.model import solve
from gd_core.problem.problem import Problem
from gd_core.problem.rows import sample_positions
from gd_core.problem.variations import with_features
from gd_core.theory.causes import HIGH_VIF, variance_inflation
from gd_core.theory.closed_form import forecast
from gd_core.theory.stability import stability

SAMPLE_ROWS, MOST_INPUTS, MOST_TRIED = 4_000, 25, 30
_FINISHABLE = 20_000  # iterations


def column_bend_p(problem: Problem) -> "pd.Series[float]":
    """For each term, the p-value of the F test of adding its square and cube; NaN if untestable."""
    from scipy.special import fdtrc

    rows, model, rank = problem.require_rows("Looking for a bend"), solve(problem), problem.fit.rank
    centre, spread = problem.summary.mean[:-1] * problem.intercept, problem.spreads[:-1]
    _, singular, right = np.linalg.svd(
        factor_of(problem.summary, problem.intercept)[:, :-1] / spread
    )
    to_basis = right[:rank].T / singular[:rank]
    # An indicator's powers are the indicator again.
    tested = [j for j, term in enumerate(problem.design.terms) if term.level is None]
    # Sums over the rows, of the two powers with each other, the model's columns and the errors.
    grams, pulls = np.zeros((len(tested), 2, 2)), np.zeros((len(tested), 2))
    totals, overlaps = np.zeros((len(tested), 2, 1)), np.zeros((len(tested), 2, len(spread)))
    for block in rows.blocks():
        z = (block[:, :-1] - centre) / spread
        own = z[:, tested]
        powers = np.stack([own * own, own * own * own], axis=-1)
        totals += powers.sum(axis=0)[..., None]
        overlaps += np.tensordot(powers, z, (0, 0))
        grams += np.einsum("nja,njb->jab", powers, powers, optimize=True)
        pulls += np.tensordot(residuals(model, block), powers, 1)
    by_the_mean = totals * problem.intercept / math.sqrt(problem.n_rows)
    explained = np.concatenate([by_the_mean, overlaps @ to_basis], axis=-1)
    new, directions = np.linalg.eigh(grams - np.einsum("jak,jbk->jab", explained, explained))
    is_new = new > 1e-8 * np.trace(grams, axis1=1, axis2=2)[:, None]
    along = np.einsum("ja,jab->jb", pulls, directions)
    gain = (along**2 / np.where(is_new, new, np.inf)).sum(axis=1)
    added = is_new.sum(axis=1)
    spare = problem.n_rows - rank - problem.intercept - added
    with np.errstate(divide="ignore", invalid="ignore"):
        ratio = gain / np.maximum(problem.fit.squared_error - gain, 0) * spare / added
    found = np.full(len(spread), np.nan)
    found[tested] = np.where((added > 0) & (spare > 0), fdtrc(added, spare, ratio), np.nan)
    return pd.Series(found, problem.design.names)


def best_term(problem: Problem, frame: pd.DataFrame) -> str | None:
    """The term that explains most of what the fit leaves, of those that descent can finish."""
    rows, features = problem.require_rows("Looking for a bend"), problem.design.chosen
    if problem.n_parameters >= MAX_COLUMNS:
        return None
    positions = np.asarray(rows.positions)[sample_positions(len(rows), SAMPLE_ROWS)]
    sample = replace(problem, scaling="standard", rows=replace(rows, positions=positions))
    gains = _gains(sample, frame)
    ranked = sorted(gains, key=lambda name: -float(f"{gains[name]:.6g}"))[:MOST_TRIED]
    overlap, found = max(HIGH_VIF, 1.1 * variance_inflation(sample).max()), dict[str, float]()
    for name in ranked:
        # A plain power and a centred one often fit alike. The plain one wins unless it overlaps.
        if found and gains[name] < 0.95 * gains[next(iter(found))]:
            break
        needed = _iterations(wider := with_features(sample, [*features, name]))
        if needed <= _FINISHABLE and variance_inflation(wider).max() <= overlap:
            return name
        if needed <= _FINISHABLE:
            found[name] = needed
    return min(found, key=found.__getitem__, default=None)


def _iterations(problem: Problem) -> float:
    if problem.loses_digits:
        return math.inf
    return forecast(problem, stability(problem).alpha_suggested) or math.inf


def _gains(problem: Problem, frame: pd.DataFrame) -> dict[str, float]:
    """By how much each term that drops no row would lower the SSE."""
    rows, design = problem.require_rows("Looking for a bend"), problem.design
    every = np.arange(len(rows))
    inputs = [name for name in design.inputs if name not in design.levels][:MOST_INPUTS]
    values = {name: rows.input(name, every) for name in inputs}
    lowest = {name: [frame[name].min()] for name in inputs}
    block = rows.take()
    basis = np.linalg.qr(problem.scale(block[:, :-1])).Q
    left = block[:, -1] - basis @ (basis.T @ block[:, -1])
    shifted: list[Hashable] = [
        centred(n, round_centre(x.mean(), x.std())) for n, x in values.items()
    ]
    higher = degree_of(design.features, frame.columns) + 1
    powers = (f"{name}^{higher}" for name in (*inputs, *shifted))
    gains = {}
    for name in dict.fromkeys([*simple_formulas(inputs), *simple_formulas(shifted), *powers]):
        formula = formula_of(name, frame.columns)
        if not formula or name in design.features or np.isnan(formula.of(lowest)).any():
            continue
        column = formula.of(values)
        new = column - basis @ (basis.T @ column)
        if abs(column).max() < LARGEST and new @ new > 1e-20 * (column @ column):
            gains[name] = (new @ left) ** 2 / (new @ new)
    return gains
