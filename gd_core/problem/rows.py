"""A table's chosen columns as numbers, handed out a block at a time."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api import types

from gd_core.arrays import Bools, Floats, Ints
from gd_core.errors import DataError
from gd_core.problem.formulas import Formula, formula_of

BLOCK_CELLS, LEAST_BLOCK_ROWS = 150_000, 2_048  # small enough for the processor's cache
_SAMPLED, _MANY_LEVELS = 4_096, 16


@dataclass(frozen=True)
class Term:
    """One column of the model: a numeric column, or the indicator of one level of a category."""

    column: Hashable
    level: Hashable | None = None

    @property
    def name(self) -> str:
        return str(self.column) if self.level is None else f"{self.column}={self.level}"


@dataclass(frozen=True, eq=False)
class Derived:
    """A formula's values. They are worked out when asked for, so that they take no memory."""

    formula: Formula
    inputs: "dict[Hashable, EncodedColumn]"

    def __getitem__(self, where: slice | Ints) -> Floats:
        return self.formula.of({name: one.values[where] for name, one in self.inputs.items()})

    def undefined(self) -> Bools:
        """Where it has all its inputs, and still no value."""
        return np.isnan(self[:]) & np.all([one.present() for one in self.inputs.values()], axis=0)


@dataclass(frozen=True, eq=False)
class EncodedColumn:
    """Numbers, or a category's codes (−1 where missing) with the code of each level."""

    values: NDArray[Any] | Derived
    codes: dict[Hashable, int] | None = None
    # While this lives, pandas copies before an edit to the table instead of changing `values`.
    viewed: object = None

    def present(self) -> Bools:
        return np.isfinite(self.values[:]) if self.codes is None else self.values[:] >= 0

    def seems_complete(self) -> bool:
        """Numbers are judged by their first rows."""
        if self.codes is not None:
            return bool(self.present().all())
        return bool(np.isfinite(self.values[:_SAMPLED]).all())


def encode(frame: pd.DataFrame, name: Hashable) -> EncodedColumn:
    if formula := formula_of(name, frame.columns):
        return derive(frame, name, formula)
    if name not in frame.columns:
        hint = " A derived feature is written x^2, (x-5)^2, a*b, log(a) or sqrt(a)."
        hint += " A power goes up to 100."
        raise DataError(
            f"The table has no column named “{name}”.{hint * bool(set(str(name)) & set('^*('))}"
        )
    series = frame[name]
    if isinstance(series, pd.DataFrame):
        raise DataError(f"The table has more than one column named “{name}”.")
    if series.dtype == object:
        series = series.convert_dtypes()
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "fiub":
        return EncodedColumn(series.to_numpy(), viewed=series)
    kind = types.infer_dtype(series, skipna=True)
    if kind in ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"):
        return EncodedColumn(
            series.astype("Float64").to_numpy(np.float64, copy=True, na_value=np.nan)
        )
    if kind.startswith(("date", "time", "period")):
        raise DataError(f"“{name}” holds dates or times. Turn it into numbers first.")
    try:
        codes, levels = pd.factorize(series)
    except TypeError:
        raise DataError(f"“{name}” holds lists or records, not numbers or categories.") from None
    if kind != "categorical":
        _refuse_numbers_as_text(name, pd.Series(levels, dtype=object))
    return EncodedColumn(codes, {level: code for code, level in enumerate(levels)})


def derive(frame: pd.DataFrame, name: Hashable, formula: Formula) -> EncodedColumn:
    inputs = {column: encode(frame, column) for column in formula.inputs}
    for column, encoded in inputs.items():
        if encoded.codes:
            raise DataError(f"“{name}” needs numbers, but “{column}” holds text.")
    return EncodedColumn(Derived(formula, inputs))


def _refuse_numbers_as_text(name: Hashable, levels: "pd.Series[Any]") -> None:
    # One stray word must not silently turn a measurement into dozens of indicators.
    words = levels[pd.to_numeric(levels, errors="coerce").isna()]
    if len(levels) > 10 and len(words) < 0.2 * len(levels):
        example = f", such as “{words.iloc[0]}”" if len(words) else ""
        raise DataError(f"“{name}” holds numbers stored as text{example}. Convert it first.")


@dataclass(frozen=True, eq=False)
class Rows:
    """Some rows of some terms. It refers to the table's own arrays, and copies only on request."""

    columns: dict[Hashable, EncodedColumn]
    terms: tuple[Term, ...]
    positions: Ints | range

    def __len__(self) -> int:
        return len(self.positions)

    def with_terms(self, terms: Sequence[Term]) -> "Rows":
        return replace(self, terms=tuple(terms))

    def take(self, which: slice | Ints = slice(None)) -> Floats:
        """The rows `which` as a matrix with one column per term."""
        where: slice | Ints
        if not isinstance(self.positions, range):
            where = self.positions[which]
            count = len(where)
        elif isinstance(which, slice):
            where, count = which, len(self.positions[which])
        else:
            where, count = which, len(which)
        block = np.empty((count, len(self.terms)), order="F")
        column = None
        for j, term in enumerate(self.terms):
            if column is not self.columns[term.column]:  # a category's terms stand together
                column = self.columns[term.column]
                values, codes = column.values[where], column.codes
            block[:, j] = values if codes is None else values == codes.get(term.level)
        return block

    def grouped(self) -> "Rows":
        """In the order of any category with many levels, so that each block meets only a few."""
        levels = Counter(term.column for term in self.terms if term.level is not None)
        if max(levels.values(), default=0) < _MANY_LEVELS or len(self.spans) == 1:
            return self
        positions = np.asarray(self.positions)
        codes = self.columns[levels.most_common()[0][0]].values[positions]
        return replace(self, positions=positions[np.argsort(codes, kind="stable")])

    @property
    def inputs(self) -> dict[Hashable, EncodedColumn]:
        """Its columns, and those of the table that only its formulas use."""
        derived = (one.values for one in self.columns.values() if isinstance(one.values, Derived))
        return {
            name: one for values in derived for name, one in values.inputs.items()
        } | self.columns

    def input(self, name: Hashable, which: Ints) -> Floats:
        """One of the numeric `inputs`, in the rows `which`."""
        return Rows(self.inputs, (Term(name),), self.positions).take(which)[:, 0]

    @property
    def spans(self) -> list[slice]:
        return block_spans(len(self), len(self.terms))

    def blocks(self) -> Iterator[Floats]:
        return map(self.take, self.spans)

    def sample(self, count: int, seed: int = 0) -> Floats:
        return self.take(sample_positions(len(self), count, seed))


def block_spans(rows: int, columns: int) -> list[slice]:
    size = max(BLOCK_CELLS // max(columns, 1), LEAST_BLOCK_ROWS)
    return [slice(first, first + size) for first in range(0, rows, size)]


def sample_positions(total: int, count: int, seed: int = 0) -> Ints:
    """A seeded choice of positions, in order; all of them if there are no more than `count`."""
    if total <= count:
        return np.arange(total)
    return np.sort(np.random.default_rng(seed).choice(total, count, replace=False))
