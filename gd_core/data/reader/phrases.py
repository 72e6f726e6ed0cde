"""Wording that notes and messages share. Lists and quotations stay short."""

from collections.abc import Iterable, Sequence

MOST_LISTED = 5
LONGEST_QUOTE = 40


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text[:LONGEST_QUOTE]}…”" if len(text) > LONGEST_QUOTE else f"“{text}”"


def listed(items: Sequence[str], count: int | None = None) -> str:
    """Join the first few of `count` items: "a, b and 7 more"."""
    shown = list(items[:MOST_LISTED])
    if (hidden := (count or len(items)) - len(shown)) > 0:
        shown.append(f"{hidden:,} more")
    return shown[0] if len(shown) == 1 else f"{', '.join(shown[:-1])} and {shown[-1]}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows_named(numbers: Iterable[int]) -> str:
    rows = list(numbers)
    shown = listed([str(row) for row in rows[:MOST_LISTED]], len(rows))
    return f"row {shown}" if len(rows) == 1 else f"rows {shown}"


def columns_named(names: Sequence[str]) -> str:
    return f"column{'' if len(names) == 1 else 's'} {listed([quoted(name) for name in names])}"
