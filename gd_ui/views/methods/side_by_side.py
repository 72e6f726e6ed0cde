"""Every method in one race."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis.cure import gentle_alpha, round_down, settling_decay
from gd_core.methods import (
    MAX_ITERATIONS,
    METHODS,
    Batch,
    Method,
    MiniBatch,
    Stochastic,
    every_option,
    make_method,
)
from gd_core.phrases import listed
from gd_core.running.verdict import passes_the_optimum
from gd_core.theory.rounding import shown_costs
from gd_ui.layout import widgets
from gd_ui.layout.captions import caption_of
from gd_ui.layout.site_map import picture
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import EVERYTHING, Scope, ignoring
from gd_ui.session.settings import RACERS, Settings, differences, method_of
from gd_ui.session.visit import Visit
from gd_view.charts.palette import PENS
from gd_view.charts.path_map import plane_for
from gd_view.charts.race import race_show
from gd_view.charts.runner import Entrant
from gd_view.picture import Picture
from gd_view.wording.numbers import exact, number
from gd_view.wording.standings import cut_short, leaders, standings
from gd_view.wording.verdicts import valley_sentence

SHORTEST_RACE, LONGEST_RACE, PASSES = 100, 1_000, 15
RACES = {
    "valley": "In a valley",
    "iterations": "On my data",
    "passes": "By epochs",
    "decay": "With a decay",
}
DECAY_RACE = 3_000
NARROW_VALLEY = Settings(data="valley", ratio=15.0, scaling="none")


def _first_race(settings: Settings) -> str:
    """The houses' bowl is so round that no method could gain on another."""
    chosen = differences(settings).keys() & EVERYTHING - {"alpha", "symbol", "decimals", "axes"}
    return "iterations" if chosen else "valley"


def _variant(settings: Settings) -> str:
    return settings.race if settings.race in RACES else _first_race(settings)


def _scope(settings: Settings) -> Scope:
    variant, options = _variant(settings), ("seed", "shuffle", *every_option())
    if variant == "valley":
        return ignoring(EVERYTHING - {"options", "symbol"}, always=options)
    if variant == "decay":
        return ignoring("stop", "tol", always=("seed", "shuffle"))
    # A decay would handicap one runner.
    return ignoring(
        "stop", "tol", "decay", *(["max_iter"] if variant == "passes" else []), always=options
    )


def _racers(settings: Settings) -> tuple[str, ...]:
    """Unless they were chosen, a race by epochs is between the methods that differ in them."""
    is_by_epochs = settings.race == "passes" and settings.racers == RACERS
    sampling = Batch.name, Stochastic.name, MiniBatch.name
    chosen = sampling if is_by_epochs else settings.racers or RACERS
    if settings.racers == RACERS:
        chosen = (*chosen, settings.method)
    return tuple(name for name in METHODS if name in chosen)


def _choose_racers(lab: Lab) -> None:
    if _variant(lab.settings) == "decay":
        return
    with widgets.menu("Methods", "racers_menu") as is_open:
        if is_open:
            bound = widgets.bound("racers", list(_racers(lab.settings)), _race_these)
            titles = {name: method.title for name, method in METHODS.items()}
            st.pills(
                "Race",
                list(titles),
                selection_mode="multi",
                format_func=titles.__getitem__,
                **bound,
            )


def _race_these(names: list[str]) -> None:
    state.change(racers=tuple(names) or RACERS)


