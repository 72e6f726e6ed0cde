"""What one visitor's session holds. Nothing here is shared between visitors."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from typing import Any, TypeVar, cast

import streamlit as st

from gd_core import DataError
from gd_ui.settings import DEFAULTS, Settings, from_link, to_link

T = TypeVar("T")


def settings() -> Settings:
    return cast(Settings, st.session_state.get("settings", DEFAULTS))


def change(**changes: Any) -> None:
    st.session_state["settings"] = replace(settings(), **changes)


def notify(message: str) -> None:
    """Show a notice above the page until the visitor's next action."""
    st.session_state.setdefault("notices", []).append(message)


def take_notices() -> list[str]:
    return list(dict.fromkeys(st.session_state.pop("notices", [])))


def read_link() -> None:
    """On arrival the link sets the settings. From then on the settings write the link."""
    if "settings" not in st.session_state:
        st.session_state["settings"], notices = from_link(_address_bar())
        for notice in notices:
            notify(notice)


def write_link(shown: Settings) -> None:
    link = to_link(shown)
    if link != _address_bar():
        st.query_params.from_dict(link)


def remember(slot: str, key: Hashable, build: Callable[[], T]) -> T:
    """The slot's value, built anew only when `key` changes.

    One value a slot bounds a visitor's memory. A refusal is remembered too, as it can be as slow.
    """
    memory: dict[str, tuple[Hashable, Any]] = st.session_state.setdefault("memory", {})
    if slot not in memory or memory[slot][0] != key:
        memory.pop(slot, None)
        try:
            memory[slot] = key, build()
        except DataError as error:
            memory[slot] = key, DataError(str(error))
    value = memory[slot][1]
    if isinstance(value, DataError):
        raise DataError(str(value))
    return cast(T, value)


def forget_all() -> None:
    """Let go of everything derived from a table that is no longer in use."""
    st.session_state.pop("memory", None)


def _address_bar() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}
