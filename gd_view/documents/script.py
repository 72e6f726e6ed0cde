"""A short NumPy script that repeats a run. Column names enter it only as string literals."""

import pprint
import textwrap

from gd_core import Problem, Run

MOST_EMBEDDED_CELLS = 5_000
DATA_FILE = "training-rows.csv"

_CENTRES = {"standard": "raw.mean(axis=0)", "mean": "raw.mean(axis=0)", "minmax": "raw.min(axis=0)"}
_COSTS = {
    "half-mse": ("error @ error / (2 * len(y))", "X.T @ (X @ beta - y) / len(y)"),
    "mse": ("error @ error / len(y)", "2 * X.T @ (X @ beta - y) / len(y)"),
    "half-sse": ("error @ error / 2", "X.T @ (X @ beta - y)"),
    "sse": ("error @ error", "2 * X.T @ (X @ beta - y)"),
}
_ALL_ROWS = """\
for t in range(1, iterations + 1):
    slope = gradient(X, y, beta)"""
_SOME_ROWS = """\
{prepare}
for t in range(1, iterations + 1):
    if len(order) == 0:  # a new epoch
        order = {order}(len(y))
    rows, order = order[:{size}], order[{size}:]
    slope = gradient(X[rows], y[rows], beta)"""
_SCRIPT = '''\
"""A run from Gradient Descent Lab, in plain NumPy. Its verdict: {verdict}."""

import numpy as np

names = {names}
{data}
raw, y = data[:, :-1], data[:, -1]

centre, spread = {centre}, {spread}
X = {design}


def cost(X, y, beta):
    error = X @ beta - y
    return {cost}


def gradient(X, y, beta):
    return {gradient}


alpha, iterations = {alpha!r}, {iterations}
beta = {start}
{loop}

# Back to original units.
coef = {slopes} / spread
intercept = {intercept}

print("cost", cost(X, y, beta))
print("intercept", intercept)
for name, value in zip(names, coef):
    print(ascii(name), value)
'''


def needs_data_file(problem: Problem) -> bool:
    return problem.n_rows * (len(problem.design.terms) + 1) > MOST_EMBEDDED_CELLS


def numpy_script(run: Run) -> str:
    problem, method, start = run.problem, run.method, run.betas[0]
    before, step = method.script
    rows = _SOME_ROWS if method.samples_rows(problem) else _ALL_ROWS
    prepare, order = "order = []", "np.arange"
    if run.plan.shuffle:
        prepare = f"shuffler, order = np.random.default_rng({run.plan.seed}), []"
        order = "shuffler.permutation"
    rows = rows.format(prepare=prepare, order=order, size=method.rows_per_step(problem))
    spreads = {"none": "1", "standard": f"raw.std(axis=0, ddof={problem.ddof})"}
    is_shifted = problem.intercept and problem.scaling != "none"
    scaled = "(raw - centre) / spread"
    cost, gradient = _COSTS[problem.cost]
    if problem.ridge:
        slopes = "np.append(0, beta[1:])" if problem.intercept else "beta"
        share = f"{problem.ridge!r} * len(y) / {problem.n_rows}"  # of the penalty
        cost = cost.replace("error @ error", f"(error @ error + {share} * np.sum({slopes} ** 2))")
        gradient = gradient.replace(
            "X.T @ (X @ beta - y)", f"(X.T @ (X @ beta - y) + {share} * {slopes})"
        )
    if run.plan.decay:
        step = f"alpha = {run.alpha!r} / (1 + (t - 1) / {run.plan.decay!r})\n{step}"
    return _SCRIPT.format(
        verdict=run.verdict,
        names=repr(problem.design.names),
        data=_data(problem),
        centre=_CENTRES[problem.scaling] if is_shifted else "0",
        spread=spreads.get(problem.scaling, "np.ptp(raw, axis=0)"),
        design=f"np.column_stack([np.ones(len(y)), {scaled}])" if problem.intercept else scaled,
        cost=cost,
        gradient=gradient,
        alpha=run.alpha,
        iterations=run.iterations,
        start=f"np.array({start.tolist()})" if start.any() else "np.zeros(X.shape[1])",
        loop="\n".join([before, rows, textwrap.indent(step, "    ")]),
        slopes="beta[1:]" if problem.intercept else "beta",
        intercept="beta[0] - np.sum(coef * centre)" if problem.intercept else "0.0",
    )


def _data(problem: Problem) -> str:
    if needs_data_file(problem):
        return f'data = np.loadtxt("{DATA_FILE}", delimiter=",", skiprows=1, encoding="utf-8")'
    rows = problem.require_rows("The script").take().tolist()
    listed = pprint.pformat(rows, width=96, compact=True)
    return f"# One row for each example, the target last.\ndata = np.array(\n{listed}\n)"
