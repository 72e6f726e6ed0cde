"""From a table in memory to the summaries of its training rows and its test rows."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from gd_core.problem.arrays_in import require_frame
from gd_core.problem.design import (
    Design,
    check_sizes,
    chosen_features,
    complete_rows,
    finish_design,
    split_rows,
    summarise_rows,
)
from gd_core.problem.rows import Rows, Term
from gd_core.problem.summary import Summary, summarise

QUESTION_ROWS = 10


class Summarised(NamedTuple):
    design: Design
    summary: Summary
    rows: Rows
    test_rows: Rows | None
    test_summary: Summary | None


def summarise_frame(
    frame: pd.DataFrame,
    target: Hashable,
    features: Sequence[Hashable] | None,
    test_share: float,
    seed: int,
    split: str,
    keep_constants: bool | None,
) -> Summarised:
    """With `keep_constants` None, they are kept in a small table in which nothing else varies."""
    require_frame(frame)
    complete = complete_rows(frame, target, chosen_features(frame, target, features))
    train, test = split_rows(complete, test_share, seed, split)
    whole = summarise_rows(train, len(frame) - len(complete))
    if keep_constants is None:
        keep_constants = len(frame) <= QUESTION_ROWS and not whole.varies
    design, summary = finish_design(whole, keep_constants)
    design = replace(design, test_share=test_share, seed=seed, split=split)
    terms = (*design.terms, Term(target))
    if test is None:
        return Summarised(design, summary, train.with_terms(terms), None, None)
    test = test.with_terms(terms)
    with np.errstate(over="ignore", invalid="ignore"):
        tested = summarise(test.blocks())
    check_sizes(terms, tested)
    return Summarised(design, summary, train.with_terms(terms), test, tested)
