"""The derived feature that does most for a model that misses a bend."""

import numpy as np
import pandas as pd

from gd_core.problem.design import LARGEST
from gd_core.problem.formulas import degree_of, formula_of, simple_formulas
from gd_core.problem.problem import Problem
from gd_core.problem.rows import sample_positions

SAMPLE_ROWS, MOST_INPUTS = 4_000, 25


def best_term(problem: Problem, frame: pd.DataFrame) -> str | None:
    """Of those that drop no row, the one that explains most of what the fit leaves."""
    rows, design = problem.require_rows("Looking for a bend"), problem.design
    which = sample_positions(len(rows), SAMPLE_ROWS)
    inputs = [name for name in design.inputs if name not in design.levels][:MOST_INPUTS]
    values = {name: rows.input(name, which) for name in inputs}
    lowest = {name: [frame[name].min()] for name in inputs}
    higher = degree_of(design.features, frame.columns) + 1
    block = rows.take(which)
    basis = np.linalg.qr(problem.rescaled("standard").scale(block[:, :-1])).Q
    left = block[:, -1] - basis @ (basis.T @ block[:, -1])
    gains = {}
    for name in [*simple_formulas(inputs), *(f"{name}^{higher}" for name in inputs)]:
        formula = formula_of(name, frame.columns)
        if not formula or name in design.features or np.isnan(formula.of(lowest)).any():
            continue
        column = formula.of(values)
        new = column - basis @ (basis.T @ column)
        if abs(column).max() < LARGEST and new @ new > 1e-20 * (column @ column):
            gains[name] = (new @ left) ** 2 / (new @ new)
    return max(gains, key=gains.__getitem__, default=None)
