"""A guided sequence: guess first, then watch the real run."""

from string import ascii_uppercase

import streamlit as st

from gd_core import DataError
from gd_core.phrases import short
from gd_ui.layout import text
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.session import state, tables
from gd_ui.session.lab import Lab
from gd_ui.session.scope import EVERYTHING, METHOD, STOPPING, ignoring
from gd_ui.session.settings import VIEW, differences, ignored, owned_by
from gd_ui.views.lessons import course
from gd_ui.views.lessons.editor import show_editor, take_lesson_file
from gd_ui.views.lessons.lesson_file import built_in
from gd_ui.views.lessons.own_lesson import scenes_of
from gd_ui.views.lessons.scene import Scene
from gd_ui.views.lessons.staging import Staged, picked, stage, staged
from gd_view.wording.symbols import explained


@view("lessons", "lessons", "Lessons", 1, scope=ignoring(EVERYTHING))
def lessons(lab: Lab) -> None:
    refusal = take_lesson_file()
    with st.container():  # so that the editor keeps its place, and stays open
        try:
            scenes = scenes_of(state.settings().lesson)
        except DataError as error:
            text.notice(f"The link's lesson cannot be shown. {error}")
            scenes = ()
        if scenes is built_in() and state.settings().recap:
            course.show_recap()
        elif scenes:
            _show_scene(lab, scenes)
    if scenes is built_in():
        course.show_contents()
    show_editor(refusal, is_needed=not scenes)


def _show_scene(lab: Lab, scenes: tuple[Scene, ...]) -> None:
    with st.container():  # so that a notice does not move the player
        if (number := state.settings().scene) > len(scenes):
            text.notice(ignored("scene", number, f"from 1 to {len(scenes)}"))
            state.change(scene=(number := 1))
    scene, is_revealed = scenes[number - 1], state.settings().reveal
    starts = st.session_state.setdefault("starts by hand", {})

    def start_at(handle: str, first: float, second: float) -> None:
        starts[scene] = picked(scene, starts.get(scene), handle, (first, second))

    words, charts = st.columns([1, 2], gap="large")
    try:
        if scenes is built_in() and scene not in starts:
            ready: Staged | None = staged(number - 1)
        else:
            key = scene, starts.get(scene)
            ready = lab.visit.remember("view", key, lambda: stage(*key))
    except DataError as error:
        ready = None
        with charts:
            text.notice(f"Scene {number}, link: {error}")
    with words:
        with st.container(key="lesson"):
            place = f"{course.order_of(scenes).index(number) + 1} of {len(scenes)}"
            is_ours = scenes is built_in()
            text.aside(
                f"Lesson {place} · {course.chapter_of(number)}" if is_ours else f"Question {place}"
            )
            if ready:
                _question(scene, ready, is_revealed)
        can_explore = bool(ready) and is_revealed and not st.context.is_embedded
        _buttons(scenes, number, is_revealed, can_explore)
    if ready:
        with charts:
            show = ready.after if is_revealed else ready.before
            play(
                show,
                ready.caption if is_revealed else ready.data_caption,
                page_keys=False,
                on_pick=start_at if scene.by_hand else None,
            )
            if is_revealed or scenes is not built_in():  # ours explain a formula by its picture
                if scene.formula:
                    st.latex(scene.formula, width="content")
                meanings = explained(scene.symbols)
                text.aside("; ".join(f"{symbol} — {meaning}" for symbol, meaning in meanings))


def _question(scene: Scene, ready: Staged, is_revealed: bool) -> None:
    if scene.title:
        text.say(scene.title, "equation")
    if ready.text and not is_revealed:
        text.say(ready.text)
    text.heading(scene.question)
    if is_revealed:
        guess = st.session_state.get("guesses", {}).get(scene)
        if guess in (None, scene.answer):
            tone, headline = ("converged", "You were right") if guess else ("unknown", "The answer")
            text.verdict(tone, headline, f"“{scene.answer}”.")
        else:
            why = scene.why[scene.choices.index(guess)] if scene.why else ""
            told = f"You guessed “{guess}”. {why} The answer is “{scene.answer}”."
            text.verdict("diverged", "Not this time", told)
        text.say(ready.reveal)
        return
    # A button's label is read as Markdown, so a choice stands beside its letter.
    for index, (letter, choice) in enumerate(zip(ascii_uppercase, scene.choices, strict=False)):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            st.button(letter, key=f"guess_{index}", on_click=_guess, args=(scene, choice), width=48)
            text.say(choice)


def _buttons(scenes: tuple[Scene, ...], number: int, is_revealed: bool, can_explore: bool) -> None:
    place = 2 * course.order_of(scenes).index(number) + is_revealed
    with st.container(horizontal=True, vertical_alignment="center", key="turning"):
        st.button("Back", key="back", on_click=_turn, args=(scenes, -1), disabled=place == 0)
        st.button(
            "Next" if is_revealed else "Reveal",
            key="next",
            on_click=_turn,
            args=(scenes, 1),
            disabled=place == 2 * len(scenes) - 1 and scenes is not built_in(),
            type="primary",
        )
        if can_explore and scenes is built_in() and number == course.BY_HAND:
            course.offer_practice("tertiary")
        elif can_explore:
            scene = scenes[number - 1]
            st.button(
                "Explore from here",
                key="explore",
                type="tertiary",
                on_click=_explore,
                args=(scene,),
            )


def _explore(scene: Scene) -> None:
    """The scene becomes another table, which keeps to itself whatever it needs to be different."""
    own, space = state.settings(), state.workspace()
    page, settings = scene.to_explore(own)
    of_table = {
        n: v for n, v in differences(settings).items() if n not in owned_by(VIEW) | {"present"}
    }
    # The run that opens is the one that was shown, whatever method the visitor had chosen.
    of_table |= {
        name: getattr(settings, name) for name in (METHOD | STOPPING) & differences(own).keys()
    }
    space.page = page
    space.change(
        **{name: getattr(settings, name) for name in owned_by(VIEW) - {"example", "with_table"}}
    )
    tables.keep(f"Lesson: {short(scene.title or scene.question)}", of_table)
    state.go_to(page)


def _guess(scene: Scene, choice: str) -> None:
    st.session_state.setdefault("guesses", {})[scene] = choice
    state.change(reveal=True)


def _turn(scenes: tuple[Scene, ...], by: int) -> None:
    settings = state.settings()
    order = course.order_of(scenes)
    place = 2 * order.index(min(settings.scene, len(scenes))) + settings.reveal + by
    index, is_revealed = divmod(min(max(place, 0), 2 * len(scenes) - 1), 2)
    is_past = place == 2 * len(scenes) and scenes is built_in()
    state.change(scene=order[index], reveal=bool(is_revealed), recap=is_past)
    st.session_state.get("guesses", {}).pop(scenes[order[index] - 1], None)
