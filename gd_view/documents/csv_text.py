"""Tables as CSV, in which users' text cannot become a spreadsheet formula.

Arrow writes them a block at a time: pandas takes five times as long, and as much more memory.
"""

import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.data.table import Reading
from gd_core.problem.rows import block_spans

NUMBER_BYTES = 25  # at most, with its separator
_SIGNS = r"[=+\-@＝＋－＠]"
# Also after a semicolon, tab or line break, where a spreadsheet set up otherwise starts a new cell.
_FORMULA_START = re.compile(rf"(^|[;\t\r\n])(?=[\s\"]*{_SIGNS})")
_SIGNED_NUMBER = r"^[-+]([\d.,]+([eE][-+]?\d+)? ?%?)?$"


def to_csv(frame: pd.DataFrame, like: Reading | None = None) -> bytes:
    """With the semicolons and decimal commas of the file that `like` describes, if it had them."""
    parts = (frame.iloc[span].items() for span in block_spans(*frame.shape))
    return blocks_to_csv(frame.columns, ([_array(one) for _, one in part] for part in parts), like)


def megabytes_for_csv(frame: pd.DataFrame) -> float:
    """The most that `to_csv` can take. A quote in a cell is written twice."""
    text = frame.select_dtypes(exclude="number").memory_usage(index=False, deep=True).sum()
    return float(NUMBER_BYTES * frame.size + 2 * text) / 2**20


def blocks_to_csv(
    names: Iterable[object], blocks: Iterable[Sequence[pa.Array]], like: Reading | None = None
) -> bytes:
    """Each block holds some rows of every column."""
    has_commas = like is not None and like.decimal == ","
    separator = ";" if has_commas or (like and like.separator == ";") else ","
    file = io.BytesIO()
    header = _quoted(pa.array([str(name) for name in names], pa.string())).to_pylist()
    # The byte-order mark is how Excel knows UTF-8.
    file.write(f"{separator.join(header)}\n".encode("utf-8-sig"))
    for columns in blocks:
        cells = [_cells(column, has_commas).fill_null('""') for column in columns]
        lines = pc.binary_join_element_wise(*cells, separator)
        file.write(
            pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "\n")[0].as_buffer()
        )
        file.write(b"\n")
    return file.getvalue()


def _array(column: "pd.Series[Any]") -> pa.Array:
    values = pa.array(column if column.dtype.kind in "fiu" else column.astype("str"))
    return values.combine_chunks() if isinstance(values, pa.ChunkedArray) else values


def _cells(column: pa.Array, has_commas: bool) -> pa.Array:
    text = column.cast(pa.string())
    if not (pa.types.is_floating(column.type) or pa.types.is_integer(column.type)):
        return _quoted(text)
    return pc.replace_substring(text, ".", ",") if has_commas else text


def _quoted(text: pa.Array) -> pa.Array:
    is_number = pc.match_substring_regex(text, _SIGNED_NUMBER)
    is_risky = pc.and_not(pc.match_substring_regex(text, _SIGNS), is_number).fill_null(False)
    guarded = [_FORMULA_START.sub(r"\1'", cell) for cell in text.filter(is_risky).to_pylist()]
    safe = pc.replace_with_mask(text, is_risky, pa.array(guarded, pa.string()))
    return pc.binary_join_element_wise('"', pc.replace_substring(safe, '"', '""'), '"', "")
