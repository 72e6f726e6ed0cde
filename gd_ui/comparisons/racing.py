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
from gd_ui.wording.numbers import exact, roughly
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
    rows.append(["Verdict", *(labels.VERDICTS[run.verdict] for run in runs)])
    if all(run.method.name == "batch" for run in runs):
        rows[-1][0] = f"After {max(run.iterations for run in runs):,}"
        return [
            *rows,
            ["Iterations needed", *(needed(r.problem, r.alpha, r.betas[0]) for r in runs)],
        ]
    return [*rows, ["Iterations run", *(f"{run.iterations:,}" for run in runs)]]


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
