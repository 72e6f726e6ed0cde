"""Arrays in place of DataFrames, and what to say to a call that mixes them up."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gd_core.errors import DataError
from gd_core.problem.rows import block_spans
from gd_core.threads import threaded_map


def require_frame(frame: object) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise DataError(
            f"from_frame needs a DataFrame, not a {type(frame).__name__}. For arrays, call "
            "Problem.from_arrays(X, y); for a file, pass read_table(path).frame."
        )


def table_of_arrays(X: Any, y: Any) -> tuple[pd.DataFrame, Hashable]:
    """One table, and its target's name. Rows are paired by position."""
    frame = X if isinstance(X, pd.DataFrame) else _unnamed(X)
    values = _array(y, "y")
    if values.shape not in ((len(frame),), (len(frame), 1)):
        raise DataError(
            f"y must have one value for each of X's {len(frame):,} rows, but its shape is "
            f"{values.shape}."
        )
    target = getattr(y, "name", None) or "y"
    while target in frame.columns:
        target = f"{target} (target)"
    frame = frame.copy(deep=False)
    frame[target] = values.ravel()
    return frame, target


def table_of_cases(cases: Any, inputs: Sequence[Hashable]) -> pd.DataFrame:
    """An array's columns are these inputs, in order. Of several inputs, a flat one is a case."""
    if isinstance(cases, pd.DataFrame):
        return cases
    if isinstance(cases, dict) or (
        isinstance(cases, pd.Series) and set(inputs) <= set(cases.index)
    ):
        return pd.DataFrame({name: np.atleast_1d(value) for name, value in cases.items()})
    values = np.atleast_1d(_array(cases, "The cases"))
    values = (
        values.reshape((-1, 1) if len(inputs) == 1 else (1, -1)) if values.ndim == 1 else values
    )
    if values.ndim != 2 or values.shape[1] != len(inputs):
        names = ", ".join(map(str, inputs[:8])) + (", …" if len(inputs) > 8 else "")
        raise DataError(
            f"Each case needs {len(inputs)} raw values ({names}) and no column of ones, but the "
            f"shape given is {np.shape(cases)}."
        )
    return pd.DataFrame(values, columns=list(inputs))


def _unnamed(X: Any) -> pd.DataFrame:
    values = _array(X, "X")
    if values.ndim not in (1, 2):
        raise DataError(f"X must have one row for each example, but its shape is {values.shape}.")
    values = _copied_by_columns(values if values.ndim == 2 else values[:, None])
    return pd.DataFrame(values, columns=[f"x{j + 1}" for j in range(values.shape[1])], copy=False)


def _copied_by_columns(values: NDArray[Any]) -> NDArray[Any]:
    """A copy, since its owner may change the array later. In blocks, turning it is far quicker."""
    copy = np.empty(values.shape, values.dtype, order="F")
    with threaded_map(values.size) as mapped:
        list(mapped(lambda span: np.copyto(copy[span], values[span]), block_spans(*values.shape)))
    return copy


def _array(given: Any, name: str) -> Any:
    try:
        values = np.asarray(given)
    except ValueError:
        raise DataError(f"{name} must be a table: every row as long as the others.") from None
    # NumPy would turn the numbers beside a category's level into text.
    return np.asarray(given, dtype=object) if values.dtype.kind in "US" else values
