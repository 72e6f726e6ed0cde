"""An upload takes memory as it arrives, before any page can ask the gate for it."""

import asyncio

import streamlit as st
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gd_ui import streamlit_internals
from gd_ui.resources import heavy_jobs
from gd_ui.resources.visit import ServerFull

# Stands in for a file that was not kept. An HTTP error would show only as a status code.
NO_ROOM = b"\0The lab had no room for this file.\0"
LIGHT_BYTES = 2**20
_LONGEST_HEADING = 2**16  # bytes of a form, before its file begins


def keeping_uploads_within_memory(app: ASGIApp) -> ASGIApp:
    """Middleware that drops a large file's bytes as they arrive, if the server has no room."""
    arriving: dict[object, float] = {}  # MB; each is held twice over while it is parsed

    async def admit(scope: Scope, receive: Receive, send: Send) -> None:
        is_upload = scope.get("method") == "PUT" and streamlit_internals.UPLOADS in scope["path"]
        size = Headers(scope=scope).get("Content-Length", "") if is_upload else ""
        # Streamlit refuses one that is past the limit, with its own message.
        most = st.get_option("server.maxUploadSize") * 2**20
        if not (size.isdecimal() and LIGHT_BYTES < int(size[:18]) <= most):
            await app(scope, receive, send)
            return
        arriving[own := object()] = 2 * int(size) / 2**20
        try:
            try:
                await asyncio.to_thread(heavy_jobs.GATE.require_room, sum(arriving.values()))
            except ServerFull:
                arriving[own], receive = 0, _without_its_file(receive)
            await app(scope, receive, send)
        finally:
            del arriving[own]

    return admit


def _without_its_file(receive: Receive) -> Receive:
    """The same form, with NO_ROOM as its one file's content."""

    async def emptied() -> Message:
        start, has_more = b"", True
        while has_more:
            if (message := await receive())["type"] != "http.request":
                return message
            start += message.get("body", b"")[: _LONGEST_HEADING - len(start)]
            has_more = message.get("more_body", False)
        boundary, heading = start.partition(b"\r\n")[0], start.partition(b"\r\n\r\n")[0]
        body = heading + b"\r\n\r\n" + NO_ROOM + b"\r\n" + boundary + b"--\r\n"
        return {"type": "http.request", "body": body, "more_body": False}

    return emptied
