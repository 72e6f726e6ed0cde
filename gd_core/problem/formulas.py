"""Derived features: x^3, a*b, log(a) and sqrt(a). Their names are parsed, never evaluated."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats

HIGHEST_POWER = 100
_MOST_FACTORS = 4
_POWER = re.compile(r"(.+?) ?\^ ?(\d{1,3})", re.DOTALL)
_FUNCTION = re.compile(r"(log|sqrt)\((.+)\)", re.DOTALL)


@dataclass(frozen=True)
class Factor:
    column: Hashable
    power: int = 1
    function: str | None = None  # "log" or "sqrt"

    def of(self, values: Floats) -> Floats:
        if self.function == "log":
            return np.log(np.where(values > 0, values, np.nan))
        return np.sqrt(values) if self.function else values**self.power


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
    """Each numeric feature with its powers up to `degree`, in place of the powers that it had."""
    chosen: list[str] = []
    for name in features:
        formula = formula_of(name, columns)
        base = str(formula.inputs[0]) if formula and formula.power else name
        chosen += [base, *(f"{base}^{k}" for k in range(2, degree + 1) if base in numeric)]
    return tuple(dict.fromkeys(chosen))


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
    if (raised := _POWER.fullmatch(text)) and raised[1] in columns:
        return (
            Factor(columns[raised[1]], int(raised[2]))
            if 1 <= int(raised[2]) <= HIGHEST_POWER
            else None
        )
    return None
