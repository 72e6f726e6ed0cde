"""From chosen columns to the columns of the model: complete rows, indicators, no constants."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.errors import DataError, require_choice
from gd_core.problem.basis import Basis
from gd_core.problem.formulas import Formula
from gd_core.problem.levels import in_order, match_levels
from gd_core.problem.rows import Derived, EncodedColumn, Rows, Term, derive, encode
from gd_core.problem.summary import Summary, summarise

MAX_COLUMNS = 500
# Costs are squares, and may grow a trillionfold: within these sizes they stay representable.
LARGEST, SMALLEST_SPREAD = 1e70, 1e-70


@dataclass(frozen=True, eq=False)
class Design:
    """What became of the chosen columns."""

    target: Hashable
    terms: tuple[Term, ...]
    levels: dict[Hashable, tuple[Hashable, ...]]  # of each category; the first is the baseline
    constant: tuple[Hashable, ...]  # left out
    dropped_rows: int  # for a missing, infinite or undefined value
    formulas: dict[Hashable, Formula] = field(default_factory=dict)  # of the derived features
    chosen: tuple[Hashable, ...] = ()  # the features, with any that were left out
    undefined: dict[Hashable, int] = field(default_factory=dict)  # the rows in which each was
    keeps_constants: bool = False
    missing: dict[Hashable, int] = field(default_factory=dict)  # the dropped rows that lack each
    test_share: float = 0.0
    seed: int = 0  # of the split
    split: str = "lab"
    basis: Basis | None = None  # for powers that are too alike to be fitted as they are

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def features(self) -> list[Hashable]:
        return list(dict.fromkeys(term.column for term in self.terms))

    @property
    def inputs(self) -> list[Hashable]:
        """The table's own columns that a prediction needs."""
        return self.inputs_of(self.features)

    def inputs_of(self, features: Iterable[Hashable]) -> list[Hashable]:
        each = (self.formulas[n].inputs if n in self.formulas else [n] for n in features)
        return list(dict.fromkeys(column for columns in each for column in columns))

    def matrix(self, frame: pd.DataFrame, strict: bool = True) -> Floats:
        """New raw rows as the model's columns. A row with a missing value is all NaN.

        So is one with an unknown level, unless `strict` makes that an error.
        """
        columns = {name: self.encode_new(frame, name, strict) for name in self.features}
        matrix = Rows(columns, self.terms, range(len(frame))).take()
        for column in columns.values():
            matrix[~column.present()] = np.nan
        return matrix

    def summarise(self, rows: Rows) -> Summary:
        """Of some rows of its terms and target, such as those held out."""
        summary = summarise(rows)
        return self.basis.added_to(summary, rows) if self.basis else summary

    def encode_new(self, frame: pd.DataFrame, name: Hashable, strict: bool) -> EncodedColumn:
        if name in self.formulas:
            values = derive(frame, name, self.formulas[name]).values[:]
            return EncodedColumn(np.where(abs(values) <= LARGEST, values, np.nan))
        if name not in self.levels or name not in frame.columns:
            column = encode(frame, name)
            if column.codes:
                raise DataError(f"“{name}” must hold numbers, not “{next(iter(column.codes))}”.")
            return column if len(frame) else EncodedColumn(np.empty(0))
        known = self.levels[name]
        met, spellings = pd.factorize(frame[name])
        codes = match_levels(list(spellings), known)
        if strict and -1 in codes:
            unknown = spellings[codes.index(-1)]
            raise DataError(f"“{name}” was never “{unknown}” in the training rows.")
        return EncodedColumn(
            np.append(codes, -1).astype(int)[met], {k: i for i, k in enumerate(known)}
        )


@dataclass(frozen=True, eq=False)
class Part:
    """The summary of some of the rows, with an indicator for every level met in them.

    Baselines wait until all parts are merged: a later part may bring a level that sorts first.
    """

    terms: tuple[Term, ...]  # the target comes last
    summary: Summary | None  # None if no row was complete
    dropped_rows: int
    formulas: dict[Hashable, Formula] = field(default_factory=dict)
    undefined: Counter[Hashable] = field(default_factory=Counter)
    missing: Counter[Hashable] = field(default_factory=Counter)

    @property
    def varies(self) -> bool:
        """Whether the target does, and at least one term."""
        *terms, target = self.summary.is_constant if self.summary else [True]
        return not (target or all(terms))

    def merged(self, other: "Part") -> "Part":
        counts = (
            self.dropped_rows + other.dropped_rows,
            self.formulas | other.formulas,
            self.undefined + other.undefined,
            self.missing + other.missing,
        )
        if self.summary is None or other.summary is None:
            kept = other if self.summary is None else self
            return Part(kept.terms, kept.summary, *counts)
        terms = _in_order([*self.terms[:-1], *other.terms[:-1]], self.terms[-1])
        first = self.summary.select(_places(terms, self.terms))
        return Part(terms, first.merged(other.summary.select(_places(terms, other.terms))), *counts)


