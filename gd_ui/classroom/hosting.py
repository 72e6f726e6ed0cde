"""Opening, keeping and ending a room. Only the session that holds it, or its key, controls it."""

from html import escape
from typing import cast
from urllib.parse import urlsplit

import streamlit as st

from gd_ui import addresses, static_files
from gd_ui.classroom.counts import counts_of
from gd_ui.classroom.room import ROOMS, Refused, Room
from gd_ui.layout import text
from gd_ui.layout.qr_code import show_qr_code
from gd_ui.lessons.own_lesson import own_scenes
from gd_ui.session import state

_UNSERVED = (
    "This host does not pass the phones' requests on to the lab, so no one could join. Start the "
    "lab with “streamlit run app.py” or from its Docker image, or share a question as a link."
)
_ALONE = (
    "Phones cannot reach this address, which is your own computer's. Start the lab with "
    "“gd-lab --server.address=0.0.0.0” on the hall's network, or host it."
)


def own_room() -> Room | None:
    room = cast(Room | None, st.session_state.get("room"))
    if room and room.is_over:
        del st.session_state["room"]
        st.session_state["counts"] = counts_of(room)
        kept = " Its counts can still be downloaded, under “Open a room”."
        state.notify(f"The room is over.{kept if st.session_state['counts'] else ''}")
        return None
    return room


def room_button() -> None:
    """For the top bar of the lessons. Outside Present it shows only a room that is open."""
    room, is_presenting = own_room(), state.settings().present
    if room or is_presenting:
        label = spaced(room.code) if room else "Open a room"
        st.button(label, "room_button", type="tertiary", on_click=_invite)
    if (refusal := st.session_state.pop("is inviting", None)) is not None:
        _invitation(refusal)
    kept = {
        "key": room and room.key,
        "isDone": "counts" in st.session_state,
        "probes": is_presenting,
    }
    with st.container(key="room_key"):
        static_files.component("room_key")(
            key="room key", data=kept, on_resume_change=_resume, on_unserved_change=_note_unserved
        )


def spaced(code: str) -> str:
    return "-".join(code[first : first + 3] for first in range(0, len(code), 3))


def join_address() -> tuple[str, bool]:
    """Where phones type the code, and whether it can be reached from another machine."""
    here = (st.context.url or "http://localhost:8501/lessons").partition("?")[0]
    root = here.rstrip("/").rpartition("/")[0]
    if not addresses.is_own_machine(urlsplit(here).hostname or ""):
        return f"{root}/join", True
    return f"{next(iter(found := addresses.on_the_network()), root)}/join", bool(found)


def _invite() -> None:
    """The counts of a room that is over are offered before a new one takes their place."""
    refusal = _UNSERVED if st.session_state.get("is unserved") else ""
    if not (refusal or own_room() or st.session_state.get("counts")):
        refusal = _open()
    st.session_state["is inviting"] = refusal


def _open() -> str:
    try:
        st.session_state["room"] = ROOMS.open()
    except Refused as refusal:
        return str(refusal)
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


def _note_unserved() -> None:
    if st.session_state["room key"].get("unserved"):
        st.session_state["is unserved"] = True


@st.dialog("Answer on your phone", width="medium")
def _invitation(refusal: str) -> None:
    if refusal:
        text.notice(refusal)
    elif room := own_room():
        address, is_reachable = join_address()
        if not is_reachable:
            text.notice(_ALONE)
        show_qr_code(f"{address}/{room.code}")
        typed = escape(address.partition("://")[2])
        st.html(f'<p class="gd-invitation">{typed}<br><b>{spaced(room.code)}</b></p>')
        with st.container(horizontal=True, horizontal_alignment="center"):
            st.download_button(
                "Download the counts",
                lambda: counts_of(room),
                "counts.csv",
                "text/csv",
                on_click="ignore",
            )
            if st.button("End the room", "end_room"):
                room.is_ended = True
                st.rerun()
    else:
        counts = st.session_state.get("counts", b"")
        st.download_button(
            "Download the last room's counts", counts, "counts.csv", "text/csv", on_click="ignore"
        )
        if st.button("Open a new room", "new_room", type="primary"):
            if refusal := _open():
                text.notice(refusal)
            else:
                st.session_state["is inviting"] = ""
                st.rerun()
