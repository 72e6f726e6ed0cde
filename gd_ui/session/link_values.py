"""How each kind of setting is read from a link or a text box. A refusal says what was expected."""

import math
import re
from collections.abc import Callable, Collection
from typing import Any

Parser = Callable[[str], Any]


def real(low: float, high: float) -> Parser:
    def parse(text: str) -> float:
        value = _number(text)
        if not low <= value <= high:
            raise ValueError(f"a number from {low:g} to {high:g}")
        return value

    return parse


def whole(low: int, high: int) -> Parser:
    def parse(text: str) -> int:
        value = _number(text)
        if not (low <= value <= high and value == int(value)):
            raise ValueError(f"a whole number from {low:,} to {high:,}")
        return int(value)

    return parse


def one_of(choices: Collection[str]) -> Parser:
    def parse(text: str) -> str:
        if text not in choices:
            raise ValueError("one of " + ", ".join(choices))
        return text

    return parse


def switch(text: str) -> bool:
    if text.lower() not in ("0", "1", "false", "true"):
        raise ValueError("0 or 1")
    return text.lower() in ("1", "true")


def words(most: int) -> Parser:
    def parse(text: str) -> str:
        if len(text) > most:
            raise ValueError(f"at most {most:,} characters")
        return text

    return parse


def several(each: Parser, most: int) -> Parser:
    def parse(text: str) -> tuple[float, ...]:
        inner = text[: 30 * most].strip("[]() ")
        # Beside a semicolon, a comma is a decimal mark.
        parts = [part for part in re.split(r"[;\s]+" if ";" in inner else r"[,\s]+", inner) if part]
        if len(text) > 30 * most or not 0 < len(parts) <= most:
            raise ValueError(f"from 1 to {most} numbers")
        try:
            return tuple(each(part) for part in parts)
        except ValueError as expected:
            raise ValueError(f"a list, each entry {expected}") from None

    return parse


def starting_values(text: str) -> str | tuple[float, ...]:
    values: tuple[float, ...] | str
    values = text if text in ("zeros", "random") else several(real(-1e70, 1e70), 501)(text)
    return values


def map_axes(text: str) -> str | tuple[float, ...]:
    return text if text in ("directions", "map") else several(whole(0, 500), 2)(text)


def _number(text: str) -> float:
    text = text.strip().replace("−", "-")
    # 0,01 is a decimal comma; 1,000 could be either, so it is refused.
    if not re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        text = text.replace(",", ".")
    try:
        return float(text) if len(text) <= 40 else math.nan
    except ValueError:
        return math.nan
