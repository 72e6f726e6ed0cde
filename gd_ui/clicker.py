"""PageDown and PageUp, which a presenter's clicker sends, press the page's Next and Back."""

from pathlib import Path

import streamlit as st

_SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def clicker() -> None:
    """For a page whose two buttons have the keys "next" and "back"."""
    st.components.v2.component("gd_clicker", js=_SCRIPT, isolate_styles=False)(key="clicker")
