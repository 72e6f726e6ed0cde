"""A table of cases with a prediction for each, or the reason why it has none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gd_core.arrays import Bools, Floats
from gd_core.problem.model import Model
from gd_core.problem.problem import Problem

_BLOCK_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Predictions:
    values: Floats  # NaN where there is none
    outside: "pd.Series[str]"  # the features that lie outside the training range
    reasons: "pd.Series[str]"  # why a row has no prediction


def outside_training(problem: Problem, raw: Floats) -> Bools:
    """For each value of these raw feature rows, whether the model never saw one so high or low."""
    return (raw < problem.summary.minimum[:-1]) | (raw > problem.summary.maximum[:-1])


def predict_rows(
    problem: Problem, model: Model, frame: pd.DataFrame, written: pd.DataFrame | None = None
) -> Predictions:
    """`written` holds the cells as they were typed, so that a reason can quote them."""
    design = problem.design
    values = np.empty(len(frame))
    outside, reasons = (np.full(len(frame), "", dtype=object) for _ in range(2))
    for first in range(0, len(frame), _BLOCK_ROWS):
        part = slice(first, first + _BLOCK_ROWS)
        raw = design.matrix(frame.iloc[part], strict=False)
        values[part] = model.apply(raw)
        for name, is_outside in zip(design.names, outside_training(problem, raw).T, strict=True):
            outside[part][is_outside] += f", {name}"
    failed = np.flatnonzero(np.isnan(values))
    for feature in design.features:
        rows = failed[~design.encode_new(frame.iloc[failed], feature, strict=False).present()]
        cells = (frame if written is None else written)[feature].iloc[rows]
        fault = "not a level of the training rows" if feature in design.levels else "not a number"
        reasons[rows] += [
            f"; {feature} is blank"
            if pd.isna(cell) or cell == ""
            else f"; {feature} is “{cell}”, {fault}"
            for cell in cells
        ]
    return Predictions(values, *(pd.Series(t, dtype="str").str[2:] for t in (outside, reasons)))
