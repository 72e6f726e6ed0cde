"""One run, told by three linked charts."""

from gd_core import Run, Verdict
from gd_core.arrays import Floats
from gd_view.charts.coefficients import coefficient_chart, has_many_features
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.curve import curve_input
from gd_view.charts.figure import Figure
from gd_view.charts.fit import fit_chart
from gd_view.charts.overshoots import overshoots_chart
from gd_view.charts.parabola import parabola
from gd_view.charts.parabolas import draggable_parabolas
from gd_view.charts.path_map import draggable, path_map
from gd_view.charts.planes import Axes, plane_for, with_menu
from gd_view.charts.runner import Runner, alone
from gd_view.charts.show import Readout, Show
from gd_view.charts.three_d import bowl_chart, plane_chart
from gd_view.wording import labels
from gd_view.wording.numbers import number


def descent_show(
    run: Run, sample: Floats | None, symbol: str, axes: Axes = None, by_hand: bool = False
) -> Show:
    """`sample` holds raw rows, if any were kept. With `by_hand`, a server answers the map
    and the line, so their starts can be dragged. A parabola's dot needs none.
    """
    race, problem = alone(run), run.problem
    (runner,), blows_up = race.runners, run.verdict is Verdict.DIVERGED
    is_a_grid = has_many_features(problem) and axes != "map"
    fits = [] if sample is None else [fit_chart(runner, sample, by_hand)]
    if problem.n_parameters == 1:
        large, small = [parabola(runner, symbol)], fits or [coefficient_chart(runner, symbol)]
    else:
        large = _large_views(runner, sample, symbol, axes, by_hand)
        # Whoever chose a plane wants the map.
        large.insert(0 if is_a_grid and not axes else 1, draggable_parabolas(runner, symbol))
        small = [*fits, (parabola if blows_up else coefficient_chart)(runner, symbol)]
    is_curve = problem.design.formulas and curve_input(problem) is not None
    if fits and is_curve and problem.n_parameters > 1 and not blows_up:  # it is much of the story
        if is_a_grid:
            large.insert(1, fits[0])
        else:
            large, small = [*fits, large[1]], [large[0], *small[1:]]
    selected = {1: 1, 2: 0 if small[0].handle else len(small) - 1} if blows_up else {}
    if blows_up and (jumps := overshoots_chart(runner)):
        large.append(jumps)
        selected[0] = 0 if is_a_grid else len(large) - 1
    costs = [cost_curves(race, scale) for scale in ("linear", "log" if blows_up else "excess")]
    return Show(
        [large, costs, small],
        [race.readout, runner.cost_readout(6), *_coefficients(runner, symbol)],
        "wide" if has_many_features(problem) else "feature",
        selected,
        **race.timing,
    )


def _coefficients(runner: Runner, symbol: str) -> list[Readout]:
    """Many are written under their parabolas instead."""
    problem, betas = runner.run.problem, runner.run.shown(runner.timeline.frames)[0]
    scaled = labels.if_scaled(problem)
    names = labels.distinct(problem.parameter_names, 14)
    return [
        Readout(
            f"{labels.coefficient_symbol(problem, j, symbol)} {name}{scaled * bool(is_slope)}",
            [number(value, 4) for value in betas[:, j].tolist()],
            runner.coefficients([j]),
        )
        for j, (name, is_slope) in enumerate(zip(names, problem.is_slope, strict=True))
        if not has_many_features(problem)
    ]


def _large_views(
    runner: Runner, sample: Floats | None, symbol: str, axes: Axes, by_hand: bool
) -> list[Figure]:
    problem, start = runner.run.problem, runner.run.betas[0]
    plane = plane_for(problem, start, axes)
    assert plane is not None
    path = with_menu(path_map([runner], plane, symbol), problem, start, plane, symbol)
    if by_hand:
        draggable(path, runner, plane)
    views = [path, bowl_chart(runner, plane, symbol)]
    if sample is not None and len(problem.design.terms) == 2:
        views.append(plane_chart(runner, sample))
    return views
