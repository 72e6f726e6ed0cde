"""Which of a scene's choices became which, after their lines were edited."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from itertools import product

_ALIKE_ANYWHERE, _ALIKE_IN_PLACE = 0.7, 0.4


def origins(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """For each place in `after`, the place in `before` that it came from. A new choice has none."""
    found: dict[int, int] = {}

    def likeness(pair: tuple[int, int]) -> float:
        return SequenceMatcher(None, after[pair[0]].lower(), before[pair[1]].lower()).ratio()

    def join(pairs: list[tuple[int, int]], least: float) -> None:
        for new, old in sorted(pairs, key=likeness, reverse=True):
            if likeness((new, old)) >= least and new not in found and old not in found.values():
                found[new] = old

    every = list(product(range(len(after)), range(len(before))))
    join([(new, old) for new, old in every if after[new] == before[old]], 0)
    # “α = 0.1” looks much like “α = 0.9”, but is another answer.
    join([(n, o) for n, o in every if _numbers(after[n]) == _numbers(before[o])], _ALIKE_ANYWHERE)
    # What is left was typed over, if it stands where a lost choice stood.
    olds, news = range(len(before)), range(len(after))
    lines = SequenceMatcher(None, olds, [found.get(new, -1) for new in news])
    for _, first_old, end_old, first_new, end_new in lines.get_opcodes():
        lost = [old for old in olds[first_old:end_old] if old not in found.values()]
        typed = [new for new in news[first_new:end_new] if new not in found]
        if len(lost) == len(typed):
            found.update(zip(typed, lost, strict=True))
        else:
            join(list(product(typed, lost)), _ALIKE_IN_PLACE)
    if len(before) == len(after):  # also where the lines around it have changed places
        join([(place, place) for place in news], 0)
    return found


def _numbers(text: str) -> list[str]:
    return re.findall(r"[-−]?\d+(?:\.\d+)?", text)
