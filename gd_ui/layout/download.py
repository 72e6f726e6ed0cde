"""A button for a file that is made only when it is pressed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gd_core import DataError
from gd_ui import streamlit_internals
from gd_ui.layout import text
from gd_ui.resources import heavy_jobs
from gd_ui.session import state

_TYPES = {"html": "text/html", "csv": "text/csv", "py": "text/x-python", "toml": "text/plain"}


def offer_download(
    label: str, name: str, make: Callable[[], str | bytes], megabytes: float = 0, **more: Any
) -> None:
    """`megabytes` is the memory that making it takes. It is made outside the visitor's session."""
    refusal, session = heavy_jobs.why_no_room(megabytes), streamlit_internals.session_id()
    late_notices = state.visit().late_notices

    def made() -> str | bytes:
        try:
            return heavy_jobs.through_the_gate(make, megabytes)
        except DataError as error:  # Streamlit itself says only that it failed
            late_notices.append(f"{name} was not made. {error}")
            if session:
                streamlit_internals.rerun_from_outside(session)
            raise

    st.download_button(
        label,
        made,
        name,
        _TYPES[name.rpartition(".")[2]],
        on_click="ignore",
        disabled=bool(refusal),
        **more,
    )
    if refusal:
        text.aside(refusal)
