"""The view in which a lecturer loads, edits, orders and saves a lesson."""

from typing import Any

import streamlit as st

from gd_core import DataError
from gd_core.phrases import counted, quoted, short
from gd_ui.layout import text, widgets
from gd_ui.layout.download import offer_download
from gd_ui.layout.site_map import view
from gd_ui.lessons.choices import origins
from gd_ui.lessons.lesson_file import (
    MOST_BYTES,
    lesson_text,
    read_lesson,
    scene_of,
    written_fields,
)
from gd_ui.lessons.own_lesson import (
    MINE,
    lines_of,
    own_scenes,
    replace_with,
    replaced_scenes,
    show_lesson,
    turn_to_lesson,
)
from gd_ui.lessons.proofing import faults_of
from gd_ui.lessons.scene import Scene, slot_of
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import EVERYTHING, ignoring
from gd_ui.views.learn.labels import literal
from gd_ui.views.learn.page import show_scene

_FIELDS = {
    "title": "Title",
    "text": "What to say first",
    "formula": "Formula, in TeX",
    "question": "Question",
    "choices": "Choices, one a line",
    "answer": "Answer, word for word",
    "reveal": "What to say after the reveal",
    "link": "The picture's settings, as in a link",
    "table": "Table",
}


def _take_lesson_file() -> str:
    """Makes a file that has just arrived the visitor's lesson. Returns why not, if it fails."""
    if file := widgets.take_file("lesson_file"):
        try:
            replace_with(read_lesson(file.content))
        except DataError as error:
            return f"{quoted(file.name)} was not loaded. {error}"
    return ""


@view("lecturers", "lesson", "My own lesson", 1, scope=ignoring(EVERYTHING))
def my_lesson(lab: Lab) -> None:
    refusal, scenes = _take_lesson_file(), own_scenes()
    with st.container():  # a progress bar or a notice must not move what follows
        faults = faults_of(scenes, state.visit().remember("faults", None, dict))
        for message in filter(None, [refusal, *faults]):
            text.notice(message)
    text.heading("Your scenes")
    text.say("Collect scenes from any picture with Share, then “Ask the class”, or load a file.")
    widgets.uploader("Load a lesson file", "lesson_file", max_upload_size=MOST_BYTES // 10**6)
    for place in range(len(scenes)):
        _scene_row(place)
    with st.container(horizontal=True):
        if scenes:
            st.button(
                "Teach it", "show_mine", on_click=turn_to_lesson, args=(MINE,), type="primary"
            )
            saved = lesson_text(scenes)
            offer_download("Save as a file", "lesson.toml", lambda: saved)
        if before := replaced_scenes():
            label = f"Bring back the {counted(len(before), 'scene')} from before"
            st.button(label, "bring_back", on_click=replace_with, args=(before,))
    if scenes:
        state.change(lesson=MINE)
        show_scene(lab, tuple(scenes))


def _scene_row(place: int) -> None:
    scenes = own_scenes()
    with st.container(horizontal=True, vertical_alignment="center"):
        for label, by in (("Up", -1), ("Down", 1)):
            is_end = not 0 <= place + by < len(scenes)
            st.button(label, f"{label}_{place}", on_click=_move, args=(place, by), disabled=is_end)
        st.button("Edit", f"edit_{place}", on_click=_edit, args=(place,))
        st.button("Remove", f"remove_{place}", on_click=_remove, args=(place,), type="tertiary")
        text.aside(f"{place + 1}. {short(scenes[place].name, 90)}")
    if st.session_state.get("edited scene") == slot_of(scenes, place + 1):
        _form(place)


def _form(place: int) -> None:
    slot = slot_of(own_scenes(), place + 1)
    scene = slot.scene
    written = written_fields(scene) | {"choices": "\n".join(scene.choices)}
    optional = "table", "choices", "answer"
    shown = [name for name in _FIELDS if name not in optional or getattr(scene, name)]
    keys = {name: f"{name} of {hash(slot)}" for name in shown}
    whys = {f"why {i} of {hash(slot)}": why for i, why in enumerate(_whys(scene))}

    def keep() -> None:
        typed = st.session_state
        if own_scenes()[place : place + 1] != [scene]:  # a second press, after the first was kept
            return
        words = {name: typed[key].strip() for name, key in keys.items()}
        reasons = [typed.get(key, why).strip() for key, why in whys.items()]
        try:
            own_scenes()[place] = _edited(scene, words, reasons)
        except DataError as error:
            typed["editing error"] = f"Not changed. {error}"
        else:
            typed["edited scene"] = None

    with st.form("scene"):
        for name, key in keys.items():
            box = st.text_area if name in ("text", "choices", "reveal", "table") else st.text_input
            box(_FIELDS[name], written.get(name, ""), key=key)
            if name == "answer":
                for choice, (its_key, why) in zip(scene.choices, whys.items(), strict=True):
                    if why or choice != scene.answer:
                        st.text_input(literal(f"Why “{choice}” is tempting"), why, key=its_key)
        if message := st.session_state.pop("editing error", ""):
            text.notice(message)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button(
                "Keep the changes", key="keep_scene", type="primary", on_click=keep
            )
            text.aside("Until you press this, the scene is taught and saved as it was.")


def _whys(scene: Scene) -> tuple[str, ...]:
    return scene.why or ("",) * len(scene.choices)


def _edited(scene: Scene, words: dict[str, str], whys: list[str]) -> Scene:
    """`whys` are by the choices as they were. Each follows its choice, and so does the answer."""
    choices = lines_of(words.get("choices", ""))
    came_from = origins(scene.choices, choices)
    fields: dict[str, Any] = written_fields(scene) | words
    fields["choices"] = choices
    fields["why"] = [whys[came_from[i]] if i in came_from else "" for i in range(len(choices))]
    for new, old in came_from.items():
        if scene.choices[old] == words["answer"] and words["answer"] not in choices:
            fields["answer"] = choices[new]
    return scene_of(
        {name: one for name, one in fields.items() if name not in ("choices", "why") or any(one)}
    )


def _edit(place: int) -> None:
    """Opens the scene's form, or shuts it."""
    if place < len(own_scenes()):
        slot = slot_of(own_scenes(), place + 1)
        is_open = st.session_state.get("edited scene") == slot
        st.session_state["edited scene"] = None if is_open else slot
        show_lesson(MINE, place + 1)


def _move(place: int, by: int) -> None:
    scenes = own_scenes()
    if min(place, place + by) >= 0 and max(place, place + by) < len(scenes):
        scenes.insert(place + by, scenes.pop(place))


def _remove(place: int) -> None:
    left = [scene for j, scene in enumerate(own_scenes()) if j != place]
    if set(own_scenes()) < set(replaced_scenes()):  # so that several removals are undone together
        own_scenes()[:] = left
    else:
        replace_with(left)
    show_lesson(MINE if own_scenes() else None)
