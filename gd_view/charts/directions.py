"""Why a run goes as it does: each direction's error is multiplied by 1 − αc at every step."""

import numpy as np

from gd_core import Problem, Run, stability
from gd_core.phrases import counted, listed
from gd_core.theory.closed_form import share_left
from gd_core.theory.rounding import zero_if_rounding
from gd_view.charts.describing import from_to, some_of
from gd_view.charts.figure import Figure, Json, axis, head, iteration_axis, line
from gd_view.charts.motion import TRIAL_STEPS
from gd_view.charts.palette import INK, PENS, RED
from gd_view.charts.parabola import parabola
from gd_view.charts.runner import Runner, alone
from gd_view.charts.show import Readout, Show
from gd_view.wording.numbers import exact, number, told_apart


def named_directions(problem: Problem) -> dict[str, int]:
    """The steepest, the flattest and one between them: the rest behave like their neighbours."""
    last = len(problem.bowl.curvatures) - 1
    if last == 0:
        return {"the only one": 0}
    return {"steepest": 0, **({"middle": last // 2} if last > 1 else {}), "flattest": last}


def why_show(run: Run, cliff: Figure | None, symbol: str) -> Show:
    race, bowl = alone(run), run.problem.bowl
    (runner,) = race.runners
    errors = bowl.coordinates(run.betas[runner.timeline.frames])
    size = abs(errors).max(axis=1) + abs(bowl.optimum).max()
    slopes = bowl.curvatures[0] * zero_if_rounding(errors[:, 0], size)
    return Show(
        [[*filter(None, [cliff]), _factors(run)], [_errors(runner), parabola(runner, symbol)]],
        [
            race.readout,
            Readout("steepest gradient", [number(slope) for slope in slopes]),
            Readout("next step, −α × gradient", [number(-run.alpha * slope) for slope in slopes]),
        ],
        **race.timing,
    )


def _factors(run: Run) -> Figure:
    problem = run.problem
    limit = stability(problem).alpha_limit
    right = 1.15 * max(limit, min(run.alpha, 2 * limit))
    top = max(1.35, 2 * right / limit - 1)
    layout = {"xaxis": axis("α", [0, right], nticks=4), "yaxis": axis("|1 − αc|", [-0.03, top])}
    figure = Figure("Factor", "Above 1 the distance grows.", layout).rule("y", 1, RED)
    if run.alpha < right:
        figure.rule("x", run.alpha, INK, "solid")
    text = f"α = {exact(run.alpha)}" + (" →" if run.alpha >= right else "")
    side = "left" if run.alpha < right / 2 else "right"
    figure.label(min(run.alpha, right), 0.96 * top, text, INK, xanchor=side)
    named = named_directions(problem)
    for (name, k), pen in zip(named.items(), PENS, strict=False):
        curvature = problem.bowl.curvatures[k]
        x = np.array([0, min(1 / curvature, right), right])
        figure.add(x=x, y=abs(1 - x * curvature), mode="lines", line=line(pen)).name_line(name)
        now: Json = {"x": [run.alpha], "y": [float(abs(1 - run.alpha * curvature))]}
        figure.add(mode="markers", marker=head(pen), hoverinfo="y", **now)
    curvatures = problem.bowl.curvatures[list(named.values())]
    factors = zero_if_rounding(abs(1 - run.alpha * curvatures), 1.0)
    each = (f"{told_apart(float(f), 1)} ({n})" for n, f in zip(named, factors, strict=True))
    return figure.describe(
        f"At α = {exact(run.alpha)}, |1 − αc| is {listed(each)}.",
        ("direction", list(named)),
        ("curvature c", curvatures),
        ("|1 − αc|", factors),
    )


def _errors(runner: Runner) -> Figure:
    run = runner.run
    steps = run.steps[runner.timeline.points].astype(np.float64)
    factors = 1 - run.alpha * run.problem.bowl.curvatures
    top = 3.0 if factors[0] < -1 else 1.1
    extent = [-top if factors[0] < -0.1 else -0.15, top]
    layout = {"xaxis": iteration_axis(max(steps[-1], 1)), "yaxis": axis("(1 − αc)ᵗ", extent)}
    figure = Figure("Distance left", "As a share of the first.", layout).rule("y", 0)
    figure.opening = {"xaxis": iteration_axis(TRIAL_STEPS), "yaxis": {"range": [-1.1, 1.1]}}
    rows, shares = steps[some_of(len(steps))], {}
    for (name, k), pen in zip(named_directions(run.problem).items(), PENS, strict=False):
        left = share_left(run.alpha * run.problem.bowl.curvatures[[k]], steps, 1e4)
        # Once a line has left for good, more strokes would only blot out the others.
        shown = int(np.flatnonzero(abs(left) <= top).max()) + 2
        x, y = steps[:shown], left[:shown]
        figure.add(x=x, y=y, upto=runner.timeline.upto, mode="lines", line=line(pen))
        figure.name_line(name)
        with np.errstate(over="ignore"):
            shares[name] = zero_if_rounding(factors[k] ** rows, 1.0)
    told = f"In {counted(run.iterations, 'iteration')}, {from_to(shares)}."
    return figure.describe(told, ("iteration", rows), *shares.items())
