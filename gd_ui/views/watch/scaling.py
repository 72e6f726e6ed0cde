"""Scaling: the same table descended raw and scaled."""

from collections.abc import Sequence

import numpy as np

import gd_core as gd
from gd_core.analysis.cure import round_down, suggested_alpha
from gd_core.arrays import Floats
from gd_core.phrases import listed, quoted
from gd_core.problem.scaling import SCALINGS
from gd_core.problem.variations import OUTLIER_RANGES, same_model, with_outlier, with_twin
from gd_core.theory.causes import correlations
from gd_core.theory.rounding import shown_coefficients, shown_optimum
from gd_ui.layout import widgets
from gd_ui.layout.captions import caption_of
from gd_ui.layout.site_map import Fold, picture
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, METHOD, RUN, STOPPING, Scope, ignoring
from gd_ui.session.settings import Settings
from gd_ui.session.workspace import Example
from gd_view.charts.columns import ranges_chart
from gd_view.charts.fit import sample_note
from gd_view.charts.palette import PENS
from gd_view.charts.race import bowls_show, can_draw_the_bowl, parabolas_show
from gd_view.charts.runner import Entrant
from gd_view.charts.show import Show
from gd_view.picture import Picture
from gd_view.wording import columns, labels
from gd_view.wording.numbers import exact, number
from gd_view.wording.standings import cut_short, needed, standings
from gd_view.wording.verdicts import valley_sentence

SHORTEST_RACE, LONGEST_RACE = 50, 2_000
LONGEST_WAIT = 150_000  # iterations, for the standardised run to arrive
MOST_LISTED = 12  # coefficients
VALLEY = Example(
    "two unequal features",
    {"data": "valley", "ratio": 4.0, "scaling": "none", "start": (4.0, 1.6, 0.6)},
)
KAPPA = (
    "All by batch descent. κ, the condition number, is the steepest curvature over the flattest: "
    "1 is a round bowl."
)


def _scope(settings: Settings) -> Scope:
    """The chosen scaling matters only as the one in which a start or a default α is meant."""
    idle = ["alpha", *(["scaling"] if settings.start == "zeros" else [])]
    idle = [] if settings.same_alpha else idle
    return ignoring(METHOD, STOPPING, _plane(settings), *idle, always=("ddof",))


def _of_the_limits(settings: Settings) -> Scope:
    return ignoring(RUN, _plane(settings), "scaling", "symbol", always=("seed", "ddof"))


def _plane(settings: Settings) -> frozenset[str]:
    return frozenset() if settings.axes == "map" else MAP


def _racers(lab: Lab) -> None:
    widgets.toggle("All four scalings", "all_scalings")
    widgets.toggle("One α for all", "same_alpha")


def _bowls(lab: Lab) -> Picture:
    problems, starts = _four_scalings(lab)
    is_a_pair, has_bowls = not lab.settings.all_scalings, _has_bowls(lab, problems[0])
    names = (
        ["Unscaled", "Standardised"] if is_a_pair else [labels.SCALINGS[one] for one in SCALINGS]
    )
    problems, starts = problems[: len(names)], starts[: len(names)]
    if lab.settings.same_alpha:
        when, alphas = f"At α = {exact(lab.alpha)}", [lab.alpha] * len(names)
    elif is_a_pair and not has_bowls:  # a zigzag here would pass for the fault of scaling
        when = "Each at its largest α that never overshoots"
        alphas = [round_down(gd.stability(problem).alpha_overshoot) for problem in problems]
    else:
        when, alphas = "Each at its best safe α", list(map(suggested_alpha, problems))
    entrants, cut = _race(lab, names, problems, alphas, starts)
    fates = [
        "never arrives" if count == "never" else f"needs {count} iteration{'s' * (count != '1')}"
        for count in map(needed, problems[:2], alphas, starts)
    ]
    is_fair = lab.settings.all_scalings and not lab.settings.same_alpha
    why = _slower_than_unscaled(entrants) if is_fair else _why(problems[0])
    sentence = f"{when}, unscaled {fates[0]}; standardised {fates[1]}. {why}".strip()
    if lab.settings.example and is_a_pair:
        sentence += " It can be far worse: choose Auto MPG under Data."
    left = valley_sentence(problems[1]) if is_a_pair else ""
    small_print = f"{KAPPA} {f'Once standardised: {left}' if left and left != why else ''} {cut}"
    show = (bowls_show if has_bowls else parabolas_show)(entrants, lab.symbol).to_json()
    table = [] if is_a_pair and not has_bowls else standings(entrants)
    rates = listed(f"{name} {exact(alpha)}" for name, alpha in zip(names, alphas, strict=True))
    caption = _caption(lab) + ("" if table else f" α: {rates}.")
    return Picture(show, sentence, table, small_print, caption=caption)


def _why(raw: gd.Problem) -> str:
    sizes = raw.column_lengths
    is_even = sizes.max() < 2 * sizes.min()
    return valley_sentence(raw) or "These columns are on one scale already." * bool(is_even)


def _has_bowls(lab: Lab, problem: gd.Problem) -> bool:
    return lab.settings.axes == "map" or can_draw_the_bowl(problem)


def _slower_than_unscaled(entrants: Sequence[Entrant]) -> str:
    """Why a scaling loses to none, where the column of ones is the reason."""
    raw, *counts = (gd.forecast(run.problem, run.alpha, run.betas[0]) for _, _, run in entrants)
    losers = [
        name
        for (name, _, run), count in zip(entrants[1:], counts, strict=True)
        if raw is not None
        and (count is None or count > raw)
        and run.problem.intercept
        and run.problem.scaling != "standard"
        and abs(run.problem.bowl.directions[:, 0]).argmax() == 0
    ]
    return (
        f"{listed(losers)} {'lose' if losers[1:] else 'loses'} to None here: divided by their "
        "range, the features are narrower than the intercept's column of ones, which takes over."
    ) * bool(losers)


