"""Opening, keeping and ending a room. Only the session that holds it, or its key, controls it."""

from typing import cast

import streamlit as st

from gd_ui import static_files, streamlit_internals
from gd_ui.classroom.counts import counts_of
from gd_ui.classroom.invitation import show_invitation, spaced
from gd_ui.classroom.room import Refused, Room
from gd_ui.classroom.rooms import ROOMS
from gd_ui.classroom.typed_address import LONGEST
from gd_ui.classroom.way_in import chosen_root, served_root
from gd_ui.layout import text
from gd_ui.layout.download import offer_download
from gd_ui.lessons.own_lesson import own_scenes
from gd_ui.session import state

_UNSERVED = (
    "This host does not pass the phones' requests on to the lab, so no one could join. Start the "
    "lab with “streamlit run app.py” or from its Docker image, or share a question as a link."
)
_GAVE_WAY = "The server ran out of rooms, and yours gave way to another."


def own_room() -> Room | None:
    room = cast(Room | None, st.session_state.get("room"))
    if room and room.is_over:
        del st.session_state["room"]
        st.session_state["counts"] = counts_of(room)
        st.session_state["class address"] = room.address
        kept = " Its counts can still be downloaded, under “Open a room”."
        why = _GAVE_WAY if room.gave_way else "The room is over."
        state.notify(f"{why}{kept if st.session_state['counts'] else ''}")
        return None
    if room and (session := streamlit_internals.session_id()):
        room.walls.add(session)
    return room


def room_button() -> None:
    """For the top bar of the lessons. Outside Present it shows only a room that is open."""
    room, is_presenting = own_room(), state.settings().present
    if room or is_presenting:
        label = spaced(room.code) if room else "Open a room"
        st.button(label, "room_button", type="tertiary", on_click=_invite)
    if (refusal := st.session_state.pop("is inviting", None)) is not None:
        st.session_state["is ending"] = False
        _invitation(refusal)
    believed = "" if _is_unserved() else served_root()
    kept = {
        "key": room and room.key,
        "isDone": "counts" in st.session_state,
        "root": believed if room or is_presenting else None,
    }
    with st.container(key="room_key"):
        static_files.component("room_key")(
            key="room key", data=kept, on_resume_change=_resume, on_root_change=_note_root
        )


def _is_unserved() -> bool:
    return st.session_state.get("probed root") == ""


def _invite() -> None:
    """The counts of a room that is over are offered before a new one takes their place."""
    refusal = _UNSERVED if _is_unserved() else ""
    if not (refusal or own_room() or st.session_state.get("counts")):
        refusal = _open()
    st.session_state["is inviting"] = refusal
    st.session_state["has invited"] = True


def _open() -> str:
    try:
        room = ROOMS.open(st.context.ip_address)
    except Refused as refusal:
        return str(refusal)
    room.address = chosen_root()
    st.session_state["room"] = room
    st.session_state.pop("counts", None)
    return ""


def _resume() -> None:
    """After a reload, the tab offers its key."""
    if not (key := st.session_state["room key"].get("resume")):
        return
    if room := ROOMS.by_key(key):
        st.session_state["room"] = room
        if not own_scenes():
            own_scenes()[:] = room.lesson or ()
    else:
        st.session_state["counts"] = b""
        state.notify("Your room is over: it ended, or the server was restarted. Open a new one.")


def _note_root() -> None:
    """On a slow line she may have been shown an invitation already, which is then put right."""
    if isinstance(root := st.session_state["room key"].get("root"), str):
        st.session_state["probed root"] = root[:LONGEST]
        if st.session_state.pop("has invited", False):
            st.session_state["is inviting"] = "" if root else _UNSERVED


@st.dialog("Answer on your phone", width="large")
def _invitation(refusal: str) -> None:
    if refusal:
        text.notice(refusal)
    elif room := own_room():
        show_invitation(room)
    else:
        counts = st.session_state.get("counts", b"")
        offer_download("Download the last room's counts", "counts.csv", lambda: counts)
        if st.button("Open a new room", "new_room", type="primary"):
            if refusal := _open():
                text.notice(refusal)
            else:
                st.session_state["is inviting"] = ""
                st.rerun()
