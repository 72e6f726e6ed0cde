"""Her ticks and her place in the course. Her browser keeps them, by the lessons' link numbers."""

import streamlit as st

from gd_ui import static_files
from gd_ui.session import state

VERSION = 1


def ticks() -> set[int]:
    done: set[int] = st.session_state.setdefault("ticks", set())
    return done


def keep_in_the_browser(known: set[int]) -> None:
    """`known` are the numbers that there are. Not on a wall or in a frame, which are no one's."""
    settings = state.settings()
    if settings.present or st.context.is_embedded:
        return
    # A link that names a lesson, even the first, is followed.
    page, link = st.session_state.get("arrived at"), st.session_state.get("arrived by")
    may_move = not (page == "lessons" and link) and (settings.scene, settings.reveal) == (1, False)

    def found() -> None:
        match st.session_state["course_progress"].get("found"):
            case {"version": 1, "done": list(done), "at": int(at)}:
                ticks().update(number for number in known if number in done)
                if may_move and at in known and "has progress" not in st.session_state:
                    state.change(scene=at)
        st.session_state["has progress"] = True

    data = {
        "kept": {"version": VERSION, "done": sorted(ticks()), "at": settings.scene},
        "hasAsked": "has progress" in st.session_state,
    }
    component = static_files.component("course_progress")
    component(key="course_progress", data=data, on_found_change=found)
