"""The figures of a run that a scene's words may quote, as {a_cost} for its first run's cost."""

import re
from collections.abc import Callable, Sequence
from typing import Any

import gd_core as gd
from gd_core.analysis.early_stopping import learning
from gd_core.cost import gradient
from gd_view.wording import labels
from gd_view.wording.numbers import number, roughly

QUOTED = re.compile(r"\{(?P<run>[a-z])_(?P<figure>[a-z_]+)\}")
NO_FIGURE = "(none)"


def _test_cost(run: gd.Run) -> float | None:
    costs = run.problem.test_costs(run.problem.bowl.optimum[None])
    return None if costs is None else float(costs[0])


def _slope(run: gd.Run) -> float:
    problem = run.problem
    return float(gradient(*problem.reduced, run.betas[0], problem.cost, problem.n_rows)[-1])


def _over(value: float, other: float) -> float | None:
    return value / other if other else None


FIGURES: dict[str, Callable[[gd.Run], Any]] = {
    "verdict": labels.verdict_of,
    "rows": lambda run: run.problem.n_rows,
    "iterations": lambda run: run.iterations,
    "passes": lambda run: run.passes[-1],
    "needed": lambda run: (
        gd.forecast(run.problem, run.alpha, run.betas[0]) if run.is_forecastable else run.arrival
    ),
    "limit": lambda run: run.plan.alpha_limit(run.problem),
    "first_cost": lambda run: run.shown()[1][0],
    "cost": lambda run: run.shown()[1][-1],
    "lowest": lambda run: run.problem.bowl.lowest,
    "cost_ratio": lambda run: _over(run.costs[-1], run.costs[0]),
    "over_lowest": lambda run: _over(run.costs[-1], run.problem.bowl.lowest),
    "gap": lambda run: run.gap,
    "slope": _slope,
    "steepness": lambda run: abs(_slope(run)),
    "first_step": lambda run: run.betas[min(1, run.iterations), -1],
    "test": _test_cost,
    "test_if_stopped": lambda run: (
        run.problem.test_summary and learning(run.problem).costs.test.min()
    ),
}
# These follow from the data and the model, so they hold for any α and any start.
_OF_EVERY_RUN = ("rows", "limit", "lowest", "test")


def quotes_a_run(text: str) -> bool:
    """Whether it has a figure that another α or start would make untrue."""
    return any(run != "a" or figure not in _OF_EVERY_RUN for run, figure in QUOTED.findall(text))


def filled(text: str, runs: Sequence[gd.Run]) -> str:
    """Names are looked up in a table. Nothing is evaluated, and other braces stay as they are."""

    def figure(found: re.Match[str]) -> str:
        value = FIGURES[found["figure"]](runs[ord(found["run"]) - ord("a")])
        if value is None or isinstance(value, str):
            return value or NO_FIGURE
        return roughly(value) if found["figure"] == "needed" else number(float(value))

    return QUOTED.sub(figure, text)
