"""One layout for every view on a wall or in a frame: the picture, a sentence, and the rest aside.

At a desk, all of this leaves the page as it is.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from typing import Any

import streamlit as st

from gd_ui.layout import text
from gd_ui.session import state
from gd_view.wording.sentences import first_sentence

Place = AbstractContextManager[Any]
GUESSED_PAGE = "descend"
INVITATION = "What will happen?", "Guess, and then play it."
_notes: ContextVar[Place | None] = ContextVar("notes", default=None)


def is_spare() -> bool:
    return state.settings().present or bool(st.context.is_embedded)


@contextmanager
def with_notes() -> Iterator[None]:
    """Around a view. On a wall its notes wait in a sheet that scripts/presenting.js opens."""
    sheet = st.container(key="notes") if is_spare() else None
    if sheet:
        sheet.html('<div class="gd-chart-notes"></div>')
        if is_held_back():
            with sheet:
                text.say("The notes wait until the run has been played.")
            sheet = sheet.container(key="held_notes")
    token = _notes.set(sheet)
    try:
        yield
    finally:
        _notes.reset(token)


def notes() -> Place:
    """Where tables, small print and rare buttons go."""
    return _notes.get() or nullcontext()


def beside(widths: Sequence[float]) -> tuple[Place, Place]:
    """Places for a picture, and for the notes that stand beside it at a desk."""
    if is_spare():
        return st.container(), notes()
    picture, side = st.columns(widths, gap="large")
    return picture, side


def brief(words: str, gist: str = "") -> str:
    """What stays on show of these words: their gist, or first sentence. The notes have them all."""
    shown = (gist or first_sentence(words)) if is_spare() else words
    if shown != words.strip() and is_spare():
        with notes():
            text.say(words)
    return shown


def say(words: str, gist: str = "") -> None:
    """A view's sentence about its picture."""
    text.say(" ".join(INVITATION) if is_held_back() else brief(words, gist), "say gd-finding")


def is_guessing() -> bool:
    settings = state.settings()
    return settings.guess and settings.present and state.workspace().page == GUESSED_PAGE


def is_held_back() -> bool:
    """Whether the class is to guess, and this run has not yet been played to its end."""
    if not is_guessing() or st.session_state.get("played") != state.settings():
        st.session_state.pop("played", None)
    return is_guessing() and "played" not in st.session_state


def question() -> str:
    """Tells the browser one held-back run from the next."""
    return str(hash(state.settings()))


def note_played(which: object) -> None:
    if which == question():
        st.session_state["played"] = state.settings()


def in_turn(parts: Sequence[Callable[[], None]], key: str) -> None:
    """All the parts at a desk. On a wall the clicker brings them one at a time."""
    if state.settings().present and len(parts) > 1:
        now = min(st.session_state.get(key, 0), len(parts) - 1)
        turn_buttons(now, len(parts), lambda place: st.session_state.update({key: place}))
        parts = parts[now : now + 1]
    for draw in parts:
        draw()


def turn_buttons(now: int, count: int, turn_to: Callable[[int], None]) -> None:
    """Back and Next, among places that count from 0."""
    with st.container(horizontal=True):
        for label, place in (("Back", now - 1), ("Next", now + 1)):
            is_past = place not in range(count)
            st.button(label, label.lower(), on_click=turn_to, args=[place], disabled=is_past)
