"""The learning rate and stopping, for batch descent, whose fate can be known exactly."""

import math
from contextlib import suppress

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis.cure import gentle_alpha, suggested_alpha
from gd_core.analysis.fates import FourFates, four_fates
from gd_core.analysis.rule_stops import rule_stops
from gd_core.methods import Batch, Method, Momentum
from gd_core.phrases import counted
from gd_core.running.execute import DEFAULT_ITERATIONS
from gd_core.theory.rounding import ROUNDING, shown_costs, zero_if_rounding
from gd_core.theory.stability import is_past
from gd_ui.layout import presenting, text, widgets
from gd_ui.layout.captions import caption_of
from gd_ui.layout.player import present
from gd_ui.layout.site_map import picture, view
from gd_ui.resources.heavy_jobs import MOST_SECONDS, progress
from gd_ui.session import state
from gd_ui.session.lab import RACE_SHARE, Lab
from gd_ui.session.scope import MAP, METHOD, STOPPING, Scope, ignoring
from gd_ui.session.settings import Settings, method_of
from gd_ui.session.workspace import Example
from gd_view.charts.cliff import cliff_chart
from gd_view.charts.directions import named_directions, why_show
from gd_view.charts.palette import BLUE, DASH_DOT, DASHED, DOTTED, GREEN, PENS, PURPLE, RED, Pen
from gd_view.charts.race import race_show
from gd_view.charts.stopping_marks import stopping_show
from gd_view.picture import Picture
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number, told_apart
from gd_view.wording.sentences import first_and_last
from gd_view.wording.standings import cut_short, leaders, needed, standings
from gd_view.wording.verdicts import valley_sentence

FATES = {
    "too small": Pen(BLUE, DASHED, "square"),
    "good": Pen(GREEN),
    "oscillating": Pen(PURPLE, DOTTED, "diamond"),
    "diverging": Pen(RED, DASH_DOT, "x"),
}
# Iterations, when the visitor chooses the learning rates: enough for one to arrive, within reason.
OPEN_RACE, LONGEST_OPEN_RACE = 100, 5_000
WHY_ITERATIONS = 30
FLOOR = "All by batch descent. The last 1% of the fall looks flat, but can take the longest."
WOBBLE = 0.03  # of the cost's whole fall: a rise that can be seen
FOOLED = Example(
    "a long valley",
    {"data": "valley", "ratio": 30.0, "scaling": "none", "alpha": 0.001, "tol": 0.002},
)


def _rates(lab: Lab) -> None:
    with suppress(gd.DataError):
        shown = lab.settings.alphas or _four_fates(lab).alphas
        widgets.typed("Rates α", "alphas", shown, width=330)


def _four_fates(lab: Lab) -> FourFates:
    most = Batch().iterations_in(lab.problem, MOST_SECONDS * RACE_SHARE)
    return lab.remember("fates", "run", lambda: four_fates(lab.problem, lab.start, most))


def _limits(lab: Lab) -> None:
    widgets.typed("Tolerance", "tol", key="page_tol", width=160)
    shown = lab.settings.max_iter is None and DEFAULT_ITERATIONS
    widgets.typed("Fixed number", "max_iter", shown or None, key="page_max_iter", width=175)


def _caption(lab: Lab) -> str:
    return f"{caption_of(lab)} Batch descent with α = {exact(lab.alpha)}."


def _of_race(settings: Settings) -> Scope:
    return ignoring(
        METHOD,
        "alpha",
        "stop",
        "tol",
        *(() if settings.alphas else ("max_iter",)),
        always=("alphas",),
    )


