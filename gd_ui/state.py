"""What one visitor's session holds. Nothing here is shared between visitors."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar, cast

import streamlit as st

from gd_core import DataError
from gd_ui.settings import DEFAULTS, Settings, from_link, to_link

T = TypeVar("T")
MOST_LINKS = 100  # that Back can return to exactly


class ServerFull(DataError):
    """A refusal that may not hold a moment later."""


def settings() -> Settings:
    return cast(Settings, st.session_state.get("settings", DEFAULTS))


def change(**changes: Any) -> None:
    st.session_state["settings"] = replace(settings(), **changes)


def go_to(page: str) -> None:
    """Switch page from a callback, where Streamlit's own call does nothing."""
    st.session_state["go_to"] = page


def notify(message: str) -> None:
    """Show a notice above the page until the visitor's next action."""
    st.session_state.setdefault("notices", []).append(message)


def take_notices() -> list[str]:
    return list(dict.fromkeys(st.session_state.pop("notices", [])))


def read_link() -> None:
    """Take the settings from the address bar on arrival, and after the browser's Back."""
    link = _address_bar()
    written, written_for = st.session_state.get("written", (None, None))
    # A page switch empties the address bar, and a widget's change comes with an outdated one.
    went_back = link and link != written and settings() == written_for
    if "settings" not in st.session_state or went_back:
        linked, notices = from_link(link)
        for notice in notices:
            notify(notice)
        # A link spells α out and leaves a typed table out, though she may have chosen otherwise.
        earlier = st.session_state.get("links", {}).get(repr(link), linked)
        table = (linked if linked.data == "typed" or not went_back else settings()).table
        st.session_state["settings"] = replace(earlier, table=table)
    st.session_state["went_back"] = went_back


def write_link(shown: Settings) -> None:
    # Rewriting an address that Back has just restored would trap the visitor on it.
    if to_link(shown) != _address_bar() and not st.session_state["went_back"]:
        st.query_params.from_dict(to_link(shown))
    link = _address_bar()
    st.session_state["written"] = link, settings()
    links = st.session_state.setdefault("links", {})
    links[repr(link)] = settings()
    if len(links) > MOST_LINKS:
        del links[next(iter(links))]


def belongings() -> dict[str, Any]:
    """All of a visitor's that can be large, in one place so that it can be let go."""
    return cast(dict[str, Any], st.session_state.setdefault("belongings", {}))


def remember(slot: str, key: Hashable, build: Callable[[], T]) -> T:
    """The slot's value, built anew only when `key` changes.

    One value a slot bounds a visitor's memory. A refusal is remembered too, as it can be as slow.
    """
    memory: dict[str, tuple[Hashable, Any]] = belongings().setdefault("memory", {})
    if slot not in memory or memory[slot][0] != key:
        memory.pop(slot, None)
        try:
            memory[slot] = key, build()
        except ServerFull:
            raise
        except DataError as error:
            memory[slot] = key, DataError(str(error))
    value = memory[slot][1]
    if isinstance(value, DataError):
        raise DataError(str(value))
    return cast(T, value)


def keep(slot: str, key: Hashable, value: object) -> None:
    """Put a value that is already made where `remember` will find it."""
    belongings().setdefault("memory", {})[slot] = key, value


def forget_all(but: str) -> None:
    """Let go of everything derived from a table that is no longer in use."""
    memory = belongings().get("memory", {})
    belongings()["memory"] = {slot: kept for slot, kept in memory.items() if slot == but}


def _address_bar() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
