"""A claim: a number as it was written, with what it is said to be and when."""

import math
import re
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from typing import NamedTuple

from gd_core.errors import DataError
from gd_core.phrases import quoted

_NUMBER = re.compile(
    r"[-+]?(?:(?:\d{1,320}\.?\d{0,320}|\.\d{1,320})(?:e[-+]?\d{1,3})?(?:/[1-9]\d{0,20})?|nan|inf|∞)"
)


class Kind(Enum):
    COEFFICIENT = "coefficient"
    GRADIENT = "gradient value"  # the one that the next step takes
    COST = "cost"
    STEP_COST = "batch's cost"  # over the next step's own rows
    MSE = "MSE"
    RMSE = "RMSE"
    SSE = "SSE"
    TEST_COST = "test cost"
    ERROR = "error"  # of one of the next step's rows


class Role(NamedTuple):
    kind: Kind
    place: int = 0  # which coefficient, or which row's error


class Written(NamedTuple):
    text: str
    value: float
    unit: float  # of its last digit
    is_whole: bool = False  # written without a point or an exponent


@dataclass(frozen=True)
class Claim:
    updates: int  # how many came before this number
    role: Role
    written: Written
    iteration: int  # as the student numbers it
    is_counted: bool = True  # False if the paste does not say which iteration it is from


def written_as(text: str, power: int = 0) -> Written:
    """One number, times 10 to the `power`. It may have a decimal comma, or be a fraction."""
    plain = text.strip().lower().replace("−", "-").replace(",", ".").replace(" ", "")
    if not _NUMBER.fullmatch(plain):
        raise DataError(f"{quoted(text)} is not a number.")
    above, _, below = plain.replace("∞", "inf").partition("/")
    digits = Decimal(above)
    value = float(digits.scaleb(power)) / float(below or 1)
    if below or not math.isfinite(value):
        return Written(text, value, 0.0)
    is_whole = above.lstrip("+-").isdigit()
    place = int(digits.as_tuple().exponent)
    if is_whole:  # 43500 may be three figures
        place = max(min(int(digits.normalize().as_tuple().exponent), digits.adjusted() - 2), 0)
    return Written(text, value, 10.0 ** min(max(place + power, -300), 300), is_whole)
