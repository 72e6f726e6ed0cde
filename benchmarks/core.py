"""gd_core on large tables, beside the alternatives: python -m benchmarks.core"""

import statistics
import time
import tracemalloc
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge, SGDRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import gd_core as gd
from gd_core.arrays import Floats

ALPHA, ITERATIONS, ROUNDS = 0.1, 1_000, 7
Found = tuple[Floats, Floats | None]  # the coefficients, and the iterates if it gives them
Job = Callable[[Any, Any, float], Found]  # of X, y and α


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


def lab(X: Any, y: Any, alpha: float) -> Found:
    run = gd.descend(gd.Problem.from_arrays(X, y), alpha, ITERATIONS, "iterations")
    return run.model.coef.to_numpy(), run.betas


def textbook(X: Any, y: Any, alpha: float) -> Found:
    raw, y = np.asarray(X), np.asarray(y)
    spread = raw.std(axis=0)
    X = np.column_stack([np.ones(len(y)), (raw - raw.mean(axis=0)) / spread])
    betas, costs = [np.zeros(X.shape[1])], []
    for _ in range(ITERATIONS):
        error = X @ betas[-1] - y
        costs.append(error @ error / (2 * len(y)))
        betas.append(betas[-1] - alpha * (X.T @ error) / len(y))
    return betas[-1][1:] / spread, np.array(betas)


def sgd(X: Any, y: Any, _: float) -> Found:
    model = make_pipeline(StandardScaler(), SGDRegressor(penalty=None, random_state=0)).fit(X, y)
    return model[1].coef_ / model[0].scale_, None


def linear_regression(X: Any, y: Any, _: float) -> Found:
    return LinearRegression().fit(X, y).coef_, None


def ridge(X: Any, y: Any, _: float) -> Found:
    return Ridge(alpha=0, solver="cholesky").fit(X, y).coef_, None


QUICK_PEERS = {"Ridge, Cholesky": ridge, "LinearRegression": linear_regression}
SLOW_PEERS = {"SGDRegressor": sgd, "textbook loop": textbook}
FORMS: dict[str, Callable[[pd.DataFrame], Any]] = {
    "a DataFrame": lambda features: features,
    "a row-major array": np.ascontiguousarray,
    "a column-major array": np.asfortranarray,
}


def timed(job: Job, *given: Any) -> tuple[float, Found]:
    time.sleep(0.3)  # lets the last library's threads stop spinning
    began = time.perf_counter()
    result = job(*given)
    return time.perf_counter() - began, result


def alternate(peer: Job, *given: Any) -> tuple[list[float], list[float], Found]:
    """Our times, and the peer's over ours, in rounds. A slow peer gets fewer."""
    ours, theirs = [], list[float]()
    while len(theirs) < ROUNDS and sum(theirs) < 10:
        ours.append(timed(lab, *given)[0])
        seconds, found = timed(peer, *given)
        theirs.append(seconds)
    return ours, [one / own for one, own in zip(theirs, ours, strict=True)], found


def compare(rows: int, features: int, shared: float = 0.5, slow: Sequence[str] = ()) -> None:
    frame = table(rows, features, shared)
    alpha, spreads = safe_alpha(frame), frame.std().to_numpy()
    columns, y = frame.drop(columns="y"), frame["y"]
    exact = linear_regression(columns, y, alpha)[0]

    def error(found: Floats) -> str:
        return f"error {abs((found - exact) * spreads[:-1] / spreads[-1]).max():.0e}"

    for form, made in FORMS.items():
        given = made(columns), y, alpha
        tracemalloc.start()
        coef, betas = lab(*given)
        extra = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        print(f"{rows:,} × {features}, shared {shared}, {form}: {extra:.0f} MB more, {error(coef)}")
        peers = QUICK_PEERS | {name: SLOW_PEERS[name] for name in slow if given[0] is columns}
        for name, peer in peers.items():
            ours, ratios, (theirs, path) = alternate(peer, *given)
            accuracy = error(theirs)
            if path is not None:
                accuracy += f", iterates differ by {abs(path - betas).max() / abs(path).max():.0e}"
            print(
                f"  {name:17} {statistics.median(ratios):6.2f}× ({min(ratios):.2f} to "
                f"{max(ratios):.2f}) of {statistics.median(ours):.3f} s; {accuracy}",
                flush=True,
            )


def main() -> None:
    compare(1_000_000, 20, slow=list(SLOW_PEERS))
    # Nearly collinear, so that no block may take the shortcut through cross products.
    compare(1_000_000, 20, shared=100)
    compare(100_000, 200)
    compare(1_000, 10, slow=list(SLOW_PEERS))
    compare(10_000_000, 20)


if __name__ == "__main__":
    main()
