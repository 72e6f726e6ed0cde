"""The Methods page's views."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis import timing
from gd_core.analysis.cure import gentle_alpha, round_down, suggested_alpha
from gd_core.analysis.specks import without_specks
from gd_core.methods import MAX_ITERATIONS, METHODS, Batch, Method
from gd_core.problem.variations import with_copied_term
from gd_ui.layout.player import present
from gd_ui.layout.site_map import picture, view
from gd_ui.session.heavy_jobs import progress, run_within_bounds
from gd_ui.session.lab import Lab
from gd_view.charts.descent_show import plane_for
from gd_view.charts.palette import PENS
from gd_view.charts.race import Entrant, race_show
from gd_view.charts.versus import gap_show, operations_show, timing_show
from gd_view.picture import Picture
from gd_view.wording import labels
from gd_view.wording.model import coefficient_texts
from gd_view.wording.numbers import counted, exact, number, roughly
from gd_view.wording.standings import cut_short, first_to_arrive, standings
from gd_view.wording.verdicts import cut_short_note, valley_sentence

SHORTEST_RACE, LONGEST_RACE, PASSES = 100, 1_000, 15
TIMING_SECONDS = 8.0  # for each of the two charts
MOST_COEFFICIENTS = 12


@picture(
    "methods",
    "methods",
    "Side by side",
    1,
    variants={"iterations": "By iteration", "passes": "By passes over the data"},
)
def side_by_side(lab: Lab) -> Picture:
    problem, settings = lab.problem, lab.settings
    by_passes = settings.race == "passes"
    size, note = settings.batch_size, ""
    if size >= problem.n_rows:
        size = max(problem.n_rows // 2, 1)
        note = f"A batch of {settings.batch_size:,} would hold every row, so {size:,} is raced."
    methods = [method(size, settings.momentum) for method in METHODS.values()]

    def race(method: Method, budget: int) -> gd.Run:
        alpha = lab.alpha if method.name == settings.method else _safe_alpha(lab, method)
        if by_passes:
            budget = PASSES * math.ceil(problem.n_rows / method.rows_per_step(problem))
        budget = min(budget, MAX_ITERATIONS)
        return lab.race(method=method.name, batch_size=size, alpha=alpha, max_iter=budget)

    # Long enough for those that can arrive to do so.
    trials = (race(method, LONGEST_RACE) for method in methods if not method.samples_rows(problem))
    budget = settings.max_iter or max([SHORTEST_RACE, *(run.arrival or 0 for run in trials)])
    entrants = [(m.label, pen, race(m, budget)) for m, pen in zip(methods, cycle(PENS))]
    show = race_show(entrants, plane_for(problem, lab.start, settings.axes), lab.symbol, by_passes)
    if by_passes:
        sentence = (
            f"One pass over the data buys batch descent one step, and stochastic descent "
            f"{problem.n_rows:,}: rough steps, but many."
        )
    else:
        sentence = _methods_sentence(entrants)
    driven = f"The sidebar's α drives {lab.plan.how.title}; the others get a safe one."
    small_print = " ".join([driven, note, cut_short(entrants)])
    return Picture(show.to_json(), sentence, standings(entrants), small_print)


def _safe_alpha(lab: Lab, method: Method) -> float:
    alpha = round_down(method.suggested_alpha(lab.problem, lab.start))
    return alpha if method.rescales_steps else min(alpha, gentle_alpha(lab.problem))


def _methods_sentence(entrants: Sequence[Entrant]) -> str:
    """Each clause is there only if the runs bear it out."""
    parts = [f"{first_to_arrive(entrants) or 'None of them arrives within this race'}."]
    waving = {
        name: run
        for name, _, run in entrants
        if run.verdict is not gd.Verdict.DIVERGED
        and (np.diff(run.costs) > 1e-9 * run.costs[0]).any()
    }
    if sampled := [name for name, run in waving.items() if run.method.samples_rows(run.problem)]:
        parts.append(f"{labels.listed(sampled)} can step uphill, for lack of the other rows.")
    if coasting := [name for name in waving if name not in sampled]:
        ending = "s" * (len(coasting) == 1)
        parts.append(
            f"{labels.listed(coasting)} coast{ending} past the bottom and swing{ending} back."
        )
    return " ".join(parts)


@picture(
    "methods",
    "normal",
    "The normal equation",
    2,
    variants={"plain": "As it is", "singular": "With a copied column"},
)
def normal_equation(lab: Lab) -> Picture:
    problem, run = lab.problem, lab.run
    to_the_end = lab.plan.but(method=Batch.name, start="zeros", stop="auto", max_iter=None)
    if lab.settings.race == "singular":
        problem = with_copied_term(problem)
        run = run_within_bounds(to_the_end.but(alpha=suggested_alpha(problem)), problem)
    runs = {"Descent": run}
    if not problem.bowl.is_unique:
        other = to_the_end.but(alpha=suggested_alpha(problem), start="random")
        runs["Descent from a random start"] = run_within_bounds(other, problem)
    n, p = problem.n_rows, problem.n_parameters
    costs = (
        f"An iteration on all rows costs O(np), here about {2 * n * p:,} multiplications. The "
        "normal "
        f"equation costs O(np² + p³), about {n * p * p // 2 + p**3 // 3:,}, once. "
        f"{cut_short_note(run)}"
    )
    show = gap_show(run, lab.symbol).to_json()
    return Picture(
        show,
        _versus_sentence(list(runs.values())).replace("Xβ", f"X{lab.symbol}"),
        _answers(problem, runs),
        costs,
        2,
    )


def _answers(problem: gd.Problem, runs: dict[str, gd.Run]) -> list[list[str]]:
    names = labels.distinct(problem.parameter_names[:MOST_COEFFICIENTS], 18)
    table = [["In original units", "Verdict", "Cost J", *names]]
    descent, exact_values = coefficient_texts(runs["Descent"], 6)
    for title, run in runs.items():
        if run.verdict is not gd.Verdict.DIVERGED:
            values = descent if title == "Descent" else coefficient_texts(run, 6)[0]
            cost = problem.bowl.lowest if run.arrival is not None else run.shown()[1][-1]
            table.append([title, labels.verdict_of(run), number(cost, 5), *values[: len(names)]])
    title = "Normal equation" if problem.bowl.is_unique else "Pseudo-inverse"
    return [*table, [title, "Exact", number(problem.bowl.lowest, 5), *exact_values[: len(names)]]]


def _versus_sentence(runs: list[gd.Run]) -> str:
    run = runs[0]
    if not run.problem.bowl.is_unique:
        singular = (
            "XᵀX is singular, so there is no inverse, and the pseudo-inverse picks one answer"
        )
        if all(one.arrival is not None for one in runs):
            return (
                f"{singular}: many answers fit equally well. Descent ends at the one nearest its "
                "start."
            )
        return (
            f"{singular} of many. Not every descent here has reached one, so compare their costs "
            f"before their coefficients. {valley_sentence(run.problem)}"
        )
    if run.verdict is gd.Verdict.DIVERGED:
        return "This descent diverged. The normal equation has no α to get wrong."
    gap = number(float(without_specks(np.array(run.gap), 1.0)), 2)
    return (
        f"XᵀXβ = Xᵀy gives the optimum at once; after {counted(run.iterations, 'iteration')}, "
        f"descent's worst coefficient is {gap} standard deviations from it."
    )


def _timing_switch(lab: Lab) -> None:
    st.toggle("Time both", key="time")


@view("methods", "timing", "Which is quicker", 3, controls=_timing_switch)
def which_is_quicker(lab: Lab) -> None:
    if not st.session_state["time"]:
        present(lab.remember_view(lambda: _counted_operations(lab)))
        return
    if "timings" not in st.session_state:
        st.session_state["timings"] = _timed()
    present(st.session_state["timings"])


def _counted_operations(lab: Lab) -> Picture:
    problem, alpha, how = lab.problem, lab.alpha, ""
    iterations = gd.forecast(problem, alpha, lab.start)
    if iterations is None:
        how = f"At α = {exact(alpha)} batch descent never arrives, so its best safe α is counted. "
        alpha = suggested_alpha(problem)
        iterations = gd.forecast(problem, alpha, lab.start)
    if iterations is None:
        raise gd.DataError("No learning rate arrives on this problem. Standardise the features.")
    show = operations_show(problem.n_rows, problem.n_parameters, iterations)
    sentence = (
        "Descent's work grows with the number of coefficients, and the normal equation's with its "
        "square and cube. So descent wins only with very many, and only if it needs few iterations."
    )
    how += f"Iterations needed by batch descent at α = {exact(alpha)}: {roughly(iterations)}."
    return Picture(show.to_json(), sentence, [], how)


def _timed() -> Picture:
    with progress("Timing both…") as report:
        by_rows = timing.time_sizes(timing.MORE_ROWS, TIMING_SECONDS, lambda s: report(s / 2))
        by_features = timing.time_sizes(
            timing.MORE_FEATURES, TIMING_SECONDS, lambda s: report(0.5 + s / 2)
        )
    every = by_rows + by_features
    wins = sum(one.normal_seconds < one.descent_seconds for one in every)
    widest = by_features[-1]
    sentence = (
        f"On this server the normal equation was quicker at {wins} of {len(every)} sizes. With "
        f"{widest.features:,} features it took {number(1e3 * widest.normal_seconds, 2)} ms, and "
        f"descent {number(1e3 * widest.descent_seconds, 2)} ms for {widest.iterations} iterations."
    )
    how = (
        "This times the textbook loop over all rows, not the lab's one-pass summary, until it is "
        f"within {number(timing.ACCURACY)} of the exact answer. The tables are made up for the "
        "purpose: independent, standardised features at their best α, which is descent's best case."
    )
    if len(every) < len(timing.MORE_ROWS + timing.MORE_FEATURES):
        how += " The largest sizes were cut by the bound on time."
    return Picture(timing_show(by_rows, by_features).to_json(), sentence, [], how)
