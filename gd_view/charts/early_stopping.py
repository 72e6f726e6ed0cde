"""A model against rows that it has not seen."""

from collections.abc import Sequence

import numpy as np

from gd_core import Model, Problem
from gd_core.analysis.early_stopping import Costs, Learning
from gd_core.arrays import Floats
from gd_core.phrases import short
from gd_view.charts.curve import (
    TEST_ROWS,
    curve_input,
    describe_curves,
    raw_points_along,
    rows_and_curve,
)
from gd_view.charts.describing import describe_fit, from_to, some_of
from gd_view.charts.figure import Figure, Json, axis, head, line, padded
from gd_view.charts.fit import MOST_POINTS, sample_note
from gd_view.charts.palette import BLUE, GREEN, MUTED, TEST, Pen
from gd_view.charts.show import Readout, Show
from gd_view.wording.numbers import number

FRAMES = 90
_WORST_SHOWN = 100  # times the lowest test cost


def early_stopping_show(problem: Problem, learnt: Learning) -> Show:
    costs = learnt.costs
    even = np.searchsorted(costs.along, np.geomspace(1, costs.along[-1], FRAMES) * (1 - 1e-9))
    frames = np.unique([*even, costs.best])
    along = Costs(*(values[frames] for values in (costs.along, costs.training, costs.test)))
    models = [Model.from_beta(problem, beta) for beta in learnt.betas[frames]]
    return Show(
        [[moving_fit(problem, models)], [_costs(along)]],
        [
            Readout("iteration", [f"{step:,.0f}" for step in along.along]),
            Readout("training cost", [number(cost, 4) for cost in along.training]),
            Readout("test cost", [number(cost, 4) for cost in along.test]),
        ],
        holds=[70] * len(frames),
    )


def moving_fit(problem: Problem, models: Sequence[Model], told: int = -1) -> Figure:
    """A frame for each model, which may have only some of the problem's terms.

    The one at `told` is described.
    """
    places = {term: j for j, term in enumerate(problem.design.terms)}

    def predictions(raw: Floats) -> Floats:
        return np.array([m.apply(raw[:, [places[t] for t in m.design.terms]]) for m in models])

    name = "the last model" if told < 0 else "the chosen model"
    if curve_input(problem) is not None:
        figure, extent = rows_and_curve(problem)
        x, raw = raw_points_along(problem)
        far = 100 * (extent[1] - extent[0])
        heights = predictions(raw).clip(extent[0] - far, extent[1] + far)
        describe_curves(figure, problem, [(name, models[told])])
        return figure.add_moving({"y": heights}, x=x, mode="lines", line=line(Pen(BLUE), 2.5))
    parts = [rows.sample(MOST_POINTS // 2) for rows in (problem.rows, problem.test_rows) if rows]
    ends = np.array(padded(np.concatenate([rows[:, -1] for rows in parts]), 0.25))
    target = short(problem.design.target, 20)
    layout = {"xaxis": axis(f"actual {target}", ends), "yaxis": axis("predicted", padded(ends))}
    hollow = "Hollow dots are test rows. " if len(parts) > 1 else ""
    note = f"{hollow}Perfect is on the dashed line.{sample_note(len(parts[0]), problem.n_rows)}"
    figure = Figure("Fit", note, layout)
    figure.add(x=ends, y=ends, mode="lines", line=line(Pen(MUTED, "dash"), 1.2))
    looks: Sequence[Json] = {"color": BLUE, "size": 6}, TEST_ROWS
    for rows, look in zip(parts, looks, strict=False):
        predicted = predictions(rows).clip(ends[0], ends[1])
        figure.add_moving({"y": predicted}, x=rows[:, -1], mode="markers", marker=look)
    rows = np.vstack(parts)
    return describe_fit(figure, problem, rows[:, -1], predictions(rows)[told], name)


def _costs(costs: Costs) -> Figure:
    top = max(min(costs.test.max(), _WORST_SHOWN * costs.test.min()), costs.training.max()) or 1.0
    bottom = max(min(costs.training.min(), costs.test.min()), costs.test.min() / 300, top * 1e-6)
    extent = 10 ** np.array(padded(np.log10([bottom, top]), 0.12))
    across = axis("iteration", 10 ** np.array(padded(np.log10(costs.along), 0.04)), log=True)
    figure = Figure("By iteration", "", {"xaxis": across, "yaxis": axis("cost", extent, log=True)})
    upto = np.arange(len(costs.along))
    for label, values, pen in (("training", costs.training, Pen(BLUE)), ("test", costs.test, TEST)):
        y = values.clip(bottom / 1e3, top * 1e3)
        figure.add(x=costs.along, y=y, upto=upto, mode="lines", line=line(pen), hoverinfo="x+y")
        figure.name_line(label)
        figure.add_moving({"x": costs.along, "y": y}, mode="markers", marker=head(pen))
    arrow: Json = {"showarrow": True, "arrowcolor": GREEN, "arrowhead": 2, "ax": 0, "ay": -34}
    if costs.best < len(costs.along) / 5:  # or its words would lie over the axis
        arrow["xanchor"] = "left"
    lowest = max(costs.test[costs.best], bottom)
    figure.label(costs.along[costs.best], lowest, "lowest test cost", GREEN, **arrow)
    figure.show_label_during(costs.best)
    rows = np.union1d(some_of(len(upto)), [costs.best])
    both = {"the training cost": costs.training[rows], "the test cost": costs.test[rows]}
    return figure.describe(
        f"From iteration {costs.along[0]:,.0f} to {costs.along[-1]:,.0f}, {from_to(both)}. The "
        f"test cost is lowest at iteration {costs.along[costs.best]:,.0f}.",
        ("iteration", costs.along[rows]),
        *both.items(),
    )
