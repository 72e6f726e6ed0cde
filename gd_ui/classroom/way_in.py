"""The address that a class is given: the one she chose, the one she uses, or the lab's guess."""

from dataclasses import dataclass
from typing import cast
from urllib.parse import urlsplit

import streamlit as st

from gd_core import DataError
from gd_ui import addresses
from gd_ui.classroom.typed_address import read_address, root_of
from gd_ui.layout import text

_ALONE = (
    "Phones cannot reach this address: the lab listens on your own computer alone. Start it with "
    "“gd-lab --server.address=0.0.0.0” on the hall's network, or host it."
)
_OFFLINE = (
    "Phones cannot reach this address, and the lab finds no other. Join the hall's network, or "
    "type your computer's under “Another address”."
)
_INSIDE = (
    "The lab runs in a container or a virtual machine, and cannot see your computer's address. "
    "Find it in your network settings, and type it under “Another address”."
)


@dataclass(frozen=True)
class WayIn:
    root: str
    fault: str = ""  # why no other machine can reach it; whether one can, only a phone shows
    is_guess: bool = False


def own_root() -> str:
    """As her address bar has it."""
    return root_of(st.context.url or addresses.local())


def served_root() -> str:
    """Where her browser found the lab's routes. A host that frames the lab adds a prefix."""
    return str(st.session_state.get("probed root") or own_root())


def is_local(root: str) -> bool:
    return addresses.is_own_machine(urlsplit(root).hostname or "")


def chosen_root() -> str:
    """A room keeps it, so that it lasts over a reload."""
    room = st.session_state.get("room")
    return cast(str, room.address if room else st.session_state.get("class address", ""))


def way_in(own: str) -> WayIn:
    if chosen := chosen_root():
        return WayIn(chosen, _ALONE if addresses.is_unheard(chosen) else "")
    if not is_local(own):
        return WayIn(own)
    if _is_forwarded():
        return WayIn(own, _INSIDE)
    if found := addresses.on_the_network():
        return WayIn(next(iter(found)), is_guess=True)
    return WayIn(own, _ALONE if addresses.listens_alone() else _OFFLINE)


def choose_address(own: str, is_open: bool = False) -> None:
    held = st.session_state
    with st.expander("Another address", expanded=is_open):
        if len(found := _on_offer(own)) > 1:
            held["found address"] = root if (root := way_in(own).root) in found else None
            st.selectbox(
                "This computer's addresses",
                list(found),
                key="found address",
                format_func=lambda url: f"{urlsplit(url).hostname} ({found[url]})",
                on_change=lambda: _choose(held["found address"] or ""),
            )
        held.setdefault("typed address", chosen_root())
        st.text_input(
            "The address for phones",
            key="typed address",
            placeholder="Such as 192.168.1.20",
            on_change=_take_typed,
            args=[own],
        )
        if refusal := held.pop("address refusal", ""):
            text.notice(refusal)
    if chosen_root() and is_local(own) and addresses.listens_alone() and not way_in(own).fault:
        text.notice("The lab listens on your own computer alone, so this address needs a proxy.")


def _take_typed(own: str) -> None:
    """An empty box leaves the address to the lab again."""
    typed = st.session_state["typed address"].strip()
    try:
        _choose(typed and read_address(typed, own))
    except DataError as error:
        st.session_state["address refusal"] = str(error)


def _choose(root: str) -> None:
    st.session_state["class address"] = st.session_state["typed address"] = root
    if room := st.session_state.get("room"):
        room.address = root


def _on_offer(own: str) -> dict[str, str]:
    """A host's inner addresses are not shown to its visitors."""
    return addresses.on_the_network() if is_local(own) and not _is_forwarded() else {}


def _is_forwarded() -> bool:
    """She opened localhost, yet comes from another machine: `docker run -p` looks like that."""
    return not addresses.is_own_machine(st.context.ip_address or "")