def _race(lab: Lab) -> Picture:
    problem, settings = lab.problem, lab.settings
    fates, is_first = _four_fates(lab), not settings.alphas
    alphas = tuple(dict.fromkeys(settings.alphas or fates.alphas))
    counts = [gd.forecast(problem, alpha, lab.start) for alpha in alphas]
    soonest = min((n for n in counts if n is not None and n <= LONGEST_OPEN_RACE), default=0)
    budget = fates.budget if is_first else settings.max_iter or max(OPEN_RACE, soonest)
    runs = [lab.racer(alpha=alpha, max_iter=budget) for alpha in alphas]
    by_fate = is_first and not (settings.guess and settings.present)
    names = _fate_names(runs[1]) if by_fate else [f"α = {exact(alpha)}" for alpha in alphas]
    entrants = list(zip(names, FATES.values() if is_first else PENS, runs, strict=False))
    show = race_show(entrants, lab.symbol, settings.axes, shows_a_coefficient=True)
    table = standings(entrants, with_alpha=by_fate)
    sentence, has_winner = _race_sentence(runs), any(run.arrival is not None for run in runs)
    gist = first_and_last(sentence) if has_winner else ""
    return Picture(show.to_json(), sentence, table, f"{FLOOR} {cut_short(entrants)}", gist=gist)


@view(
    "descend", "learning-rate", "Learning rate", 2, controls=_rates, scope=_of_race, picture=_race
)
def race(lab: Lab) -> None:
    present(lab, lab.remember_view(lambda: _race(lab)))
    own = state.settings()  # Methods will follow these, though this view does not
    alpha = own.alpha if own.method == Momentum.name else None
    asked = method_of(own, Momentum.name), alpha, own.max_iter
    if lab.remember("wobble", "run", lambda: _wobbles(lab, *asked), *asked):
        with presenting.notes(), st.container(horizontal=True, vertical_alignment="center"):
            st.button("Show a cost that wobbles", key="wobble", on_click=_race_momentum)
            text.aside(
                "In batch descent only the coefficients wobble. With momentum the cost does too."
            )


def _wobbles(lab: Lab, method: Method, alpha: float | None, most: int | None) -> bool:
    alpha, most = alpha or gentle_alpha(lab.problem), min(most or OPEN_RACE, OPEN_RACE)
    costs = lab.racer(method=method, alpha=alpha, max_iter=most).costs
    return bool((costs - np.minimum.accumulate(costs)).max() > WOBBLE * np.ptp(costs))


def _race_momentum() -> None:
    state.change(tab="methods", racers=(Batch.name, Momentum.name))
    state.workspace().show_example(False)


def _fate_names(good: gd.Run) -> list[str]:
    """In a narrow valley no α is good, and the label must not say that one is."""
    arrives = good.arrival is not None
    return [name if name != "good" or arrives else "best safe α" for name in FATES]


def _race_sentence(runs: list[gd.Run]) -> str:
    problem = runs[0].problem
    edge = gd.stability(problem).alpha_limit
    limit = told_apart(edge, min((run.alpha for run in runs), key=lambda alpha: abs(alpha - edge)))
    if won := leaders([(f"α = {exact(run.alpha)}", PENS[0], run) for run in runs]):
        return f"{won} Past {limit}, no α converges."
    why = valley_sentence(problem) or f"The limit on α is {limit}."
    if all(run.verdict is gd.Verdict.DIVERGED for run in runs):
        return (
            f"None of these ever converges: the limit on α is {limit}. {valley_sentence(problem)}"
        )
    ran = max(run.iterations for run in runs)
    return f"None of these converges in {counted(ran, 'iteration')}. {why}"


