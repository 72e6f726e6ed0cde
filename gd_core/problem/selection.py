"""Which of a table's rows take part: the complete ones, less those that are held out."""

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from gd_core.arrays import Bools
from gd_core.errors import DataError, require_choice, require_number, require_seed
from gd_core.problem.design import Part, check_width, summarise_rows
from gd_core.problem.formulas import inputs_of
from gd_core.problem.rows import Rows, encode

SPLITS = ("lab", "sklearn")


def chosen_features(
    frame: pd.DataFrame, target: Hashable, features: Sequence[Hashable] | None
) -> list[Hashable]:
    if not isinstance(target, Hashable):
        raise DataError(
            "The target is a column's name. To give its values, call from_arrays(X, y)."
        )
    if features is None:
        return [name for name in frame.columns if name != target]
    return [features] if isinstance(features, str) else list(dict.fromkeys(features))


def every_row(frame: pd.DataFrame, target: Hashable, features: Sequence[Hashable]) -> Rows:
    if not features:
        raise DataError("Choose at least one feature.")
    check_width(len(features))
    if target in inputs_of(features, frame.columns):
        raise DataError(f"“{target}” cannot be both the target and a feature, or part of one.")
    columns = {name: encode(frame, name) for name in (*features, target)}
    if columns[target].codes:
        raise DataError(f"The target “{target}” must hold numbers, but holds text.")
    return Rows(columns, (), range(len(frame)))


def are_complete(every: Rows) -> Bools:
    complete = np.ones(len(every), dtype=bool)
    for column in every.columns.values():
        complete &= column.present()
    return complete


def complete_rows(every: Rows) -> Rows:
    """The rows that have a finite value in every column."""
    complete = are_complete(every)
    return every if complete.all() else replace(every, positions=np.flatnonzero(complete))


def summarise_complete(every: Rows) -> tuple[Rows, Part]:
    """The complete rows and their summary, in one pass where no value seems to be missing."""
    if all(column.seems_complete() for column in every.columns.values()):
        whole = summarise_rows(every, 0)
        if not whole.summary or np.isfinite([whole.summary.minimum, whole.summary.maximum]).all():
            return every, whole
    rows = complete_rows(every)
    return rows, summarise_rows(rows, len(every) - len(rows))


def check_split(test_share: float, seed: int, split: str) -> None:
    require_choice("split", split, SPLITS)
    require_number("test_share", test_share, 0, 1 - 1e-12, "at least 0 and below 1")
    require_seed(seed)


def split_rows(rows: Rows, test_share: float, seed: int, split: str) -> tuple[Rows, Rows | None]:
    """Training rows and test rows: in the table's order, or as `train_test_split` gives them."""
    if not len(rows):
        return rows, None
    count = max(1, (math.ceil if split == "sklearn" else round)(test_share * len(rows)))
    if len(rows) - count < 2:
        raise DataError(f"That test share leaves fewer than 2 of {len(rows)} rows to learn from.")
    if split == "sklearn":
        require_number("seed", seed, 0, 2**32 - 1, "from 0 to 2³² − 1")
        shuffled = np.random.RandomState(seed).permutation(np.asarray(rows.positions))
        train, test = shuffled[count:], shuffled[:count]
    else:
        shuffled = np.random.default_rng(seed).permutation(np.asarray(rows.positions))
        train, test = np.sort(shuffled[count:]), np.sort(shuffled[:count])
    return replace(rows, positions=train), replace(rows, positions=test)


def shared_rows(each: Sequence[Bools]) -> tuple[Bools, list[bool]]:
    """The rows that several models can all use, and which models those are.

    One that would leave the others half of their rows or fewer does not take part.
    """
    order = sorted(range(len(each)), key=lambda place: -each[place].sum())
    shared, takes_part = each[order[0]], [False] * len(each)
    for place in order:
        if (both := shared & each[place]).sum() > each[order[0]].sum() / 2:
            shared, takes_part[place] = both, True
    return shared, takes_part
