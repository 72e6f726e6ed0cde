"""Ask the class: the picture on screen becomes a scene."""

import csv
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

import pandas as pd
import streamlit as st

from gd_core import DataError
from gd_core.phrases import counted
from gd_core.problem.formulas import inputs_of
from gd_ui.classroom.hosting import own_room
from gd_ui.classroom.polls import poll_for
from gd_ui.classroom.wall import ask_again
from gd_ui.layout import text
from gd_ui.layout.site_map import HOME, view_shown
from gd_ui.lessons.fallback import QUESTIONS
from gd_ui.lessons.lesson_file import MOST_TABLE, packed, scene_of
from gd_ui.lessons.own_lesson import MINE, collect, lines_of, own_scenes, turn_to_lesson
from gd_ui.lessons.proofing_words import faults_of_words
from gd_ui.lessons.scene import Scene, Slot
from gd_ui.links.format import to_link
from gd_ui.session.lab import Lab
from gd_ui.session.scope import METHOD, STOPPING
from gd_ui.session.settings import DEFAULTS, MAX_LESSON, OF_THE_WALL, Settings, defaults
from gd_ui.session.sources import READING

KINDS = {"": "A choice", "alpha": "Picking an α", "line": "Drawing the line"}
_KEPT: dict[str, Any] = {"persist_state": "session"}
_NO_PART_OF_A_PICTURE = (
    "table",
    "file",
    "digest",
    "lesson",
    "scene",
    "reveal",
    "recap",
    "kept",
    *OF_THE_WALL,
    "example",
    "with_table",
)


def ask_the_class(page: str, lab: Lab, show_link: Callable[[str, Settings], None]) -> None:
    if page == "lessons" or not view_shown(page, lab.settings).picture:
        text.say("A question needs a picture. Open a page with a chart, and ask from there.")
        return
    _forget_another_pictures_words(page, lab)
    kind = st.segmented_control(
        "They answer by",
        list(KINDS),
        default="",
        required=True,
        format_func=KINDS.__getitem__,
        key="ask_kind",
        **_KEPT,
    )
    try:
        if not (fields := _by_a_picture(kind, lab) if kind else _by_a_choice(page, lab)):
            text.aside("The class sees the start, guesses, and then watches the run.")
            return
        scene = scene_of(fields)
        poll_for(scene).for_phones()
        for fault in faults_of_words(scene):
            text.notice(f"In the {fault}")
        with st.container(horizontal=True):
            if st.button("Add to my lesson", key="collect", type="primary"):
                collect(scene)
            if st.button("Ask it now", key="ask_now"):
                collect(scene)
                turn_to_lesson(MINE, own_scenes().index(scene) + 1)
                if room := own_room():
                    ask_again(room, Slot(scene, 0, MINE))
                st.rerun()
    except DataError as error:
        text.notice(f"That cannot be asked yet. {error}")
        return
    if scene in own_scenes():
        text.aside(
            f"Your lesson has {counted(len(own_scenes()), 'scene')}. Order and save them "
            "under For lecturers, in the sidebar: they do not outlast this tab."
        )
    _link(scene, show_link)


def _by_a_choice(page: str, lab: Lab) -> dict[str, Any] | None:
    question = st.text_input("Question", key="ask_question", max_chars=300, **_KEPT).strip()
    lines = st.text_area("Choices, one a line", key="ask_choices", max_chars=1_800, **_KEPT)
    choices = lines_of(lines)
    answer = st.selectbox("The right one", choices, index=None, key="ask_answer", **_KEPT)
    words = {"question": question, "choices": choices, "answer": answer, "reveal": _reveal()}
    return words | picture_fields(page, lab) if question and answer else None


def _reveal() -> str:
    return st.text_input(
        "What to say after the reveal",
        key="ask_reveal",
        max_chars=1_000,
        placeholder="The lab's own sentence",
        **_KEPT,
    )


def _by_a_picture(kind: str, lab: Lab) -> dict[str, Any]:
    """On the visitor's table, by plain batch descent, and on a sample if the table is long."""
    settings = replace(lab.settings, **defaults(METHOD | STOPPING | {"alpha", "tab", "section"}))
    fields: dict[str, Any] = {"ask": kind, "question": QUESTIONS[kind], "picture": ["path", "cost"]}
    if kind == "line":
        numeric = [name for name in lab.features if name in lab.dataset.numeric]
        feature = st.selectbox("Across", numeric, key="ask_feature")
        if feature is None:
            raise DataError("A line needs a numeric feature.")
        plain = defaults(["start", "axes", "scaling", "intercept", "ridge"])
        settings = replace(settings, features=(feature,), **plain)
        fields |= {"picture": ["fit", "path"], "by_hand": True}
    # A visit of its own, which shares the table and leaves the visitor's results in place.
    own = Lab(settings, replace(lab.visit, results=dict(lab.visit.results)))
    return fields | {"reveal": _reveal()} | picture_fields(HOME, own, may_sample=True)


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


def _written(frame: pd.DataFrame) -> str:
    return frame.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)


def picture_fields(page: str, lab: Lab, may_sample: bool = False) -> dict[str, str]:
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
        table = _written(frame[used].head(MOST_TABLE))
        count = min(len(frame), MOST_TABLE)
        while may_sample and len(table) > MOST_TABLE and count > 10:
            count = int(0.9 * count * MOST_TABLE / len(table))
            table = _written(frame[used].sample(count, random_state=0))
        if count < len(frame) and may_sample:
            text.aside(f"The question uses a sample of {count:,} of your {len(frame):,} rows.")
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
            "left_out": (),  # the table as it is written has none of them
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
    return {"page": page, "link": urlencode(link, doseq=True, safe=",^*()"), "table": table}