@picture("descend", "cliff", "The cliff", 3, scope=ignoring(METHOD, STOPPING, MAP), symbols=("c",))
def the_cliff(lab: Lab) -> Picture:
    problem, alpha = lab.problem, lab.alpha
    with progress("Trying every α…", heavy=problem.n_parameters > 50) as report:
        cliff = cliff_chart(problem, alpha, lab.start, report)
    run = lab.racer(max_iter=WHY_ITERATIONS, stop="iterations")
    table = [["Direction", "Mostly", "Fate", "Curvature c", "1 − αc"]]
    for name, k in named_directions(problem).items():
        curvature = float(problem.bowl.curvatures[k])
        features = labels.direction(problem, problem.bowl.directions[:, k])
        shrink = alpha * curvature
        table.append([name, features, _fate(shrink), number(curvature), _factor(shrink)])
    steepest, flattest = alpha * problem.bowl.curvatures[[0, -1]]
    sentence = (
        "Along a direction of curvature c, each step multiplies the distance left by 1 − αc: by "
        f"{_factor(steepest)} along the steepest, which {_fate(steepest)}"
    )
    if len(problem.bowl.curvatures) > 1:
        sentence += f", and by {_factor(flattest)} along the flattest, which {_fate(flattest)}"
    show = why_show(run, cliff, lab.symbol).to_json()
    return Picture(show, sentence + ".", table, _counts(lab), 3, _caption(lab))


def _counts(lab: Lab) -> str:
    best, yours = suggested_alpha(lab.problem), needed(lab.problem, lab.alpha, lab.start)
    return (
        f"Iterations needed: {needed(lab.problem, best, lab.start)} at α = {exact(best)}, the "
        f"best that keeps clear of the edge. Batch descent at α = {exact(lab.alpha)} "
        f"{'never arrives' if yours == 'never' else f'needs {yours}'}."
    )


def _factor(shrink: float) -> str:
    if abs(1 - shrink) < ROUNDING:
        return "0"
    if shrink < 1e-5:
        return f"1 − {number(shrink)}"
    return ("−" if shrink > 1 else "") + told_apart(abs(1 - shrink), 1)


def _fate(shrink: float) -> str:
    if is_past(shrink, 2):
        return "explodes"
    if abs(1 - shrink) < ROUNDING:
        return "is gone in one step"
    if shrink > 1:
        return "bounces" if shrink > 1.98 else "zigzags in"
    return "crawls" if shrink < 0.02 else "shrinks"


@picture(
    "descend",
    "stopping",
    "When to stop",
    8,
    symbols=("Δβ", "ΔJ"),
    controls=_limits,
    example=FOOLED,
    scope=ignoring(METHOD, MAP, "stop", always=("tol",)),
)
def stopping(lab: Lab) -> Picture:
    problem, settings = lab.problem, lab.settings
    fixed = DEFAULT_ITERATIONS if settings.max_iter is None else settings.max_iter
    stops = rule_stops(problem, lab.alpha, lab.start, settings.tol, fixed)
    show = stopping_show(problem, lab.alpha, lab.start, stops, lab.symbol).to_json()
    rules = labels.stops(lab.symbol)
    table = [["Rule", "Verdict", "Stops at", "J − J* there", "Gap, in σ"]] + [
        [
            rules[stop.rule],
            labels.verdict(stop.outcome),
            number(float(stop.iteration), 7),
            *(
                "overflows" if math.isinf(value) else number(float(value))
                for value in (
                    shown_costs(problem, stop.excess),
                    zero_if_rounding(np.array(stop.gap), 1),
                )
            ),
        ]
        for stop in stops
    ]
    early = [stop for stop in stops if stop.outcome.verdict is gd.Verdict.STALLED]
    if is_past(lab.alpha, gd.stability(problem).alpha_limit) or len(stops) == 1:
        sentence = f"At α = {exact(lab.alpha)} the run never settles: only a fixed number ends it."
    elif early:
        first = min(early, key=lambda stop: stop.iteration)
        sentence = (
            f"Small steps do not mean arrival: “{rules[first.rule]}” fires at iteration "
            f"{number(float(first.iteration), 7)}, with J still {number(first.excess)} above its "
            "minimum."
        )
    else:
        sentence = (
            f"With a tolerance of {exact(settings.tol)} no rule is fooled here. Loosen it, or "
            "lower α, and small steps will pass for arrival."
        )
    return Picture(
        show,
        sentence,
        table,
        "A fixed number is never fooled, but it knows nothing: it can be too few, or far too many.",
        2,
        f"{_caption(lab)} The tolerance is {exact(settings.tol)}.",
    )
