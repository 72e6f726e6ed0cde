"""Running several descents within one page's bound on work, and tabulating how they went."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import gd_core as gd
from gd_core.arrays import Floats
from gd_ui import text
from gd_ui.charts.figure import Json
from gd_ui.charts.race import Entrant
from gd_ui.lab import Lab
from gd_ui.player.component import play
from gd_ui.wording import labels
from gd_ui.wording.numbers import counted, exact, roughly
from gd_ui.work import Outcome, bounded_run

RACE_SHARE = 0.08  # of the bound on one run, for each run of a race


@dataclass(frozen=True)
class Result:
    """What a race page shows. It holds no run, so that remembering it is cheap."""

    show: Json
    sentence: str
    table: list[list[str]]
    caveat: str = ""
    words: int = 1  # the table's columns that are not numbers


def enter(
    lab: Lab, problem: gd.Problem, alpha: float, budget: int, start: Floats, **changes: Any
) -> Outcome:
    """Batch descent to the optimum or the budget's end, unless `changes` say otherwise."""
    fixed: dict[str, Any] = {
        "method": "batch",
        "stop": "auto",
        "max_iter": budget,
        "start": tuple(start),
    }
    return bounded_run(problem, replace(lab.settings, **fixed | changes), alpha, RACE_SHARE)


def caveat(names: Sequence[str], outcomes: Sequence[Outcome]) -> str:
    cut = [name for name, outcome in zip(names, outcomes, strict=True) if outcome.cut_short]
    return f"Cut short by the bound on work: {labels.listed(cut)}." if cut else ""


def standings(entrants: Sequence[Entrant], with_alpha: bool = True) -> list[list[str]]:
    """One column for each run."""
    runs = [run for _, _, run in entrants]
    rows = [["", *(name for name, _, _ in entrants)]]
    if with_alpha:
        rows.append(["α", *(exact(run.alpha) for run in runs)])
    rows.append(["Verdict", *map(labels.verdict_of, runs)])
    if all(run.method.is_batch(run.problem) for run in runs):
        rows[-1][0] = f"After {max(run.iterations for run in runs):,}"
    return [*rows, ["Iterations needed", *map(_arrival, runs)]]


def _arrival(run: gd.Run) -> str:
    if run.arrival is not None:
        return roughly(run.arrival)
    if run.method.is_batch(run.problem):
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


def present(result: Result, page_keys: bool = True) -> None:
    """The picture, then its sentence."""
    play(result.show, page_keys=page_keys)
    text.say(result.sentence)
    if result.table:
        text.table(result.table[0], result.table[1:], result.words)
    if result.caveat.strip():
        text.aside(result.caveat)
