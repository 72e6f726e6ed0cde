"""A short NumPy script that repeats a run. Column names enter it only as string literals."""

import pprint

from gd_core import Problem, Run
from gd_view.worked.loop import NAMES, further_inputs, loop_lines

MOST_EMBEDDED_CELLS = 5_000
DATA_FILE = "training-rows.csv"

_CENTRES = {"standard": "raw.mean(axis=0)", "mean": "raw.mean(axis=0)", "minmax": "raw.min(axis=0)"}
_COSTS = {
    "half-mse": "{} / (2 * len(y))",
    "mse": "{} / len(y)",
    "half-sse": "{} / 2",
    "sse": "{}",
}
_BATCHES = '''

def in_batches(n, size):
    """The rows of each step, epoch after epoch."""{prepare}
    while True:
        order = {order}(n)
        for first in range(0, n, size):
            yield order[first : first + size]
'''
_SCRIPT = '''\
"""A run from Gradient Descent Lab, in plain NumPy. Its verdict: {verdict}."""

import numpy as np


def descend({arguments}):
    n = len(y)
{loop}
    return {beta}
{batches}

names = {names}
{data}
raw, y = data[:, :-1], data[:, -1]

centre, spread = {centre}, {spread}
X = {design}

{inputs}
{beta} = descend({arguments})
errors = X @ {beta} - y

# Back to original units.
coef = {slopes} / spread
intercept = {intercept}

print("cost", {cost})
print("intercept", intercept)
for name, value in zip(names, coef):
    print(ascii(name), value)
'''


def needs_data_file(problem: Problem) -> bool:
    return problem.n_rows * (len(problem.design.terms) + 1) > MOST_EMBEDDED_CELLS


def numpy_script(run: Run, symbol: str = "beta") -> str:
    """The loop comes first, as The algorithm shows it."""
    problem, plan, beta = run.problem, run.plan, NAMES[symbol]
    inputs = {"alpha_0" if plan.decay else "alpha": repr(run.alpha)}
    inputs |= {"iterations": str(run.iterations)} | further_inputs(problem, plan)
    batches = _BATCHES.format(prepare="", order="np.arange")
    if plan.shuffle:
        prepare = f"\n    shuffler = np.random.default_rng({plan.seed})"
        batches = _BATCHES.format(prepare=prepare, order="shuffler.permutation")
    spreads = {"none": "1", "standard": f"raw.std(axis=0, ddof={problem.ddof})"}
    is_shifted = problem.intercept and problem.scaling != "none"
    scaled, slopes = "(raw - centre) / spread", f"{beta}[1:]" if problem.intercept else beta
    squares = "errors @ errors"
    if problem.ridge:
        squares = f"({squares} + ridge * np.sum({slopes} ** 2))"
    return _SCRIPT.format(
        verdict=run.verdict,
        arguments=", ".join(["X", "y", *inputs]),
        loop="\n".join(f"    {line.indented}" for line in loop_lines(problem, plan, symbol)),
        beta=beta,
        batches=batches if "batches" in inputs else "",
        names=repr(problem.design.names),
        data=_data(problem),
        centre=_CENTRES[problem.scaling] if is_shifted else "0",
        spread=spreads.get(problem.scaling, "np.ptp(raw, axis=0)"),
        design=f"np.column_stack([np.ones(len(y)), {scaled}])" if problem.intercept else scaled,
        inputs="\n".join(f"{name} = {value}" for name, value in inputs.items()),
        cost=_COSTS[problem.cost].format(squares),
        slopes=slopes,
        intercept=f"{beta}[0] - np.sum(coef * centre)" if problem.intercept else "0.0",
    )


def _data(problem: Problem) -> str:
    if needs_data_file(problem):
        return f'data = np.loadtxt("{DATA_FILE}", delimiter=",", skiprows=1, encoding="utf-8")'
    rows = problem.require_rows("The script").take().tolist()
    listed = pprint.pformat(rows, width=96, compact=True)
    return f"# One row for each example, the target last.\ndata = np.array(\n{listed}\n)"
