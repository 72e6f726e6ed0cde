"""Descent against the normal equation: the gap between their answers, and the time they take."""

from collections.abc import Sequence

import numpy as np

from gd_core import Model, Run
from gd_core.analysis.timing import Timing, break_even, multiplications
from gd_core.running.verdict import CONVERGED_GAP
from gd_core.theory.rounding import shown_coefficients, zero_if_rounding
from gd_view.charts.coefficients import coefficient_chart
from gd_view.charts.describing import describe_runs, from_to
from gd_view.charts.figure import Figure, Json, axis, head, iteration_axis, line, padded
from gd_view.charts.fit import MOST_FOLLOWED
from gd_view.charts.motion import STEP
from gd_view.charts.palette import GREEN, PENS
from gd_view.charts.runner import Runner, alone
from gd_view.charts.show import Readout, Show
from gd_view.wording import labels
from gd_view.wording.numbers import number, roughly

MOST_IN_THE_READOUT = 3  # coefficients; the page's table has them all


def gap_chart(runner: Runner) -> Figure:
    run, upto = runner.run, runner.timeline.upto
    steps = run.steps[runner.timeline.points].astype(np.float64)
    gaps = run.problem.gap(runner.betas).clip(1e-16)
    extent = [10**end for end in padded(np.log10([*gaps, CONVERGED_GAP]))]
    layout = {"xaxis": iteration_axis(max(steps[-1], 1)), "yaxis": axis("gap", extent, log=True)}
    figure = Figure(
        "Gap to the exact answer", "The furthest coefficient's, in standard deviations.", layout
    )
    figure.rule("y", CONVERGED_GAP, GREEN)
    figure.label(
        0.01,
        CONVERGED_GAP,
        "close to the optimum",
        GREEN,
        xref="paper",
        xanchor="left",
        yanchor="top",
    )
    follow = runner.motion.follow(x=STEP, y=_gap(runner)) if _is_narrow(run) else None
    look: Json = {"mode": "lines", "line": line(runner.pen), "hoverinfo": "x+y"}
    figure.add(x=steps, y=gaps, upto=upto, follow=follow, **look)
    describe_runs(
        figure,
        [runner],
        lambda run, at: {"the gap": zero_if_rounding(run.problem.gap(run.betas[at]), 1.0)},
    )
    front = {"x": steps[upto], "y": gaps[upto]}
    return figure.add_moving(front, follow=follow, mode="markers", marker=head(runner.pen))


def _is_narrow(run: Run) -> bool:
    return run.problem.n_parameters <= MOST_FOLLOWED


def _gap(runner: Runner) -> Json:
    problem = runner.run.problem
    errors = problem.standard_units @ problem.bowl.directions @ problem.bowl.directions.T
    first = errors @ (runner.run.betas[0] - problem.bowl.optimum)
    return runner.motion.linear(errors, first) | {"largest": True, "digits": 3}


def gap_show(run: Run, symbol: str) -> Show:
    race, problem = alone(run), run.problem
    (runner,) = race.runners
    betas = run.betas[runner.timeline.frames]
    gaps = [number(gap) for gap in zero_if_rounding(problem.gap(betas), 1.0)]
    readout = [race.readout, Readout("gap", gaps, _gap(runner) if _is_narrow(run) else None)]
    if problem.n_parameters <= MOST_IN_THE_READOUT:
        readout += _in_original_units(runner)
    return Show([[gap_chart(runner)], [coefficient_chart(runner, symbol)]], readout, **race.timing)


def _in_original_units(runner: Runner) -> list[Readout]:
    problem, betas = runner.run.problem, runner.run.betas[runner.timeline.frames]
    values = np.array([shown_coefficients(problem, Model.from_beta(problem, b)) for b in betas])
    units = [Model.from_beta(problem, unit) for unit in np.eye(problem.n_parameters)]
    unscale = np.array([[*([m.intercept] if problem.intercept else []), *m.coef] for m in units]).T
    return [
        Readout(
            f"{'in original units: ' * (j == 0)}{name}",
            [number(value, 4) for value in values[:, j].tolist()],
            runner.motion.linear(unscale[j]) | {"digits": 4},
        )
        for j, name in enumerate(labels.distinct(problem.parameter_names, 14))
    ]


def timing_show(by_rows: Sequence[Timing], by_features: Sequence[Timing]) -> Show:
    fixed = f"{by_rows[0].features} features", f"{by_features[0].rows:,} rows"
    return Show(
        [[_timings(by_rows, "rows", fixed[0])], [_timings(by_features, "features", fixed[1])]]
    )


def _timings(timings: Sequence[Timing], growing: str, note: str) -> Figure:
    x = np.array([getattr(timing, growing) for timing in timings], dtype=np.float64)
    series = {
        "descent": np.array([timing.descent_seconds for timing in timings]) * 1e3,
        "normal equation": np.array([timing.normal_seconds for timing in timings]) * 1e3,
    }
    across, up = (10 ** np.array(padded(np.log10(v))) for v in (x, list(series.values())))
    layout = {"xaxis": axis(growing, across, log=True), "yaxis": axis("milliseconds", up, log=True)}
    figure = Figure(f"More {growing}", note, layout)
    for (name, y), pen in zip(series.items(), PENS, strict=False):
        figure.add(
            x=x, y=y, mode="lines+markers", line=line(pen), marker=head(pen), hoverinfo="x+y"
        ).name_line(name)
    told = f"From {x[0]:,.0f} to {x[-1]:,.0f} {growing}, in milliseconds: {from_to(series)}."
    return figure.describe(told, (growing, x), *series.items())


def operations_show(rows: int, parameters: int, iterations: int) -> Show:
    """What counting multiplications predicts, before anything is timed."""
    most = max(1e6, 10 * break_even(rows, iterations))
    p = np.geomspace(1, most, 60)
    by_descent, at_once = multiplications(rows, p, iterations)
    series = {
        f"descent: 2np × {roughly(iterations)} iterations": by_descent,
        "normal equation: np²/2 + p³/3": at_once,
    }
    up = 10 ** np.array(padded(np.log10(list(series.values()))))
    layout = {
        "xaxis": axis("coefficients p", [1, most], log=True),
        "yaxis": axis("multiplications", up, log=True),
    }
    figure = Figure("By counting", f"With this data's n = {rows:,} rows.", layout)
    figure.rule("x", parameters).label(parameters, 0.95, "this data", yref="paper", xanchor="left")
    for (name, y), pen in zip(series.items(), PENS, strict=False):
        figure.add(x=p, y=y, mode="lines", line=line(pen), hoverinfo="x+y")
        figure.name_line(name, name.partition(":")[0])
    sizes = 10.0 ** np.arange(np.log10(most) + 0.01)
    figure.describe(
        f"The two need as many multiplications at {roughly(max(break_even(rows, iterations), 1))} "
        f"coefficients. This data has {parameters:,}.",
        ("coefficients p", sizes),
        *zip(series, multiplications(rows, sizes, iterations), strict=True),
    )
    return Show([[figure]])
