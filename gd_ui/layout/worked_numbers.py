"""An iteration's numbers as a Streamlit component. Pointing at them happens in the browser."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gd_core import Problem
from gd_core.teaching.worked import WorkedStep
from gd_ui import static_files
from gd_view.worked.notation import Notation
from gd_view.worked.numbers import numbers_sheet
from gd_view.worked.steps import Beat


def show_numbers(
    problem: Problem,
    step: WorkedStep,
    upto: str,
    key: str,
    symbol: str = "beta",
    decimals: int = 4,
) -> None:
    """The numbers alone, as far as "start", "predict", "errors", "gradient" or "update"."""
    hers = Notation(problem, symbol, decimals)
    show_sheet(numbers_sheet(hers, step, Beat[upto.upper()], with_blanks=False), key)


def show_sheet(
    sheet: dict[str, Any], key: str, on_stage: Callable[[int], None] | None = None
) -> None:
    """`on_stage` gets the stage of a step that was pressed."""

    def pressed() -> None:
        stage = st.session_state[key].get("stage")
        if on_stage and isinstance(stage, int) and Beat.START <= stage <= Beat.REPEAT:
            on_stage(stage)

    static_files.component("worked")(key=key, data=sheet, on_stage_change=pressed)
