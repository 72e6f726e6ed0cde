"""The Methods page's views."""

import math
from dataclasses import replace

import gd_core as gd
from gd_core import timing
from gd_core.cure import gentle_alpha, round_down
from gd_core.methods import MAX_ITERATIONS, Method
from gd_core.races import with_copied_term
from gd_core.rules import METHODS
from gd_ui.charts.descent_show import plane_for
from gd_ui.charts.palette import PENS
from gd_ui.charts.race import race_show
from gd_ui.charts.versus import gap_show, operations_show, timing_show
from gd_ui.comparisons.racing import Result, caveat, enter, standings
from gd_ui.lab import Lab
from gd_ui.wording import labels
from gd_ui.wording.numbers import counted, number
from gd_ui.work import bounded_run, progress

ITERATIONS, PASSES = 200, 15
TIMING_SECONDS = 8.0  # for each of the two charts
MOST_COEFFICIENTS = 12


def five_methods(lab: Lab) -> Result:
    problem, settings = lab.problem, lab.settings
    by_passes = settings.race == "passes"
    size = min(settings.batch_size, max(problem.n_rows // 2, 1))
    gentle = gentle_alpha(problem)
    outcomes = []
    for name in METHODS:
        method = Method(name, size, settings.momentum)
        alpha = round_down(method.suggested_alpha(problem, lab.start))
        alpha = (
            lab.alpha
            if name == settings.method
            else alpha
            if name == "adam"
            else min(alpha, gentle)
        )
        per_pass = math.ceil(problem.n_rows / method.rows_per_step(problem))
        budget = PASSES * per_pass if by_passes else settings.max_iter or ITERATIONS
        outcome = enter(
            lab,
            problem,
            alpha,
            min(budget, MAX_ITERATIONS),
            lab.start,
            method=name,
            batch_size=size,
        )
        outcomes.append(outcome)
    names = [labels.METHODS[name] + f" of {size}" * (name == "minibatch") for name in METHODS]
    entrants = list(zip(names, PENS, (outcome.run for outcome in outcomes), strict=False))
    show = race_show(entrants, plane_for(problem, lab.start, settings.axes), lab.symbol, by_passes)
    if by_passes:
        sentence = (
            f"One pass over the data buys batch descent one step, and stochastic descent "
            f"{problem.n_rows:,}: rough steps, but many."
        )
    else:
        sentence = (
            f"Here the cost really waves: a step on 1 or {size} of the {problem.n_rows:,} rows can "
            "be uphill for the rest, and momentum and Adam coast past the bottom and swing back."
        )
    note = f"The sidebar's α drives {labels.METHODS[settings.method]}; the others get a safe one."
    return Result(
        show.to_json(), sentence, standings(entrants), f"{note} {caveat(names, outcomes)}"
    )


def normal_equation(lab: Lab) -> Result:
    problem, outcome = lab.problem, lab.outcome
    settings = replace(lab.settings, method="batch", start="zeros")
    if lab.settings.race == "singular":
        problem = with_copied_term(problem)
        outcome = bounded_run(problem, settings, gentle_alpha(problem), 0.5)
    run = outcome.run
    models = {"Descent": run.model, "Normal equation": gd.solve(problem)}
    if not problem.bowl.is_unique:
        other = bounded_run(problem, replace(settings, start="random"), gentle_alpha(problem), 0.5)
        models = {
            "Descent": run.model,
            "Descent from a random start": other.run.model,
            "Pseudo-inverse": models["Normal equation"],
        }
    if run.verdict is gd.Verdict.DIVERGED:
        del models["Descent"]
    names = [labels.short(name, 18) for name in problem.parameter_names[:MOST_COEFFICIENTS]]
    table = [["In original units", *names]]
    for title, model in models.items():
        values = [model.intercept] * problem.intercept + list(model.coef)
        table.append([title, *(number(value, 6) for value in values[:MOST_COEFFICIENTS])])
    n, p = problem.n_rows, problem.n_parameters
    costs = (
        f"An iteration costs O(np), here about {2 * n * p:,} multiplications. The normal equation "
        f"costs O(np² + p³), about {n * p * p // 2 + p**3 // 3:,}, once. {outcome.caveat}"
    )
    return Result(gap_show(run, lab.symbol).to_json(), _versus_sentence(run), table, costs)


def _versus_sentence(run: gd.Run) -> str:
    if not run.problem.bowl.is_unique:
        return (
            "XᵀX is singular, so many answers fit equally well and there is no inverse. The "
            "pseudo-inverse picks the shortest; descent ends at the one nearest its start."
        )
    if run.verdict is gd.Verdict.DIVERGED:
        return "This descent diverged. The normal equation has no α to get wrong."
    return (
        f"XᵀXβ = Xᵀy gives the optimum at once; after {counted(run.iterations, 'iteration')}, "
        f"descent's worst coefficient is {number(run.gap, 2)} standard deviations from it."
    )


def counted_operations(lab: Lab) -> Result:
    problem, run = lab.problem, lab.outcome.run
    iterations = run.iterations if run.verdict is gd.Verdict.CONVERGED else 1_000
    show = operations_show(problem.n_rows, problem.n_parameters, iterations)
    sentence = (
        "Descent's work grows with the number of coefficients, and the normal equation's with its "
        "square and cube. So descent wins only with very many, and only if it needs few iterations."
    )
    return Result(show.to_json(), sentence, [])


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