def summarise_rows(rows: Rows, dropped_rows: int) -> Part:
    derived = {n: one.values for n, one in rows.columns.items() if isinstance(one.values, Derived)}
    undefined = Counter(
        {n: int(one.undefined().sum()) for n, one in derived.items() if dropped_rows}
    )
    missing = Counter(
        {n: int((~one.present()).sum()) for n, one in rows.columns.items() if dropped_rows}
    )
    formulas = {name: one.formula for name, one in derived.items()}
    counts = dropped_rows, formulas, +undefined, +missing
    if not len(rows):
        return Part((), None, *counts)
    *features, target = rows.columns
    found: list[Term] = []
    for name in features:
        column = rows.columns[name]
        if column.codes is None:
            found.append(Term(name))
            continue
        whole = isinstance(rows.positions, range)
        met = np.bincount(column.values[slice(None) if whole else np.asarray(rows.positions)])
        if np.count_nonzero(met) > MAX_COLUMNS + 1:
            raise DataError(
                f"“{name}” has {np.count_nonzero(met):,} different values, and a model may have "
                f"{MAX_COLUMNS} columns."
            )
        found += [Term(name, level) for level, count in zip(column.codes, met) if count]  # noqa: B905
    terms = _in_order(found, Term(target))
    with np.errstate(
        over="ignore", invalid="ignore"
    ):  # `finish_design` names the column that is too big
        return Part(terms, summarise(rows.with_terms(terms)), *counts)


def finish_design(whole: Part, keep_constants: bool = False) -> tuple[Design, Summary]:
    """Choose baselines and leave out constants, now that every row has been seen."""
    require_choice("keep_constants", keep_constants, (True, False))
    summary, fewest = whole.summary, 1 if keep_constants else 2
    if summary is None or summary.n < fewest:
        raise DataError(
            f"At least {'1 row' if keep_constants else '2 rows'} must have a value in every chosen "
            f"column; {'1 has' if summary else 'none has'}."
            + "".join(f" “{n}” needs {whole.formulas[n].domain}." for n in whole.undefined)
        )
    *found, target = whole.terms
    check_sizes(whole.terms, summary)
    is_constant = {
        term: is_so and not (keep_constants and term.level is None)
        for term, is_so in zip(whole.terms, summary.is_constant, strict=True)
    }
    if is_constant[target]:
        raise DataError(f"The target “{target.name}” is constant, so there is nothing to predict.")
    levels: dict[Hashable, tuple[Hashable, ...]] = {}
    for term in found:
        if term.level is not None:
            levels[term.column] = (*levels.get(term.column, ()), term.level)
    baselines = {Term(column, met[0]) for column, met in levels.items()}
    constant = tuple(term.column for term in found if is_constant[term])
    terms = tuple(term for term in found if not is_constant[term] and term not in baselines)
    if not terms:
        named = ", ".join(f"“{name}”" for name in constant)
        raise DataError(f"Every chosen feature is constant: {named}.")
    design = Design(
        target.column,
        terms,
        levels,
        constant,
        whole.dropped_rows,
        whole.formulas,
        tuple(dict.fromkeys(term.column for term in found)),
        dict(whole.undefined),
        keep_constants,
        dict(whole.missing),
    )
    if len(set(design.names)) < len(terms):
        twice = next(name for name in design.names if design.names.count(name) > 1)
        raise DataError(f"Two columns of the model would be named “{twice}”. Rename one.")
    return design, summary.select(_places((*terms, target), whole.terms))


def _in_order(terms: Iterable[Term], target: Term) -> tuple[Term, ...]:
    """Features as they were chosen, each category's levels sorted, the target last."""
    by_column: dict[Hashable, set[Term]] = {}
    for term in terms:
        by_column.setdefault(term.column, set()).add(term)
    ordered: list[Term] = []
    width = 0
    for column, group in by_column.items():
        if Term(column) in group and len(group) > 1:
            raise DataError(f"“{column}” holds numbers in some rows and text in others.")
        ordered += [Term(column, level) for level in in_order([term.level for term in group])]
        width += max(1, len(group) - 1)
    check_width(width)
    return (*ordered, target)


def _places(wanted: Sequence[Term], available: Sequence[Term]) -> list[int | None]:
    place = {term: index for index, term in enumerate(available)}
    return [place.get(term) for term in wanted]


def check_width(width: int) -> None:
    if width > MAX_COLUMNS:
        raise DataError(f"These features make {width:,} columns; a model may have {MAX_COLUMNS}.")


def check_sizes(terms: Sequence[Term], summary: Summary) -> None:
    for term, low, high in zip(terms, summary.minimum, summary.maximum, strict=True):
        if max(-low, high) > LARGEST:
            lower = " Use a lower power, or smaller units." if "^" in term.name else ""
            raise DataError(
                f"“{term.name}” has values beyond {LARGEST:g}, too large to square.{lower}"
            )
        if 0 < high - low < SMALLEST_SPREAD:
            raise DataError(f"“{term.name}” varies by less than {SMALLEST_SPREAD:g}. Rescale it.")
