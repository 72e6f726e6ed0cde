"""A regression ready to descend: a summary of the rows, a scaling and a cost convention."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from gd_core.arrays import Floats
from gd_core.cost import CONVENTIONS, weight
from gd_core.errors import DataError, LostDigits, require_choice
from gd_core.lazy import lazy
from gd_core.problem import streams
from gd_core.problem.arrays_in import table_of_arrays
from gd_core.problem.bowl import Bowl
from gd_core.problem.building import Summarised, constants_kept, summarise_frame, without_rows
from gd_core.problem.cautions import warn_of
from gd_core.problem.design import LARGEST, Design
from gd_core.problem.geometry import bowl_of, standard_units_of
from gd_core.problem.least_squares import LeastSquares, least_squares
from gd_core.problem.powers import Curve, curve_of, require_digits
from gd_core.problem.rows import Rows, Term
from gd_core.problem.scaling import SCALINGS, Scaler, learn_scaler
from gd_core.problem.summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class Problem:
    design: Design
    summary: Summary  # of the terms, then the target
    scaling: str = "standard"
    ddof: int = 0
    intercept: bool = True
    cost: str = "half-mse"
    rows: Rows | None = None  # the training rows, if they were kept
    test_rows: Rows | None = None
    test_summary: Summary | None = None
    ridge: float = 0.0  # λ: SSE becomes SSE + λ Σβⱼ², over the scaled slopes

    def __post_init__(self) -> None:
        if not isinstance(self.design, Design):
            raise DataError("Make a Problem with Problem.from_arrays(X, y) or Problem.from_frame.")
        require_choice("scaling", self.scaling, SCALINGS)
        require_choice("intercept", self.intercept, (True, False))
        require_choice("ddof", self.ddof, (0, 1))
        require_choice("cost", self.cost, CONVENTIONS)
        if not (isinstance(self.ridge, Real) and 0 <= float(self.ridge) <= LARGEST):
            raise DataError(f"The ridge penalty λ must be a number from 0 up, not {self.ridge!r}.")
        if not (self.intercept or self.summary.rms[:-1].any()):
            raise DataError(
                "Every feature is 0 and there is no intercept, so nothing can be fitted."
            )

    def __repr__(self) -> str:
        design = self.design
        dropped = f", {design.dropped_rows:,} dropped" if design.dropped_rows else ""
        return f"Problem({design.target!r} from {design.names}, {self.n_rows:,} rows{dropped})"

    @classmethod
    def from_frame(
        cls,
        frame: pd.DataFrame,
        target: Hashable,
        features: Sequence[Hashable] | None = None,
        scaling: str = "standard",
        ddof: int = 0,
        intercept: bool = True,
        cost: str = "half-mse",
        test_share: float = 0.0,
        seed: int = 0,
        ridge: float = 0.0,
        keep_constants: bool | None = None,
        split: str = "lab",
    ) -> "Problem":
        """Summarise a pandas or Dask DataFrame. `features` defaults to all but the target.

        Constant columns are left out, unless `keep_constants`. By default they are kept
        without an intercept, whose place they may take, and in a small, unscaled question in which
        nothing else varies. With `split="sklearn"`, test rows and folds are scikit-learn's.
        """
        keeps = constants_kept(keep_constants, scaling, intercept)
        made = summarise_frame(frame, target, features, test_share, seed, split, keeps)
        problem = cls.of(made, scaling, ddof, intercept, cost, ridge)
        warn_of(problem, features is not None and keep_constants is None)
        return problem

    @classmethod
    def of(
        cls, made: Summarised, scaling: str, ddof: int, intercept: bool, cost: str, ridge: float
    ) -> "Problem":
        return cls(
            **made._asdict(),
            scaling=scaling,
            ddof=ddof,
            intercept=intercept,
            cost=cost,
            ridge=ridge,
        )

    @classmethod
    def from_arrays(cls, X: Any, y: Any, **options: Any) -> "Problem":
        """With the options of `from_frame`. Unnamed columns are x1, x2, … and y."""
        frame, target = table_of_arrays(X, y)
        return cls.from_frame(frame, target, **options)

    @classmethod
    def from_batches(
        cls,
        batches: Iterable[pd.DataFrame],
        target: Hashable,
        features: Sequence[Hashable] | None = None,
        scaling: str = "standard",
        ddof: int = 0,
        intercept: bool = True,
        cost: str = "half-mse",
        ridge: float = 0.0,
        keep_constants: bool | None = None,
    ) -> "Problem":
        """Summarise DataFrames one after another, in constant memory. The rows are not kept."""
        whole = streams.summarise_batches(batches, target, features)
        made = without_rows(whole, constants_kept(keep_constants, scaling, intercept))
        problem = cls.of(made, scaling, ddof, intercept, cost, ridge)
        warn_of(problem, features is not None and keep_constants is None)
        return problem

    def rescaled(self, scaling: str) -> "Problem":
        """The same rows under another scaling, without reading them again."""
        return self if scaling == self.scaling else replace(self, scaling=scaling)

    def without(self, *features: Hashable) -> "Problem":
        """The same rows, less some features."""
        if unknown := [name for name in features if name not in self.design.chosen]:
            raise DataError(f"This problem has no feature named “{unknown[0]}”.")
        kept = [j for j, term in enumerate(self.design.terms) if term.column not in features]
        chosen = tuple(name for name in self.design.chosen if name not in features)
        design = replace(
            self.design, terms=tuple(self.design.terms[j] for j in kept), chosen=chosen
        )
        terms = (*design.terms, Term(design.target))
        train, test = (rows and rows.with_terms(terms) for rows in (self.rows, self.test_rows))
        places = [*kept, len(self.design.terms)]
        summary, tested = (
            self.summary.select(places),
            self.test_summary and self.test_summary.select(places),
        )
        return replace(
            self, design=design, summary=summary, rows=train, test_rows=test, test_summary=tested
        )

    @property
    def unpenalised(self) -> "Problem":
        return replace(self, ridge=0.0) if self.ridge else self

    @property
    def n_rows(self) -> int:
        return self.summary.n

    @property
    def n_parameters(self) -> int:
        return len(self.design.terms) + self.intercept

    @property
    def is_slope(self) -> Floats:
        """1 for each coefficient, but 0 for the intercept."""
        return (np.arange(self.n_parameters) >= self.intercept).astype(np.float64)

    @property
    def parameter_names(self) -> list[str]:
        return (["intercept"] if self.intercept else []) + self.design.names

    @property
    def weight(self) -> float:
        return weight(self.cost, self.n_rows)

    def require_rows(self, purpose: str) -> Rows:
        if self.rows is None:
            raise DataError(
                f"{purpose} needs the rows themselves, and this problem holds only their summary. "
                "Build it from a pandas DataFrame, or from a sample of the rows."
            )
        return self.rows

    @lazy
    def scaler(self) -> Scaler:
        return learn_scaler(self.summary, self.scaling, self.ddof, self.intercept)

    def scale(self, raw: Floats) -> Floats:
        """Raw feature rows as rows of X."""
        scaled = self.scaler.apply(raw)
        return np.column_stack([np.ones(len(raw)), scaled]) if self.intercept else scaled

    @lazy
    def every_row(self) -> tuple[Floats, Floats]:
        """X, scaled, and y. They are kept, so this is for a small table."""
        raw = self.require_rows("Work by hand").take()
        return self.scale(raw[:, :-1]), raw[:, -1]

    @lazy
    def reduced(self) -> tuple[Floats, Floats]:
        """An X and y of p + 1 rows (more with ridge), with the real rows' cost and gradient."""
        return self.with_penalty(*self._reduced_rows(self.summary), self.n_rows)

    def _reduced_rows(self, summary: Summary) -> tuple[Floats, Floats]:
        R = summary.about(np.append(self.scaler.centre, 0.0))
        R[:, 1:-1] /= self.scaler.spread
        return np.ascontiguousarray(R[:, int(not self.intercept) : -1]), R[:, -1].copy()

    def with_penalty(self, X: Floats, y: Floats, rows: int) -> tuple[Floats, Floats]:
        """Ridge is one more row for each slope. X stands for `rows` rows, and gets their share."""
        if not self.ridge:
            return X, y
        slopes, zeros = self._penalty_rows
        more = math.sqrt(self.ridge * rows / self.n_rows) * slopes
        return np.concatenate((X, more)), np.concatenate((y, zeros))

    @lazy
    def _penalty_rows(self) -> tuple[Floats, Floats]:
        slopes = np.eye(self.n_parameters)[int(self.intercept) :]
        return slopes, np.zeros(len(slopes))

    def costs(self, betas: Floats) -> Floats:
        """J at each row of `betas`."""
        return _squared_errors(*self.reduced, betas) * self.weight / 2

    def test_costs(self, betas: Floats) -> Floats | None:
        """The cost over the held-out rows, with no penalty. None if there are none."""
        if self.test_summary is None:
            return None
        squares = _squared_errors(*self._reduced_rows(self.test_summary), betas)
        return squares * weight(self.cost, self.test_summary.n) / 2

    @lazy
    def spreads(self) -> Floats:
        """One standard unit of each term, then of the target."""
        rms = self.summary.rms
        spreads = (
            np.where(self.summary.is_constant, rms, self.summary.sd()) if self.intercept else rms
        )
        return np.where(spreads > 0, spreads, 1.0)

    @lazy
    def column_lengths(self) -> Floats:
        """The length of each column of X; 1 for a column of zeros, so that it can be divided by."""
        lengths = np.linalg.norm(self.reduced[0], axis=0)
        return np.where(lengths > 0, lengths, 1.0)

    @lazy
    def scaled_means(self) -> Floats:
        centre = np.append(self.scaler.centre, 0.0)
        return self.summary.mean_about(centre)[:-1] / self.scaler.spread

    @lazy
    def fit(self) -> LeastSquares:
        """The least-squares fit in original units, without the penalty."""
        return self.curve.in_terms if self.curve else least_squares(self.summary, self.intercept)

    @lazy
    def curve(self) -> Curve | None:
        """The same fit, if its powers need another basis. Raises LostDigits if they lack one."""
        require_digits(self.design, self.summary, self.intercept)
        return curve_of(self.design, self.summary, self.intercept)

    @lazy
    def loses_digits(self) -> bool:
        """Whether its powers, as they are stored, may have lost part of the least-squares fit."""
        try:
            curve = self.curve
        except LostDigits:
            return True
        return bool(curve and curve.fit.rank > least_squares(self.summary, self.intercept).rank)

    @lazy
    def steepest(self) -> float:
        """The largest curvature, without the penalty."""
        return float(np.linalg.norm(self._reduced_rows(self.summary)[0], 2)) ** 2 * self.weight

    @lazy
    def bowl(self) -> Bowl:
        return bowl_of(self)

    @lazy
    def standard_units(self) -> Floats:
        """The matrix that turns an error in β into errors in standard units."""
        return standard_units_of(self)

    def gap(self, betas: Floats) -> Floats:
        """How far each β is from the optimum: its largest error in standard units."""
        largest: Floats = abs(self.bowl.error(betas) @ self.standard_units.T).max(axis=-1)
        return largest


def _squared_errors(X: Floats, y: Floats, betas: Floats) -> Floats:
    errors = betas @ X.T - y
    return np.einsum("ij,ij->i", errors, errors)


def require_problem(given: object, call: str) -> None:
    if not isinstance(given, Problem):
        raise DataError(
            f"{call} takes a Problem first, not a {type(given).__name__}. Make one with "
            "Problem.from_arrays(X, y) or Problem.from_frame(frame, target)."
        )
