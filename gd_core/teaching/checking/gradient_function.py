"""A check of the gradient and cost functions that a coding assignment asks for.

It calls the student's own code, so only the library offers it. The app never gets here.
"""

import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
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
from gd_core.teaching.checking.mistakes import Mistake, wrong_gradients
from gd_core.teaching.checking.recipes import Recipe

GradientFunction = Callable[..., Any]
MOST_ROWS = 2_000  # broadcasting makes a table of this many rows and columns
_PRECISION = 2e-5  # single precision passes


@dataclass(frozen=True, eq=False)
class _Probe:
    X: Floats
    y: Floats
    betas: Floats  # the start, and points that have no zeros to hide behind
    problem: Problem

    def gradients(self, y: Floats | float | None = None) -> Floats:
        """At each β, perhaps for other targets."""
        problem, errors = self.problem, self.betas @ self.X.T - (self.y if y is None else y)
        return (errors @ self.X + problem.ridge * self.betas * problem.is_slope) * problem.weight


def _probe_of(plan: Plan, problem: Problem) -> _Probe:
    rows = problem.require_rows("Checking a function").sample(MOST_ROWS)
    X, y = problem.scale(rows[:, :-1]), rows[:, -1]
    if len(rows) < problem.n_rows:
        choices = {"intercept": problem.intercept, "cost": problem.cost, "ridge": problem.ridge}
        problem = Problem.from_arrays(
            X[:, int(problem.intercept) :], y, scaling="none", keep_constants=True, **choices
        )
    sizes = (np.linalg.norm(y) or 1.0) / problem.column_lengths
    others = np.random.default_rng(0).uniform(0.3, 1, (2, len(sizes))) * sizes * [[1], [-1]]
    return _Probe(X, y, np.vstack([plan.first_beta(problem), others]), problem)


def check_functions(plan: Plan, problem: Problem, cost: Any, gradient: Any) -> Diagnosis:
    """Either may be None."""
    probe, checks = _probe_of(plan, problem), [(_check_cost, cost), (_check_gradient, gradient)]
    found = [
        _best(partial(check, plan, probe), one, probe) for check, one in checks if one is not None
    ]
    checked = [one for each in found for one in each.checked]
    return Diagnosis(checked, [], [m for one in found for m in one.explanations], has_steps=False)


def _best(check: Callable[[Any], Diagnosis], function: Any, probe: _Probe) -> Diagnosis:
    """With one feature, f(x, y, w, b) may be written for a column x or for a flat one."""

    def flat(X: Floats, y: Floats, w: Floats, b: float, lambda_: float = 0.0) -> Any:
        return function(X[:, 0], y, w[0], b, *[lambda_][: _arguments(function) - 4])

    found = []
    if len(probe.problem.design.terms) == 1 and _arguments(function) > 3:
        with suppress(DataError):
            found.append(check(flat))
    with suppress(*[DataError] if found else []):
        found.append(check(function))
    return max(found, key=lambda d: (d.correct, "broadcast" not in d.mistakes, bool(d.mistakes)))


def _check_cost(plan: Plan, probe: _Probe, function: GradientFunction) -> Diagnosis:
    problem, betas = probe.problem, probe.betas
    results = (_call(function, probe, beta)[0] for beta in betas)
    returned = [np.ravel(one[0] if isinstance(one, tuple) else one) for one in results]  # (J, ∇J)
    if any(one.size != 1 or one.dtype.kind not in "fiu" for one in returned):
        raise DataError("Your cost function must return one number.")
    given, right = np.concatenate(returned).astype(float), problem.costs(betas)
    spread = ((betas @ probe.X.T - probe.y.mean()) ** 2).sum(axis=1) + len(probe.y) * probe.y.var()
    shapes = {
        (): right,
        ("cost-without-penalty",): problem.unpenalised.costs(betas),
        ("broadcast",): spread * problem.weight / 2,
    }
    factors = named_factors(Recipe(plan.but(method=Batch()), problem))
    mistakes = [
        Mistake((*names, *of_factor), cost_factor=factor)
        for names, shape in shapes.items()
        for factor, causes in factors.items()
        for of_factor in causes
        if (names or of_factor) and np.allclose(given, factor * shape, _PRECISION, 0)
        if not names or not np.allclose(shape, right, _PRECISION, 0)
    ]
    is_right = np.isclose(given, right, _PRECISION, 0)
    return _report(Kind.COST, given[:, None], right[:, None], is_right[:, None], mistakes)


def _report(
    kind: Kind, given: Floats, right: Floats, is_right: Any, mistakes: list[Mistake]
) -> Diagnosis:
    checked = [
        Checked(t + 1, t, kind, j, f"{value:.6g}", value, right[t, j], bool(is_right[t, j]))
        for t, row in enumerate(given.tolist())
        for j, value in enumerate(row)
    ]
    return Diagnosis(checked, [], mistakes, has_steps=False)


