"""An open room's dialog: the way in, who has come, the door and the end."""

from html import escape

import streamlit as st

from gd_core.phrases import counted
from gd_ui.classroom.counts import counts_of
from gd_ui.classroom.room import Room
from gd_ui.classroom.way_in import WayIn, choose_address, served_root, way_in
from gd_ui.layout import text
from gd_ui.layout.download import offer_download
from gd_ui.layout.qr_code import show_qr_code


def spaced(code: str) -> str:
    return "-".join(code[first : first + 3] for first in range(0, len(code), 3))


def to_type(way: WayIn) -> str:
    """A phone that is given no scheme finds https by itself only on the usual port."""
    is_plain = way.root.startswith("http://") or way.root.count(":") == 1
    return f"{way.root.partition('://')[2] if is_plain else way.root}/join"


def show_invitation(room: Room) -> None:
    way = way_in(served_root())
    picture, words = st.columns(2, gap="medium", vertical_alignment="center")
    with picture:
        if way.fault:
            text.notice(way.fault)
        else:
            show_qr_code(f"{way.root}/join/{room.code}")
    with words:
        address = "" if way.fault else escape(to_type(way))
        st.html(f'<p class="gd-invitation">{address}<b>{spaced(room.code)}</b></p>')
        _show_who_has_come(room, way)
        with st.container():
            (_ask_before_ending if st.session_state.get("is ending") else _show_buttons)(room)
        choose_address(served_root(), is_open=bool(way.fault))


@st.fragment(run_every=1)
def _show_who_has_come(room: Room, way: WayIn) -> None:
    if room.is_over:
        st.rerun()
    count = len(room.present())
    told = f"{counted(count, 'phone')} {'is' if count == 1 else 'are'} in."
    door = " The door is closed." if room.is_door_closed else ""
    text.say(f"{told if count else 'No phone is in.'}{door}", "count")
    if not (room.phones or way.fault or door):
        guess = "This address is the lab's guess. " if way.is_guess else ""
        text.aside(f"{guess}Scan the code with your own phone to try it.")


def _show_buttons(room: Room) -> None:
    with st.container(horizontal=True):
        st.button(
            "Open the door" if room.is_door_closed else "Close the door",
            "door",
            on_click=setattr,
            args=[room, "is_door_closed", not room.is_door_closed],
        )
        offer_download("Download the counts", "counts.csv", lambda: counts_of(room))
        st.button("End the room", "end_room", on_click=_ask, args=[True])


def _ask_before_ending(room: Room) -> None:
    text.notice("End the room for everyone? Its code stops working. You keep the counts.")
    with st.container(horizontal=True):
        st.button("Keep it open", "keep_room", type="primary", on_click=_ask, args=[False])
        if st.button("Yes, end it", "really_end_room"):
            room.is_ended = True
            st.rerun()


def _ask(is_ending: bool) -> None:
    st.session_state["is ending"] = is_ending
