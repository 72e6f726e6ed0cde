"""The normal equation: worked in numbers, beside descent's answer, and which is quicker."""

import numpy as np
import streamlit as st

import gd_core as gd
from gd_core.analysis import timing
from gd_core.analysis.cure import suggested_alpha
from gd_core.methods import Batch
from gd_core.phrases import counted
from gd_core.problem.variations import with_copied_term
from gd_core.theory.rounding import zero_if_rounding
from gd_ui.layout import presenting, widgets
from gd_ui.layout.captions import caption_of
from gd_ui.layout.player import present
from gd_ui.layout.site_map import Fold, view
from gd_ui.resources.heavy_jobs import progress, run_within_bounds
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, METHOD, RUN, STOPPING, Scope, ignoring
from gd_ui.session.settings import Settings
from gd_ui.views.algorithm.iteration import EXAM, decimals, show_stages, tex_for
from gd_view.charts.versus import gap_show, operations_show, timing_show
from gd_view.picture import Picture
from gd_view.wording import captions, labels
from gd_view.wording.model import coefficient_texts
from gd_view.wording.numbers import exact, number, roughly
from gd_view.wording.verdicts import cut_short_note, valley_sentence
from gd_view.worked.normal_equation import normal_equation_stages

TIMING_SECONDS = 8.0  # for each of the two charts
MOST_COEFFICIENTS = 12
BESIDE_THE_WORKING = 260  # pixels of chart


def _controls(lab: Lab) -> None:
    widgets.toggle("Copy a column", "copied_column", help="Then XᵀX has no inverse.")
    decimals(lab)


def _scope(settings: Settings) -> Scope:
    return ignoring(RUN, MAP, always=("seed",)) if settings.copied_column else ignoring(MAP)


def _which_is_quicker(lab: Lab) -> None:
    if not st.toggle("Time both", key="time"):
        shown = lab.remember_view(lambda: _counted_operations(lab), slot="quicker")
    else:
        shown = st.session_state["timings"] = st.session_state.get("timings") or _timed()
    present(lab, shown, key="quicker")


def _same_answer(lab: Lab) -> Picture:
    problem = lab.problem
    to_the_end = lab.plan.but(method=Batch(), start="zeros", stop="auto", max_iter=None, decay=None)
    if lab.settings.copied_column:
        problem = with_copied_term(problem)
        run = run_within_bounds(to_the_end.but(alpha=suggested_alpha(problem)), problem)
    else:
        run = lab.run
    runs = {"Descent": run}
    if not problem.bowl.is_unique:
        other = to_the_end.but(alpha=suggested_alpha(problem), start="random")
        runs["Descent from a random start"] = run_within_bounds(other, problem)
    show = gap_show(run, lab.symbol).to_json()
    return Picture(
        show,
        _versus_sentence(list(runs.values())).replace("Xβ", f"X{lab.symbol}"),
        _answers(problem, runs),
        cut_short_note(run),
        2,
        f"{caption_of(lab, problem)} {captions.of_run(run)}",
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
    system = "With λ added to the diagonal, XᵀXβ = Xᵀy" if run.problem.ridge else "XᵀXβ = Xᵀy"
    gap = number(float(zero_if_rounding(np.array(run.gap), 1.0)), 2)
    return (
        f"{system} gives the optimum at once; after {counted(run.iterations, 'iteration')}, "
        f"descent's worst coefficient is {gap} standard deviations from it."
    )


def _counted_operations(lab: Lab) -> Picture:
    problem, alpha, small_print = lab.problem, lab.alpha, ""
    iterations = gd.forecast(problem, alpha, lab.start)
    if iterations is None:
        small_print = (
            f"At α = {exact(alpha)} batch descent never arrives, so its best safe α is counted. "
        )
        alpha = suggested_alpha(problem)
        iterations = gd.forecast(problem, alpha, lab.start)
    if iterations is None:
        raise gd.DataError("No learning rate arrives on this problem. Standardise the features.")
    show = operations_show(problem.n_rows, problem.n_parameters, iterations)
    n, p = problem.n_rows, problem.n_parameters
    by_descent, at_once = (float(one) for one in timing.multiplications(n, np.array(p), iterations))
    winner = "descent" if by_descent < at_once else "the normal equation"
    sentence = (
        f"On this data {winner} is quicker. With as many rows and iterations, the lines cross at "
        f"{roughly(max(timing.break_even(n, iterations), 1))} coefficients. "
        "Past that, descent wins."
    )
    small_print += (
        f"Batch descent at α = {exact(alpha)} needs {roughly(iterations)} iterations of O(np) "
        f"each: {roughly(by_descent)} multiplications. The normal equation costs "
        f"O(np² + p³), once: {roughly(at_once)}."
    )
    return Picture(show.to_json(), sentence, [], small_print)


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
    small_print = (
        "This times the textbook loop over all rows, not the lab's one-pass summary, until it is "
        f"within {number(timing.ACCURACY)} of the exact answer. The tables are made up for the "
        "purpose: independent, standardised features at their best α, which is descent's best case."
    )
    if len(every) < len(timing.MORE_ROWS + timing.MORE_FEATURES):
        small_print += " The largest sizes were cut by the bound on time."
    return Picture(
        timing_show(by_rows, by_features).to_json(), sentence, [], small_print, caption=small_print
    )


@view(
    "step_by_step",
    "normal-equation",
    "The normal equation",
    3,
    controls=_controls,
    picture=_same_answer,
    folds={
        "quicker": Fold(
            "Which is quicker",
            _which_is_quicker,
            _counted_operations,
            ignoring(METHOD, STOPPING, MAP, "symbol"),
        )
    },
    example=EXAM,
    scope=_scope,
    symbols=("p", "gap"),
)
def normal_equation(lab: Lab) -> None:
    """On a projector the stages come one at a time, and descent's answer is the last."""
    # A copied column leaves no inverse, and so nothing to work out.
    stages = [] if lab.settings.copied_column else normal_equation_stages(tex_for(lab))
    if lab.settings.present and stages:
        now = min(lab.settings.stage - 1, len(stages))
        presenting.turn_buttons(now, len(stages) + 1, lambda place: state.change(stage=place + 1))
        if stages := stages[now : now + 1]:
            show_stages(stages)
            return
    picture = lab.remember_view(lambda: _same_answer(lab))
    present(lab, picture, height=BESIDE_THE_WORKING if stages else None)
    with presenting.notes():
        show_stages(stages)
