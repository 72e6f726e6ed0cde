"""Derived features: x^3, (x-5)^2, a*b, log(a) and sqrt(a). Names are parsed, never evaluated."""

import math
import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats

HIGHEST_POWER = 100
_MOST_FACTORS = 4
_POWER = re.compile(r"(.+?) ?\^ ?(\d{1,3})", re.DOTALL)
_CENTRED = re.compile(r"\((.+?) ?([-+−]) ?(\d{1,20}(?:\.\d{1,20})?(?:e[-+]?\d\d?)?)\)", re.DOTALL)
_FUNCTION = re.compile(r"(log|sqrt)\((.+)\)", re.DOTALL)


@dataclass(frozen=True)
class Factor:
    column: Hashable
    power: int = 1
    function: str | None = None  # "log" or "sqrt"
    centre: float = 0.0  # subtracted before the power is taken

    def of(self, values: Floats) -> Floats:
        if self.function == "log":
            return np.log(np.where(values > 0, values, np.nan))
        return np.sqrt(values) if self.function else (values - self.centre) ** self.power


@dataclass(frozen=True)
class Formula:
    """The product of its factors."""

    factors: tuple[Factor, ...]

    @property
    def inputs(self) -> list[Hashable]:
        return list(dict.fromkeys(factor.column for factor in self.factors))

    @property
    def power(self) -> int | None:
        """k, if this is one column to the power k."""
        first, *others = self.factors
        return None if others or first.function else first.power

    @property
    def centre(self) -> float:
        return self.factors[0].centre

    @property
    def domain(self) -> str:
        """What it needs of its inputs."""
        takes_log = any(factor.function == "log" for factor in self.factors)
        return "a number above 0" if takes_log else "a number of at least 0"

    def of(self, columns: Mapping[Hashable, Any]) -> Floats:
        """NaN where undefined. An overflow stays a number, to be refused rather than dropped."""
        given = {name: np.asarray(columns[name], dtype=np.float64) for name in self.inputs}
        with np.errstate(all="ignore"):
            parts = [factor.of(given[factor.column]).clip(-1e75, 1e75) for factor in self.factors]
            is_given = np.isfinite(list(given.values())).all(axis=0)
            return np.where(is_given, np.prod(parts, axis=0), np.nan)


def formula_of(name: Hashable, columns: Iterable[Hashable]) -> Formula | None:
    """None for a real column of that name, and for a name that is no formula of the columns."""
    if not isinstance(name, str) or name in columns or name.count("*") > 2 * _MOST_FACTORS:
        return None
    factors = _factors(name, {str(column): column for column in columns})
    return Formula(factors) if 0 < len(factors) <= _MOST_FACTORS else None


def inputs_of(names: Iterable[Hashable], columns: Iterable[Hashable]) -> list[Hashable]:
    """The columns from which these features are made."""
    formulas = ((name, formula_of(name, columns)) for name in names)
    return list(
        dict.fromkeys(c for name, found in formulas for c in (found.inputs if found else [name]))
    )


def degree_of(features: Iterable[Hashable], columns: Iterable[Hashable]) -> int:
    formulas = filter(None, (formula_of(name, columns) for name in features))
    return max((formula.power or 1 for formula in formulas), default=1)


def with_degree(
    features: Sequence[str], columns: Iterable[Hashable], numeric: Sequence[str], degree: int
) -> tuple[str, ...]:
    """Each numeric feature with its powers up to `degree`, about the centre that they had."""
    formulas = {name: formula_of(name, columns) for name in features}
    powers = {name: one for name, one in formulas.items() if one and one.power}
    centres = {str(one.inputs[0]): one.centre for one in powers.values()}
    chosen: list[str] = []
    for name in features:
        base = str(powers[name].inputs[0]) if name in powers else name
        higher = range(2, degree + 1) if base in numeric else ()
        chosen += [base, *(power_name(base, k, centres.get(base, 0)) for k in higher)]
    return tuple(dict.fromkeys(chosen))


def centred(column: Hashable, centre: float) -> str:
    """As a factor of a formula: x, or (x-5)."""
    return f"({column}{-centre:+.15g})" if centre else str(column)


def power_name(column: Hashable, power: int, centre: float = 0.0) -> str:
    return f"{centred(column, centre)}^{power}"


def round_centre(mean: float, sd: float) -> float:
    """A short number near the mean; 0 for a column that lies about zero already."""
    return round(float(mean), -math.floor(math.log10(sd / 2))) if abs(mean) > sd > 0 else 0.0


def simple_formulas(columns: Sequence[Hashable]) -> list[str]:
    """Squares, cubes, logarithms, roots and products of two."""
    alone = [name for c in columns for name in (f"{c}^2", f"{c}^3", f"log({c})", f"sqrt({c})")]
    return alone + [f"{a}*{b}" for i, a in enumerate(columns) for b in columns[i + 1 :]]


def _factors(text: str, columns: Mapping[str, Hashable]) -> tuple[Factor, ...]:
    if alone := _factor(text, columns):
        return (alone,)
    # A column's own name may hold a star, so each is tried as the first cut.
    for star in re.finditer(r"\*", text):
        first = _factor(text[: star.start()], columns)
        if first and (rest := _factors(text[star.end() :], columns)):
            return first, *rest
    return ()


def _factor(text: str, columns: Mapping[str, Hashable]) -> Factor | None:
    text = text if text in columns else text.strip()
    if text in columns:
        return Factor(columns[text])
    if (call := _FUNCTION.fullmatch(text)) and call[2] in columns:
        return Factor(columns[call[2]], function=call[1])
    raised = _POWER.fullmatch(text)
    base, power = (raised[1], int(raised[2])) if raised else (text, 1)
    if not 1 <= power <= HIGHEST_POWER:
        return None
    if base in columns:
        return Factor(columns[base], power)
    if (centred := _CENTRED.fullmatch(base)) and centred[1] in columns:
        shift = float(centred[3])
        return Factor(columns[centred[1]], power, centre=-shift if centred[2] == "+" else shift)
    return None
