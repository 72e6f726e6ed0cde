"""A scene's words: its question, the means to answer it, and then the answer."""

from string import ascii_uppercase

import streamlit as st

from gd_ui.classroom.polls import Poll, Rate, poll_for
from gd_ui.classroom.wall import Wall, show_bars, show_count, show_waiting_round
from gd_ui.layout import text, widgets
from gd_ui.lessons.scene import Scene, Slot
from gd_ui.lessons.staging import Prepared
from gd_ui.session import state
from gd_ui.views.learn.labels import literal
from gd_ui.views.learn.work import Task
from gd_view.picture import Picture
from gd_view.wording.numbers import exact


def guesses() -> dict[Slot, int]:
    """A reader's own, by the place of the choice or of the rate."""
    found: dict[Slot, int] = st.session_state.setdefault("guesses", {})
    return found


def ask_a_reader(
    slot: Slot, ready: Prepared, task: Task | None, is_revealed: bool
) -> Picture | None:
    """Returns the picture of the reader's own answer, if there is one."""
    scene = slot.scene
    _introduce(scene, ready.text, is_revealed)
    if task:
        if is_revealed:
            task.look_back()
            text.say(ready.reveal)
        else:
            task.ask()
        return None
    text.heading(scene.question)
    if scene.ask == "alpha" and not scene.choices:
        return _pick_a_rate(slot, ready, is_revealed)
    if is_revealed:
        if scene.choices:
            _judge(scene, guesses().get(slot))
        text.say(ready.reveal)
        return None
    for place, choice in enumerate(scene.choices):
        st.button(
            literal(choice),
            f"guess_{place}",
            on_click=_guess,
            args=(slot, place),
            width="stretch",
            wrap=True,
        )
    return None


def ask_a_room(wall: Wall, ready: Prepared, is_revealed: bool) -> Picture | None:
    scene = wall.poll.scene
    _introduce(scene, ready.text, wall.asked.is_closed)
    text.heading(wall.poll.text)
    if wall.has_bars:
        show_bars(wall, is_revealed)
    elif is_revealed and not scene.ask:
        _judge(scene, None)
    elif not (is_revealed or scene.ask):
        for letter, choice in zip(ascii_uppercase, scene.choices, strict=False):
            text.say(f"{letter}. {choice}")
    if is_revealed:
        _reveal(wall.poll, ready, wall.picture)
    if wall.asked.is_closed:
        show_waiting_round(wall)
    else:
        show_count(wall)
    return wall.picture


def _reveal(poll: Poll, ready: Prepared, answers: Picture | None) -> None:
    said = [answers.sentence, poll.beside_answers(ready.reveal)] if answers else [ready.reveal]
    for sentence in filter(None, said):
        text.say(sentence)


def _introduce(scene: Scene, said: str, is_answered: bool) -> None:
    """Once it is answered, the set-up stays in smaller type."""
    if scene.title:
        text.say(scene.title, "equation")
    if said:
        text.say(said, "aside" if is_answered else "say")


def _judge(scene: Scene, place: int | None) -> None:
    if place is None:
        text.verdict("plain", "The answer", f"“{scene.answer}”.")
    elif (guess := scene.choices[place]) == scene.answer:
        text.verdict("good", "You were right", f"“{scene.answer}”.")
    else:
        why = scene.why[place] if scene.why else ""
        told = f"You guessed “{guess}”. {why} The answer is “{scene.answer}”."
        text.verdict("bad", "Not this time", told)


def _pick_a_rate(slot: Slot, ready: Prepared, is_revealed: bool) -> Picture | None:
    poll = state.visit().remember("poll", slot.scene, lambda: poll_for(slot.scene))
    assert isinstance(poll, Rate)
    place = guesses().get(slot, 0)
    if is_revealed:
        own = state.visit().remember("answers", (slot, place), lambda: poll.picture([place]))
        _reveal(poll, ready, own)
        return own
    bound = widgets.bound("picked_rate", place, lambda one: guesses().update({slot: one}))
    st.select_slider(
        "α", range(len(poll.rates)), format_func=lambda i: exact(poll.rates[i]), **bound
    )
    return None


def _guess(slot: Slot, place: int) -> None:
    guesses()[slot] = place
    state.change(reveal=True)
