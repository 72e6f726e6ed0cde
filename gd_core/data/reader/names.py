"""Give every column a name of its own, and every category one spelling."""

import unicodedata
from collections import defaultdict

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from gd_core.phrases import columns_named, listed, quoted

MOST_LEVELS = 200
SHORTEST_MERGED = 3  # AA, Aa and aa are different genotypes


def name_key(name: object) -> str:
    """Names are the same whatever their case and spacing."""
    return " ".join(unicodedata.normalize("NFKC", str(name)).casefold().split())


def unique_names(spelt: list[str], notes: list[str]) -> list[str]:
    """Names keep their spelling, since callers look columns up by it."""
    if all(name != name.strip() for name in spelt if name):  # padding, not spelling
        spelt = [name.strip() for name in spelt]
    spelt = [" ".join(name.split()) if "\n" in name or "\r" in name else name for name in spelt]
    taken = {name.strip() for name in spelt}
    copies: dict[str, int] = {}
    names, blank, repeated = list(spelt), list[str](), list[str]()
    for place, stem in enumerate(map(str.strip, spelt)):
        if not stem or stem in copies:
            name = base = stem or f"column {place + 1}"
            while name in taken:
                copies[base] = copies.get(base, 1) + 1
                name = f"{base} ({copies[base]})"
            (repeated if stem else blank).append(name)
            taken.add(name)
            names[place] = name
        copies.setdefault(stem, 1)
    if blank:
        notes.append(f"Blank names were filled in as {listed([quoted(name) for name in blank])}.")
    if repeated:
        notes.append(f"Repeated names were numbered, giving {columns_named(repeated)}.")
    return names


def one_spelling_each(column: pd.Series, remarks: list[str]) -> pd.Series:
    """The column, with a remark if some of its values differ only in spelling."""
    is_free_text = column.iloc[: 10 * MOST_LEVELS].nunique() > MOST_LEVELS
    levels = column if is_free_text else column.value_counts().index  # commonest first
    if pc.any(pc.match_substring_regex(pa.array(levels), r"\pM|\xa0")).as_py():
        # macOS splits off accents. pandas joins them as Python objects, so it gets few at a time.
        parts = (column.iloc[start : start + 20_000] for start in range(0, len(column), 20_000))
        column = pd.concat(part.str.normalize("NFC").str.replace("\xa0", " ") for part in parts)
        levels = column if is_free_text else column.value_counts().index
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
