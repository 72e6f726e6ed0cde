"""How the runs of a race went, as a table and in words."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.phrases import counted, listed
from gd_core.running.run import Ending
from gd_core.theory.rounding import shown_costs
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number, roughly

FLAT = 0.01  # of the cost chart's height: a curve this near the floor looks to be on it
Entrant = tuple[str, Any, gd.Run]  # a name, its pen and its run


def cut_short(entrants: Sequence[Entrant]) -> str:
    cut = [name for name, _, run in entrants if run.ending is Ending.CUT_SHORT]
    return f"Cut short by the bound on work: {listed(cut)}." if cut else ""


def standings(
    entrants: Sequence[Entrant], with_alpha: bool = True, after: str = ""
) -> list[list[str]]:
    """One column for each run. `after` is the race's length, if it is not counted in iterations."""
    runs = [run for _, _, run in entrants]
    rows = [["", *(name for name, _, _ in entrants)]]
    if with_alpha:
        rows.append(["α", *(exact(run.alpha) for run in runs)])
    after = after or f"{max(run.iterations for run in runs):,}"
    rows.append(
        ["At its end" if cut_short(entrants) else f"After {after}", *map(labels.verdict_of, runs)]
    )
    if not all(run.is_forecastable for run in runs):
        rows.append(["J − J* by then", *(number(left) for left in map(_cost_left, runs))])
    return [*rows, ["Iterations needed", *map(_arrival, runs)]]


def _cost_left(run: gd.Run) -> float:
    """NaN for a run that diverged."""
    left = shown_costs(run.problem, run.problem.bowl.excess(run.betas[-1]))
    return np.nan if run.verdict is gd.Verdict.DIVERGED else float(left)


def outcome_of(entrants: Sequence[Entrant], counts_iterations: bool = True) -> str:
    """What the table shows: who arrived, or else who is lowest."""
    arrived = [name for name, _, run in entrants if run.arrival is not None]
    left = {name: cost for name, _, run in entrants if not np.isnan(cost := _cost_left(run))}
    if arrived:
        told = leaders(entrants) if counts_iterations else f"{_do(arrived, 'converge')}."
    else:
        told = "None of them converges within this race."
        if len(left) > 1 and not cut_short(entrants):
            least = number(min(left.values()))
            lowest = [name for name, cost in left.items() if number(cost) == least]
            if len(lowest) < len(left):
                told = f"{told[:-1]}, but {_do(lowest, 'end')} lowest."
    return told


def mishaps(entrants: Sequence[Entrant]) -> str:
    """Who blew up, and whose curve ends early; empty if none."""
    blown = [name for name, _, run in entrants if run.verdict is gd.Verdict.DIVERGED]
    return f"{_do(blown, 'diverge') + '.' if blown else ''} {cut_short(entrants)}".strip()


def _arrival(run: gd.Run) -> str:
    if run.arrival is not None:
        return roughly(run.arrival)
    if run.is_forecastable:
        return needed(run.problem, run.alpha, run.betas[0])
    return "–" if run.verdict is gd.Verdict.DIVERGED else f"over {run.iterations:,}"


def reaches_the_floor(run: gd.Run) -> int | None:
    """The iteration from which its cost curve lies on the floor for good."""
    excess = run.problem.bowl.excess(run.betas)
    above = np.flatnonzero(excess > FLAT * excess[0])
    if run.verdict is gd.Verdict.DIVERGED or len(excess) - 1 in above:
        return None
    return int(run.steps[above[-1] + 1]) if len(above) else 0


def leaders(entrants: Sequence[Entrant]) -> str:
    """Who reaches the chart's floor first, and who arrives first; empty if none arrives."""
    arrivers, arrival = _soonest({name: run.arrival for name, _, run in entrants})
    if not arrivers:
        return ""
    fallers, fall = _soonest({name: reaches_the_floor(run) for name, _, run in entrants})
    needed = counted(arrival, "iteration")
    if not fall:
        return f"{_do(arrivers, 'converge')} first, in {needed}."
    first = (
        f"{listed(fallers)} {'are' if fallers[1:] else 'is'} first to make {1 - FLAT:.0%} of the "
        f"fall and keep it, by iteration {fall:,}"
    )
    if fallers == arrivers:
        return f"{first}, and converge{'s' if len(fallers) == 1 else ''} in {needed}."
    return f"{first}. {_do(arrivers, 'settle')} the last digits soonest, in {needed}."


def _soonest(counts: dict[str, int | None]) -> tuple[list[str], int]:
    fewest = min((count for count in counts.values() if count is not None), default=0)
    return [name for name, count in counts.items() if count == fewest], fewest


def _do(names: list[str], verb: str) -> str:
    return f"{listed(names)} {verb}{'s' if len(names) == 1 else ''}"


def needed(problem: gd.Problem, alpha: float, start: Floats) -> str:
    count = gd.forecast(problem, alpha, start)
    return "never" if count is None else roughly(count)