def _formulas(lab: Lab) -> Picture:
    problems, starts = _four_scalings(lab)
    before, *after = (ranges_chart(p, labels.SCALINGS[p.scaling].split()[0]) for p in problems)
    show = Show([[before], after])
    found = [gd.stability(problem) for problem in problems]
    models = [gd.solve(problem) for problem in problems]
    table = [
        ["", *(labels.SCALINGS[scaling] for scaling in SCALINGS)],
        ["Condition number κ", *(number(one.condition) for one in found)],
        ["Limit on α", *(number(one.alpha_limit) for one in found)],
        [
            "Iterations, best safe α",
            *(needed(p, suggested_alpha(p), s) for p, s in zip(problems, starts, strict=True)),
        ],
    ]
    names = labels.distinct(lab.problem.parameter_names)[:MOST_LISTED]
    scaled = [shown_optimum(problem) for problem in problems]
    original = [shown_coefficients(lab.problem, model) for model in models]
    table += [
        [
            f"{labels.coefficient_symbol(lab.problem, j, lab.symbol)} {name}",
            *(
                f"{number(one[j])} → {number(raw[j])}"
                for one, raw in zip(scaled, original, strict=True)
            ),
        ]
        for j, name in enumerate(names)
    ]
    more = lab.problem.n_parameters - len(names)
    key = "Each coefficient is given as descent finds it → in original units"
    key += f"; {more:,} more are not listed." if more else "."
    sentence = "Scaling changes the road, not the destination: in original units, all four agree."
    if lab.problem.ridge:
        sentence = "Ridge shrinks the scaled slopes, so with it the scaling changes the answer too."
    elif not lab.problem.bowl.is_unique:
        sentence = f"{columns.dependence(lab.problem)} So the four can end at different ones."
    return Picture(
        show.to_json(),
        f"{columns.ranges_sentence(lab.problem)} {sentence}",
        table,
        f"{key} {KAPPA}",
        caption=_caption(lab),
    )


def _limits(lab: Lab) -> Picture:
    problem, rows = lab.problem, lab.sample
    outlier = with_outlier(problem, rows)
    twin = with_twin(problem, rows, lab.settings.seed)
    problems = [problem.rescaled("standard"), twin, outlier, outlier.rescaled("minmax")]
    names = ["Standard", "Twin, standard", "Outlier, standard", "Outlier, min-max"]
    starts = [np.zeros(one.n_parameters) for one in problems]
    alphas = [suggested_alpha(one) for one in problems]
    entrants, cut = _race(lab, names, problems, alphas, starts)
    counts = [needed(*run) for run in zip(problems, alphas, starts, strict=True)]
    first = quoted(problem.design.names[0])
    sentence = (
        f"Scaling cures units, not correlation. Iterations needed: {counts[0]} as it is, "
        f"{counts[1]} with a near twin of {first}. With one outlier, {counts[2]} standardised, "
        f"{counts[3]} under min-max."
    )
    before, after = (abs(correlations(one)[0, 1:-1]).max(initial=0) for one in (problem, outlier))
    needs = [gd.forecast(problems[i], alphas[i]) or np.inf for i in (0, 2)]
    if needs[1] < 0.8 * needs[0] and after < before / 2:
        sentence += " The outlier is no cure: it only spoils a column that moved with another."
    small_print = (
        f"All by batch descent. The twin is {first} plus a little noise. The outlier is its "
        f"largest value, moved {OUTLIER_RANGES} ranges further; min-max then squeezes all other "
        "rows into a sliver."
        f"{sample_note(len(rows), problem.n_rows)} {cut}"
    )
    draw = bowls_show if _has_bowls(lab, problems[0]) else parabolas_show
    return Picture(
        draw(entrants, lab.symbol).to_json(),
        sentence,
        [],
        small_print,
        caption=f"{_caption(lab)} {small_print}",
    )


@picture(
    "descend",
    "scaling",
    "Scaling",
    4,
    controls=_racers,
    folds={
        "before-and-after": Fold(
            "The columns and coefficients, before and after", picture=_formulas
        ),
        "limits": Fold("What scaling cannot cure", picture=_limits, scope=_of_the_limits),
    },
    scope=_scope,
    example=VALLEY,
    symbols=("κ",),
)
def scaling(lab: Lab) -> Picture:
    return _bowls(lab)


def _caption(lab: Lab) -> str:
    return caption_of(lab, with_scaling=False)


def _four_scalings(lab: Lab) -> tuple[list[gd.Problem], list[Floats]]:
    """They start from one and the same model."""
    problems = [lab.problem.rescaled(scaling) for scaling in SCALINGS]
    return problems, [same_model(lab.start, lab.problem, problem) for problem in problems]


def _race(
    lab: Lab,
    names: Sequence[str],
    problems: Sequence[gd.Problem],
    alphas: Sequence[float],
    starts: Sequence[Floats],
) -> tuple[list[Entrant], str]:
    runs = list(zip(problems, alphas, starts, strict=True))
    counts = [gd.forecast(*run) or 0 for run in runs]
    standard = counts[[one.scaling for one in problems].index("standard")]
    quick = (count for count in counts if count <= LONGEST_RACE)
    budget = max(SHORTEST_RACE, min(standard, LONGEST_WAIT), *quick)
    raced = [
        lab.racer(one, alpha=alpha, max_iter=budget, start=start) for one, alpha, start in runs
    ]
    entrants = list(zip(names, PENS, raced, strict=False))
    return entrants, cut_short(entrants)
