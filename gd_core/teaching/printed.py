"""Numbers as Python, Octave or a calculator prints them, each with its own precision."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.errors import DataError

MOST_CHARACTERS = 100_000

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_STEP_LABEL = re.compile(r"\b(?:iterations?|iter|it|step|epoch|[ikt])\b[\s=:#]*(\d{1,9})(?:/\d+)?")
_COST_NAME = r"\b(?:cost|loss|mse|j)\w*(?:\([^)]*\))?[\s=:]*"
_OTHER_VALUE = rf"(?:\b(?:alpha|lr)\b|α)[\s=:]*{_NUMBER}"
# theta0, θ_1, beta[2], J(3), np.float64: the digits in a name are not values.
_NAME = re.compile(r"(?<![\d.])[^\W\d][\w^]*(?:[\[({]\d+[\])}](?=\s*[=:]))?")
_COMMON_FACTOR = re.compile(r"^\s*1\.0+e([-+]\d{1,3})\s*\*\s*$")


@dataclass(frozen=True, eq=False)
class Printed:
    """One row for each iteration reported."""

    values: Floats
    units: Floats  # one in the last place of each value
    labels: Ints  # the iteration numbers given, or 0, 1, 2…


def readings(given: Any, width: int, are_costs: bool) -> list[Printed]:
    """The ways to arrange text or numbers in rows: `width` wide or, of coefficients, one less."""
    lines, labels = _from_text(given, are_costs) if isinstance(given, str) else (_listed(given), [])
    lines = [line for line in lines if line]
    if not lines:
        raise DataError("There are no numbers in that.")
    if all(len(line) == width + 1 for line in lines) and _counts_up([line[0] for line in lines]):
        lines, labels = [line[1:] for line in lines], [int(line[0]) for line in lines]
    flat = [value for line in lines for value in line]
    widths = [size for size in ([1] if are_costs else [width, width - 1]) if size]
    lengths = {len(line) for line in lines}
    if len(lengths) == 1 and min(lengths) > 1 and min(lengths) in widths:
        widths = list(lengths)
    values, units = np.array([float(value) for value in flat]), _units(flat)
    found = [
        Printed(
            values.reshape(-1, size),
            units.reshape(-1, size),
            np.array(labels) if len(labels) * size == len(flat) else np.arange(len(flat) // size),
        )
        for size in widths
        if len(flat) % size == 0
    ]
    if not found:
        raise DataError(
            f"That is {len(flat)} numbers, but each iteration has {width} coefficients, "
            "the intercept first."
        )
    return found


def _listed(given: Iterable[Any]) -> list[list[Decimal]]:
    try:
        rows = [np.ravel(np.asarray(row, dtype=object)) for row in given]
        # The shortest text that gives a float is the precision it was typed to.
        return [[_finite(Decimal(str(value).removesuffix(".0"))) for value in row] for row in rows]
    except (TypeError, ArithmeticError):
        raise DataError("Give a list of finite numbers, or the text that was printed.") from None


def _finite(value: Decimal) -> Decimal:
    if not value.is_finite() or abs(value.adjusted()) > 300:
        raise ArithmeticError
    return value


def _from_text(text: str, are_costs: bool) -> tuple[list[list[Decimal]], list[int]]:
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"That is over {MOST_CHARACTERS:,} characters. The first steps are enough.")
    lines, labels, power = [], [], 0
    for line in _plain(text).splitlines():
        if factor := _COMMON_FACTOR.match(line):  # Octave prints it once, above the matrix
            power = int(factor[1])
            continue
        if re.search(r"\b(nan|inf)\b", line):  # the run overflowed; what came before can be checked
            break
        if re.match(r"\s*columns? \d", line):
            continue
        if "=" in line:
            power = 0
        if label := _STEP_LABEL.search(line):
            labels.append(int(label[1]))
        line = re.sub(_OTHER_VALUE, " ", _STEP_LABEL.sub(" ", line))
        if not are_costs:
            line = re.sub(_COST_NAME + _NUMBER, " ", line)
        elif (named := re.search(rf"{_COST_NAME}({_NUMBER})(.*)", line)) and _NAME.search(named[2]):
            line = named[1]
        elif named:
            line = named[1] + named[2]
        numbers = re.findall(_NUMBER, _NAME.sub(" ", line))
        try:
            lines.append([_finite(Decimal(number).scaleb(power)) for number in numbers])
        except ArithmeticError:
            break
    return lines, labels


def _plain(text: str) -> str:
    """One spelling for signs, exponents, decimal marks and thousands."""
    text = re.sub(r"(?<=10)(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])", "^", text)
    text = re.sub(r"(?<=[^\W\d])[⁽⁰¹²³⁴⁵⁶⁷⁸⁹⁾]+", "", text)
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    text = re.sub(r"(?<=[\d.]) ?[×x*·] ?10 ?\^ ?\(?([-+]?\d+)\)?|ᴇ([-+]?\d+)", r"e\1\2", text)
    text = re.sub(r"(?m)^\s*(\d+)(?::|[.)](?= +[\[(]| +-?\d+[.,]\d))", r"iteration \1 ", text)
    text = re.sub(r"dtype=\S+|shape=\([^)]*\)", " ", text)
    joined = re.findall(r"\d+(?:,\d+)+", text)
    if not re.search(r"\d\.\d", text) and all(group.count(",") == 1 for group in joined):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    thousands = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+\.\d+(?!,?\d)"
    return re.sub(thousands, lambda match: match[0].replace(",", ""), text)


def _counts_up(values: list[Decimal]) -> bool:
    whole = all(value == int(value) and 0 <= value < 10**9 for value in values)
    return whole and len(values) > 1 and values[0] <= 1 and values == sorted(set(values))


def _units(values: list[Decimal]) -> Floats:
    """A number with decimals is as precise as they say.

    A whole one borrows the list's precision: 7 among 15.333 means 7.000, and 43500 among 35200
    means three digits.
    """

    def place(value: Decimal) -> int:
        return int(value.as_tuple().exponent)

    def digits(value: Decimal) -> int:
        return len((value if place(value) else value.normalize()).as_tuple().digits)

    most_digits = max(3, *map(digits, values))
    finest = min(map(place, values))

    def last_place(value: Decimal) -> int:
        if place(value):
            return place(value)
        return finest if value == 0 else max(finest, value.adjusted() - most_digits + 1)

    return np.array([10.0 ** last_place(value) for value in values])
