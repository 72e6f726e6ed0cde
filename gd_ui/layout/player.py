"""The player as a Streamlit component."""

from collections.abc import Callable
from pathlib import Path

import streamlit as st

from gd_ui import streamlit_internals
from gd_ui.layout import text
from gd_ui.session import state
from gd_view.charts.figure import Json
from gd_view.charts.show import Show
from gd_view.picture import Picture
from gd_view.player import assets, plotly_internals


def play(
    show: Show | Json,
    key: str = "player",
    *,
    height: int | None = None,
    page_keys: bool = True,
    on_pick: Callable[[str, float, float], None] | None = None,
) -> None:
    """The charts take the height that the window has left, up to `height` pixels."""
    # Declared on every run: the registry belongs to the running server, not to this module.
    player = st.components.v2.component(
        "gd_player",
        js=assets.script(Path(__file__).with_suffix(".js")),
        css=assets.styles(),
        isolate_styles=False,
    )

    def picked() -> None:
        match st.session_state[key].get("pick"):
            case [str() as handle, int() | float() as first, int() | float() as second] if on_pick:
                on_pick(handle, first, second)

    data = {
        "show": show.to_json() if isinstance(show, Show) else show,
        "plotly": streamlit_internals.address_of(plotly_internals.script_file()),
        "selectors": streamlit_internals.SELECTORS,
        "height": height,
        "pageKeys": page_keys,
        "large": state.settings().present,
    }
    player(key=key, data=data, on_pick_change=picked)


def present(picture: Picture) -> None:
    """The charts, then their sentence."""
    play(picture.show)
    text.say(picture.sentence)
    if picture.table:
        text.table(picture.table[0], picture.table[1:], picture.words)
    if picture.small_print.strip():
        text.aside(picture.small_print)
