"""The lab's descent as a scikit-learn estimator. It needs the extra: pip install ".[sklearn]"."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from gd_core import DataError, Problem, Verdict, descend
from gd_core.arrays import Floats
from gd_core.methods import Method
from gd_core.theory.start import Start


class GradientDescentRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """The options are those of `Problem.from_arrays` and `descend`. `alpha` is the learning rate.

    `method` may be a `Method` with options of its own. After `fit`, `coef_` and
    `intercept_` are in original units, and `run_` is the whole run.
    """

    def __init__(
        self,
        alpha: float | None = None,
        *,
        ridge: float = 0.0,
        scaling: str = "standard",
        fit_intercept: bool = True,
        cost: str = "half-mse",
        method: str | Method | None = None,
        batch_size: int | None = None,
        momentum: float | None = None,
        decay: float | None = None,
        stop: str = "auto",
        tol: float | None = None,
        max_iter: int | None = None,
        seed: int = 0,
        shuffle: bool = True,
        start: Start = None,
        ddof: int = 0,
    ) -> None:
        self.alpha = alpha
        self.ridge = ridge
        self.scaling = scaling
        self.fit_intercept = fit_intercept
        self.cost = cost
        self.method = method
        self.batch_size = batch_size
        self.momentum = momentum
        self.decay = decay
        self.stop = stop
        self.tol = tol
        self.max_iter = max_iter
        self.seed = seed
        self.shuffle = shuffle
        self.start = start
        self.ddof = ddof

    def fit(self, X: Any, y: Any) -> Self:
        """A run that diverges raises, and one that is unfinished warns."""
        X, y = validate_data(self, X, y, y_numeric=True, dtype=np.float64)
        given = self.get_params()
        choices = {name: given.pop(name) for name in ("ridge", "scaling", "ddof", "cost")}
        problem = Problem.from_arrays(
            X, y, intercept=given.pop("fit_intercept"), keep_constants=True, **choices
        )
        run = descend(problem, **{name: one for name, one in given.items() if one is not None})
        if run.verdict is Verdict.DIVERGED:
            raise DataError(repr(run))
        if run.verdict is not Verdict.CONVERGED:
            warnings.warn(repr(run), ConvergenceWarning, stacklevel=2)
        self.run_, self.n_iter_ = run, run.iterations
        self.coef_, self.intercept_ = run.model.coef.to_numpy(), run.model.intercept
        return self

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        return self.run_.model.apply(validate_data(self, X, reset=False, dtype=np.float64))
