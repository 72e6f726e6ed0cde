"""The lab's own lessons as a course: its chapters, its table of contents and its recap."""

from typing import Literal

import streamlit as st

from gd_ui.layout import text
from gd_ui.lessons.lesson_file import built_in
from gd_ui.lessons.scene import Scene
from gd_ui.session import state
from gd_ui.views.learn.progress import ticks

# The lessons in the order of scenes.toml, each as the numbers that open it. Links hold those, so
# a merged lesson keeps all of them, and a new one takes the next that is free.
CHAPTERS = {
    "Downhill to the best line": ((1,), (2,), (13, 14)),
    "One iteration": ((21,), (16,)),
    "Many features": ((15,), (22,), (23,), (24,)),
    "α and scaling": ((20, 3, 4), (5, 17), (6,), (7,)),
    "In code": ((25,), (26,), (8,)),
    "Going further": ((9,), (10,), (11,), (12,), (18,), (19,)),
}
_LESSONS = [(title, numbers) for title, lessons in CHAPTERS.items() for numbers in lessons]
READY_FOR_PRACTICE = 16, 24  # after these, she can do a Practice question
RECAP = (
    "A model predicts with coefficients β. Its cost J grows with its squared errors.",
    "Over all choices of β the cost is a bowl, and the gradient points straight up its side.",
    "A row's error counts x times in a gradient, since β moves its prediction x times as far.",
    "One iteration: ŷ = Xβ, errors = ŷ − y, gradient = Xᵀ errors / n, and β less α times that.",
    "Too small an α crawls, and past a limit it blows up. Scaling makes the bowl rounder.",
    "A model that fits its own rows too well predicts new ones badly, so judge it on others.",
)


def order_of(scenes: tuple[Scene, ...]) -> list[int]:
    """Each scene's number in a link."""
    if scenes is built_in():
        return [numbers[0] for _, numbers in _LESSONS]
    return list(range(1, len(scenes) + 1))


def places_of(scenes: tuple[Scene, ...]) -> dict[int, int]:
    """For each number that a link may have, its scene's place, from 0."""
    if scenes is built_in():
        return {n: place for place, (_, numbers) in enumerate(_LESSONS) for n in numbers}
    return {place + 1: place for place in range(len(scenes))}


def chapter_at(place: int) -> str:
    return _LESSONS[place][0]


def show_contents() -> None:
    settings, places, order = state.settings(), places_of(built_in()), order_of(built_in())

    def turn_to(key: str) -> None:
        if (number := st.session_state[key]) is not None:  # None: the choice left this chapter
            state.change(scene=number or settings.scene, reveal=False, recap=not number)

    def title(number: int) -> str:
        if not number:
            return "Recap"
        return f"{places[number] + 1}. {built_in()[places[number]].title}{' ✓' * (number in done)}"

    now, done = 0 if settings.recap else order[places.get(settings.scene, 0)], set(ticks())
    with st.sidebar.container(key="contents"):
        for chapter, lessons in (CHAPTERS | {"The end": ((0,),)}).items():
            numbers = [first for first, *_ in lessons]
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
        state.go_to("homework", tab="practice", level=1)

    st.button("Try one yourself, in Practice", key="to_practice", type=kind, on_click=go)
