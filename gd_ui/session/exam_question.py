"""The small question that Step by step opens on, for a visitor who has chosen no data."""

from typing import Any

import streamlit as st

from gd_ui.session import state, switching_tables
from gd_ui.session.settings import DEFAULTS, DIALS, Settings

_PAGE = "step_by_step"
_AS_SET: dict[str, Any] = {"scaling": "none", "alpha": 0.01, "decimals": 6, "test_share": 0.0}
_CHOICES = ("data", "table", "seed", "target", "features", "scaling", "alpha", "start", *DIALS)


def exam_question() -> None:
    """What an exam usually asks for: a small table, no scaling, zeros and α = 0.01."""
    switching_tables.choose("typed")
    state.change(**_AS_SET, iteration=1, stage=1)


def lend_on(page: str) -> None:
    """Lends the question on entering the page, and takes it back on leaving if it is untouched."""
    came_from, st.session_state["page"] = st.session_state.get("page"), page
    if came_from == page:
        return
    settings, lent = state.settings(), st.session_state.pop("lent", None)
    if page == _PAGE and "data" not in st.query_params and _choices(settings) == _choices(DEFAULTS):
        decimals = (
            _AS_SET["decimals"] if settings.decimals == DEFAULTS.decimals else settings.decimals
        )
        state.change(data="typed", **_AS_SET | {"decimals": decimals})
        st.session_state["lent"] = _choices(state.settings())
    elif lent == _choices(settings):
        state.change(**{name: getattr(DEFAULTS, name) for name in ("data", "scaling", "alpha")})


def _choices(settings: Settings) -> list[object]:
    return [getattr(settings, name) for name in _CHOICES]
