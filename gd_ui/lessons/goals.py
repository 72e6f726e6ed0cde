"""Whether a run reaches a scene's goal, and by how much it misses."""

import math

import gd_core as gd
from gd_core.cost import gradient
from gd_core.phrases import counted
from gd_core.problem.scaling import SCALINGS
from gd_core.teaching.class_runs import rates_to_pick_from
from gd_ui.lessons.figures import FIGURES
from gd_ui.lessons.kinds import RATES
from gd_ui.lessons.scene import Goal, Scene
from gd_view.charts.tasks import fog_places
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number, told_apart


def is_reached(goal: Goal, run: gd.Run) -> bool:
    if goal.verdict:
        return labels.verdict_of(run) == goal.verdict
    value = FIGURES[goal.figure](run)
    return value is not None and goal.most is not None and bool(value <= goal.most)


def standing(goal: Goal, run: gd.Run) -> str:
    """The goal's figure in this run, with digits enough to show which side of the mark it is on."""
    if goal.verdict or goal.figure == "needed":
        needed, alpha = FIGURES["needed"](run), f"α = {exact(run.alpha)}"
        if needed is not None:
            return f"{alpha} needs {counted(needed, 'step')}."
        is_diverged = run.verdict is gd.Verdict.DIVERGED
        return f"{alpha} {'blows up' if is_diverged else 'does not arrive'}."
    if goal.figure == "steepness":
        return f"The gradient is {number(FIGURES['slope'](run))}."
    name = "cost" if goal.figure == "first_cost" else goal.figure.replace("_", " ")
    value = FIGURES[goal.figure](run)
    return f"The {name} is {'unknown' if value is None else told_apart(value, goal.most or 0)}."


def advice(scene: Scene, goal: Goal, run: gd.Run) -> str:
    """After a miss: which way to go from this very run, or else the goal's own hint."""
    problem, start = run.problem, run.betas[0]
    if scene.hand == "dots" and goal.figure == "first_cost":
        slopes = gradient(*problem.reduced, start, problem.cost, problem.n_rows)
        j = int((abs(slopes) / problem.column_lengths).argmax())
        way = "left" if slopes[j] > 0 else "right"
        return f"Now {labels.parameter(problem, j)} has most to gain, further {way}. {goal.hint}"
    if scene.hand == "scaling" and goal.figure == "needed" and goal.most is not None:
        counts = {rate: gd.forecast(problem, rate, start) for rate in rates_to_pick_from(problem)}
        enough = [
            rate for rate, count in counts.items() if count is not None and count <= goal.most
        ]
        if not enough:
            why = " Min-max does not centre the features on 0." * (problem.scaling == "minmax")
            return f"With this scaling no α on offer is quick enough.{why} Try another."
        return f"This scaling will do. {'Raise' if run.alpha < enough[0] else 'Lower'} α."
    return goal.hint


def steps_to(goal: Goal, run: gd.Run) -> int | None:
    """For a goal on the cost: the first iteration at which descent itself has reached it."""
    if goal.figure != "first_cost" or goal.most is None or not (run.costs <= goal.most).any():
        return None
    return int(run.steps[(run.costs <= goal.most).argmax()])


def best_within_reach(scene: Scene, goal: Goal) -> float:
    """The least that her hand can make of the goal's figure; minus infinity if that is unknown."""
    (run,) = scene.play(first_only=True, max_iter=0)
    problem, start = run.problem, run.betas[0]
    if scene.hand == "fog" and goal.figure in ("steepness", "first_cost"):
        places = fog_places(problem, float(start[0]))
        nearest = (float(places[abs(places - problem.bowl.optimum[0]).argmin()]),)
        return float(FIGURES[goal.figure](scene.play(True, start=nearest, max_iter=0)[0]))
    if goal.figure == "needed" and scene.hand in RATES:
        problems = map(problem.rescaled, SCALINGS) if scene.hand == "scaling" else [problem]
        counts = (gd.forecast(one, a, start) for one in problems for a in rates_to_pick_from(one))
        return min((count for count in counts if count is not None), default=math.inf)
    return problem.bowl.lowest if goal.figure in ("first_cost", "cost") else -math.inf
