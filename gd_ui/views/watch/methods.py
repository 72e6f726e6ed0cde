"""The methods raced: step by step, epoch by epoch, and with and without a decay."""

import math
from functools import partial

import streamlit as st

import gd_core as gd
from gd_core.analysis.cure import gentle_alpha, round_down, settling_decay
from gd_core.analysis.noise import is_behind, late_excess
from gd_core.methods import (
    MAX_ITERATIONS,
    METHODS,
    Adam,
    Batch,
    Method,
    MiniBatch,
    Momentum,
    Stochastic,
    make_method,
)
from gd_core.phrases import counted, listed
from gd_ui.layout import widgets
from gd_ui.layout.captions import caption_of
from gd_ui.layout.site_map import picture
from gd_ui.resources.heavy_jobs import MOST_SECONDS
from gd_ui.session import state
from gd_ui.session.lab import RACE_SHARE, Lab
from gd_ui.session.scope import Scope, ignoring
from gd_ui.session.settings import Settings, method_of
from gd_ui.session.workspace import Example
from gd_view.charts.palette import PENS
from gd_view.charts.race import race_show
from gd_view.picture import Picture
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number
from gd_view.wording.standings import cut_short, mishaps, outcome_of, standings
from gd_view.wording.verdicts import valley_sentence

SHORTEST_RACE, LONGEST_RACE = 100, 1_000
FEWEST_PASSES, MOST_PASSES = 2, 15
DECAY_RACE = 3_000
RULES, SAMPLERS = (Batch, Momentum, Adam), (Batch, Stochastic, MiniBatch)  # the usual racers
# The houses' bowl is so round that no method could gain on another.
NARROW_VALLEY = Example("a narrow valley", {"data": "valley", "ratio": 15.0, "scaling": "none"})
Usual = tuple[type[Method], ...]


def _scope(usual: Usual, settings: Settings) -> Scope:
    racers = _racers(usual, settings)
    of_racers = [option for name in racers for option in METHODS[name].declared_options()]
    if any(issubclass(METHODS[name], Stochastic) for name in racers):
        of_racers += ["seed", "shuffle"]
    idle = [] if settings.method in racers else ["method", "alpha"]
    budget = ["max_iter"] if usual is SAMPLERS else []
    # A decay would handicap one runner.
    return ignoring("stop", "tol", "decay", *idle, *budget, always=tuple(of_racers))


def _of_the_decay(settings: Settings) -> Scope:
    is_hers = issubclass(METHODS[settings.method], Stochastic)
    idle = [] if is_hers else ["method", "options", "alpha"]
    return ignoring("stop", "tol", *idle, always=("seed", "shuffle"))


def _racers(usual: Usual, settings: Settings) -> tuple[str, ...]:
    """Unless they were chosen: three that suit the race, and the visitor's own method."""
    chosen = settings.racers or (*(kind.name for kind in usual), settings.method)
    return tuple(name for name in METHODS if name in chosen)


def _choose_racers(usual: Usual, lab: Lab) -> None:
    with widgets.menu("Who races", "racers_menu") as is_open:
        if is_open:
            bound = widgets.bound("racers", list(_racers(usual, lab.settings)), _race_these)
            titles = {name: method.title for name, method in METHODS.items()}
            st.pills(
                "Race",
                list(titles),
                selection_mode="multi",
                format_func=titles.__getitem__,
                **bound,
            )


def _race_these(names: list[str]) -> None:
    state.change(racers=tuple(names))


@picture(
    "descend",
    "methods",
    "Methods",
    5,
    controls=partial(_choose_racers, RULES),
    scope=partial(_scope, RULES),
    example=NARROW_VALLEY,
    symbols=("μ",),
)
def by_iterations(lab: Lab) -> Picture:
    return _side_by_side(RULES, lab)


@picture(
    "descend",
    "epochs",
    "Epochs",
    6,
    controls=partial(_choose_racers, SAMPLERS),
    scope=partial(_scope, SAMPLERS),
)
def by_epochs(lab: Lab) -> Picture:
    return _side_by_side(SAMPLERS, lab)


def _side_by_side(usual: Usual, lab: Lab) -> Picture:
    problem, settings, by_passes = lab.problem, lab.settings, usual is SAMPLERS
    methods, note = _with_rows_to_sample(lab, _racers(usual, settings))
    passes = _affordable_passes(methods, problem)

    def race(method: Method, budget: int) -> gd.Run:
        is_driven = lab.uses("alpha") and method.name == settings.method
        alpha = lab.alpha if is_driven else _safe_alpha(lab, method)
        if by_passes:
            budget = passes * _steps_in_an_epoch(method, problem)
        budget = min(budget, MAX_ITERATIONS)
        return lab.racer(method=method, alpha=alpha, max_iter=budget)

    # Long enough for those that can arrive to do so.
    trials = (race(method, LONGEST_RACE) for method in methods if not method.samples_rows(problem))
    budget = settings.max_iter or max([SHORTEST_RACE, *(run.arrival or 0 for run in trials)])
    pens = [PENS[list(METHODS).index(method.name) % len(PENS)] for method in methods]
    entrants = [(m.label, pen, race(m, budget)) for m, pen in zip(methods, pens, strict=True)]
    show = race_show(entrants, lab.symbol, settings.axes, by_passes=by_passes)
    outcome = outcome_of(entrants, counts_iterations=not by_passes)
    sentence = f"{outcome} {mishaps(entrants)}".strip()
    gist = f"{sentence} α is {listed(f'{exact(run.alpha)} for {n}' for n, _, run in entrants)}."
    if by_passes:
        steps = (f"{_steps_in_an_epoch(one, problem):,} for {one.label}" for one in methods)
        sentence = f"{sentence} Steps in an epoch, one pass over the rows: {listed(steps)}."
    driven = f"Your α drives {lab.plan.method.title}; the others get a safe one."
    if not lab.uses("alpha"):
        driven = "Each method has a safe α."
    ideas = (f"{method.title} {method.idea}." for method in methods if method.idea)
    small_print = " ".join([*ideas, driven, note])
    table = standings(entrants, after=counted(passes, "epoch") if by_passes else "")
    return Picture(show.to_json(), sentence, table, small_print, caption=caption_of(lab), gist=gist)


