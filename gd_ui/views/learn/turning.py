"""Back and Next through a lesson, for a reader and for a room."""

from contextlib import suppress

import streamlit as st

from gd_core import DataError
from gd_ui.classroom.hosting import own_room
from gd_ui.classroom.room import Room
from gd_ui.classroom.wall import Wall, ask_again
from gd_ui.lessons.exploring import explore
from gd_ui.lessons.fallback import for_a_room
from gd_ui.lessons.lesson_file import built_in
from gd_ui.lessons.scene import Scene, Slot, slot_of
from gd_ui.session import state
from gd_ui.views.learn import course
from gd_ui.views.learn.question import guesses
from gd_ui.views.learn.work import Task, work_on


def slot_at(scenes: tuple[Scene, ...], place: int) -> Slot:
    return slot_of(scenes, place + 1, state.settings().lesson)


def as_asked(slot: Slot) -> Slot:
    """As a room is asked it."""
    with suppress(DataError):  # the scene's own page says what is wrong
        return slot._replace(scene=for_a_room(slot.scene))
    return slot


def room_taught() -> Room | None:
    """The editor's preview is no part of the class, so the phones stay where they were."""
    return own_room() if state.workspace().page == "lessons" else None


def show_buttons(
    scenes: tuple[Scene, ...],
    place: int,
    wall: Wall | None,
    task: Task | None,
    is_done: bool,
    can_explore: bool,
) -> None:
    settings, is_ours = state.settings(), scenes is built_in()
    is_revealed, is_led = settings.reveal, bool(wall) or settings.present
    is_first = place == 0 and not is_revealed and not (wall and wall.can_step_back)
    if is_revealed or (is_done and not wall):
        onward = "Next"
    else:
        onward = "Close the vote" if wall and wall.is_voting else "Reveal"
    with st.container(horizontal=True, vertical_alignment="center", key="turning"):
        st.button("Back", key="back", on_click=_turn, args=(scenes, -1, wall), disabled=is_first)
        st.button(
            onward,
            key="next",
            on_click=_turn,
            args=(scenes, 1, wall),
            disabled=is_revealed and place == len(scenes) - 1 and not is_ours,
            # A reader's main business is to try.
            type="primary" if is_revealed or is_done or is_led else "tertiary",
        )
        if wall and wall.asked.is_closed and wall.asked.answers:
            st.button("Ask again", key="ask_again", on_click=ask_again, args=(wall.room, wall.slot))
        elif task and not is_revealed and (work := work_on(task.slot)).is_begun:
            st.button("Start again", "start_again", type="tertiary", on_click=work.start_again)
        elif not (can_explore and is_revealed) or st.context.is_embedded:
            return
        elif is_ours and settings.scene in course.READY_FOR_PRACTICE:
            course.offer_practice("tertiary")
        else:
            scene = scenes[place]
            st.button(
                "Explore from here", "explore", type="tertiary", on_click=explore, args=[scene]
            )


def _turn(scenes: tuple[Scene, ...], by: int, wall: Wall | None = None) -> None:
    if wall and by > 0 and wall.bars_come_next:
        wall.room.close(wall.asked)
        return
    if wall and by < 0 and wall.can_step_back:
        wall.step_back()
        return
    settings = state.settings()
    turn = 2 * course.places_of(scenes).get(settings.scene, len(scenes) - 1) + settings.reveal + by
    place, is_revealed = divmod(min(max(turn, 0), 2 * len(scenes) - 1), 2)
    is_past = turn == 2 * len(scenes) and scenes is built_in()
    # Going back must not show an answer that the room, or the reader, has not yet seen.
    room, slot = room_taught(), slot_at(scenes, place)
    rounds = room.rounds_so_far(as_asked(slot)) if room else []
    was_seen = bool(rounds and rounds[-1].was_revealed) if room else work_on(slot).was_revealed
    is_unasked = by < 0 and not was_seen
    number = course.order_of(scenes)[place]
    state.change(scene=number, reveal=bool(is_revealed) and not is_unasked, recap=is_past)
    if not is_revealed:
        guesses().pop(slot, None)
