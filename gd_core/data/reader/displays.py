"""Number formats that change what a stored number means."""

import re
from collections.abc import Callable
from functools import partial

# A quoted or escaped % is only a label: the number is shown as it is stored.
LITERAL_TEXT = re.compile(r'"[^"]*"|\[[^\[\]]*\]|[\\_*].')
Display = Callable[[object], object]


class Percent(float):
    """A number as it is shown: a sheet stores 7.5% as 0.075."""

    __slots__ = ()


def display_of(number_format: str) -> Display | None:
    """For a format that changes what a number means: a percentage, or a code such as 00042."""
    digits = LITERAL_TEXT.sub("", number_format)
    if "%" in digits:
        return as_percent
    return partial(_as_code, len(digits)) if re.fullmatch("0{2,30}", digits) else None


def as_percent(cell: object) -> object:
    # A sheet's own 15 digits, or 7% would be 7.000000000000001.
    return Percent(f"{100 * cell:.15g}") if type(cell) is float or type(cell) is int else cell


def _as_code(width: int, cell: object) -> object:
    is_whole = (type(cell) is float or type(cell) is int) and 0 <= cell < 1e15 and cell % 1 == 0
    return f"{cell:0{width}.0f}" if is_whole else cell
