"""A reload starts a new session. The tab's secret key gets the old one's work back."""

import secrets
from copy import copy

import streamlit as st

from gd_ui import static_files, streamlit_internals
from gd_ui.links import address_bar
from gd_ui.resources.absent_visitors import session_with

# What she has made or typed. All else in a session follows from these and the link.
_WORK = {
    *("workspace", "visit", "links"),
    *(
        "own scenes",
        "replaced scenes",
        "guesses",
        "work",
        "ticks",
        "class address",
        "starts by hand",
        "room",
        "counts",
    ),
    *("pasted", "grid", "set_name", "class_list", "entered"),
}
_BOXES = "attempt ", "column "  # of Practice, and of a class's answers


def tab_key() -> str:
    return str(st.session_state.setdefault("tab key", secrets.token_urlsafe(24)))


def keep_key_in_the_tab() -> None:
    """Not in a course page, whose frames all share one tab."""
    if not st.context.is_embedded:
        data = {"key": tab_key(), "hasAsked": "has resumed" in st.session_state}
        with st.container(key="tab_key"):
            static_files.component("tab_key")(key="resuming", data=data, on_resume_change=_resume)


def _resume() -> None:
    key = st.session_state["resuming"].get("resume")
    if not isinstance(key, str) or "has resumed" in st.session_state:
        return
    st.session_state["has resumed"] = True
    if (session := session_with(key)) and (earlier := streamlit_internals.state_of(session)):
        for name, value in earlier.items():
            if name in _WORK or name.startswith(_BOXES):
                st.session_state[name] = value if name == "room" else copy(value)
        address_bar.arrive_again()
