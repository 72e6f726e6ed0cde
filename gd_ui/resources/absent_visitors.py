"""Releasing a visitor's memory after they leave, while keeping their files for a while.

Streamlit keeps a closed tab's session for a reconnection, but expires it only when someone else
comes or goes, so a quiet server would hold the last class's uploads for ever.
"""

import asyncio
import time
from dataclasses import dataclass
from functools import cache
from hmac import compare_digest

import streamlit as st

from gd_ui import streamlit_internals
from gd_ui.resources import memory
from gd_ui.resources.visit import Visit

RESULTS_KEPT = 1 / 40  # of the time for which files are kept: results can be made again


@dataclass
class _Watched:
    visit: Visit
    key: str  # the tab's secret
    last_seen: float


_watched: dict[str, _Watched] = {}


def release_on_leaving(visit: Visit, key: str) -> None:
    if session := streamlit_internals.session_id():
        _watched[session] = _Watched(visit, key, time.monotonic())
        _start_sweeping()


def session_with(key: str) -> str | None:
    """The session of the tab that holds this key, while the server still has it."""
    given = key.encode(errors="replace")
    own = (s for s, one in list(_watched.items()) if compare_digest(one.key.encode(), given))
    return next(own, None)


def rerun_on_return() -> None:
    """A tab that reconnects reruns only if it has a timer. It then sends its link again."""
    st.fragment(lambda: None, run_every=24 * 3600)()


def drop_results_of_the_absent() -> None:
    for session, watched in list(_watched.items()):
        if streamlit_internals.has_disconnected(session):
            watched.visit.forget_results()
    memory.give_back()


@cache
def _start_sweeping() -> None:
    streamlit_internals.run_on_the_servers_loop(_sweep_for_ever())


async def _sweep_for_ever() -> None:
    lifetime = st.get_option("server.disconnectedSessionTTL")
    while True:
        await asyncio.sleep(min(10, lifetime / 20))
        sweep(time.monotonic(), lifetime)


def sweep(now: float, session_lifetime: float) -> None:
    kept = 0.9 * session_lifetime  # just before Streamlit would forget it without closing it
    has_freed, absent = False, []
    for session, watched in list(_watched.items()):
        if not streamlit_internals.has_disconnected(session):
            watched.last_seen = now
        elif now - watched.last_seen > kept:
            streamlit_internals.close_session(session)
            _watched.pop(session).visit.forget_everything()
            has_freed = True
        elif now - watched.last_seen > kept * RESULTS_KEPT:
            absent.append(session)
            has_freed |= watched.visit.forget_results()
    # Only here: two calls in quick succession would delete a file that is about to be fetched.
    streamlit_internals.forget_downloads(absent)
    if has_freed:
        memory.give_back()
