"""K-fold cross-validation. Each fold is summarised once, and every model is fitted from those."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from numbers import Integral

import numpy as np

from gd_core.analysis.penalties import Penalty, require_lasso, slopes_under
from gd_core.arrays import Floats
from gd_core.errors import DataError, require_number, require_seed
from gd_core.problem.basis import Basis
from gd_core.problem.powers import curve_of, require_digits
from gd_core.problem.problem import Problem, require_problem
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


@dataclass(frozen=True, eq=False)
class Folds:
    terms: tuple[Hashable, ...]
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
        parts = (replace(rows, positions=np.sort(part)) for part in np.array_split(order, count))
        held = [design.summarise(part) for part in parts]
        before = list(accumulate(held[:-1], Summary.merged))
        after = list(accumulate(held[:0:-1], Summary.merged))[::-1]
        between = map(Summary.merged, before, after[1:])
        return cls(design.terms, held, [after[0], *between, before[-1]], design.basis)

    def errors(self, model: Problem, penalties: Sequence[Penalty]) -> list[CrossValidation]:
        """For each penalty. `model` may have only some of the terms."""
        _require_fits(model, penalties)
        pairs = zip(self._of(model, self.training), self._of(model, self.validation), strict=True)
        table = np.array([self._mse(model, learnt, held, penalties) for learnt, held in pairs])
        return list(map(CrossValidation, table.T))

    def learning_curve(
        self, model: Problem, penalty: Penalty
    ) -> tuple[Floats, Floats, list[CrossValidation]]:
        """From 1, 2, … of the other folds: the rows used, the MSE on them, and on the fold."""
        _require_fits(model, [penalty])
        held, table = self._of(model, self.validation), []
        for j, fold in enumerate(held):
            growing = accumulate(held[j + 1 :] + held[:j], Summary.merged)
            table.append(
                [
                    (one.n, *(self._mse(model, one, on, [penalty])[0] for on in (one, fold)))
                    for one in growing
                ]
            )
        rows, training, errors = np.array(table).T
        return rows.mean(axis=1), training.mean(axis=1), list(map(CrossValidation, errors))

    def _of(self, model: Problem, summaries: list[Summary]) -> list[Summary]:
        places = [*map(self.terms.index, model.design.terms), len(self.terms)]
        return [summary.select(places) for summary in summaries]

    def _mse(
        self, like: Problem, learnt: Summary, held: Summary, penalties: Sequence[Penalty]
    ) -> Floats:
        slopes = slopes_under(like, learnt, penalties)
        R = held.about(learnt.mean * like.intercept)
        errors = slopes @ R[:, 1:-1].T - R[:, -1]
        squares, is_plain = (errors**2).sum(axis=1), [not any(penalty) for penalty in penalties]
        design = replace(like.design, basis=self.basis)
        if any(is_plain) and (curve := curve_of(design, learnt, like.intercept)):
            squares[is_plain] = curve.squared_error(held)
        return np.asarray(squares / held.n)


def _require_fits(model: Problem, penalties: Sequence[Penalty]) -> None:
    if not all(map(any, penalties)):
        require_digits(model.design, model.summary, model.intercept)


def within_one_standard_error(results: Sequence[CrossValidation]) -> tuple[int, list[int]]:
    """The place of the lowest MSE, and those within one standard error of it."""
    best = int(np.argmin([one.mse for one in results]))
    # Perfect fits differ only by rounding.
    bound = results[best].mse + results[best].std_error + 1e-20 * results[0].mse
    return best, [place for place, one in enumerate(results) if one.mse <= bound + 1e-24]
