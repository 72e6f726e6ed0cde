"""The scenes that a visitor has collected or loaded, and which lesson is on show."""

from typing import cast

import streamlit as st

from gd_core import DataError
from gd_ui.layout import text, widgets
from gd_ui.session import state
from gd_ui.session.settings import MOST_SCENES
from gd_ui.views.lessons.lesson_file import (
    built_in,
    lesson_text,
    read_lesson,
    unpacked,
)
from gd_ui.views.lessons.scene import Scene
from gd_view.wording.labels import quoted, short

MINE = "mine"  # in a link, in place of a packed lesson


def own_scenes() -> list[Scene]:
    return cast(list[Scene], st.session_state.setdefault("own scenes", []))


def collect(scenes: tuple[Scene, ...]) -> None:
    """After those that she has. Raises DataError, and then adds none."""
    together = list(dict.fromkeys([*own_scenes(), *scenes]))
    if len(together) > MOST_SCENES:
        raise DataError(
            f"With your own that makes {len(together)} scenes; a lesson may have {MOST_SCENES}."
        )
    own_scenes()[:] = together


def scenes_on_show() -> tuple[Scene, ...]:
    """Where the link's lesson cannot be had, the visitor is told why and sees the built-in one."""
    if file := widgets.take_file("lesson_file"):
        try:
            collect(scenes := read_lesson(file[1]))
            _show(MINE, own_scenes().index(scenes[0]) + 1)
        except DataError as error:
            text.notice(f"{quoted(file[0])} was not loaded. {error}")
    lesson = state.settings().lesson
    try:
        if lesson == MINE and not own_scenes():
            raise DataError(
                "It was loaded from a file, which a link does not carry. Load it below."
            )
        return tuple(own_scenes()) if lesson == MINE else unpacked(lesson) if lesson else built_in()
    except DataError as error:
        text.notice(f"The link's lesson cannot be shown. {error}")
        return built_in()


def show_editor() -> None:
    scenes, lesson = own_scenes(), state.settings().lesson
    with st.expander("My own lesson", expanded=lesson == MINE and not scenes):
        text.aside(
            "Collect scenes from any picture with Share, then “Ask the class”. Or load a lesson "
            "file."
        )
        for place, scene in enumerate(scenes):
            with st.container(horizontal=True, vertical_alignment="center"):
                for label, by in (("Up", -1), ("Down", 1)):
                    is_end = not 0 <= place + by < len(scenes)
                    st.button(
                        label, f"{label}_{place}", on_click=_move, args=(place, by), disabled=is_end
                    )
                st.button(
                    "Remove", f"remove_{place}", on_click=_remove, args=(place,), type="tertiary"
                )
                text.aside(f"{place + 1}. {short(scene.title or scene.question, 90)}")
        with st.container(horizontal=True):
            if scenes:
                saved = lesson_text(scenes)
                st.download_button(
                    "Save as a file", saved, "lesson.toml", "text/plain", on_click="ignore"
                )
            if scenes and lesson != MINE:
                st.button(
                    "Show my lesson", "show_mine", on_click=_show, args=(MINE,), type="primary"
                )
            if lesson:
                st.button("Show the lab's lessons", "show_built_in", on_click=_show, args=(None,))
        widgets.uploader("Load a lesson file", "lesson_file")


def _show(lesson: str | None, scene: int = 1) -> None:
    state.change(lesson=lesson, scene=scene, reveal=False)


def _move(place: int, by: int) -> None:
    scenes = own_scenes()
    if min(place, place + by) >= 0 and max(place, place + by) < len(scenes):
        scenes.insert(place + by, scenes.pop(place))


def _remove(place: int) -> None:
    del own_scenes()[place : place + 1]
    if state.settings().lesson == MINE:
        _show(MINE if own_scenes() else None)
