"""The small examples that two pages open on, for a visitor who has chosen no data."""

from typing import Any

import streamlit as st

from gd_ui.session import state, switching_tables
from gd_ui.session.settings import DEFAULTS, DIALS, Settings

_EXAM: dict[str, Any] = {"data": "typed", "scaling": "none", "alpha": 0.01, "decimals": 6}
_CURVE = {"data": "curve", "features": ("x", *(f"x^{k}" for k in range(2, 10))), "test_share": 0.4}
_LENT: dict[str, dict[str, Any]] = {"step_by_step": _EXAM, "overfitting": _CURVE}
_OF_DATA = ("data", "table", "seed", "target", "features", "scaling", "alpha", "start", *DIALS)


def exam_question() -> None:
    """What an exam usually asks for: a small table, no scaling, zeros and α = 0.01."""
    switching_tables.choose("typed")
    state.change(**_EXAM, test_share=0.0, iteration=1, stage=1)


def lend_on(page: str) -> None:
    """Lends the example on entering its page, and takes it back on leaving if it is untouched."""
    came_from, st.session_state["page"] = st.session_state.get("page"), page
    if came_from == page:
        return
    names, as_lent = st.session_state.pop("lent", ((), None))
    is_linked = "data" in st.query_params
    if as_lent == _choices(state.settings(), "ridge", "test_share") and not is_linked:
        state.change(**{name: getattr(DEFAULTS, name) for name in names})
    settings = state.settings()
    if page in _LENT and not is_linked and _choices(settings) == _choices(DEFAULTS):
        unset = {
            n: v for n, v in _LENT[page].items() if getattr(settings, n) == getattr(DEFAULTS, n)
        }
        state.change(**unset)
        st.session_state["lent"] = list(unset), _choices(state.settings(), "ridge", "test_share")


def _choices(settings: Settings, *more: str) -> list[object]:
    return [getattr(settings, name) for name in (*_OF_DATA, *more)]
