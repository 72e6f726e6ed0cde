"""gd_core on large tables, beside the alternatives: python -m benchmarks.core"""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gd_core as gd
from gd_core.arrays import Floats

ALPHA, ITERATIONS = 0.1, 1_000
Found = tuple[Floats | None, Floats | None]  # the coefficients and the iterates, if it gives them


def table(rows: int, features: int, shared: float = 0.5) -> pd.DataFrame:
    """Features in unequal units that have one part in common, `shared` times their own."""
    rng = np.random.default_rng(0)
    common, y, columns = shared * rng.standard_normal(rows), rng.standard_normal(rows), {}
    for j in range(features):
        x = rng.standard_normal(rows) + common
        y += rng.standard_normal() * x
        columns[f"x{j + 1}"] = (x + 3) * 10 ** rng.uniform(-1, 2)
    return pd.DataFrame(columns | {"y": y})


def safe_alpha(frame: pd.DataFrame) -> float:
    return min(ALPHA, gd.stability(gd.Problem.from_frame(frame, "y")).alpha_suggested)


def lab(frame: pd.DataFrame, alpha: float) -> Found:
    run = gd.descend(gd.Problem.from_frame(frame, "y"), alpha, ITERATIONS, "iterations")
    return run.model.coef.to_numpy(), run.betas


def textbook(frame: pd.DataFrame, alpha: float) -> Found:
    raw, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    spread = raw.std(axis=0)
    X = np.column_stack([np.ones(len(y)), (raw - raw.mean(axis=0)) / spread])
    betas, costs = [np.zeros(X.shape[1])], []
    for _ in range(ITERATIONS):
        error = X @ betas[-1] - y
        costs.append(error @ error / (2 * len(y)))
        betas.append(betas[-1] - alpha * (X.T @ error) / len(y))
    return betas[-1][1:] / spread, np.array(betas)


def sgd(frame: pd.DataFrame, _: float) -> Found:
    model = make_pipeline(StandardScaler(), SGDRegressor(penalty=None, random_state=0))
    model.fit(frame.drop(columns="y"), frame["y"])
    return model[1].coef_ / model[0].scale_, None


def linear_regression(frame: pd.DataFrame, _: float) -> Found:
    return LinearRegression().fit(frame.drop(columns="y"), frame["y"]).coef_, None


def ridge(frame: pd.DataFrame, _: float) -> Found:
    return Ridge(alpha=0, solver="cholesky").fit(frame.drop(columns="y"), frame["y"]).coef_, None


def bare_products(frame: pd.DataFrame, _: float) -> Found:
    values = frame.to_numpy()
    values.T @ values
    return None, None


PEERS = {
    "textbook loop": textbook,
    "SGDRegressor": sgd,
    "LinearRegression": linear_regression,
    "Ridge, Cholesky": ridge,
    "bare XᵀX": bare_products,
}


def timed(
    job: Callable[[pd.DataFrame, float], Found], frame: pd.DataFrame, alpha: float
) -> tuple[float, Found]:
    """The median of up to five runs within about ten seconds, and the last one's result."""
    times = []
    while len(times) < 5 and sum(times) < 10:
        time.sleep(0.2)  # lets the last library's threads stop spinning
        began = time.perf_counter()
        result = job(frame, alpha)
        times.append(time.perf_counter() - began)
    return statistics.median(times), result


def compare(rows: int, features: int, shared: float = 0.5, without: Sequence[str] = ()) -> None:
    frame = table(rows, features, shared)
    alpha = safe_alpha(frame)
    seconds, (coef, betas) = timed(lab, frame, alpha)
    tracemalloc.start()
    lab(frame, alpha)
    extra = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    spreads = frame.std().to_numpy()
    exact = linear_regression(frame, alpha)[0]

    def error(found: Floats) -> str:
        return f"{abs((found - exact) * spreads[:-1] / spreads[-1]).max():.0e}"

    size = frame.memory_usage().sum() / 1e6
    print(f"{rows:,} × {features}, shared part {shared}: table {size:.0f} MB, extra {extra:.0f} MB")
    print(f"  {'gd_core':18} {seconds:7.3f} s {'':9} error {error(coef)}")
    for name, job in PEERS.items():
        if name in without:
            continue
        theirs, (coef, path) = timed(job, frame, alpha)
        accuracy = "" if coef is None else f"error {error(coef)}"
        if path is not None:
            accuracy += f", iterates differ by {abs(path - betas).max() / abs(path).max():.0e}"
        print(f"  {name:18} {theirs:7.3f} s {theirs / seconds:7.2f}×  {accuracy}")


def main() -> None:
    compare(1_000_000, 20)
    # Nearly collinear, so that no block may take the shortcut through cross products.
    compare(1_000_000, 20, shared=100, without=["SGDRegressor"])
    compare(100_000, 200)
    compare(10_000_000, 20, without=["textbook loop"])


if __name__ == "__main__":
    main()
