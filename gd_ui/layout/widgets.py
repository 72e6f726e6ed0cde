"""Widgets that show a setting and change it. The settings are the truth; widgets only mirror it."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import streamlit as st

from gd_core.phrases import quoted
from gd_ui.resources.gate import FULL
from gd_ui.resources.uploads import NO_ROOM
from gd_ui.resources.visit import File
from gd_ui.session import state
from gd_ui.session.settings import DEFAULTS, as_text, parse
from gd_ui.streamlit_internals import discard_uploaded_file

Apply = Callable[[Any], None]


def bound(name: str, shown: Any, apply: Apply | None = None, key: str = "") -> dict[str, Any]:
    """The `key` and `on_change` of a widget that shows `shown`."""
    key = key or name
    st.session_state[key] = shown

    def changed() -> None:
        value = st.session_state[key]
        if apply:
            apply(value)
        else:
            state.change(**{name: value})

    return {"key": key, "on_change": changed}


def choice(
    label: str, name: str, options: Mapping[Any, str], apply: Apply | None = None, **more: Any
) -> None:
    binding = bound(name, getattr(state.settings(), name), apply, more.pop("key", ""))
    st.selectbox(label, list(options), format_func=options.__getitem__, **binding, **more)


def toggle(label: str, name: str, **more: Any) -> None:
    st.toggle(label, **bound(name, getattr(state.settings(), name)), **more)


def integer(label: str, name: str, low: int, high: int, **more: Any) -> None:
    binding = bound(name, getattr(state.settings(), name), key=more.pop("key", ""))
    st.number_input(label, low, high, step=1, **binding, **more)


def typed(
    label: str, name: str, shown: Any = None, change: Apply | None = None, **more: Any
) -> None:
    """A text box, so that 9.9e-7 can be typed exactly. Emptying it restores the default."""

    def apply(text: str) -> None:
        try:
            value = parse(name, text.strip()) if text.strip() else getattr(DEFAULTS, name, None)
        except ValueError as expected:
            state.notify(f"{label}: {quoted(text)} was not used. It must be {expected}.")
        else:
            change(value) if change else state.change(**{name: value})

    value = getattr(state.settings(), name) if shown is None else shown
    text = "" if value is None else as_text(value)
    text = text.replace(",", ", ") if isinstance(value, tuple) else text
    st.text_input(label, **bound(name, text, apply, more.pop("key", "")), **more)


def switch(label: str, name: str, options: Mapping[Any, str], apply: Apply | None = None) -> str:
    """A row of buttons, one of them always down. Returns the chosen value."""
    chosen = getattr(state.settings(), name) or ""
    chosen = chosen if chosen in options else next(iter(options))
    st.segmented_control(
        label,
        list(options),
        required=True,
        wrap=True,
        format_func=options.__getitem__,
        label_visibility="collapsed",
        **bound(name, chosen, apply),
    )
    return str(chosen)


@contextmanager
def fold(title: str, key: str, is_open: bool = False) -> Iterator[bool]:
    """Gives whether it is open. Each widget that is left undrawn makes every click quicker."""
    with (expander := st.expander(title, is_open, key=key, on_change="rerun")):
        yield bool(expander.open)


@contextmanager
def menu(title: str, key: str) -> Iterator[bool]:
    """As `fold`. A widget in a closed popover would miss changes, and then send its old value."""
    with (popover := st.popover(title, key=key, on_change="rerun")):
        yield bool(popover.open)


def uploader(label: str, name: str, **more: Any) -> None:
    st.file_uploader(label, key=_uploader_key(name), **more)


def take_file(name: str) -> File | None:
    """The name and content of a file that has just arrived in this uploader.

    A fresh, empty one takes over: Streamlit would copy the file on every rerun, and drop it
    as soon as the uploader is out of view.
    """
    file = st.session_state.get(_uploader_key(name))
    if file is None:
        return None
    st.session_state[f"{name} count"] = st.session_state.get(f"{name} count", 0) + 1
    if not hasattr(file, "getvalue"):  # it was sent to a session that is gone
        return None
    discard_uploaded_file(file.file_id)
    if (content := file.getvalue()) == NO_ROOM:
        state.notify(f"{quoted(file.name)} was not loaded. {FULL}")
        return None
    return File(file.name, content)


def _uploader_key(name: str) -> str:
    return f"{name}_{st.session_state.get(f'{name} count', 0)}"
