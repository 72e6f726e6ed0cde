"""Number formats that change what a stored number means."""

import datetime
import re
from collections.abc import Callable
from functools import partial

from xlrd import xldate_as_datetime

# A quoted or escaped % is only a label: the number is shown as it is stored.
LITERAL_TEXT = re.compile(r'"[^"]*"|\[[^\[\]]*\]|[\\_*].')
ELAPSED = re.compile(r"\[(h+|m+|s+)\]", re.IGNORECASE)
LAST_DAY = 2_957_000  # in the year 9999, where dates end
Display = Callable[[float], float | str]


class Percent(float):
    """A number as it is shown: a sheet stores 7.5% as 0.075."""


def display_of(number_format: str, date_mode: int) -> Display | None:
    """For a date, a time, a percentage or a code such as 00042."""
    digits = LITERAL_TEXT.sub("", number_format)
    if ELAPSED.search(number_format):
        return _as_duration
    if re.match("[^;]*[dmyhs]", digits, re.IGNORECASE):
        return partial(as_moment, date_mode)
    if "%" in digits:
        return as_percent
    return partial(_as_code, len(digits)) if re.fullmatch("0{2,30}", digits) else None


def as_percent(number: float) -> float:
    return Percent(f"{100 * number:.15g}")  # a sheet's own digits, or 7% is 7.000000000000001


def as_moment(date_mode: int, days: float) -> float | str:
    if not 0 <= days < LAST_DAY:
        return days
    moment = xldate_as_datetime(days, date_mode)
    return spelt_date(moment.isoformat()) if days >= 1 else str(moment.time())


def spelt_date(iso: str) -> str:
    return iso.removesuffix("Z").removesuffix("T00:00:00").replace("T", " ")


def _as_duration(days: float) -> float | str:
    if not abs(days) < LAST_DAY:
        return days
    return str(datetime.timedelta(milliseconds=round(days * 86_400_000)))


def _as_code(width: int, number: float) -> float | str:
    return f"{number:0{width}.0f}" if 0 <= number < 1e15 and number % 1 == 0 else number
