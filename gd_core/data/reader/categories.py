"""Clean a text column, so that one category does not split into several spellings."""

import unicodedata
from collections import defaultdict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.data.reader.phrases import quoted

MOST_LEVELS = 200
SHORTEST_MERGED = 3  # AA, Aa and aa are different genotypes


def clean_text(text: pa.Array) -> tuple[pd.Series, str | None]:
    """The column, and a remark if some of its values differ only in spelling."""
    if len(pc.unique(text.slice(0, 10 * MOST_LEVELS))) > MOST_LEVELS:
        return pd.Series(text, dtype="str"), None
    column = pd.Series(text, dtype="str")
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for level in map(str, column.value_counts().index[: 10 * MOST_LEVELS]):  # commonest first
        plain = " ".join(unicodedata.normalize("NFKC", level).split())
        spellings[plain.casefold().removesuffix(".")].append(level)
    merged, remark = {}, None
    for key, (usual, *others) in spellings.items():
        if others and len(key) >= SHORTEST_MERGED:
            merged |= dict.fromkeys(others, usual)
            remark = f"spellings such as {quoted(others[0])} were read as {quoted(usual)}"
        elif others and not remark:
            remark = f"{quoted(others[0])} and {quoted(usual)} were kept as different values"
    return (column.replace(merged) if merged else column), remark
