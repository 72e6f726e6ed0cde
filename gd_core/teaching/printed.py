"""Numbers as Python, Octave or a calculator prints them, each with its own precision."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from gd_core.arrays import Floats, Ints
from gd_core.errors import DataError
from gd_core.lazy import lazy

MOST_CHARACTERS = 100_000
Lines = list[list[Decimal]]

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?"
_STEP_LABEL = re.compile(
    r"\bafter (\d{1,9}) (?:iteration|step|epoch)s?"
    r"|\b(?:iterations?|iter|it|step|epoch|[ikt])\b[\s=:#]*(\d{1,9})(?:/\d+)?"
)
_WEIGHTS_THEN_BIAS = re.compile(rf"\b(w\b[^b]*)\b(?:b|bias)\s*[=:]\s*({_NUMBER})")
_COST_NAME = r"\b(?:cost|loss|mse|j)\w*(?:\([^)]*\))?[\s=:]*"
_VECTOR = re.compile(r"\[[^\[\]]*\]")
_COST_AFTER_VECTOR = re.compile(rf"\d[ .]*\]\)?[ ,;]+(?:{_COST_NAME})?{_NUMBER}\s*$")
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

    @lazy
    def is_single_precision(self) -> bool:
        """Whether these are float32 values in full, as PyTorch and TensorFlow print them."""
        values = self.values[abs(self.values) < 1e38]
        single = values.astype(np.float32)
        is_long = (self.units < 1e-6 * abs(self.values)).any()
        is_shortest = (single.astype(str).astype(np.float64) == values) | (single == values)
        return bool(is_long and len(values) > 2 and is_shortest.all())


def readings(given: Any, width: int, are_costs: bool) -> list[Printed]:
    """The ways to arrange text or numbers in rows: `width` wide or, of coefficients, one less."""
    lines, labels = _from_text(given, are_costs) if isinstance(given, str) else (_listed(given), [])
    lines = [line for line in lines if line]
    if not lines:
        raise DataError("There are no numbers in that.")
    found = []
    for rows, steps in _layouts(lines, labels, width, are_costs):
        flat = [value for row in rows for value in row]
        sizes = [size for size in ([1] if are_costs else [width, width - 1]) if size]
        if len({*map(len, rows)}) == 1 and len(rows[0]) > 1 and len(rows[0]) in sizes:
            sizes = [len(rows[0])]
        values, units = np.array([float(value) for value in flat]), _units(flat)
        found += [
            Printed(
                values.reshape(-1, size),
                units.reshape(-1, size),
                np.array(steps) if len(steps) * size == len(flat) else np.arange(len(flat) // size),
            )
            for size in sizes
            if len(flat) % size == 0
        ]
    if not found:
        raise DataError(
            f"That is {sum(map(len, lines))} numbers, but each iteration has {width} "
            "coefficients, the intercept first."
        )
    return found


def has_coefficients_and_costs(text: str) -> bool:
    return any(
        _COST_AFTER_VECTOR.search(line) or ("[" in line and re.search(_COST_NAME + _NUMBER, line))
        for line in _plain(text).splitlines()
    )


def _layouts(
    lines: Lines, labels: list[int], width: int, are_costs: bool
) -> Iterator[tuple[Lines, list[int]]]:
    """Rows and their iteration numbers, the likeliest first."""
    length = len(lines[0]) if len({*map(len, lines)}) == 1 else 0
    has_counter = length > width and _counts_up([line[0] for line in lines])
    if has_counter and (length == width + 1 or (length == width + 2 and not are_costs)):
        yield [line[1 : width + 1] for line in lines], [int(line[0]) for line in lines]
    elif length == width + 1 and not are_costs:  # the cost after the coefficients
        yield [line[:width] for line in lines], labels
    yield lines, labels
    if length > 1 and len(lines) == width > 1:  # a column for each iteration, as in Octave
        yield [list(column) for column in zip(*lines, strict=True)], []


def _listed(given: Iterable[Any]) -> Lines:
    try:
        rows = given.to_numpy() if hasattr(given, "to_numpy") else given
        # The shortest text that gives a float is the precision it was typed to.
        return [
            [_decimal(str(value).removesuffix(".0")) for value in np.ravel(row)] for row in rows
        ]
    except (TypeError, ValueError, ArithmeticError):
        raise DataError("Give a list of numbers, or the text that was printed.") from None


def _decimal(text: str, power: int = 0) -> Decimal:
    """Any overflow, NaN included, becomes infinity."""
    value = Decimal(text).scaleb(power)
    if not value.is_finite() or value.adjusted() > 300:
        return Decimal("inf")
    return value if value.adjusted() > -300 else Decimal("0e-300")


def _from_text(text: str, are_costs: bool) -> tuple[Lines, list[int]]:
    if len(text) > MOST_CHARACTERS:
        raise DataError(f"That is over {MOST_CHARACTERS:,} characters. The first steps are enough.")
    lines, labels, power = [], [], 0
    for line in _plain(text).splitlines():
        if factor := _COMMON_FACTOR.match(line):  # Octave prints it once, above the matrix
            power = int(factor[1])
            continue
        if re.match(r"\s*columns? \d", line):
            continue
        if "=" in line:
            power = 0
        if label := _STEP_LABEL.search(line):
            labels.append(int(label[1] or label[2]))
        line = re.sub(_OTHER_VALUE, " ", _STEP_LABEL.sub(" ", line))
        if are_costs and _COST_AFTER_VECTOR.search(line):
            line = _VECTOR.sub(" ", line)
        if not are_costs:
            line = re.sub(_COST_NAME + _NUMBER, " ", line)
            line = _WEIGHTS_THEN_BIAS.sub(r"\2 \1", line)
        elif named := re.search(rf"{_COST_NAME}({_NUMBER})(.*)", line):
            line = named[1] + ("" if _NAME.search(named[2]) else named[2])
        lines.append([_decimal(text, power) for text in re.findall(_NUMBER, _NAME.sub(" ", line))])
    return lines, labels


def _plain(text: str) -> str:
    """One spelling for signs, exponents, decimal marks and thousands."""
    text = re.sub(r"(?<=10)(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])", "^", text)
    text = re.sub(r"(?<=[^\W\d])[⁽⁰¹²³⁴⁵⁶⁷⁸⁹⁾]+", "", text)
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-").replace("–", "-")
    text = re.sub(r"(?<=[\d.]) ?[×x*·] ?10 ?\^ ?\(?([-+]?\d+)\)?|ᴇ([-+]?\d+)", r"e\1\2", text)
    text = re.sub(r"(?m)^\s*(\d+)(?::|[.)](?= +[\[(]| +-?\d+[.,]\d))", r"iteration \1 ", text)
    text = re.sub(r"dtype=\S+|shape=\([^)]*\)", " ", text)
    text = re.sub(r"\b(nan|inf)\b", "9e999", text)
    text = text.partition("...")[0]  # NumPy left out the middle, so the rest has no known place
    joined = re.findall(r"\d+(?:,\d+)+", text)
    if not re.search(r"\d\.\d", text) and all(group.count(",") == 1 for group in joined):
        return re.sub(r"(?<=\d),(?=\d)", ".", text)
    thousands = r"(?<![\d.,])[1-9]\d{0,2}(?:,\d{3})+\.\d+(?!,?\d)"
    return re.sub(thousands, lambda match: match[0].replace(",", ""), text)


def _counts_up(values: list[Decimal]) -> bool:
    whole = all(0 <= value < 10**9 and value == int(value) for value in values)
    return whole and len(values) > 1 and values == sorted(set(values))


def _units(values: list[Decimal]) -> Floats:
    """A number with decimals is as precise as they say.

    A whole one borrows the list's precision: 7 among 15.333 means 7.000, and 43500 among 35200
    means three digits.
    """

    def place(value: Decimal) -> int:
        return int(value.as_tuple().exponent)

    def digits(value: Decimal) -> int:
        return len((value if place(value) else value.normalize()).as_tuple().digits)

    sized = [value for value in values if value.is_finite() and value]
    most_digits = max([3, *map(digits, sized)])
    finest = min(map(place, sized), default=-8)  # nothing but zeros: as NumPy prints them

    def last_place(value: Decimal) -> int:
        if not value.is_finite():
            return 0
        if place(value):
            return place(value)
        return finest if value == 0 else max(finest, value.adjusted() - most_digits + 1)

    return np.array([10.0 ** last_place(value) for value in values])
