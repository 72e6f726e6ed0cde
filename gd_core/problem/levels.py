"""The levels of a category: their order, and which one a new value means."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Sequence


def in_order(levels: Sequence[Hashable]) -> list[Hashable]:
    """By value if all are numbers, however they are stored, and otherwise as text."""
    if all(isinstance(_plain(level), float) for level in levels):
        return sorted(levels, key=lambda level: (_plain(level), str(level)))
    return sorted(levels, key=str)


def match_levels(values: Sequence[Hashable], known: Sequence[Hashable]) -> list[int]:
    """The place of each value among the known levels, or −1.

    Failing its exact spelling, "north" is "North" and 1.0 is "1", if no other level could be meant.
    """
    exact = {str(level): place for place, level in enumerate(known)}
    alike = defaultdict(list)
    for place, level in enumerate(known):
        alike[_plain(level)].append(place)
    only = {plain: places[0] for plain, places in alike.items() if len(places) == 1}
    return [exact.get(str(value), only.get(_plain(value), -1)) for value in values]


def _plain(level: Hashable) -> float | str:
    text = " ".join(unicodedata.normalize("NFKC", str(level)).casefold().split())
    try:
        # Past 15 digits, two different codes would be the same number.
        return value if math.isfinite(value := float(text)) and abs(value) < 1e15 else text
    except ValueError:
        return text.removesuffix(".")
