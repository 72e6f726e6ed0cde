"""One model along its descent, on rows that it learnt from and rows that it did not."""

from dataclasses import replace

from gd_core.analysis.overfitting import exact_costs, learning
from gd_core.phrases import counted
from gd_ui.layout.captions import caption_of
from gd_ui.layout.sidebar import curves
from gd_ui.session.heavy_jobs import progress
from gd_ui.session.lab import Lab
from gd_ui.views.overfitting.candidates import MOST_TERMS, RIDGES, of_each_degree
from gd_view.charts.overfitting import overfitting_show
from gd_view.picture import Picture
from gd_view.wording.numbers import exact
from gd_view.wording.overfitting import judgement

TEST_SHARE = 0.3  # if none was chosen


def stopping_early(lab: Lab) -> Picture:
    lab = replace(
        lab, settings=replace(lab.settings, test_share=lab.settings.test_share or TEST_SHARE)
    )
    degree, (whole, models) = curves.degree(lab), of_each_degree(lab)
    with progress("Trying every degree…", heavy=whole.n_parameters > MOST_TERMS):
        problem, by_degree = models[degree - 1], exact_costs(range(1, len(models) + 1), models)
        ridges = sorted({*RIDGES[:18], max(problem.ridge, RIDGES[0])})
        by_ridge = exact_costs(ridges, [replace(problem, ridge=ridge) for ridge in ridges])
        learnt = learning(problem, lab.alpha)
    whose = "" if learnt.alpha == lab.alpha else ", since yours would blow up"
    small_print = (
        f"Batch descent from zeros at α = {exact(learnt.alpha)}{whose}, on "
        f"{counted(problem.n_rows, 'row')}, with {len(problem.test_rows or ()):,} held out. "
        "Neither "
        "cost includes the penalty. A choice made by the test cost flatters it a little."
    )
    show = overfitting_show(problem, learnt, by_degree, by_ridge, degree)
    return Picture(
        show.to_json(),
        judgement(learnt, by_degree, by_ridge, degree, problem.ridge),
        [],
        small_print,
        caption=f"{caption_of(lab, problem)} {small_print}",
    )
