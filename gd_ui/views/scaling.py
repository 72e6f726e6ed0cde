"""The Scaling page's views."""

from collections.abc import Sequence

import numpy as np

import gd_core as gd
from gd_core.analysis.cure import suggested_alpha
from gd_core.arrays import Floats
from gd_core.phrases import quoted
from gd_core.problem.scaling import SCALINGS
from gd_core.problem.variations import OUTLIER_RANGES, same_model, with_outlier, with_twin
from gd_core.theory.rounding import shown_coefficients, shown_optimum
from gd_ui.layout.captions import caption_of
from gd_ui.layout.site_map import picture
from gd_ui.session.lab import Lab
from gd_ui.session.scope import MAP, METHOD, RUN, STOPPING, Scope, ignoring
from gd_ui.session.settings import Settings
from gd_ui.session.workspace import Example
from gd_view.charts.columns import ranges_chart
from gd_view.charts.fit import sample_note
from gd_view.charts.palette import PENS
from gd_view.charts.race import bowls_show
from gd_view.charts.runner import Entrant
from gd_view.charts.show import Show
from gd_view.picture import Picture
from gd_view.wording import columns, labels
from gd_view.wording.numbers import exact, number, vector
from gd_view.wording.standings import cut_short, needed, standings

SHORTEST_RACE, LONGEST_RACE = 50, 2_000
VARIANTS = {
    "two": "Raw and standardised",
    "best": "All four scalings",
    "same": "All four, at my α",
    "formulas": "Before and after",
    "limits": "What it cannot cure",
}
VALLEY = Example(
    "two unequal features",
    {"data": "valley", "ratio": 4.0, "scaling": "none", "start": (4.0, 1.6, 0.6)},
)
KAPPA = "κ, the condition number, is the steepest curvature over the flattest: 1 is a round bowl."


def _scope(settings: Settings) -> Scope:
    """The chosen scaling matters only as the one in which a start or a default α is meant."""
    if settings.race == "limits":
        return ignoring(RUN, MAP, "scaling", "symbol", always=("seed", "ddof"))
    has_alpha = settings.race == "same"
    idle = [] if has_alpha else ["alpha", *(["scaling"] if settings.start == "zeros" else [])]
    return ignoring(METHOD, STOPPING, MAP, *idle, always=("ddof",))


@picture("scaling", "bowls", "Scaling", 1, variants=VARIANTS, scope=_scope, example=VALLEY)
def scaling(lab: Lab) -> Picture:
    return {"formulas": _formulas, "limits": _limits}.get(lab.settings.race or "", _bowls)(lab)


def _bowls(lab: Lab) -> Picture:
    problems, starts = _four_scalings(lab)
    is_one_alpha = lab.settings.race == "same"
    alphas = [lab.alpha if is_one_alpha else suggested_alpha(problem) for problem in problems]
    names = [labels.SCALINGS[scaling] for scaling in SCALINGS]
    if lab.settings.race not in ("best", "same"):
        names = ["Raw", "Standardised"]
        problems, alphas, starts = problems[:2], alphas[:2], starts[:2]
    entrants, cut = _race(lab, names, problems, alphas, starts)
    none, standard = (needed(problems[i], alphas[i], starts[i]) for i in (0, 1))
    when = f"At α = {exact(lab.alpha)}" if is_one_alpha else "Each at its best safe α"
    fates = [
        "never arrives"
        if count == "never"
        else f"needs {count} iteration{'s' if count != '1' else ''}"
        for count in (none, standard)
    ]
    sentence = f"{when}, unscaled {fates[0]}; standardised {fates[1]}."
    if lab.settings.example:
        sentence += " It can be far worse: choose the houses under Data."
    show = bowls_show(entrants, lab.symbol).to_json()
    return Picture(show, sentence, standings(entrants), f"{KAPPA} {cut}", caption=_caption(lab))


def _formulas(lab: Lab) -> Picture:
    problems, starts = _four_scalings(lab)
    show = Show([[ranges_chart(p, labels.SCALINGS[p.scaling].split()[0])] for p in problems])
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
        [f"Optimum {lab.symbol}, scaled", *(vector(shown_optimum(p), 3, 3) for p in problems)],
        ["In original units", *(vector(shown_coefficients(lab.problem, m), 3, 3) for m in models)],
    ]
    sentence = "Scaling changes the road, not the destination: in original units, all four agree."
    if lab.problem.ridge:
        sentence = "Ridge shrinks the scaled slopes, so with it the scaling changes the answer too."
    elif not lab.problem.bowl.is_unique:
        sentence = f"{columns.dependence(lab.problem)} So the four can end at different ones."
    return Picture(
        show.to_json(),
        f"{columns.ranges_sentence(lab.problem)} {sentence}",
        table,
        KAPPA,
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
    small_print = (
        f"The twin is {first} plus a little noise. The outlier is its largest value, moved "
        f"{OUTLIER_RANGES} ranges further; min-max then squeezes all other rows into a sliver."
        f"{sample_note(len(rows), problem.n_rows)} {cut}"
    )
    return Picture(
        bowls_show(entrants, lab.symbol).to_json(),
        sentence,
        [],
        small_print,
        caption=f"{_caption(lab)} {small_print}",
    )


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
    budget = max([SHORTEST_RACE, *(count for count in counts if count <= LONGEST_RACE)])
    raced = [lab.race(one, alpha=alpha, max_iter=budget, start=start) for one, alpha, start in runs]
    entrants = list(zip(names, PENS, raced, strict=False))
    return entrants, cut_short(entrants)
