"""Releasing a visitor's memory after they leave.

Streamlit keeps a closed tab's session for a reconnection, but expires it only when someone else
comes or goes, so a quiet server would hold the last class's uploads for ever.
"""

import asyncio
import ctypes
import gc
import sys
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

_countdowns: dict[str, asyncio.TimerHandle] = {}


@dataclass(frozen=True)
class _Visit:
    session_id: str
    belongings: dict[str, Any]


def release_on_leaving(belongings: dict[str, Any]) -> None:
    context = get_script_run_ctx()
    if context is not None:
        _watch(context.session_id, belongings)


def _start_countdown(visit: _Visit) -> None:
    try:
        loop = asyncio.get_running_loop()
    except RuntimeError:  # not a disconnection, which is always handled on the server's loop
        return
    if earlier := _countdowns.get(visit.session_id):
        earlier.cancel()
    # Just before Streamlit would forget the session without closing it.
    grace = 0.9 * st.get_option("server.disconnectedSessionTTL")
    _countdowns[visit.session_id] = loop.call_later(grace, _release, visit)


def _release(visit: _Visit) -> None:
    del _countdowns[visit.session_id]
    server = runtime.get_instance()
    if not server.is_active_session(visit.session_id):
        server.close_session(visit.session_id)
        visit.belongings.clear()
        gc.collect()
        _return_free_memory()


def _return_free_memory() -> None:
    """glibc keeps what was freed for itself, and a host's limit would still count it."""
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)


# A session's cached resources are released the moment it disconnects: that is the signal.
@st.cache_resource(scope="session", on_release=_start_countdown, show_spinner=False)
def _watch(session_id: str, _belongings: dict[str, Any]) -> _Visit:
    return _Visit(session_id, _belongings)
