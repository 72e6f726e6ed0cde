"""A guided sequence: she guesses or tries, and then watches the real run."""

import streamlit as st

from gd_core import DataError
from gd_ui import static_files
from gd_ui.classroom.room import Refused
from gd_ui.classroom.wall import Wall, wall_for
from gd_ui.layout import presenting, text
from gd_ui.layout.player import play
from gd_ui.layout.site_map import view
from gd_ui.lessons.kinds import RATES
from gd_ui.lessons.lesson_file import built_in
from gd_ui.lessons.own_lesson import MINE, scenes_of, show_lesson
from gd_ui.lessons.scene import Scene, Slot
from gd_ui.lessons.staging import Prepared, Start, picked, prepare
from gd_ui.links.format import ignored
from gd_ui.resources import shared_results
from gd_ui.session import state
from gd_ui.session.lab import Lab
from gd_ui.session.scope import EVERYTHING, ignoring
from gd_ui.views.learn import course
from gd_ui.views.learn.code import BugTask, BuildTask
from gd_ui.views.learn.fill import FillTask
from gd_ui.views.learn.goal import GoalTask
from gd_ui.views.learn.progress import keep_in_the_browser, ticks
from gd_ui.views.learn.question import ask_a_reader, ask_a_room, guesses
from gd_ui.views.learn.turning import as_asked, room_taught, show_buttons, slot_at
from gd_ui.views.learn.work import Task, work_on
from gd_view.picture import Picture
from gd_view.wording.symbols import explained


@view("lessons", "", "Lessons", 1, scope=ignoring(EVERYTHING))
def lessons(lab: Lab) -> None:
    with st.container():
        try:
            scenes = scenes_of(state.settings().lesson)
        except DataError as error:
            text.notice(f"The link's lesson cannot be shown. {error}")
            scenes = ()
        if scenes is built_in() and state.settings().recap:
            _pause_the_room()
            course.show_recap()
            _keep_the_focus()
        elif scenes:
            show_scene(lab, scenes)
    if scenes is built_in() and not state.settings().present:
        course.show_contents()
        keep_in_the_browser(set(course.places_of(scenes)))
    if state.settings().lesson and not (state.settings().present or st.context.is_embedded):
        st.button(
            "Show the lab's lessons",
            "show_built_in",
            on_click=show_lesson,
            args=(None,),
            type="tertiary",
        )


def show_scene(lab: Lab, scenes: tuple[Scene, ...]) -> None:
    places = course.places_of(scenes)
    with st.container():  # so that a notice does not move the player
        if (number := state.settings().scene) not in places:
            text.notice(ignored("scene", number, f"from 1 to {len(places)}"))
            state.change(scene=(number := 1))
    place, is_revealed = places[number], state.settings().reveal
    scene, slot, is_ours = scenes[place], slot_at(scenes, place), scenes is built_in()
    is_on_a_wall, ready, task, wall, answered = state.settings().present, None, None, None, None
    room = room_taught()
    words, charts = (
        st.columns([3, 7], gap="medium") if is_on_a_wall else st.columns([1, 2], gap="large")
    )
    with words:
        with st.container(key="lesson"):
            told = f"{place + 1} of {len(scenes)}"
            text.aside(
                f"Lesson {told} · {course.chapter_at(place)}" if is_ours else f"Question {told}"
            )
            try:
                ready = _prepared(lab, scene)
                # What she did in a rehearsal must not stand on the wall before the class.
                task = _task(slot._replace(lesson=room.code) if room else slot, ready)
                if room:
                    wall = wall_for(room, as_asked(slot), is_revealed)
                    answered = ask_a_room(wall, ready, is_revealed)
                else:
                    answered = ask_a_reader(slot, ready, task, is_revealed)
                if is_revealed or not is_ours:  # ours explain a formula by its picture
                    _formula(scene)
            except (DataError, Refused) as error:
                _pause_the_room()
                text.notice(
                    f"Scene {number}, link: {error}" if isinstance(error, DataError) else str(error)
                )
        work_on(slot).was_revealed |= is_revealed
        is_done = task.is_done if task else slot in guesses()
        if is_done and is_ours:
            ticks().add(course.order_of(scenes)[place])
        show_buttons(scenes, place, wall, task, is_done, can_explore=bool(ready))
        _keep_the_focus()
    if ready:
        with charts:
            if task and not is_revealed and not (wall and _would_answer_for(wall)):
                task.show_board()
            else:
                if isinstance(task, FillTask) and is_revealed:
                    task.show_table(is_solved=True)
                _charts(scene, ready, answered, is_revealed)


def _would_answer_for(wall: Wall) -> bool:
    """Whether the task, done on the wall, would give away what the phones are asked."""
    return bool(wall.poll.scene.ask) or wall.poll.scene.hand in RATES


def _task(slot: Slot, ready: Prepared) -> Task | None:
    match slot.scene.kind:
        case "goal":
            return GoalTask(slot, ready)
        case "fill":
            return FillTask(slot, ready)
        case "code":
            return (BugTask if slot.scene.bugs else BuildTask)(slot, ready)
    return None


def _formula(scene: Scene) -> None:
    if scene.formula:
        st.latex(scene.formula, width="content")
    with presenting.notes():
        meanings = explained(scene.symbols)
        text.aside("; ".join(f"{symbol} — {meaning}" for symbol, meaning in meanings))


def _keep_the_focus() -> None:
    static_files.component("lesson_focus")(key="lesson_focus")


def _pause_the_room() -> None:
    if room := room_taught():
        room.pause()


def _starts() -> dict[Scene, Start]:
    starts: dict[Scene, Start] = st.session_state.setdefault("starts by hand", {})
    return starts


def _prepared(lab: Lab, scene: Scene) -> Prepared:
    if (start := _starts().get(scene)) or state.settings().lesson == MINE:
        return lab.visit.remember("view", (scene, start), lambda: prepare(scene, start))
    # The scene is the key, so a scene from a link is shared only by those who hold that link.
    return shared_results.get(("scene", scene), lambda: prepare(scene))


def _charts(scene: Scene, ready: Prepared, answered: Picture | None, is_revealed: bool) -> None:
    def start_at(handle: str, first: float, second: float) -> None:
        _starts()[scene] = picked(scene, _starts().get(scene), handle, (first, second))

    show, caption = (
        (ready.after, ready.caption) if is_revealed else (ready.before, ready.data_caption)
    )
    if answered:
        show, caption = answered.show, f"{ready.data_caption} {answered.sentence}"
    play(show, caption, page_keys=False, on_pick=start_at if scene.by_hand or scene.hand else None)
