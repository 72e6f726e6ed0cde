"""Read a table from a path, bytes or an open file."""

import io
from collections.abc import Callable, Sequence
from os import PathLike
from pathlib import Path
from typing import BinaryIO

import pandas as pd

from gd_core.data.limits import Limits
from gd_core.data.table import Reading, Table
from gd_core.errors import DataError


def read_table(
    source: str | PathLike[str] | bytes | BinaryIO,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: Sequence[str] = (),
    limits: Limits = Limits(),  # noqa: B008
    progress: Callable[[float], None] | None = None,
) -> Table:
    try:
        if isinstance(source, str | PathLike):
            source = Path(source).read_bytes()
        data = source if isinstance(source, bytes) else source.read()
        limits.check_size(len(data))
        first = pd.read_csv(io.BytesIO(data), header=None, nrows=1)
        headed = first.select_dtypes("number").empty
        frame = pd.read_csv(io.BytesIO(data), header=0 if headed else None, index_col=False)
    except (OSError, ValueError) as error:
        raise DataError(f"The file could not be read: {error}") from error
    if not headed:
        frame.columns = pd.Index([*(f"x{i}" for i in range(1, frame.shape[1])), "y"])
    return Table(frame, [], Reading("text", ",", ".", int(headed), None, (), "utf-8"))
