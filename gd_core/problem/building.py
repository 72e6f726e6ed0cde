"""From a table to the summaries of its training rows and its test rows."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from gd_core.errors import DataError
from gd_core.problem import streams
from gd_core.problem.arrays_in import require_frame
from gd_core.problem.design import Design, Part, check_sizes, finish_design, summarise_rows
from gd_core.problem.powers import with_basis
from gd_core.problem.rows import Rows, Term
from gd_core.problem.selection import (
    check_split,
    chosen_features,
    complete_rows,
    every_row,
    split_rows,
    summarise_complete,
)
from gd_core.problem.summary import Summary

QUESTION_ROWS = 10


class Summarised(NamedTuple):
    design: Design
    summary: Summary
    rows: Rows | None = None
    test_rows: Rows | None = None
    test_summary: Summary | None = None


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
    check_split(test_share, seed, split)
    if streams.is_dask(frame):
        if test_share:
            raise DataError(
                "A test share needs the rows themselves. Split the Dask DataFrame first, "
                "with random_split."
            )
        made = without_rows(streams.summarise_partitions(frame, target, features), keep_constants)
        return made._replace(design=replace(made.design, seed=seed, split=split))
    require_frame(frame)
    every = every_row(frame, target, chosen_features(frame, target, features))
    if test_share:
        train, test = split_rows(complete := complete_rows(every), test_share, seed, split)
        whole = summarise_rows(train, len(frame) - len(complete))
    else:
        (train, whole), test = summarise_complete(every), None
    design, summary = _finished(whole, len(frame), keep_constants)
    design = replace(design, test_share=test_share, seed=seed, split=split)
    terms = (*design.terms, Term(target))
    design, summary = with_basis(design, summary, train := train.with_terms(terms))
    if test is None:
        return Summarised(design, summary, train)
    test = test.with_terms(terms)
    with np.errstate(over="ignore", invalid="ignore"):
        tested = design.summarise(test)
    check_sizes(terms, tested)
    return Summarised(design, summary, train, test, tested)


def without_rows(whole: Part, keep_constants: bool | None) -> Summarised:
    """For a table that was read a part at a time."""
    count = whole.dropped_rows + (whole.summary.n if whole.summary else 0)
    return Summarised(*_finished(whole, count, keep_constants))


def _finished(whole: Part, table_rows: int, keep_constants: bool | None) -> tuple[Design, Summary]:
    if keep_constants is None:
        keep_constants = table_rows <= QUESTION_ROWS and not whole.varies
    return finish_design(whole, keep_constants)


def constants_kept(asked: bool | None, scaling: str, intercept: bool) -> bool | None:
    """Unless asked, they stay without an intercept. None leaves it to the table."""
    return not intercept if asked is None and not (intercept and scaling == "none") else asked
