"""Whether a run reaches a scene's goal, and by how much it misses."""

import math

import gd_core as gd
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
