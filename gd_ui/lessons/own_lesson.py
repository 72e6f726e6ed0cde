"""The scenes that a visitor has collected or loaded, and which lesson is on show."""

from collections.abc import Sequence
from typing import cast

import streamlit as st

from gd_core import DataError
from gd_ui.lessons.lesson_file import built_in, unpacked
from gd_ui.lessons.scene import Scene
from gd_ui.session import state
from gd_ui.session.settings import MOST_SCENES

MINE = "mine"  # in a link, in place of a packed lesson


def own_scenes() -> list[Scene]:
    return cast(list[Scene], st.session_state.setdefault("own scenes", []))


def collect(scene: Scene) -> None:
    if scene in own_scenes():
        return
    if len(own_scenes()) >= MOST_SCENES:
        raise DataError(f"A lesson may have {MOST_SCENES} scenes, and yours is full.")
    own_scenes().append(scene)


def replace_with(scenes: Sequence[Scene]) -> None:
    """The scenes that this replaces can be brought back."""
    if list(scenes) != own_scenes():
        st.session_state["replaced scenes"] = list(own_scenes())
    own_scenes()[:] = scenes
    show_lesson(MINE)


def replaced_scenes() -> list[Scene]:
    return cast(list[Scene], st.session_state.get("replaced scenes", []))


def show_lesson(lesson: str | None, scene: int = 1) -> None:
    state.change(lesson=lesson, scene=scene, reveal=False, recap=False)


def turn_to_lesson(lesson: str | None, scene: int = 1) -> None:
    """On Learn, from any page."""
    state.go_to("lessons")
    show_lesson(lesson, scene)


def lines_of(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]


def scenes_of(lesson: str | None) -> tuple[Scene, ...]:
    """Those that a link's `lesson` stands for. Raises DataError if they cannot be had."""
    if lesson == MINE and not own_scenes():
        raise DataError(
            "It was loaded from a file, which a link does not carry. Load it under For lecturers, "
            "in the sidebar."
        )
    return tuple(own_scenes()) if lesson == MINE else unpacked(lesson) if lesson else built_in()
