"""Wording that messages and sentences share. Lists and quotations stay short."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import islice

MOST_LISTED = 6
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_RIGHT_TO_LEFT = {"R", "AL", "AN", "RLE", "RLO", "RLI"}


def short(name: object, most: int = 28) -> str:
    """A user's name for a line of ours. Its end is kept too, since that often tells it apart."""
    text = raised(name)
    if len(text) > most:
        column, equals, level = text.partition("=")
        end = min(len(equals + level), most - 6) if equals and column else most // 3
        text = f"{text[: most - end - 1].rstrip()}…{text[-end:].lstrip()}"
    return isolated(text)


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
