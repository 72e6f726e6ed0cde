"""A check of the gradient function that a coding assignment asks for.

It calls the student's own code, so only the library offers it. The app never gets here.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gd_core.arrays import Floats
from gd_core.errors import DataError
from gd_core.methods import Batch
from gd_core.problem.problem import Problem
from gd_core.running.plan import Plan
from gd_core.teaching.checking.claims import Kind
from gd_core.teaching.checking.factors import named_factors
from gd_core.teaching.checking.findings import Checked, Diagnosis
from gd_core.teaching.checking.mistakes import Mistake
from gd_core.teaching.checking.recipes import Recipe

GradientFunction = Callable[[Floats, Floats, Floats], Any]
MOST_ROWS = 2_000  # broadcasting makes a table of this many rows and columns
_PRECISION = 2e-5  # single precision passes


@dataclass(frozen=True, eq=False)
class _Probe:
    X: Floats
    y: Floats
    betas: Floats  # the start, and points that have no zeros to hide behind
    problem: Problem

    def slopes(
        self, errors: Floats | None = None, X: Floats | None = None, penalty: Any = None
    ) -> Floats:
        """The gradient at each β, with any of its parts replaced."""
        problem = self.problem
        errors = self.betas @ self.X.T - self.y if errors is None else errors
        pulled = self.betas * (problem.is_slope if penalty is None else penalty)
        return (errors @ (self.X if X is None else X) + problem.ridge * pulled) * problem.weight


def check_function(plan: Plan, problem: Problem, function: GradientFunction) -> Diagnosis:
    if not callable(function):
        raise DataError("gradient must be your function itself, f(X, y, beta), not its result.")
    rows = problem.require_rows("Checking a function").sample(MOST_ROWS)
    X, y = problem.scale(rows[:, :-1]), rows[:, -1]
    if len(rows) < problem.n_rows:
        choices = {"intercept": problem.intercept, "cost": problem.cost, "ridge": problem.ridge}
        problem = Problem.from_arrays(
            X[:, int(problem.intercept) :], y, scaling="none", keep_constants=True, **choices
        )
    sizes = (np.linalg.norm(y) or 1.0) / problem.column_lengths
    others = np.random.default_rng(0).uniform(0.3, 1, (2, len(sizes))) * sizes * [[1], [-1]]
    probe = _Probe(X, y, np.vstack([plan.first_beta(problem), others]), problem)
    right = probe.slopes()
    returned, changed = zip(*(_call(function, probe, beta) for beta in probe.betas), strict=True)
    readings = _readings(returned, probe)
    given = next((one for one in readings if _agree(one, right).all()), None)
    if given is None:
        mistakes = list(_explaining(readings, probe, plan))
    else:  # right once, but a loop would give it spoilt arrays next time
        mistakes = [Mistake(("changes-its-inputs",))] * any(changed)
    if not readings:
        shape = getattr(returned[0], "shape", None)
        if shape not in ((len(sizes), len(y)), (len(y), len(y))):
            raise DataError(
                f"Your function must return {len(sizes)} numbers, one for each coefficient, but it "
                f"returned {f'the shape {shape}' if shape else repr(returned[0])[:60]}."
            )
        readings, mistakes = [right * np.nan], [Mistake(("broadcast",))]
    given = readings[0] if given is None else given
    is_right = _agree(given, right)
    checked = [
        Checked(
            t + 1,
            t,
            Kind.GRADIENT,
            j,
            f"{given[t, j]:.6g}",
            float(given[t, j]),
            float(right[t, j]),
            bool(is_right[t, j]),
        )
        for t, j in np.ndindex(right.shape)
    ]
    return Diagnosis(checked, [], mistakes)


def _call(function: GradientFunction, probe: _Probe, beta: Floats) -> tuple[Any, bool]:
    """What it returns, and whether it changed what it was given."""
    given = probe.X, probe.y, beta
    copies = [one.copy() for one in given]
    try:
        return function(*copies), not all(map(np.array_equal, copies, given))
    except Exception as error:
        raise DataError(
            f"Your function raised {type(error).__name__}: {error}. It was given X of shape "
            f"{probe.X.shape}{', ones first' * probe.problem.intercept}, and flat y and beta."
        ) from error


def _readings(returned: Sequence[Any], probe: _Probe) -> list[Floats]:
    """The function's results as rows. A pair such as (dj_dw, dj_db) may come in either order."""
    is_pair = isinstance(returned[0], tuple) and len(returned[0]) == 2
    readings = []
    for order in (1, -1) if is_pair else (1,):
        parts = [one[::order] if isinstance(one, tuple) else [one] for one in returned]
        try:
            rows = np.array(
                [np.concatenate([np.ravel(part) for part in one]) for one in parts], float
            )
        except (TypeError, ValueError):
            continue
        if rows.shape == probe.betas.shape and returned[0] is not None:
            readings.append(rows)
    return readings


def _agree(given: Floats, right: Floats) -> Floats:
    return abs(given - right) <= _PRECISION * abs(right).max(axis=0)


def _explaining(readings: list[Floats], probe: _Probe, plan: Plan) -> Iterator[Mistake]:
    problem, X, y, betas, right = probe.problem, probe.X, probe.y, probe.betas, probe.slopes()
    predicted = betas @ X.T
    shapes = {
        (): right,
        ("missing-x",): probe.slopes(X=np.ones_like(X)),
        ("no-intercept",): right * problem.is_slope,
        ("broadcast",): probe.slopes(predicted - y.mean()),
        ("no-penalty",): probe.slopes(penalty=0),
        ("penalty-not-divided",): probe.slopes(penalty=len(y) * problem.is_slope),
        ("penalty-subtracted",): probe.slopes(penalty=-problem.is_slope),
        ("penalised-intercept",): probe.slopes(penalty=1),
        ("stale-gradient",): right[[0] * len(right)],
        ("returns-new-beta",): betas - plan.alpha_on(problem) * right,
    }
    factors = named_factors(Recipe(plan.but(method=Batch()), problem))
    for given in readings:
        for names, shape in shapes.items():
            with np.errstate(all="ignore"):
                unit = abs(shape).max(axis=0).clip(1e-300)
                factor = float((given * shape / unit**2).sum() / ((shape / unit) ** 2).sum())
            if not (factor and _agree(given, factor * shape).all()):
                continue
            size = next(
                (k for k in factors if np.isclose(abs(factor), k, rtol=1e-4, atol=0)), abs(factor)
            )
            for of_factor in factors.get(size, [("wrong-factor",)]):
                yield Mistake((*names, *["wrong-sign"] * (factor < 0), *of_factor), size)
            return