def _check_gradient(plan: Plan, probe: _Probe, function: GradientFunction) -> Diagnosis:
    count, y, right = probe.problem.n_parameters, probe.y, probe.gradients()
    returned, changed = zip(*(_call(function, probe, beta) for beta in probe.betas), strict=True)
    readings = _readings(returned, probe)
    if readings and _agree(readings[0], right).all():  # but a loop may give it spoilt arrays
        mistakes = [Mistake(("changes-its-inputs",))] if any(changed) else []
    else:
        mistakes = list(_explaining(readings, probe, plan))
    if not readings:
        shape = getattr(returned[0], "shape", None)
        if shape not in ((count, len(y)), (len(y), len(y))):
            raise DataError(
                f"Your function must return {count} numbers, one for each coefficient (with w "
                "and b, return both parts), but it "
                f"returned {f'the shape {shape}' if shape else repr(returned[0])[:60]}."
            )
        readings, mistakes = [right * np.nan], [Mistake(("broadcast",))]
    return _report(Kind.GRADIENT, readings[0], right, _agree(readings[0], right), mistakes)


def _arguments(function: GradientFunction) -> int:
    """3 for f(X, y, beta), 4 for f(X, y, w, b), and 5 if λ follows."""
    try:
        parameters = inspect.signature(function).parameters
    except (TypeError, ValueError):
        raise DataError("Give your function itself, f(X, y, beta), not its result.") from None
    names = [*parameters, "", ""]
    needs_four = len(parameters) > 3 and parameters[names[3]].default is inspect.Parameter.empty
    return 4 + names[4].startswith("lam") if needs_four or names[3:4] == ["b"] else 3


def _call(function: GradientFunction, probe: _Probe, beta: Floats) -> tuple[Any, bool]:
    """What it returns, and whether it changed what it was given."""
    given: list[Any] = [probe.X, probe.y, beta]
    ones = ", ones first" if probe.problem.intercept else ""
    told = f"X of shape {probe.X.shape}{ones}, and flat y and beta"
    if (count := _arguments(function)) > 3:
        lead, ridge = int(probe.problem.intercept), np.float64(probe.problem.ridge)
        given = [probe.X[:, lead:], probe.y, beta[lead:], beta[0] * lead, ridge][:count]
        told = f"X of shape {given[0].shape}, flat y and w, and a number b"
    copies = [one.copy() for one in given]
    try:
        return function(*copies), not all(map(np.array_equal, copies, given))
    except Exception as error:
        raise DataError(
            f"Your function raised {type(error).__name__}: {error}. It was given {told}."
        ) from error


def _readings(returned: Sequence[Any], probe: _Probe) -> list[Floats]:
    """The function's results as rows. A pair such as (dj_dw, dj_db) may come in either order.

    The likelier order is first: that in which most values are right, or right but for a factor.
    """
    is_pair = isinstance(returned[0], tuple) and len(returned[0]) == 2
    readings = []
    for order in (1, -1) if is_pair else (1,):
        parts = [one[::order] if isinstance(one, tuple) else [one] for one in returned]
        with suppress(TypeError, ValueError):
            rows = np.array([np.concatenate([*map(np.ravel, one)]) for one in parts], float)
            if rows.shape == probe.betas.shape and returned[0] is not None:
                readings.append(rows)
    with np.errstate(all="ignore"):
        right = probe.gradients()
        return sorted(readings, key=lambda one: np.nansum(np.ptp(np.arctan(one / right), axis=0)))


def _agree(given: Floats, right: Floats) -> Floats:
    return abs(given - right) <= _PRECISION * abs(right).max(axis=0)


def _explaining(readings: list[Floats], probe: _Probe, plan: Plan) -> Iterator[Mistake]:
    problem, betas, right = probe.problem, probe.betas, probe.gradients()
    recipe = Recipe(plan.but(method=Batch()), problem)
    rows, factors = (*recipe.whole[:2], problem.n_rows), named_factors(recipe)
    shapes: list[tuple[tuple[str, ...], Floats]] = [((), right)]
    for name, change in wrong_gradients(recipe):
        shapes.append(((name,), np.array([change(b, right[j], rows) for j, b in enumerate(betas)])))
    shapes += [
        (("broadcast",), probe.gradients(probe.y.mean())),
        (("stale-gradient",), right[[0] * len(right)]),
        (("returns-new-beta",), betas - plan.alpha_on(problem) * right),
    ]
    for given in readings:
        for names, shape in shapes:
            with np.errstate(all="ignore"):
                unit = abs(shape).max(axis=0).clip(1e-300)
                factor = float((given * shape / unit**2).sum() / ((shape / unit) ** 2).sum())
            if not (factor and _agree(given, factor * shape).all()):
                continue
            size = next(
                (k for k in factors if np.isclose(abs(factor), k, rtol=1e-4, atol=0)), abs(factor)
            )
            for of_factor in factors.get(size, [("wrong-factor",)]):
                yield Mistake((*names, *(["wrong-sign"] if factor < 0 else []), *of_factor), size)
            return
