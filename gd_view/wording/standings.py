"""How the runs of a race went, as a table and in words."""

from collections.abc import Sequence

import gd_core as gd
from gd_core.arrays import Floats
from gd_core.running.run import Ending
from gd_view.charts.runner import Entrant
from gd_view.wording import labels
from gd_view.wording.numbers import counted, exact, roughly


def cut_short(entrants: Sequence[Entrant]) -> str:
    cut = [name for name, _, run in entrants if run.ending is Ending.CUT_SHORT]
    return f"Cut short by the bound on work: {labels.listed(cut)}." if cut else ""


def standings(entrants: Sequence[Entrant], with_alpha: bool = True) -> list[list[str]]:
    """One column for each run."""
    runs = [run for _, _, run in entrants]
    rows = [["", *(name for name, _, _ in entrants)]]
    if with_alpha:
        rows.append(["α", *(exact(run.alpha) for run in runs)])
    rows.append(["Verdict", *map(labels.verdict_of, runs)])
    if all(run.is_forecastable for run in runs):
        rows[-1][0] = f"After {max(run.iterations for run in runs):,}"
    return [*rows, ["Iterations needed", *map(_arrival, runs)]]


def _arrival(run: gd.Run) -> str:
    if run.arrival is not None:
        return roughly(run.arrival)
    if run.is_forecastable:
        return needed(run.problem, run.alpha, run.betas[0])
    return "–" if run.verdict is gd.Verdict.DIVERGED else f"over {run.iterations:,}"


def first_to_arrive(entrants: Sequence[Entrant]) -> str:
    """Who wins a race by iterations; empty if nobody arrives."""
    arrivals = {name: run.arrival for name, _, run in entrants if run.arrival is not None}
    if not arrivals:
        return ""
    fewest = min(arrivals.values())
    winners = [name for name, count in arrivals.items() if count == fewest]
    verb = "arrives" if len(winners) == 1 else "arrive"
    return f"{labels.listed(winners)} {verb} first, in {counted(fewest, 'iteration')}"


def needed(problem: gd.Problem, alpha: float, start: Floats) -> str:
    count = gd.forecast(problem, alpha, start)
    return "never" if count is None else roughly(count)
