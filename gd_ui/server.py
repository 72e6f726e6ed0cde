"""What the server does before its first visitor, and to each request."""

import asyncio
import gc
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from gd_ui import addresses, streamlit_internals
from gd_ui.classroom.room import ROOMS
from gd_ui.resources import memory


@cache
def prepare() -> None:
    streamlit_internals.keep_uploads_off_the_disk()
    streamlit_internals.never_look_up_own_address()
    streamlit_internals.keep_every_disconnected_session()
    memory.keep_the_allocator_lean()
    _allow_many_connections()
    # The matrices are small, and on a busy host BLAS threads only wait for one another.
    threadpool_limits(1)
    # Otherwise every full collection walks all of pandas, SciPy and Streamlit again.
    gc.collect()
    gc.freeze()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Prints the address for a class, and opens a browser unless the server is headless."""
    for url in addresses.on_the_network():
        print(f"  Give your class: {url}", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[addresses.local()], daemon=True).start()
    sweeping = asyncio.create_task(_forget_ended_rooms())
    yield
    sweeping.cancel()


async def _forget_ended_rooms() -> None:
    while True:
        await asyncio.sleep(60)
        ROOMS.sweep()


def _allow_many_connections() -> None:
    """Each phone holds one, and a shell's usual limit is 256 or 1,024 open files."""
    with suppress(ImportError, ValueError, OSError):  # Windows has no such limit
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(hard, 10_000)), hard))


def accepting_framed_uploads(app: ASGIApp) -> ASGIApp:
    """Middleware for a lab inside another site's frame, where browsers withhold its cookie.

    That cookie shows that an upload comes from the lab's own page. So does the Origin header,
    which no page can forge. Uploads from any other origin are still refused.
    """

    async def accept(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and scope["method"] in ("PUT", "DELETE"):
            headers = MutableHeaders(scope=scope)
            if headers.get("Origin", "").partition("://")[2] == headers.get("Host"):
                headers.update(streamlit_internals.xsrf_headers() or {})
        await app(scope, receive, send)

    return accept
