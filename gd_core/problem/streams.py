"""Summaries of tables too large for memory: batch by batch, or partition by partition."""

from collections.abc import Hashable, Iterable, Sequence
from functools import reduce
from typing import Any

import pandas as pd

from gd_core.errors import DataError
from gd_core.problem.design import Part
from gd_core.problem.formulas import inputs_of
from gd_core.problem.selection import chosen_features, every_row, summarise_complete

_NOTHING = Part((), None, 0)
_MERGED_AT_ONCE = 16


def summarise_batches(
    batches: Iterable[pd.DataFrame], target: Hashable, features: Sequence[Hashable] | None
) -> Part:
    whole = _NOTHING
    for batch in batches:
        if not isinstance(batch, pd.DataFrame):
            raise DataError("from_batches needs several DataFrames. For one, call from_frame.")
        if len(batch):
            features = chosen_features(batch, target, features)
            whole = whole.merged(_summarise(batch, target, features))
    return whole


def is_dask(frame: object) -> bool:
    return hasattr(frame, "__dask_graph__")


def summarise_partitions(frame: Any, target: Hashable, features: Sequence[Hashable] | None) -> Part:
    """Runs on whichever scheduler or cluster Dask is set to use. Only the small factors travel."""
    from dask.delayed import delayed

    features = chosen_features(frame, target, features)
    inputs = inputs_of([*features, target], frame.columns)
    needed = [name for name in frame.columns if name in inputs]
    parts = [delayed(_summarise)(part, target, features) for part in frame[needed].to_delayed()]
    while len(parts) > 1:
        groups = (parts[i : i + _MERGED_AT_ONCE] for i in range(0, len(parts), _MERGED_AT_ONCE))
        parts = [delayed(_merge)(group) for group in groups]
    return parts[0].compute()


def _summarise(frame: pd.DataFrame, target: Hashable, features: Sequence[Hashable]) -> Part:
    return summarise_complete(every_row(frame, target, features))[1]


def _merge(parts: Iterable[Part]) -> Part:
    return reduce(Part.merged, parts, _NOTHING)
