"""A button for a file that is made only when it is pressed."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gd_ui.layout import text
from gd_ui.resources import heavy_jobs

_TYPES = {"html": "text/html", "csv": "text/csv", "py": "text/x-python", "toml": "text/plain"}


def offer_download(
    label: str, name: str, make: Callable[[], str | bytes], megabytes: float = 0, **more: Any
) -> None:
    """`megabytes` is the memory that making it takes. It is made outside the visitor's session.

    A refusal at the press can only say that it failed, so what is known now is said now.
    """
    refusal = heavy_jobs.why_no_room(megabytes)
    st.download_button(
        label,
        heavy_jobs.through_the_gate(make, megabytes),
        name,
        _TYPES[name.rpartition(".")[2]],
        on_click="ignore",
        disabled=bool(refusal),
        **more,
    )
    if refusal:
        text.aside(refusal)
