"""The NumPy loop as lines to choose from. Each has its own function here, so no text is run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.problem import Problem

OPENING = "beta = np.zeros(X.shape[1])", "for t in range(iterations):"
_LARGEST_COST = 1e300


class Line(NamedTuple):
    makes: str
    formula: str
    needs: str  # what must have been made before it
    compute: Callable[[dict[str, Any]], Any]
    mistake: str = ""  # as checking/mistakes.py names it

    @property
    def text(self) -> str:
        return f"{self.makes} = {self.formula}"


RIGHT = (
    Line("y_hat", "X @ beta", "beta", lambda v: v["X"] @ v["beta"]),
    Line("errors", "y_hat - y", "y_hat", lambda v: v["y_hat"] - v["y"]),
    Line("gradient", "X.T @ errors / n", "errors", lambda v: v["X"].T @ v["errors"] / v["n"]),
    Line(
        "beta",
        "beta - alpha * gradient",
        "gradient",
        lambda v: v["beta"] - v["alpha"] * v["gradient"],
    ),
)
# Each with the place of the line that it stands in for.
BUGS = {
    "wrong-sign": (
        3,
        RIGHT[3]._replace(
            formula="beta + alpha * gradient",
            compute=lambda v: v["beta"] + v["alpha"] * v["gradient"],
        ),
    ),
    "sum-not-mean": (
        2,
        RIGHT[2]._replace(formula="X.T @ errors", compute=lambda v: v["X"].T @ v["errors"]),
    ),
    "missing-x": (
        2,
        RIGHT[2]._replace(formula="errors.mean()", compute=lambda v: v["errors"].mean()),
    ),
    "never-moves": (3, RIGHT[3]._replace(makes="new_beta")),
}
BUGGY_LINES = {name: line._replace(mistake=name) for name, (_, line) in BUGS.items()}
# In an order that gives nothing away.
LINES = {line.text: line for line in sorted([*RIGHT, *BUGGY_LINES.values()], key=itemgetter(0, 1))}


@dataclass(frozen=True)
class Attempt:
    costs: Floats  # from iteration 0
    too_early: int | None = None  # the line at which Python would stop, since it lacks a name
    mistakes: tuple[str, ...] = ()

    @property
    def is_right(self) -> bool:
        return self.too_early is None and not self.mistakes


def with_bug(name: str) -> list[Line]:
    return [BUGGY_LINES[name] if i == BUGS[name][0] else line for i, line in enumerate(RIGHT)]


def run_loop(lines: Sequence[Line], problem: Problem, alpha: float, iterations: int) -> Attempt:
    """`lines` are the loop's body, with as many lines as the right one."""
    X, y = problem.every_row
    names: dict[str, Any] = {
        "X": X,
        "y": y,
        "n": len(y),
        "alpha": alpha,
        "beta": np.zeros(X.shape[1]),
    }
    costs = [float(y @ y) / (2 * len(y))]
    with np.errstate(all="ignore"):
        for _ in range(iterations):
            for place, line in enumerate(lines):
                if line.needs not in names:
                    return Attempt(np.array(costs), place)
                names[line.makes] = line.compute(names)
            errors = X @ names["beta"] - y
            if not (cost := float(errors @ errors) / (2 * len(y))) < _LARGEST_COST:
                break
            costs.append(cost)
    if all(line.makes != "beta" for line in lines):  # then no other line can matter
        return Attempt(np.array(costs), mistakes=("never-moves",))
    return Attempt(np.array(costs), mistakes=tuple(one.mistake for one in lines if one.mistake))
