"""The player under a notebook's cell, or in a file."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from gd_core import DataError, Problem, Run, descend
from gd_core.phrases import counted, listed, short
from gd_core.running.recorded import recorded_run
from gd_core.theory.start import Start
from gd_view.charts.descent_show import descent_show
from gd_view.charts.packing import Json
from gd_view.charts.palette import PENS
from gd_view.charts.race import race_show
from gd_view.documents.figure_page import figure_frame, figure_page
from gd_view.wording import captions, labels
from gd_view.wording.numbers import exact, number
from gd_view.wording.verdicts import account_of

SAMPLE_ROWS = 1_000


@dataclass(frozen=True, repr=False)
class Animation:
    show: Json
    caption: str

    def save(self, path: str | os.PathLike[str]) -> None:
        """One HTML file, which plays offline."""
        if Path(path).suffix.lower() not in (".html", ".htm"):
            raise DataError(
                "save writes HTML, so end the name in .html. The player's menu gives a PNG, SVG "
                "or GIF."
            )
        Path(path).write_text(figure_page(self.show, self.caption), encoding="utf-8")

    def __repr__(self) -> str:
        return f"Animation of {self.caption} To see it outside a notebook: .save('run.html')"

    def _repr_html_(self) -> str:
        return figure_frame(self.show, self.caption, theme=None)


def play(
    *runs: Any,
    names: Sequence[str] | None = None,
    problem: Problem | None = None,
    alpha: float | None = None,
    start: Start = None,
) -> Animation:
    """One run, or a race of up to eight. They share a map if they share a bowl.

    With `problem`, your own history of scaled β is played beside batch descent from `start`, by
    default zeros. Without `alpha`, that gets the α that best explains your first step.
    """
    names = None if names is None else [names] if isinstance(names, str) else list(map(str, names))
    if problem is not None:
        if len(runs) != 1:
            raise DataError("With problem=, play takes one history: a β for each iteration.")
        if names is not None and len(names) not in (1, 2):
            raise DataError("Give a name for your history and, if you wish, one for the right run.")
        return _beside_the_right_run(recorded_run(problem, runs[0], start), alpha, names or [])
    given = [one for each in runs for one in (each if isinstance(each, Iterable) else [each])]
    if not 0 < len(given) <= len(PENS) or not all(isinstance(one, Run) for one in given):
        raise DataError(
            f"play takes from 1 to {len(PENS)} runs, as gd.descend(problem) returns them. "
            "For a history of your own, add problem=."
        )
    racers = [one for one in given if isinstance(one, Run)]
    if alpha is not None or start is not None:
        name = "start" if alpha is None else "alpha"
        raise DataError(
            f"A run keeps the {name} that it was made with. For another, play "
            f"gd.descend(problem, {name}=…). In play, {name}= goes with a history and problem=."
        )
    if names is not None and len(names) != len(racers):
        raise DataError(f"Give {counted(len(racers), 'name')}, one for each run, not {len(names)}.")
    first, problem = racers[0], racers[0].problem
    if len(racers) == 1:
        sample = problem.rows.sample(SAMPLE_ROWS) if problem.rows else None
        account = account_of(first, None)
        named = f"[{names[0]}] " if names else ""
        caption = f"{captions.of_data(problem)} {named}{captions.of_run(first)} {account.text}"
        return Animation(descent_show(first, sample, "β").to_json(), caption)
    names = names or _told_apart(racers)
    is_shared = all(_has_the_same_bowl(problem, run.problem) for run in racers)
    show = race_show(list(zip(names, PENS, racers, strict=False)), "β", share_a_bowl=is_shared)
    told = [
        f"[{name}] {'' if is_shared else captions.of_data(run.problem) + ' '}{captions.of_run(run)}"
        for name, run in zip(names, racers, strict=True)
    ]
    return Animation(
        show.to_json(), " ".join([*([captions.of_data(problem)] if is_shared else []), *told])
    )


def _beside_the_right_run(own: Run, alpha: float | None, names: Sequence[str]) -> Animation:
    problem, start = own.problem, own.betas[0]
    chosen = own.alpha if alpha is None else alpha
    right = descend(problem, chosen, own.iterations, "iterations", start=start)
    names = [*names, *["yours", f"right, α = {number(right.alpha)}"][len(names) :]]
    entrants = [(names[0], PENS[2], own), (names[1], PENS[0], right)]
    count = min(len(own.betas), len(right.betas))
    steps, size = right.steps[:count], abs(right.betas[:count]).max(axis=1)
    is_off = abs(own.betas[steps] - right.betas[:count]).max(axis=1) > 1e-3 * size
    fate = f"leaves it at iteration {steps[is_off.argmax()]:,}" if is_off.any() else "follows it"
    told = f"The right run is batch descent at α = {number(right.alpha)}, and yours {fate}."
    guessed = " That α was guessed; give alpha= to use your own." if alpha is None else ""
    return Animation(
        race_show(entrants[::-1], "β").to_json(),
        f"{captions.of_data(problem)} {told}{guessed}",
    )


def _has_the_same_bowl(one: Problem, other: Problem) -> bool:
    alike = map(np.array_equal, one.reduced, other.reduced)
    return all(alike) and one.weight == other.weight


def _told_apart(runs: Sequence[Run]) -> list[str]:
    """By the settings in which they differ."""
    traits = [
        (
            run.method.label,
            labels.SCALINGS[run.problem.scaling],
            listed(map(short, run.problem.design.features), 3),
            f"λ = {exact(run.problem.ridge)}",
            f"τ = {exact(run.plan.decay)}" if run.plan.decay else "no decay",
            f"α = {number(run.alpha, 6)}",
        )
        for run in runs
    ]
    differing = [values for values in zip(*traits, strict=True) if len(set(values)) > 1]
    for count in (1, 2, 3):
        names = [", ".join(own) for own in zip(*differing[:count], strict=True)]
        if len(set(names)) == len(runs):
            return names
    return [f"run {place + 1}" for place in range(len(runs))]
