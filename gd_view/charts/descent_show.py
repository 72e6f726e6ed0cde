"""One run, told by three linked charts."""

import numpy as np

from gd_core import Run, Verdict
from gd_core.arrays import Floats
from gd_core.theory.landscape import Plane
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.curve import curve_input
from gd_view.charts.figure import Figure
from gd_view.charts.fit import coefficient_chart, fit_chart
from gd_view.charts.overshoots import overshoots_chart
from gd_view.charts.parabola import parabola
from gd_view.charts.path_map import draggable, path_map
from gd_view.charts.runner import Runner, alone
from gd_view.charts.show import Readout, Show
from gd_view.charts.three_d import bowl_chart, plane_chart
from gd_view.wording import labels
from gd_view.wording.numbers import vector


def descent_show(
    run: Run, sample: Floats | None, symbol: str, plane: Plane | None, by_hand: bool = False
) -> Show:
    """`sample` holds raw rows, if any were kept. With `by_hand`, the start can be dragged."""
    race = alone(run)
    (runner,), blows_up = race.runners, run.verdict is Verdict.DIVERGED
    fits = [] if sample is None else [fit_chart(runner, sample, by_hand)]
    if plane is None:
        large, small = [parabola(runner, symbol)], fits or [coefficient_chart(runner, symbol)]
    else:
        large = _large_views(runner, sample, symbol, plane, by_hand)
        small = [*fits, (parabola if blows_up else coefficient_chart)(runner, symbol)]
    if (
        plane
        and run.problem.design.formulas
        and curve_input(run.problem) is not None
        and not blows_up
    ):
        large, small = fits, [large[0], *small[1:]]  # the bending curve is the story
    selected = {1: 1, 2: 0 if small[0].handle else len(small) - 1} if blows_up else {}
    if blows_up and (jumps := overshoots_chart(runner)):
        large, selected = [*large, jumps], selected | {0: len(large)}
    costs = [cost_curves(race, scale) for scale in ("linear", "log" if blows_up else "excess")]
    return Show(
        [large, costs, small],
        [race.readout, runner.cost_readout(6), _coefficients(runner, symbol)],
        "feature",
        selected,
        **race.timing,
    )


def _coefficients(runner: Runner, symbol: str) -> Readout:
    problem, betas = runner.run.problem, runner.run.shown(runner.timeline.frames)[0][:, :7]
    follow = runner.motion.linear(np.eye(betas.shape[1], problem.n_parameters))
    name = f"{'scaled ' if problem.scaling != 'none' else ''}coefficients {symbol}"
    if problem.n_parameters <= 3:
        name += f" ({'; '.join(labels.distinct(problem.parameter_names, 12))})"
    return Readout(
        name, [vector(beta) for beta in betas.tolist()], follow | {"listed": 6, "digits": 4}
    )


def _large_views(
    runner: Runner, sample: Floats | None, symbol: str, plane: Plane, by_hand: bool
) -> list[Figure]:
    views = [path_map([runner], plane, symbol), bowl_chart(runner, plane, symbol)]
    if by_hand:
        draggable(views[0], runner, plane)
    if sample is not None and len(runner.run.problem.design.terms) == 2:
        views.append(plane_chart(runner, sample))
    return views
