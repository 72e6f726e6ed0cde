"""Cross-validation over a grid of degrees and ridge penalties, beside GridSearchCV."""

import time

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

import gd_core as gd
from gd_core.analysis.cross_validation import Folds
from gd_core.analysis.penalties import Penalty

ROWS, FOLDS, DEGREES, RIDGES = 100_000, 10, 15, np.geomspace(1e-3, 1e4, 30)
TIMED_RIDGES = [0, 29]  # of scikit-learn's; its time for a fit does not depend on λ


def main() -> None:
    random = np.random.default_rng(0)
    x = random.uniform(-1.5, 1.5, ROWS)
    frame = pd.DataFrame({"x": x, "y": np.sin(3 * x) + random.normal(0, 0.3, ROWS)})
    terms = ["x", *(f"x^{k}" for k in range(2, DEGREES + 1))]
    start = time.perf_counter()
    whole = gd.Problem.from_frame(frame, "y", terms, split="sklearn")
    folds, penalties = Folds.of(whole, FOLDS), [Penalty(ridge) for ridge in RIDGES]
    each = (folds.errors(whole.without(*terms[k + 1 :]), penalties) for k in range(DEGREES))
    ours = np.array([[one.mse for one in results] for results in each])
    our_seconds = time.perf_counter() - start

    steps = [("p", PolynomialFeatures(include_bias=False)), ("s", StandardScaler()), ("r", Ridge())]
    grid = {"p__degree": range(1, DEGREES + 1), "r__alpha": RIDGES[TIMED_RIDGES]}
    search = GridSearchCV(
        Pipeline(steps), grid, cv=FOLDS, scoring="neg_mean_squared_error", refit=False
    )
    start = time.perf_counter()
    theirs = -search.fit(frame[["x"]], frame.y).cv_results_["mean_test_score"].reshape(DEGREES, -1)
    seconds = (time.perf_counter() - start) * len(RIDGES) / len(TIMED_RIDGES)
    print(f"gd_core: {our_seconds:.2f} s; GridSearchCV: {seconds:.0f} s, from 2 of the 30 λ")
    print(f"{seconds / our_seconds:.0f} times quicker")
    print(f"largest relative difference: {abs(ours[:, TIMED_RIDGES] / theirs - 1).max():.1e}")


if __name__ == "__main__":
    main()
