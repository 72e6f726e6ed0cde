"""The four kinds of scene, and the fields that each needs."""

from gd_core.teaching.fill_in import PARTS
from gd_core.teaching.loop_puzzle import BUGS
from gd_ui.lessons.figures import FIGURES
from gd_ui.lessons.scene import Goal, Scene
from gd_view.wording.labels import VERDICTS

# For each kind, the fields that only it has.
KINDS = {"guess": (), "goal": ("hand", "goals"), "fill": ("upto",), "code": ("bugs",)}
HANDS = "line", "dots", "fog", "alpha", "scaling"
RATES = "alpha", "scaling"  # the hands that set α; the others set the start
_SENT_BY_PHONES = "line", "alpha"


def fault_of_its_kind(scene: Scene) -> str:
    """It begins with the field. Empty if there is none."""
    if scene.kind not in KINDS:
        return f"kind: choose from {', '.join(KINDS)}."
    for kind, names in KINDS.items():
        for name in names if kind != scene.kind else ():
            if getattr(scene, name) != getattr(Scene(), name):
                return f'{name}: it acts only with kind = "{kind}".'
    for name, given, known in (("upto", [scene.upto], PARTS), ("bugs", scene.bugs, BUGS)):
        if not set(given) <= set(known):
            return f"{name}: choose from {', '.join(known)}."
    if scene.kind != "guess" and not scene.picture:
        return "picture: it is missing, and this kind of scene needs one."
    return _fault_of_goals(scene) if scene.kind == "goal" else ""


def _fault_of_goals(scene: Scene) -> str:
    if scene.hand not in HANDS:
        return f"hand: choose from {', '.join(HANDS)}."
    if not scene.goals:
        return "goals: it is missing."
    if scene.hand not in _SENT_BY_PHONES and not (scene.choices or scene.ask):
        return "choices: phones cannot do this goal, so give a question and choices for a room."
    return next(filter(None, map(_fault_of, scene.goals)), "")


def _fault_of(goal: Goal) -> str:
    if goal.verdict:
        is_known = goal.verdict in VERDICTS.values() and not goal.figure
        return (
            "" if is_known else f"goals: give no figure, and one of {', '.join(VERDICTS.values())}."
        )
    figures = [name for name in FIGURES if name != "verdict"]
    if goal.figure not in figures or goal.most is None:
        return f"goals: give a verdict, or “most” and a figure out of {', '.join(figures)}."
    return ""
