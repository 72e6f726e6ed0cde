"""The Methods page's views."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import gd_core as gd
from gd_core import timing
from gd_core.cure import gentle_alpha, round_down, suggested_alpha
from gd_core.methods import MAX_ITERATIONS, Method
from gd_core.races import with_copied_term
from gd_core.rules import METHODS
from gd_core.specks import without_specks
from gd_ui.charts.descent_show import plane_for
from gd_ui.charts.palette import PENS
from gd_ui.charts.race import Entrant, race_show
from gd_ui.charts.versus import gap_show, operations_show, timing_show
from gd_ui.comparisons.racing import Result, caveat, enter, first_to_arrive, standings
from gd_ui.lab import Lab
from gd_ui.wording import labels
from gd_ui.wording.model import coefficient_texts
from gd_ui.wording.numbers import counted, exact, number, roughly
from gd_ui.wording.verdicts import valley_sentence
from gd_ui.work import Outcome, bounded_run, progress

SHORTEST_RACE, LONGEST_RACE, PASSES = 100, 1_000, 15
TIMING_SECONDS = 8.0  # for each of the two charts
MOST_COEFFICIENTS = 12


def five_methods(lab: Lab) -> Result:
    problem, settings = lab.problem, lab.settings
    by_passes = settings.race == "passes"
    size, note = settings.batch_size, ""
    if size >= problem.n_rows:
        size = max(problem.n_rows // 2, 1)
        note = f"A batch of {settings.batch_size:,} would hold every row, so {size:,} is raced."
    methods = [Method(name, size, settings.momentum) for name in METHODS]

    def race(method: Method, budget: int) -> Outcome:
        alpha = lab.alpha if method.name == settings.method else _safe_alpha(lab, method)
        if by_passes:
            budget = PASSES * math.ceil(problem.n_rows / method.rows_per_step(problem))
        budget = min(budget, MAX_ITERATIONS)
        return enter(lab, problem, alpha, budget, lab.start, method=method.name, batch_size=size)

    # Long enough for those that can arrive to do so.
    trials = (race(m, LONGEST_RACE).run for m in methods if not m.samples_rows(problem))
    budget = settings.max_iter or max([SHORTEST_RACE, *(run.arrival or 0 for run in trials)])
    outcomes = [race(method, budget) for method in methods]
    names = [labels.METHODS[name] + f" of {size}" * (name == "minibatch") for name in METHODS]
    entrants = list(zip(names, PENS, (outcome.run for outcome in outcomes), strict=False))
    show = race_show(entrants, plane_for(problem, lab.start, settings.axes), lab.symbol, by_passes)
    if by_passes:
        sentence = (
            f"One pass over the data buys batch descent one step, and stochastic descent "
            f"{problem.n_rows:,}: rough steps, but many."
        )
    else:
        sentence = _methods_sentence(entrants)
    driven = f"The sidebar's α drives {labels.METHODS[settings.method]}; the others get a safe one."
    small_print = " ".join([driven, note, caveat(names, outcomes)])
    return Result(show.to_json(), sentence, standings(entrants), small_print)


def _safe_alpha(lab: Lab, method: Method) -> float:
    alpha = round_down(method.suggested_alpha(lab.problem, lab.start))
    return alpha if method.name == "adam" else min(alpha, gentle_alpha(lab.problem))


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


def normal_equation(lab: Lab) -> Result:
    problem, outcome = lab.problem, lab.outcome
    settings = replace(lab.settings, method="batch", start="zeros", stop="auto", max_iter=None)
    if lab.settings.race == "singular":
        problem = with_copied_term(problem)
        outcome = bounded_run(problem, settings, suggested_alpha(problem))
    runs = {"Descent": outcome.run}
    if not problem.bowl.is_unique:
        other = bounded_run(problem, replace(settings, start="random"), suggested_alpha(problem))
        runs["Descent from a random start"] = other.run
    n, p = problem.n_rows, problem.n_parameters
    costs = (
        f"An iteration on all rows costs O(np), here about {2 * n * p:,} multiplications. The "
        "normal "
        f"equation costs O(np² + p³), about {n * p * p // 2 + p**3 // 3:,}, once. {outcome.caveat}"
    )
    show = gap_show(outcome.run, lab.symbol).to_json()
    return Result(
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


def counted_operations(lab: Lab) -> Result:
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
    return Result(show.to_json(), sentence, [], how)


def timed() -> Result:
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
    return Result(timing_show(by_rows, by_features).to_json(), sentence, [], how)
