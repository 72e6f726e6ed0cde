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
    column = pd.Series(text, dtype="str")
    accented = text.filter(pc.invert(pc.string_is_ascii(text)))
    if pc.match_substring_regex(accented, r"\pM|\xa0").true_count:  # macOS splits off accents
        column = column.str.normalize("NFC").str.replace("\xa0", " ")
    if column.iloc[: 10 * MOST_LEVELS].nunique() > MOST_LEVELS:
        return column, None
    spellings: defaultdict[str, list[str]] = defaultdict(list)
    for level in map(str, column.value_counts().index[: 10 * MOST_LEVELS]):  # commonest first
        plain = " ".join(unicodedata.normalize("NFKC", level).split())
        spellings[plain.casefold().removesuffix(".")].append(level)
    merged: dict[str, str] = {}
    remark = None
    for key, (usual, *others) in spellings.items():
        if others and len(key) >= SHORTEST_MERGED:
            merged |= dict.fromkeys(others, usual)
            remark = f"spellings such as {quoted(others[0])} were read as {quoted(usual)}"
        elif others and not remark:
            remark = f"{quoted(others[0])} and {quoted(usual)} were kept as different values"
    return (column.replace(merged) if merged else column), remark
