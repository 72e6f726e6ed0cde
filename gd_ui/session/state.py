"""What one visitor's session holds. Nothing here is shared between visitors."""

from typing import Any, cast

import streamlit as st

from gd_ui.resources.visit import Visit
from gd_ui.session.settings import Settings
from gd_ui.session.workspace import Workspace


def workspace() -> Workspace:
    return cast(Workspace, st.session_state["workspace"])


def settings() -> Settings:
    """Those of the page on show."""
    return workspace().settings


def change(**changes: Any) -> None:
    """Each goes to its owner."""
    workspace().change(**changes)


def go_to(page: str, **changes: Any) -> None:
    """Switch page from a callback, where Streamlit's own call does nothing. `changes` act there."""
    st.session_state["go_to"] = workspace().page = page
    change(**changes)


def notify(message: str) -> None:
    """Show a notice above the page until the visitor's next action."""
    st.session_state.setdefault("notices", []).append(message)


def has_notices() -> bool:
    return bool(st.session_state.get("notices"))


def take_notices() -> list[str]:
    late, visit().late_notices[:] = list(visit().late_notices), []
    return list(dict.fromkeys([*st.session_state.pop("notices", []), *late]))


def visit() -> Visit:
    return cast(Visit, st.session_state.setdefault("visit", Visit()))
