"""Numbers as people read them."""

import math

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def number(value: float, digits: int = 3) -> str:
    """At least `digits` significant digits: 43,480, 0.153 or 4.44e-7."""
    if not math.isfinite(value):
        return "∞" if value > 0 else "−∞" if value < 0 else "–"
    if value == 0:
        return "0"
    size = abs(value) * (1 + 2**-52)  # so that a half rounds up, as on paper and in numbers.js
    if 1e-3 <= size < 1e7:
        text = f"{size:,.{max(0, digits - 1 - math.floor(math.log10(size)))}f}"
        text = text.rstrip("0").rstrip(".") if "." in text else text
    else:
        mantissa, exponent = f"{size:.{digits - 1}e}".split("e")
        text = f"{float(mantissa):.{digits}g}e{int(exponent)}"
    return "−" + text if value < 0 else text


def exact(value: float) -> str:
    """The shortest text that reads back as this very number."""
    mantissa, _, exponent = repr(float(value)).partition("e")
    return mantissa.removesuffix(".0") + (f"e{int(exponent)}" if exponent else "")


def told_apart(value: float, other: float) -> str:
    """`value`, with digits enough that it stays on its own side of `other`."""
    for digits in range(3, 13):
        shown = float(f"{value:.{digits}g}")
        if shown != other and (shown > other) == (value > other):
            return number(value, digits)
    return number(value)


def apart(low: float, high: float) -> tuple[str, str]:
    """An interval's ends, with digits enough to show its width."""
    digits = (
        min(max(4, 2 + int(math.log10(max(abs(low), abs(high)) / (high - low) or 1))), 15)
        if high > low
        else 4
    )
    return number(low, digits), number(high, digits)


def agreeing(found: float, exact_value: float, digits: int = 5) -> tuple[str, str]:
    """A finished descent's value and the exact one, to the digits that the descent has settled."""
    if exact_value == 0:
        return "0", "0"
    if number(found, digits) == number(exact_value, digits):
        return (number(found, digits),) * 2
    for fewer in range(digits, 1, -1):
        if (rounded := f"{found:.{fewer}g}") == f"{exact_value:.{fewer}g}":
            return (number(float(rounded), fewer),) * 2
    return number(found, digits), number(exact_value, digits)


def roughly(count: float) -> str:
    """41, 5,300, about 3 million."""
    if count < 10_000:
        return f"{count:,.0f}"
    rounded = float(f"{count:.2g}")
    for size, name in ((1e15, ""), (1e12, "trillion"), (1e9, "billion"), (1e6, "million")):
        if rounded >= size:
            return f"about {rounded / size:g} {name}" if name else f"about {number(rounded, 2)}"
    return f"about {rounded:,.0f}"


def subscript(symbol: str, index: int) -> str:
    return symbol + str(index).translate(_SUBSCRIPTS)