def _affordable_passes(methods: list[Method], problem: gd.Problem) -> int:
    """On a long table the race is shorter, so that the slowest runner can finish it too."""
    seconds = MOST_SECONDS * RACE_SHARE
    each = (m.iterations_in(problem, seconds) // _steps_in_an_epoch(m, problem) for m in methods)
    return max(min(MOST_PASSES, *each), FEWEST_PASSES)


def _steps_in_an_epoch(method: Method, problem: gd.Problem) -> int:
    return math.ceil(problem.n_rows / method.rows_per_step(problem))


def _with_rows_to_sample(lab: Lab, names: tuple[str, ...]) -> tuple[list[Method], str]:
    """These methods, and a note if a mini-batch had to be made smaller than the table."""
    options, note, rows = dict(lab.settings.options), "", lab.problem.n_rows
    size = method_of(lab.settings, MiniBatch.name).options["batch_size"]
    if size >= rows and MiniBatch.name in names:
        options["batch_size"] = fewer = max(rows // 2, 1)
        note = f"A batch of {size:,} would hold every row, so {fewer:,} is raced."
    return [make_method(name, **options) for name in names], note


@picture("descend", "decay", "Decay", 7, scope=_of_the_decay, symbols=("τ",))
def with_and_without_decay(lab: Lab) -> Picture:
    problem, settings, is_hers = lab.problem, lab.settings, lab.uses("method")
    (method,), note = _with_rows_to_sample(lab, (settings.method if is_hers else Stochastic.name,))
    plan = lab.plan.but(method=method, alpha=lab.alpha if is_hers else _safe_alpha(lab, method))
    count = settings.max_iter or DECAY_RACE
    # In a narrow valley, the τ that settles would not act within the race.
    decay = settings.decay or min(settling_decay(plan, problem), round_down(max(count / 10, 1), 1))
    steady, decaying = (
        lab.racer(method=plan.method, alpha=plan.alpha, max_iter=count, decay=tau)
        for tau in (None, decay)
    )
    entrants = [("steady α", PENS[0], steady), ("decaying α", PENS[1], decaying)]
    show = race_show(entrants, lab.symbol, settings.axes)
    show.selected = {0: 1}  # on plain cost, neither's noise can be seen
    sentence, gist = _on_the_noise(steady, decaying)
    rule = f"{method.label} descent. Update t uses α / (1 + t/{exact(decay)})."
    if not is_hers:
        rule += " α is safe for the most extreme row. To set it, choose Stochastic as the method."
    small_print = f"{rule} {note} {cut_short(entrants)}"
    return Picture(
        show.to_json(),
        sentence,
        standings(entrants),
        small_print,
        caption=f"{caption_of(lab)} {small_print}",
        gist=gist,
    )


def _safe_alpha(lab: Lab, method: Method) -> float:
    alpha = round_down(method.suggested_alpha(lab.problem, lab.start))
    return alpha if method.rescales_steps else min(alpha, gentle_alpha(lab.problem))


def _on_the_noise(steady: gd.Run, decaying: gd.Run) -> tuple[str, str]:
    """The whole account, and its gist."""
    problem, runs = steady.problem, {"steady": steady, "decaying": decaying}
    noise = {
        name: late_excess(run)
        for name, run in runs.items()
        if run.verdict is not gd.Verdict.DIVERGED
    }
    blown = " or a ".join(name for name in runs if name not in noise)
    told = [f"With a {blown} α the run diverges."] if blown else []
    if noise:
        each = listed(f"{number(cost)} with a {name} α" for name, cost in noise.items())
        told.append(f"Over the last tenth of a run, J − J* is on average {each}.")
    if not blown and noise["decaying"] < noise["steady"] / 2:
        told.append("As the steps shrink, so does the noise.")
    elif (
        labels.verdict_of(steady) == labels.verdict_of(decaying) == labels.VERDICTS[gd.Verdict.SLOW]
    ):
        is_tiny = steady.alpha < gentle_alpha(problem) / 100
        cause = f"α = {exact(steady.alpha)} is far smaller than batch descent could take."
        told += [
            "A decay cures noise, but these runs are slow.",
            cause if is_tiny else valley_sentence(problem),
        ]
    elif not blown and noise["decaying"] > noise["steady"] and is_behind(decaying):
        told.append("The steps shrank before the run had arrived; a larger τ shrinks them later.")
    return " ".join(told).strip(), " ".join(told[:2])
