"""Ask the class: the picture on screen becomes a scene."""

import csv
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from gd_core import DataError
from gd_core.phrases import counted
from gd_core.problem.formulas import inputs_of
from gd_ui.layout import text
from gd_ui.layout.site_map import view_shown, views
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DEFAULTS, MAX_LESSON, Settings, to_link
from gd_ui.session.sources import READING
from gd_ui.views.lessons.editor import lines_of
from gd_ui.views.lessons.lesson_file import MOST_TABLE, packed, scene_of
from gd_ui.views.lessons.own_lesson import collect, own_scenes
from gd_ui.views.lessons.scene import Scene

_NO_PART_OF_A_PICTURE = (
    "table",
    "file",
    "digest",
    "lesson",
    "scene",
    "reveal",
    "recap",
    "kept",
    "present",
    "example",
    "with_table",
)


def ask_the_class(page: str, lab: Lab, show_link: Callable[[str, Settings], None]) -> None:
    if page == "lessons" or not view_shown(page, lab.settings).picture:
        text.say("A question needs a picture. Open a page with a chart, and ask from there.")
        return
    _forget_another_pictures_words(page, lab)
    kept: dict[str, Any] = {"persist_state": "session"}
    question = st.text_input("Question", key="ask_question", max_chars=300, **kept)
    lines = st.text_area("Choices, one a line", key="ask_choices", max_chars=1_800, **kept)
    choices = lines_of(lines)
    answer = st.selectbox("The right one", choices, index=None, key="ask_answer", **kept)
    reveal = st.text_input(
        "What to say after the reveal",
        key="ask_reveal",
        max_chars=1_000,
        placeholder="The lab's own sentence",
        **kept,
    )
    if not (question.strip() and answer):
        text.aside("The class sees the start, guesses, and then watches the run.")
        return
    try:
        words = {
            "question": question.strip(),
            "choices": choices,
            "answer": answer,
            "reveal": reveal,
        }
        scene = scene_of(words | picture_fields(page, lab))
        if st.button("Add to my lesson", key="collect", type="primary"):
            collect(scene)
    except DataError as error:
        text.notice(f"That cannot be asked yet. {error}")
        return
    if scene in own_scenes():
        text.aside(
            f"Your lesson has {counted(len(own_scenes()), 'scene')}. Order and save them on "
            "Lessons, under “My own lesson”: they do not outlast a reload."
        )
    _link(scene, show_link)


def _forget_another_pictures_words(page: str, lab: Lab) -> None:
    """An answer is about one picture. A question stays too, until it is in the lesson."""
    picture, held = (page, lab.settings), st.session_state
    if held.get("asked about", picture) != picture:
        held["ask_answer"], held["ask_reveal"] = None, ""
        if held.get("ask_question", "").strip() in (scene.question for scene in own_scenes()):
            held["ask_question"] = held["ask_choices"] = ""
    held["asked about"] = picture


def _link(scene: Scene, show_link: Callable[[str, Settings], None]) -> None:
    if len(lesson := packed([scene])) > MAX_LESSON:
        text.aside(
            "This table is too long for a link. Add the scene to your lesson, and send its file."
        )
        return
    if scene.table:
        text.aside("The link holds your table.")
    show_link("lessons", replace(DEFAULTS, lesson=lesson))


def picture_fields(page: str, lab: Lab) -> dict[str, str]:
    """A scene's page, link and table. Of an upload it takes the columns that the model uses."""
    settings = (
        lab.settings
        if lab.settings.alpha or not lab.uses("alpha")
        else replace(lab.settings, alpha=lab.alpha)
    )
    table = settings.table if settings.data == "typed" else ""
    if settings.data == "upload":
        frame = lab.dataset.table.frame
        used = inputs_of([*lab.features, lab.target], frame.columns)
        table = (
            frame[used]
            .head(MOST_TABLE)
            .to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
        )
        if len(table) > MOST_TABLE:
            raise DataError(
                f"A scene holds its table, and that may have {MOST_TABLE:,} characters."
            )
        categories = tuple(str(name) for name in used if name not in lab.dataset.numeric)
        as_written: dict[str, Any] = {
            "separator": ",",
            "decimal": ".",
            "header_row": 1,
            "categories": categories,
        }
        reading = {name: getattr(DEFAULTS, name) for name in READING} | as_written
        settings = replace(settings, target=lab.target, features=lab.features, **reading)
    link = {
        name: values
        for name, values in to_link(settings).items()
        if name not in _NO_PART_OF_A_PICTURE
    }
    if table:
        del link["data"]
    if settings.view not in views()[page]:
        link.pop("view", None)
    return {"page": page, "link": urlencode(link, doseq=True, safe=",^*()"), "table": table}
