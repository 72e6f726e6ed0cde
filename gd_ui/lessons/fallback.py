"""A phone sends only a choice, an α or a line, so in a room each task is asked as one of those."""

from dataclasses import replace
from functools import lru_cache
from hashlib import sha256

from gd_core.teaching import fill_in
from gd_core.teaching.loop_puzzle import BUGGY_LINES, BUGS, RIGHT
from gd_ui.lessons.scene import Scene
from gd_view.wording.numbers import exact, number
from gd_view.wording.tasks import BUG_EFFECTS, cell_name, how_to_find

QUESTIONS = {
    "alpha": "Pick the α that reaches the bottom in the fewest steps.",
    "line": "Draw the line that fits the points best.",
}
BUG_QUESTION = "Which wrong line gives this cost?"


@lru_cache(maxsize=8)
def for_a_room(scene: Scene) -> Scene:
    """A scene's own choices, or its `ask`, are used if it has them."""
    if scene.kind == "guess" or scene.choices or scene.ask:
        return scene
    if scene.kind == "goal":  # the other hands need choices, which the file is held to
        return replace(scene, ask=scene.hand, question=scene.question or QUESTIONS[scene.hand])
    if scene.kind == "fill":
        return _of_the_last_cell(scene)
    if scene.bugs:
        whys = {line.text: BUG_EFFECTS[name] for name, line in BUGGY_LINES.items()}
        return _choice(scene, BUG_QUESTION, BUGGY_LINES[scene.bugs[0]].text, whys)
    rivals = {BUGGY_LINES[name].text: BUG_EFFECTS[name] for name in BUGS if BUGS[name][0] == 2}
    return _choice(scene, "Which line finds the gradient?", RIGHT[2].text, rivals)


def _of_the_last_cell(scene: Scene) -> Scene:
    problem, step = scene.first_step()
    cell, right = list(fill_in.right_cells(step, scene.upto).items())[-1]
    rivals = list(fill_in.slips(step, cell, right).values())
    if cell.part == "update":  # from the sum, and with no α
        sizes = step.alpha * len(step.y), 1
        rivals += [step.beta[-1] - size * step.gradient[-1] for size in sizes]
    elif cell.part == "predictions":  # without the first coefficient, and the row's own y
        rivals += [right - step.beta[0] * step.X[-1, 0], step.y[-1]]
    texts = (number(float(value), 5) for value in [*rivals, right + 1])
    whys = dict.fromkeys(texts, how_to_find(problem, step, cell))
    asked = f"what is {cell_name(problem, cell)}?"
    asked = f"With α = {exact(step.alpha)}, {asked}" if cell.part == "update" else f"W{asked[1:]}"
    return _choice(scene, asked, number(right, 5), whys)


def _choice(scene: Scene, question: str, answer: str, whys: dict[str, str]) -> Scene:
    others = dict([one for one in whys.items() if one[0] != answer][:3])
    # In an order that is always the same for this scene, and says nothing of the answer.
    choices = sorted(
        [answer, *others], key=lambda one: sha256(f"{one}{scene.text}".encode()).digest()
    )
    why = tuple(others.get(choice, "") for choice in choices)
    return replace(scene, question=question, choices=tuple(choices), answer=answer, why=why)
