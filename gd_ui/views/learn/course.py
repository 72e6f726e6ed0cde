"""The lab's own lessons as a course: its chapters, its table of contents and its recap."""

from typing import Literal

import streamlit as st

from gd_ui.layout import text
from gd_ui.lessons.lesson_file import built_in
from gd_ui.lessons.scene import Scene
from gd_ui.session import state

# A scene's number is its place in scenes.toml. Links hold it, so new scenes go at the file's end.
CHAPTERS = {
    "Downhill to the best line": (1, 2, 13, 14, 15, 16),
    "The learning rate": (20, 3, 4),
    "Scaling": (17, 5, 6, 7),
    "Other ways down": (8, 9),
    "Choosing a model": (10, 11, 12, 18, 19),
}
READY_FOR_PRACTICE = 16  # after this scene, a student can do a Practice question
RECAP = (
    "A model predicts with coefficients β. Its cost J grows with its squared errors.",
    "Over all choices of β the cost is a bowl, and the gradient points straight up its side.",
    "One iteration is: find the errors, find the gradient, and subtract α times it from β.",
    "Too small an α crawls, and past a limit it blows up. Scaling makes the bowl rounder.",
    "A model that fits its own rows too well predicts new ones badly, so judge it on others.",
)


def order_of(scenes: tuple[Scene, ...]) -> list[int]:
    """The scenes' numbers, as they are taken."""
    if scenes is built_in():
        return [number for numbers in CHAPTERS.values() for number in numbers]
    return list(range(1, len(scenes) + 1))


def chapter_of(number: int) -> str:
    return next(title for title, numbers in CHAPTERS.items() if number in numbers)


def show_contents() -> None:
    settings = state.settings()
    places = {number: place for place, number in enumerate(order_of(built_in()), 1)}

    def turn_to(key: str) -> None:
        if (number := st.session_state[key]) is not None:  # None: the choice left this chapter
            state.change(scene=number or settings.scene, reveal=False, recap=not number)

    def title(number: int) -> str:
        return f"{places[number]}. {built_in()[number - 1].title}" if number else "Recap"

    now = 0 if settings.recap else settings.scene
    with st.sidebar.container(key="contents"):
        for chapter, numbers in (CHAPTERS | {"The end": (0,)}).items():
            st.session_state[chapter] = now if now in numbers else None
            st.radio(chapter, numbers, None, title, chapter, on_change=turn_to, args=[chapter])


def show_recap() -> None:
    text.say("What you now know", "equation")
    for sentence in RECAP:
        text.say(sentence)
    with st.container(horizontal=True, key="turning"):
        st.button("Back", key="back", on_click=state.change, kwargs={"recap": False})
        offer_practice("primary")


def offer_practice(kind: Literal["primary", "tertiary"]) -> None:
    def go() -> None:
        state.go_to("homework", tab="practice")

    st.button("Try one yourself, in Practice", key="to_practice", type=kind, on_click=go)
