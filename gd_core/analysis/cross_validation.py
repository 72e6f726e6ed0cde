"""K-fold cross-validation. Each fold is summarised once, and every model is fitted from those."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, compress
from numbers import Integral
from typing import NamedTuple

import numpy as np

from gd_core.analysis.penalties import Penalty, require_lasso, slopes_under
from gd_core.arrays import Floats
from gd_core.errors import DataError, require_number, require_seed
from gd_core.problem.basis import Basis
from gd_core.problem.powers import curve_of, require_digits, with_basis
from gd_core.problem.problem import Problem, require_problem
from gd_core.problem.rows import Rows
from gd_core.problem.summary import Summary


@dataclass(frozen=True, eq=False, repr=False)
class CrossValidation:
    fold_mse: Floats  # on each fold's rows, of the model that learnt from the others

    def __repr__(self) -> str:
        folds = len(self.fold_mse)
        return f"CrossValidation: MSE {self.mse:.6g} ± {self.std_error:.3g} over {folds:,} folds"

    @property
    def mse(self) -> float:
        return float(self.fold_mse.mean())

    @property
    def std_error(self) -> float:
        return float(self.fold_mse.std(ddof=1) / np.sqrt(len(self.fold_mse)))


def cross_validate(
    problem: Problem, folds: int = 10, lasso: float | None = None, seed: int | None = None
) -> CrossValidation:
    """The exact fit's MSE on each fold of the training rows, under the problem's ridge.

    Features are scaled within each fold. As many folds as rows is leave-one-out. Rows are dealt to
    folds by `seed`, by default the problem's. With `split="sklearn"` they are taken in order or,
    given a `seed`, as by `KFold(shuffle=True, random_state=seed)`.
    """
    require_problem(problem, "cross_validate")
    require_lasso(lasso := 0.0 if lasso is None else lasso)
    dealt = Folds.of(problem, folds, seed, shuffle=seed is not None)
    return dealt.errors(problem, [Penalty(problem.ridge, lasso)])[0]


class _Part(NamedTuple):
    """One or more folds."""

    summary: Summary
    folds: list[Rows]

    def merged(self, other: "_Part") -> "_Part":
        return _Part(self.summary.merged(other.summary), self.folds + other.folds)

    def rows_of(self, model: Problem) -> Rows:
        terms = (*model.design.terms, self.folds[0].terms[-1])
        positions = np.concatenate([fold.positions for fold in self.folds])
        return replace(self.folds[0], terms=terms, positions=positions)


@dataclass(frozen=True, eq=False)
class Folds:
    terms: tuple[Hashable, ...]
    rows: list[Rows]
    validation: list[Summary]
    training: list[Summary]  # for each fold, all the rest
    basis: Basis | None  # in which those summaries hold the rows too

    @classmethod
    def of(
        cls, problem: Problem, count: int, seed: int | None = None, shuffle: bool = False
    ) -> "Folds":
        """The lab's folds are always shuffled, and scikit-learn's only with `shuffle`."""
        rows, design = problem.require_rows("Cross-validation"), problem.design
        if not isinstance(count, Integral) or not 2 <= int(count) <= len(rows):
            raise DataError(
                f"There can be from 2 to {len(rows):,} folds, one for each training row, "
                f"not {count!r}."
            )
        require_seed(seed := design.seed if seed is None else seed)
        order = np.asarray(rows.positions)
        if design.split != "sklearn":
            order = np.random.default_rng(seed).permutation(order)
        elif shuffle:
            require_number("seed", seed, 0, 2**32 - 1, "from 0 to 2³² − 1")
            order = np.random.RandomState(seed).permutation(order)
        parts = [replace(rows, positions=np.sort(part)) for part in np.array_split(order, count)]
        held = [design.summarise(part) for part in parts]
        before = list(accumulate(held[:-1], Summary.merged))
        after = list(accumulate(held[:0:-1], Summary.merged))[::-1]
        between = map(Summary.merged, before, after[1:])
        return cls(design.terms, parts, held, [after[0], *between, before[-1]], design.basis)

    def errors(self, model: Problem, penalties: Sequence[Penalty]) -> list[CrossValidation]:
        """For each penalty. `model` may have only some of the terms."""
        _require_fits(model, penalties)
        pairs = zip(self._of(model, self.training), self._of(model, self.validation), strict=True)
        table = [
            self._mse(
                model,
                _Part(learnt, self.rows[:j] + self.rows[j + 1 :]),
                _Part(held, [self.rows[j]]),
                penalties,
            )
            for j, (learnt, held) in enumerate(pairs)
        ]
        return list(map(CrossValidation, np.array(table).T))

    def learning_curve(
        self, model: Problem, penalty: Penalty
    ) -> tuple[Floats, Floats, list[CrossValidation]]:
        """From 1, 2, … of the other folds: the rows used, the MSE on them, and on the fold."""
        _require_fits(model, [penalty])
        summaries, table = self._of(model, self.validation), []
        held = [_Part(one, [rows]) for one, rows in zip(summaries, self.rows, strict=True)]
        for j, fold in enumerate(held):
            growing = accumulate(held[j + 1 :] + held[:j], _Part.merged)
            table.append(
                [
                    (
                        one.summary.n,
                        *(self._mse(model, one, on, [penalty])[0] for on in (one, fold)),
                    )
                    for one in growing
                ]
            )
        rows, training, errors = np.array(table).T
        return rows.mean(axis=1), training.mean(axis=1), list(map(CrossValidation, errors))

    def _of(self, model: Problem, summaries: list[Summary]) -> list[Summary]:
        places = [*map(self.terms.index, model.design.terms), len(self.terms)]
        return [summary.select(places) for summary in summaries]

    def _mse(
        self, like: Problem, learnt: _Part, held: _Part, penalties: Sequence[Penalty]
    ) -> Floats:
        squares, left = np.empty(len(penalties)), np.array([any(one) for one in penalties])
        if left.all() or (error := self._error_of_curve(like, learnt, held)) is None:
            left[:] = True
        else:
            squares[~left] = error
        if left.any():
            slopes = slopes_under(like, learnt.summary, list(compress(penalties, left)))
            R = held.summary.about(learnt.summary.mean * like.intercept)
            squares[left] = ((slopes @ R[:, 1:-1].T - R[:, -1]) ** 2).sum(axis=1)
        return squares / held.summary.n

    def _error_of_curve(self, like: Problem, learnt: _Part, held: _Part) -> float | None:
        """The SSE of the fit without a penalty. None if its powers need no other basis."""
        if not self.basis:
            return None
        curve = curve_of(replace(like.design, basis=self.basis), learnt.summary, like.intercept)
        rank = min(like.fit.rank, learnt.summary.n - like.intercept)
        if not like.curve or (curve and curve.fit.rank >= rank):
            return curve.squared_error(held.summary) if curve else None
        # A basis that was shaped by far-out rows can fail without them, so these get their own.
        design, summary = with_basis(
            replace(like.design, basis=None), learnt.summary, learnt.rows_of(like)
        )
        curve = curve_of(design, summary, like.intercept)
        return curve.squared_error(design.summarise(held.rows_of(like))) if curve else None


def _require_fits(model: Problem, penalties: Sequence[Penalty]) -> None:
    if not all(map(any, penalties)):
        require_digits(model.design, model.summary, model.intercept)


def within_one_standard_error(results: Sequence[CrossValidation]) -> tuple[int, list[int]]:
    """The place of the lowest MSE, and those within one standard error of it."""
    best = int(np.argmin([one.mse for one in results]))
    # Perfect fits differ only by rounding.
    bound = results[best].mse + results[best].std_error + 1e-20 * results[0].mse
    return best, [place for place, one in enumerate(results) if one.mse <= bound + 1e-24]
