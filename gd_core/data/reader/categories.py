"""Clean a text column, so that one category does not split into several spellings."""

from collections import defaultdict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.data.reader.names import name_key
from gd_core.phrases import quoted

MOST_LEVELS = 200
SHORTEST_MERGED = 3  # AA, Aa and aa are different genotypes


def one_spelling_each(column: pd.Series, remarks: list[str]) -> pd.Series:
    """The column, with a remark if some of its values differ only in spelling."""
    is_free_text = column.iloc[: 10 * MOST_LEVELS].nunique() > MOST_LEVELS
    levels = column if is_free_text else column.value_counts().index  # commonest first
    if pc.any(pc.match_substring_regex(pa.array(levels), r"\pM|\xa0")).as_py():
        column = column.str.normalize("NFC").str.replace("\xa0", " ")  # macOS splits off accents
        levels = column.value_counts().index
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for level in [] if is_free_text else levels[: 10 * MOST_LEVELS]:
        spellings[name_key(level).removesuffix(".")].append(level)
    merged: dict[str, str] = {}
    remark = []
    for key, (usual, *others) in spellings.items():
        if others and len(key) >= SHORTEST_MERGED:
            merged |= dict.fromkeys(others, usual)
            remark = [f"spellings such as {quoted(others[0])} were read as {quoted(usual)}"]
        elif others and not remark:
            remark = [f"{quoted(others[0])} and {quoted(usual)} were kept as different values"]
    remarks += remark
    return column.replace(merged) if merged else column