@picture(
    "methods",
    "methods",
    "Side by side",
    1,
    variants=RACES,
    controls=_choose_racers,
    first_variant=_first_race,
    scope=_scope,
)
def side_by_side(lab: Lab) -> Picture:
    variant = _variant(lab.settings)
    if variant == "decay":
        return _with_and_without_decay(lab)
    if variant == "valley":
        kept = {
            name: getattr(lab.settings, name) for name in ("symbol", "options", "racers", "race")
        }
        lab = Lab(replace(NARROW_VALLEY, **kept), Visit())
    problem, settings = lab.problem, lab.settings
    by_passes = variant == "passes"
    options, note = dict(settings.options), ""
    size = method_of(settings, MiniBatch.name).options["batch_size"]
    if size >= problem.n_rows and MiniBatch.name in _racers(settings):
        options["batch_size"] = fewer = max(problem.n_rows // 2, 1)
        note = f"A batch of {size:,} would hold every row, so {fewer:,} is raced."
    methods = [make_method(name, **options) for name in _racers(settings)]

    def race(method: Method, budget: int) -> gd.Run:
        alpha = lab.alpha if method.name == settings.method else _safe_alpha(lab, method)
        if by_passes:
            budget = PASSES * math.ceil(problem.n_rows / method.rows_per_step(problem))
        budget = min(budget, MAX_ITERATIONS)
        return lab.race(method=method, alpha=alpha, max_iter=budget)

    # Long enough for those that can arrive to do so.
    trials = (race(method, LONGEST_RACE) for method in methods if not method.samples_rows(problem))
    budget = settings.max_iter or max([SHORTEST_RACE, *(run.arrival or 0 for run in trials)])
    pens = [PENS[list(METHODS).index(method.name) % len(PENS)] for method in methods]
    entrants = [(m.label, pen, race(m, budget)) for m, pen in zip(methods, pens, strict=True)]
    show = race_show(entrants, plane_for(problem, lab.start, settings.axes), lab.symbol, by_passes)
    if by_passes:
        sentence = (
            f"An epoch, one pass over the rows, buys batch descent one step and stochastic descent "
            f"{problem.n_rows:,}: rough steps, but many."
        )
    else:
        sentence = _methods_sentence(entrants)
    driven = f"The sidebar's α drives {lab.plan.method.title}; the others get a safe one."
    if settings.method not in _racers(settings):
        driven = "Each method has a safe α."
    if variant == "valley":
        driven = (
            f"On data of its own: two unscaled features, one {NARROW_VALLEY.ratio:g} times as wide "
            "as the other. Each method has a safe α."
        )
    ideas = (f"{method.title} {method.idea}." for method in methods if method.idea)
    small_print = " ".join([*ideas, driven, note, cut_short(entrants)])
    return Picture(
        show.to_json(), sentence, standings(entrants), small_print, caption=caption_of(lab)
    )


def _with_and_without_decay(lab: Lab) -> Picture:
    problem, settings = lab.problem, lab.settings
    plan = lab.plan
    if not plan.method.samples_rows(problem):
        plan = plan.but(method=Stochastic(), alpha=_safe_alpha(lab, Stochastic()))
    count = settings.max_iter or DECAY_RACE
    # In a narrow valley, the τ that settles would not act within the race.
    decay = settings.decay or min(settling_decay(plan, problem), round_down(max(count / 10, 1), 1))
    steady, decaying = (
        lab.race(method=plan.method, alpha=plan.alpha, max_iter=count, decay=tau)
        for tau in (None, decay)
    )
    entrants = [("steady α", PENS[0], steady), ("decaying α", PENS[1], decaying)]
    show = race_show(entrants, plane_for(problem, lab.start, settings.axes), lab.symbol)
    show.selected = {0: 1}  # on plain cost, neither's noise can be seen
    noisy, settled = [
        float(
            shown_costs(problem, problem.bowl.excess(run.betas[len(run.betas) * 9 // 10 :]).mean())
        )
        for _, _, run in entrants
    ]
    sentence = (
        f"Over the last tenth of each run, J is on average {number(noisy)} above its minimum "
        f"with a steady α, and {number(settled)} with a decaying one."
    )
    if settled < noisy / 2:
        sentence += " As the steps shrink, so does the noise."
    elif steady.verdict is gd.Verdict.SLOW:
        sentence += f" A decay cures noise, but these runs are slow. {valley_sentence(problem)}"
    rule = f"{plan.method.label} descent. Update t uses α / (1 + t/{exact(decay)})."
    small_print = f"{rule} {cut_short(entrants)}"
    return Picture(
        show.to_json(),
        sentence,
        standings(entrants),
        small_print,
        caption=f"{caption_of(lab)} {small_print}",
    )


def _safe_alpha(lab: Lab, method: Method) -> float:
    alpha = round_down(method.suggested_alpha(lab.problem, lab.start))
    return alpha if method.rescales_steps else min(alpha, gentle_alpha(lab.problem))


def _methods_sentence(entrants: Sequence[Entrant]) -> str:
    """Each clause is there only if the runs bear it out."""
    parts = [leaders(entrants) or "None of them converges within this race."]
    waving = {
        name: run
        for name, _, run in entrants
        if run.verdict is not gd.Verdict.DIVERGED
        and (np.diff(run.costs) > 1e-9 * run.costs[0]).any()
    }
    if sampled := [name for name, run in waving.items() if run.method.samples_rows(run.problem)]:
        parts.append(f"{listed(sampled)} can step uphill, for lack of the other rows.")
    coasting = [
        name
        for name, run in waving.items()
        if run.method.coasts and passes_the_optimum(run.problem, run.betas)
    ]
    if coasting:
        ending = "s" if len(coasting) == 1 else ""
        parts.append(f"{listed(coasting)} coast{ending} past the bottom and swing{ending} back.")
    return " ".join(parts)
