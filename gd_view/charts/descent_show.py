"""One run, told by three linked charts."""

from gd_core import Problem, Run, Verdict
from gd_core.analysis.landscape import Plane, coefficient_plane, natural_plane, steep_and_flat_plane
from gd_core.arrays import Floats
from gd_view.charts.cost_curve import SCALES, Runner, cost_curves
from gd_view.charts.figure import Figure
from gd_view.charts.fit import coefficient_chart, fit_chart
from gd_view.charts.palette import pen_for
from gd_view.charts.parabola import parabola
from gd_view.charts.path_map import path_map
from gd_view.charts.show import Show
from gd_view.charts.three_d import bowl_chart, plane_chart
from gd_view.charts.timeline import holds, timeline_of
from gd_view.wording.numbers import number, vector


def plane_for(
    problem: Problem, start: Floats, axes: tuple[float, ...] | None = None
) -> Plane | None:
    """The map's plane: the coefficients `axes` if they exist. None for a single coefficient."""
    if problem.n_parameters == 1:
        return None
    optimum = problem.bowl.nearest_optimum(start)
    if axes and len(set(axes)) == 2 and all(j in range(problem.n_parameters) for j in axes):
        return coefficient_plane(problem, optimum, (int(axes[0]), int(axes[1])))
    return (natural_plane if problem.bowl.is_unique else steep_and_flat_plane)(problem, optimum)


def descent_show(
    run: Run, sample: Floats, symbol: str, plane: Plane | None, clickable: bool = False
) -> Show:
    runner = Runner(run, timeline_of(run), pen_for(run.verdict))
    frames = runner.timeline.frames
    betas, costs = run.shown(frames)
    scaled = "scaled " * (run.problem.scaling != "none")
    return Show(
        panels=[
            _large_views(runner, sample, symbol, plane, clickable),
            [cost_curves([runner], scale) for scale in SCALES],
            [
                fit_chart(runner, sample),
                coefficient_chart(runner, symbol),
                parabola(runner, symbol),
            ],
        ],
        holds=holds(len(frames), run.verdict),
        readout={
            "iteration": [f"{step:,}" for step in run.steps[frames].tolist()],
            "cost J": [number(cost, 6) for cost in costs.tolist()],
            f"{scaled}coefficients {symbol}": [vector(b) for b in betas[:, :7].tolist()],
        },
        arrangement="feature",
        selected={1: 1, 2: 2} if run.verdict is Verdict.DIVERGED else {},
    )


def _large_views(
    runner: Runner, sample: Floats, symbol: str, plane: Plane | None, clickable: bool
) -> list[Figure]:
    if plane is None:
        return [parabola(runner, symbol)]
    views = [path_map([runner], plane, symbol), bowl_chart(runner, plane, symbol)]
    if clickable:
        views[0].clickable = True
        views[0].note += " Click to set the start."
    if len(runner.run.problem.design.terms) == 2:
        views.append(plane_chart(runner, sample))
    return views
