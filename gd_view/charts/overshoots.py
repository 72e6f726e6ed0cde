"""A blow-up too violent for a map: its first jumps, each one drawn only a little longer."""

import numpy as np

from gd_view.charts.describing import from_to
from gd_view.charts.figure import Figure, axis, head, line
from gd_view.charts.palette import INK
from gd_view.charts.runner import Runner
from gd_view.wording.numbers import roughly

SHOWN, VIOLENT = 4, 5  # steps; the growth of a step from which a map shows too few


def overshoots_chart(runner: Runner) -> Figure | None:
    """None unless every one of the first steps lands across the optimum, far further off."""
    run = runner.run
    places = run.problem.bowl.coordinates(run.betas[: SHOWN + 1])[:, 0]
    with np.errstate(all="ignore"):
        growth = places[1:] / places[:-1]
    if not (len(growth) and np.isfinite(growth).all() and (growth < -VIOLENT).all()):
        return None
    steps = run.steps[: len(places)] * 1.0
    x = np.sign(places) * (1 + np.log(abs(places / places[0])) / np.log(-growth).mean())
    layout = {
        "xaxis": axis("across the valley", [-SHOWN - 2, SHOWN + 2], showticklabels=False),
        "yaxis": axis("iteration", [-0.4, SHOWN + 0.5], dtick=1),
    }
    layout["xaxis"]["showgrid"] = False
    note = f"On a log scale: the first jump lands {roughly(round(-growth[0]))} times as far off."
    figure = Figure("Overshoots", note, layout).rule("x", 0, INK)
    figure.label(0, SHOWN + 0.35, "the valley's floor", INK, xanchor="left")
    figure.label(x[0], 0, "start", yshift=-16)
    upto = runner.timeline.frames.clip(max=len(x) - 1)
    figure.add(x=x, y=steps, upto=upto, mode="lines+markers", line=line(runner.pen))
    distance = "distance from the valley's floor"
    told = f"In {len(growth)} jumps from side to side, the {from_to({distance: places})}."
    figure.describe(told, ("iteration", steps), (distance, places))
    return figure.add_moving(
        {"x": x[upto], "y": steps[upto]}, mode="markers", marker=head(runner.pen)
    )
