"""Which coefficients are drawn, and their lines: several of one run, or one of several runs."""

from typing import Any

import numpy as np

from gd_core import Problem
from gd_core.analysis.blame import Blame
from gd_core.arrays import Floats
from gd_view.charts.describing import describe_coefficients
from gd_view.charts.figure import Figure, axis, head, line, literal, padded
from gd_view.charts.fit import room_for
from gd_view.charts.motion import STEP
from gd_view.charts.palette import AMBER, PENS, Pen
from gd_view.charts.runner import Runner, Runners
from gd_view.charts.time_axis import SHORTEST, TimeAxis, hovering
from gd_view.wording import labels

_PENS = (*PENS, Pen(AMBER))  # for eight features and the intercept; here no line is red
MOST_LINES, MOST_PANELS = len(_PENS), 12
MANY = 3  # features, from which no map can hold the run


def has_many_features(problem: Problem) -> bool:
    return len(problem.design.terms) >= MANY


def worth_a_panel(problem: Problem, start: Floats, blamed: Blame | None = None) -> list[int]:
    """All the coefficients, or those that are blamed and those with the furthest to go."""
    wanted = [*(blamed.parameters if blamed else []), *furthest_to_go(problem, start)]
    return sorted(list(dict.fromkeys(wanted))[:MOST_PANELS])


def furthest_to_go(problem: Problem, start: Floats) -> list[int]:
    """The coefficients, by how much their way to the optimum changes the predictions."""
    sizes = abs(problem.bowl.error(start)) * problem.column_lengths
    return np.argsort(-sizes, kind="stable").tolist()


def coefficient_chart(runner: Runner, symbol: str) -> Figure:
    run, problem = runner.run, runner.run.problem
    shown = sorted(furthest_to_go(problem, run.betas[0])[:MOST_LINES])
    steps, betas = run.steps[runner.timeline.points].astype(np.float64), runner.betas[:, shown]
    extent = room_for(run.destination[shown], betas)
    end = max(steps[-1], 1)
    escaped = np.flatnonzero((abs(betas - np.mean(extent)) > np.ptp(extent)).any(axis=1))
    if len(escaped):
        end = min(end, 1.5 * steps[escaped[0]] + 1)
    across = TimeAxis.fitting([(steps, values) for values in betas.T], extent, end)
    layout = {"yaxis": axis(symbol + labels.if_scaled(problem), extent)}
    some = f"The {len(shown)} that travel furthest. " if len(shown) < problem.n_parameters else ""
    figure = Figure("Coefficients", f"{some}Thin lines mark the optimum.", layout)
    across.draw_on(figure)
    wordings = [labels.distinct(problem.parameter_names, most) for most in (16, 9)]
    for j, pen in zip(shown, _PENS, strict=False):
        figure.rule("y", run.destination[j], pen.colour, "1px,3px")
        own = labels.coefficient_symbol(problem, j, symbol)
        names = [*(f"{own} {each[j]}" for each in wordings), own]
        _add_line(figure, runner, j, pen, names, across)
    return describe_coefficients(figure, [runner], shown, symbol)


def raced_coefficient(race: Runners, symbol: str) -> Figure:
    """The coefficient in which an overshoot shows most, for runs on one problem."""
    run, problem = race.runners[0].run, race.runners[0].run.problem
    error, steepest = problem.bowl.error(run.betas[0]), problem.bowl.directions[:, 0]
    swing = abs(steepest * (steepest @ error))
    with np.errstate(invalid="ignore"):
        in_view = np.nan_to_num(swing / (swing + abs(error)))
    j = int((in_view * abs(steepest) ** 2 + 1e-9 * abs(steepest)).argmax())
    kept = [r.betas[:, j] for r in race.runners if r.run.costs.max() <= 2 * r.run.costs[0]]
    first, best = run.betas[0, j], run.destination[j]
    extent = padded(np.concatenate([[first, best, best + swing[j], best - swing[j]], *kept]), 0.25)
    last = max(float(race.clock[-1]), 1)
    # A zigzag needs room for each step, however long it lasts.
    across = TimeAxis(last, knee=SHORTEST, room=SHORTEST) if last > 50 else TimeAxis(last)
    scaled = labels.if_scaled(problem)
    title = labels.coefficient(problem, j, symbol, 20) + scaled
    note = f"The dashed line is its optimum. {across.note}".strip()
    figure = Figure("One coefficient", note, {"yaxis": axis(title, extent)}).rule("y", best)
    across.draw_on(figure)
    for runner in race.runners:
        _add_line(figure, runner, j, runner.pen, [runner.name], across, meta=runner.place)
    return describe_coefficients(figure, race.runners, [j], symbol)


def _add_line(
    figure: Figure,
    runner: Runner,
    j: int,
    pen: Pen,
    names: list[str],
    across: TimeAxis,
    **more: Any,
) -> None:
    low, high = figure.layout["yaxis"]["range"]
    limits = [low - 100 * (high - low), high + 100 * (high - low)]
    steps, upto = runner.run.steps[runner.timeline.points].astype(np.float64), runner.timeline.upto
    x, y = across.place(steps), runner.betas[:, j].clip(*limits)
    # Once a line has left for good, more strokes would only blot out the others.
    shown = int(np.flatnonzero((y >= low) & (y <= high)).max(initial=0)) + 2
    zigzags = (np.diff(np.sign(np.diff(y[:shown]))) != 0).sum() > 50  # and would blot out the rest
    own = runner.motion.linear(np.eye(1, runner.run.problem.n_parameters, j), limits=limits)
    figure.add(
        x=x[:shown],
        y=y[:shown],
        upto=upto,
        follow=runner.motion.follow(x=across.follow, y=own, customdata=STEP),
        mode="lines",
        line=line(Pen(pen.colour), 0.8) if zigzags else line(pen),
        name=literal(names[0]),
        **hovering(steps[:shown], names[0]),
        **more,
    ).name_line(*names)
    figure.add_moving(
        {"x": x[upto], "y": y[upto]},
        follow=runner.motion.follow(x=across.follow, y=own),
        mode="markers",
        marker=head(pen, 9),
        **more,
    )
