"""A table of cases with a prediction for each, or the reason why it has none."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from gd_core.arrays import Bools, Floats
from gd_core.problem.model import Model
from gd_core.problem.problem import Problem
from gd_core.problem.rows import block_spans


@dataclass(frozen=True, eq=False)
class Predictions:
    values: Floats  # NaN where there is none
    outside: "pd.Series[str]"  # the features that lie outside the training range
    reasons: "pd.Series[str]"  # why a row has no prediction
    ends: Floats | None = None  # of each 95% interval: the low ones, then the high ones


def outside_training(problem: Problem, raw: Floats) -> Bools:
    """For each value of these raw feature rows, whether the model never saw one so high or low."""
    return (raw < problem.summary.minimum[:-1]) | (raw > problem.summary.maximum[:-1])


def predict_rows(
    problem: Problem,
    model: Model,
    frame: pd.DataFrame,
    written: pd.DataFrame | None = None,
    margins: Callable[[Floats], Floats] | None = None,
) -> Predictions:
    """`written` holds the cells as they were typed, so that a reason can quote them."""
    design = problem.design
    values, reach = np.empty((2, len(frame)))
    outside, reasons = (np.full(len(frame), "", dtype=object) for _ in range(2))
    for part in block_spans(len(frame), len(design.terms)):
        raw = design.matrix(frame.iloc[part], strict=False)
        values[part], reach[part] = model.apply(raw), margins(raw) if margins else 0
        is_outside = outside_training(problem, raw)
        for j in np.flatnonzero(is_outside.any(axis=0)):
            outside[part][is_outside[:, j]] += f", {design.terms[j].name}"
    failed = np.flatnonzero(np.isnan(values))
    is_whole = np.ones(len(failed), dtype=bool)
    for feature in design.inputs:
        is_present = design.encode_new(frame.iloc[failed], feature, strict=False).present()
        rows, is_whole = failed[~is_present], is_whole & is_present
        cells = (frame if written is None else written)[feature].iloc[rows]
        fault = "not a level of the training rows" if feature in design.levels else "not a number"
        reasons[rows] += [
            f"; {feature} is blank"
            if pd.isna(cell) or cell == ""
            else f"; {feature} is “{cell}”, {fault}"
            for cell in cells
        ]
    whole = failed[is_whole]
    for feature in filter(design.formulas.__contains__, design.features):
        is_defined = design.encode_new(frame.iloc[whole], feature, strict=False).present()
        reasons[whole[~is_defined]] += f"; {feature} is undefined or too large"
    beyond, why = (pd.Series(t, dtype="str").str[2:] for t in (outside, reasons))
    return Predictions(values, beyond, why, values + np.outer([-1, 1], reach) if margins else None)
