"""The player as a Streamlit component."""

from collections.abc import Callable

import streamlit as st
from streamlit.components.v1 import declare_component

from gd_ui import state
from gd_ui.charts.figure import Json
from gd_ui.charts.show import Show
from gd_ui.player import assets


def play(
    show: Show | Json,
    key: str = "player",
    *,
    height: int | None = None,
    page_keys: bool = True,
    on_pick: Callable[[float, float], None] | None = None,
) -> None:
    """The charts take the height that the window has left, up to `height` pixels."""
    # Declared on every run: both registries belong to the running server, not to this module.
    files = declare_component("plotly", path=assets.plotly_folder())
    player = st.components.v2.component(
        "gd_player", js=assets.script("streamlit.js"), css=assets.styles(), isolate_styles=False
    )

    def picked() -> None:
        match st.session_state[key].get("pick"):
            case [int() | float() as x, int() | float() as y] if on_pick:
                on_pick(x, y)

    data = {
        "show": show.to_json() if isinstance(show, Show) else show,
        "plotly": f"component/{files.name}/plotly.min.js",
        "height": height,
        "pageKeys": page_keys,
        "large": state.settings().present,
    }
    player(key=key, data=data, on_pick_change=picked)
