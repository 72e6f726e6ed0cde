"""Seeded data whose true coefficients are known, with a dial for each way data can be awkward."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from gd_core.arrays import Floats


@dataclass(frozen=True)
class Dials:
    rows: int = 100
    columns: int = 2  # features
    noise: float = 0.3  # the errors' σ, as a share of the signal's
    ratio: float = 1.0  # the first feature's σ over the last one's
    offset: float = 0.0  # each feature's mean, in its own σ
    correlation: float = 0.0  # between any two features
    outliers: float = 0.0  # the share of rows whose target is far off
    variance: float = 0.0  # how strongly the errors grow with the prediction
    curvature: float = 0.0  # a bend that no linear model can follow


PRESETS = {
    "houses": Dials(ratio=600, offset=3.5, correlation=0.55),
    "single": Dials(rows=40, columns=1, offset=2),
    "round": Dials(),
    "valley": Dials(ratio=6),
    "collinear": Dials(correlation=0.999, noise=0.1),
    "curve": Dials(rows=30, columns=1, noise=0.45, curvature=1),
}


@dataclass(frozen=True, eq=False)
class Synthetic:
    frame: pd.DataFrame  # the target is the last column
    intercept: float
    coef: "pd.Series[float]"


def synthesise(preset: str = "houses", dials: Dials | None = None, seed: int = 0) -> Synthetic:
    dials = dials or PRESETS[preset]
    # Separate streams, so that turning one dial leaves the rest of the picture in place.
    for_outliers, for_features, for_errors = np.random.default_rng(seed).spawn(3)
    p = dials.columns
    spreads = dials.ratio ** np.linspace(1, 0, p)
    X = _correlated(for_features, dials)
    if preset == "curve":  # evenly spread, so that no lone row at an edge decides a high power
        X = (X.argsort(axis=0).argsort(axis=0) / (dials.rows - 1) * 2 - 1).round(6) * 1.5
    X += dials.offset
    X *= spreads
    names, target = [f"x{j + 1}" for j in range(p)], "y"
    intercept, slopes = 4.0, np.resize([3.0, -2.0, 1.5, 2.5, -1.0], p) / spreads
    if preset == "curve" and p == 1:
        names = ["x"]
    if preset == "collinear":
        slopes = abs(slopes)
    if preset == "houses":
        names, target = ["size", "bedrooms", *names[2:]][:p], "price"
        intercept = 50.0
        slopes = np.append([90.0, 20.0], 5 * slopes[2:] * spreads[2:])[:p] / spreads
        # Whole square feet and whole bedrooms, while rounding still leaves something to see.
        X[:, :2] = X[:, :2].round()
        if dials.offset >= 3:
            X[:, :2] = np.maximum(X[:, :2], 1)
    signal = intercept + X @ slopes
    y = signal + signal.std() * _errors(for_errors, for_outliers, dials, signal, preset == "curve")
    frame = pd.DataFrame(X, columns=names, copy=False)
    frame[target] = y.round(1 if preset == "houses" else 3) if dials.noise else y
    return Synthetic(frame, intercept, pd.Series(slopes, names))


def _correlated(generator: np.random.Generator, dials: Dials) -> Floats:
    """Columns of mean 0 and σ 1 that have, given enough rows, exactly the dialled correlation."""
    n, p = dials.rows, dials.columns
    Z = generator.standard_normal((p, n)).T
    Z.clip(-2.3, 2.3, out=Z)  # no house of one square foot
    Z -= Z.mean(axis=0)
    wanted = np.full((p, p), dials.correlation) + (1 - dials.correlation) * np.eye(p)
    mixing = np.linalg.cholesky(wanted).T
    if n > p + 1:
        mixing = np.linalg.solve(np.linalg.cholesky(Z.T @ Z / n).T, mixing)
    return (mixing.T @ Z.T).T


def _errors(
    for_errors: np.random.Generator,
    for_outliers: np.random.Generator,
    dials: Dials,
    signal: Floats,
    is_wavy: bool,
) -> Floats:
    """In units of the signal's σ."""
    position = (signal - signal.mean()) / (signal.std() or 1)
    errors = dials.noise * for_errors.standard_normal(len(signal))
    errors *= np.exp(0.8 * dials.variance * position)
    bend = -1.8 * np.sin(1.9 * position) if is_wavy else 0.5 * (position**2 - 1)
    errors += dials.curvature * bend
    count = int(np.ceil(dials.outliers * len(signal)))
    far = for_outliers.choice(len(signal), count, replace=False)
    size = max(8 * dials.noise, 1.0) * for_outliers.uniform(1, 1.5, count)
    errors[far] += size * for_outliers.choice([-1, 1], count)
    return np.asarray(errors)
