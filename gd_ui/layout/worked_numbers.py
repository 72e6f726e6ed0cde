"""An iteration's numbers as a Streamlit component. Pointing at them happens in the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gd_ui import static_files
from gd_view.worked.steps import Beat


def show_sheet(
    sheet: dict[str, Any], key: str, on_stage: Callable[[int], None] | None = None
) -> None:
    """`on_stage` gets the stage of a step that was pressed."""

    def pressed() -> None:
        stage = st.session_state[key].get("stage")
        if on_stage and isinstance(stage, int) and Beat.START <= stage <= Beat.REPEAT:
            on_stage(stage)

    static_files.component("worked")(key=key, data=sheet, on_stage_change=pressed)
