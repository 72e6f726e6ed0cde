"""Small tables, and a textbook descent that shares no code with the one under test."""

import numpy as np
import pandas as pd

import gd_core as gd

# price = 50 + 0.1 size + 10 beds, exactly.
H = pd.DataFrame(
    {
        "size": [1000, 1500, 2000, 2500, 3000],
        "beds": [2, 3, 3, 5, 4],
        "price": [170, 230, 280, 350, 390],
    }
)
EXAM = pd.DataFrame({"x1": [1, 2, 3], "x2": [2, 1, 3], "y": [6, 5, 10]})


def problem_of(frame, **options):
    """The last column from all the others."""
    return gd.Problem.from_frame(frame, frame.columns[-1], **options)


def random_frame(seed, n=30, p=3, decades=1.0, mixing=0.5):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n, p)) + mixing * rng.normal(size=(n, 1)) + rng.normal(size=p)
    y = X @ rng.normal(size=p) + rng.normal() + 0.5 * rng.normal(size=n)
    X = X * 10 ** rng.uniform(-decades, decades, p)
    return pd.DataFrame(X, columns=[f"x{j + 1}" for j in range(p)]).assign(y=y)


def design_matrix(frame, scaling="standard", ddof=0, intercept=True):
    raw = frame.iloc[:, :-1].to_numpy(float)
    centre, spread = {
        "none": (0, 1),
        "standard": (raw.mean(0), raw.std(0, ddof=ddof)),
        "minmax": (raw.min(0), np.ptp(raw, axis=0)),
        "mean": (raw.mean(0), np.ptp(raw, axis=0)),
    }[scaling]
    X = np.c_[np.ones(len(raw)), (raw - centre) / spread] if intercept else raw / spread
    return X, frame.iloc[:, -1].to_numpy(float)


def plain_loop(X, y, alpha, iterations, cost="half-mse", start=None):
    """Betas and costs from iteration 0, one row and one coefficient at a time."""
    n, k = X.shape
    divisor = {"half-mse": 2 * n, "mse": n, "half-sse": 2, "sse": 1}[cost]
    beta = [0.0] * k if start is None else list(start)
    betas, costs = [], []
    for _ in range(iterations + 1):
        errors = [sum(X[i, j] * beta[j] for j in range(k)) - y[i] for i in range(n)]
        betas.append(beta)
        costs.append(sum(error * error for error in errors) / divisor)
        slopes = [sum(2 * errors[i] * X[i, j] for i in range(n)) / divisor for j in range(k)]
        beta = [beta[j] - alpha * slopes[j] for j in range(k)]
    return np.array(betas), np.array(costs)
