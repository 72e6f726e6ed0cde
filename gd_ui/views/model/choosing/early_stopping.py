"""One model along its descent, on rows that it learnt from and rows that it did not."""

from dataclasses import replace

from gd_core.analysis.early_stopping import learning
from gd_core.phrases import counted
from gd_ui.layout.captions import caption_of
from gd_ui.session.lab import Lab
from gd_view.charts.early_stopping import early_stopping_show
from gd_view.picture import Picture
from gd_view.wording.early_stopping import judgement
from gd_view.wording.numbers import exact

TEST_SHARE = 0.3  # if none was chosen


def stopping_early(lab: Lab) -> Picture:
    share = lab.settings.test_share or TEST_SHARE
    lab = replace(lab, settings=replace(lab.settings, test_share=share, alpha=lab.alpha))
    problem = lab.problem
    learnt = learning(problem, lab.alpha)
    whose = "" if learnt.alpha == lab.alpha else ", since yours would blow up"
    small_print = (
        f"Batch descent from zeros at α = {exact(learnt.alpha)}{whose}, on "
        f"{counted(problem.n_rows, 'row')}, with {len(problem.test_rows or ()):,} held out. "
        f"{'Neither cost includes the penalty. ' * bool(problem.ridge)}One set of test rows can be "
        "lucky, so choose the degree and λ by cross-validation, on their own tabs."
    )
    show = early_stopping_show(problem, learnt)
    return Picture(
        show.to_json(),
        judgement(learnt),
        [],
        small_print,
        caption=f"{caption_of(lab, problem)} {small_print}",
    )
