"""What the server does before its first visitor, and to each request."""

import asyncio
import gc
import os
import socket
import sys
import threading
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from functools import cache
from itertools import chain, repeat
from typing import Any

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from threadpoolctl import threadpool_limits

from gd_ui import addresses, streamlit_internals
from gd_ui.classroom.rooms import ROOMS
from gd_ui.resources import memory


@cache
def prepare() -> None:
    streamlit_internals.keep_uploads_off_the_disk()
    streamlit_internals.never_look_up_own_address()
    streamlit_internals.keep_every_disconnected_session()
    memory.keep_the_allocator_lean()
    _allow_many_connections()
    if sys.platform == "win32":
        asyncio.IocpProactor.accept = outlasting_dropped_phones(asyncio.IocpProactor.accept)
    # The matrices are small, and on a busy host BLAS threads only wait for one another.
    threadpool_limits(1)
    # Otherwise every full collection walks all of pandas, SciPy and Streamlit again.
    gc.collect()
    gc.freeze()


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Prints the address for a class, and opens a browser unless the server is headless."""
    print(_address_for_a_class(), end="", flush=True)
    if not st.get_option("server.headless"):
        threading.Thread(target=webbrowser.open, args=[addresses.local()], daemon=True).start()
    sweeping = asyncio.create_task(_forget_ended_rooms())
    yield
    sweeping.cancel()


def _address_for_a_class() -> str:
    if os.environ.get("container"):  # noqa: SIM112 (the Dockerfile sets it, as Podman does)
        return "  Give your class the address of the computer that runs this container.\n"
    leads = chain(["The likeliest for your class"], repeat("Or, if phones do not reach it"))
    found = zip(leads, addresses.on_the_network(), strict=False)
    return "".join(f"  {lead}: {url}\n" for lead, url in found)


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


def outlasting_dropped_phones(
    accept: Callable[[Any, socket.socket], Awaitable[Any]],
) -> Callable[[Any, socket.socket], asyncio.Future[Any]]:
    """Windows' loop closes the listening socket on any error in accepting (cpython#93821).

    A phone that drops off while it connects is one. The other loop there stops at 512 sockets.
    """

    async def next_connection(proactor: Any, listener: socket.socket) -> Any:
        while True:
            try:
                return await accept(proactor, listener)
            except OSError:
                if listener.fileno() == -1:
                    raise
                await asyncio.sleep(0.01)  # an error that lasts must not hold the loop

    return lambda proactor, listener: asyncio.ensure_future(next_connection(proactor, listener))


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
