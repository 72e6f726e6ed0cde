"""A scene's words: its question, the means to answer it, and then the answer."""

from string import ascii_uppercase

import streamlit as st

from gd_ui.classroom.polls import Rate, poll_for
from gd_ui.classroom.wall import Wall, show_bars, show_count
from gd_ui.layout import text, widgets
from gd_ui.lessons.scene import Scene
from gd_ui.lessons.staging import Prepared
from gd_ui.session import state
from gd_view.picture import Picture
from gd_view.wording.numbers import exact


def guesses() -> dict[Scene, int]:
    """A reader's own, by the place of the choice or of the rate."""
    found: dict[Scene, int] = st.session_state.setdefault("guesses", {})
    return found


def ask_a_reader(scene: Scene, ready: Prepared, is_revealed: bool) -> Picture | None:
    """Returns the picture of the reader's own answer, if there is one."""
    _introduce(scene, "" if is_revealed else ready.text, scene.question)
    own = None
    if scene.ask == "alpha" and not scene.choices:
        own = _pick_a_rate(scene, is_revealed)
    elif is_revealed and scene.choices:
        _judge(scene)
    elif not is_revealed:
        # A button's label is read as Markdown, so a choice stands beside its letter.
        for place, choice in enumerate(scene.choices):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                letter = ascii_uppercase[place]
                st.button(letter, f"guess_{place}", on_click=_guess, args=(scene, place), width=48)
                text.say(choice)
    if is_revealed:
        text.say(own.sentence if own else ready.reveal)
    return own


def ask_a_room(wall: Wall, ready: Prepared, is_revealed: bool) -> Picture | None:
    scene = wall.poll.scene
    _introduce(scene, "" if wall.asked.is_closed else ready.text, wall.poll.text)
    if wall.has_bars:
        show_bars(wall, is_revealed)
    elif is_revealed and not scene.ask:
        _judge(scene)
    elif not (is_revealed or scene.ask):
        for letter, choice in zip(ascii_uppercase, scene.choices, strict=False):
            text.say(f"{letter}. {choice}")
    if is_revealed:
        text.say(wall.picture.sentence if wall.picture else ready.reveal)
    elif not wall.asked.is_closed:
        show_count(wall)
    return wall.picture


def _introduce(scene: Scene, said: str, question: str) -> None:
    if scene.title:
        text.say(scene.title, "equation")
    if said:
        text.say(said)
    text.heading(question)


def _judge(scene: Scene) -> None:
    place = guesses().get(scene)
    if place is None:
        text.verdict("plain", "The answer", f"“{scene.answer}”.")
    elif (guess := scene.choices[place]) == scene.answer:
        text.verdict("good", "You were right", f"“{scene.answer}”.")
    else:
        why = scene.why[place] if scene.why else ""
        told = f"You guessed “{guess}”. {why} The answer is “{scene.answer}”."
        text.verdict("bad", "Not this time", told)


def _pick_a_rate(scene: Scene, is_revealed: bool) -> Picture | None:
    poll = state.visit().remember("poll", scene, lambda: poll_for(scene))
    assert isinstance(poll, Rate)
    place = guesses().get(scene, 0)
    if is_revealed:
        return state.visit().remember("answers", (scene, place), lambda: poll.picture([place]))
    bound = widgets.bound("picked_rate", place, lambda one: guesses().update({scene: one}))
    st.select_slider(
        "α", range(len(poll.rates)), format_func=lambda i: exact(poll.rates[i]), **bound
    )
    return None


def _guess(scene: Scene, place: int) -> None:
    guesses()[scene] = place
    state.change(reveal=True)
