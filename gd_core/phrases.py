"""Wording that messages and sentences share. Lists and quotations stay short."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

MOST_LISTED = 6
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


def short(name: object, most: int = 28) -> str:
    """A user's name for a line of ours, cut between words where that leaves enough of it."""
    text = raised(name)
    column, equals, level = text.partition("=")
    if len(text) <= most or not (equals and column and level):
        return isolated(_cut(text, most))
    # A level says more than a scrap of its column's name.
    room = most - len(level) - 1
    return isolated(f"{_cut(column, room)}={level}" if room > 4 else _cut(level, most))


def _cut(text: str, most: int) -> str:
    """A last word or number is kept if it fits, since that often tells a name apart."""
    if len(text) <= most:
        return text
    last = re.split(r"[ _]", text[-most:])[-1]
    words = whole_words(text, most - len(last) - 1)
    if 0 < len(last) < most / 2 and len(words) > (most - len(last) - 1) / 2:
        return f"{words}…{last}"
    number = last[len(last.rstrip("0123456789⁰¹²³⁴⁵⁶⁷⁸⁹")) :][-(most // 2) :]
    end = number if " " in text or "_" in text else text[-max(most // 3, len(number)) :]
    return f"{re.sub(r'[ _]+[^ _]{0,3}$', '', text[: most - len(end) - 1])}…{end}"


def whole_words(text: str, most: int) -> str:
    """As many of its first words as fit."""
    return re.sub(r"[ _]*[^ _]*$", "", text[: max(most + 1, 0)])


def raised(name: object) -> str:
    """x^2 as x²."""
    return re.sub(r"(?<=\S)\^(\d{1,3})(?![\d.])", lambda up: up[1].translate(_RAISED), str(name))


def isolated(text: str) -> str:
    """Right-to-left script would otherwise drag the numbers and signs around it along."""
    if text.isascii() or not _RIGHT_TO_LEFT.intersection(map(unicodedata.bidirectional, text)):
        return text
    return "\u2068" + re.sub("[\u2066-\u2069]", "", text) + "\u2069"


def quoted(name: object) -> str:
    return f"“{short(' '.join(str(name).split()), 60)}”"


def listed(items: Iterable[str], most: int = MOST_LISTED, count: int | None = None) -> str:
    """As “a, b and c”, or “a, b and 7 more”. Give `count` if `items` are only the first few."""
    words = list(items)
    if (count := count or len(words)) > most:
        words = [*words[: most - 1], f"{count - len(words[: most - 1]):,} more"]
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def rows_named(numbers: Iterable[int]) -> str:
    rows = list(numbers)
    shown = listed(map(str, islice(rows, MOST_LISTED)), count=len(rows))
    return f"row {shown}" if len(rows) == 1 else f"rows {shown}"


def columns_named(names: Sequence[str]) -> str:
    return f"column{'' if len(names) == 1 else 's'} {listed(map(quoted, names))}"
