"""The phones' addresses: a page at join/<code>, and one message that it posts to join/room."""

import base64
import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.requests import ClientDisconnect, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from gd_ui.classroom.room import Refused
from gd_ui.classroom.rooms import ROOMS
from gd_view.player import assets

MOST_BYTES = 300  # of a message
_PHONE = re.compile(r"[\w-]{16,32}", re.ASCII)  # the name that a phone draws for itself
_STRANGE = "That is not a message from the room's page."
_FRESH = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer"}


def serving_phones(app: ASGIApp) -> ASGIApp:
    """Middleware, so that a phone's request costs none of Streamlit's own."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        if scope["type"] != "http" or not f"{path}/".startswith(f"{_root()}/"):
            return await app(scope, receive, send)
        response: Response
        if path == _root():
            response = RedirectResponse("join/")
        elif scope["method"] != "POST":
            response = _page()
        else:
            try:
                response = JSONResponse(
                    _reply(await _message(Request(scope, receive))), 200, _FRESH
                )
            except Refused as refusal:
                response = JSONResponse({"refusal": str(refusal)}, refusal.status, _FRESH)
        return await response(scope, receive, send)

    return serve


@cache
def _root() -> str:
    return "/".join(["", *filter(None, [st.get_option("server.baseUrlPath").strip("/")]), "join"])


async def _message(request: Request) -> dict[str, Any]:
    body = b""
    try:
        async for chunk in request.stream():
            if len(body := body + chunk) > MOST_BYTES:
                raise Refused(413, f"A message may have {MOST_BYTES} bytes.")
        return dict(json.loads(body))
    except (ValueError, TypeError, ClientDisconnect):
        raise Refused(400, _STRANGE) from None


def _reply(message: dict[str, Any]) -> dict[str, Any]:
    room = ROOMS.by_code(str(message.get("code")))
    if not (isinstance(phone := message.get("phone"), str) and _PHONE.fullmatch(phone)):
        raise Refused(400, _STRANGE)
    if "answer" in message:
        return room.answer(phone, message.get("round"), message["answer"])
    return room.seen_from(phone, message.get("round"))


def _page() -> Response:
    page, policy = _page_and_policy()
    return HTMLResponse(page, headers=_FRESH | {"Content-Security-Policy": policy})


@cache
def _page_and_policy() -> tuple[str, str]:
    """One small file, which may run its own script and talk to this server, and nothing else."""
    page, script, styles = (
        Path(__file__).with_name(f"phone.{kind}").read_text(encoding="utf-8")
        for kind in ("html", "js", "css")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    inline = f"<style>{assets.read(assets.PALETTE)}{styles}</style>"
    inline += f'<script type="module">{script}</script>'
    policy = "default-src 'none'; connect-src 'self'; img-src data:; style-src 'unsafe-inline'"
    return page.replace("</head>", f"{inline}</head>"), f"{policy}; script-src 'sha256-{digest}'"
