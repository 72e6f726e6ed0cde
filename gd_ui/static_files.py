"""Scripts that a browser fetches once and keeps: each address holds a digest of its content."""

import gzip
import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import streamlit as st
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gd_core.lazy import lazy
from gd_view.documents.figure_page import figure_page
from gd_view.player import assets, plotly_internals

_FOLDER = "scripts"
FIGURE_PAGE = f"{_FOLDER}/figure.txt"  # what a saved HTML figure is made from
_LAYOUT = Path(__file__).parent / "layout"
_KEEP = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}


@dataclass(frozen=True)
class Script:
    name: str
    content: bytes

    @lazy
    def address(self) -> str:
        """Relative to any page, so it holds under a base path too."""
        return f"{_FOLDER}/{hashlib.sha256(self.content).hexdigest()[:12]}/{self.name}"

    @lazy
    def compressed(self) -> bytes:
        return gzip.compress(self.content, compresslevel=6)

    def loader(self, export: str = "default") -> str:
        """A component's own script travels on every rerun, so it only fetches this one."""
        address = f'new URL("{self.address}", document.baseURI)'
        return f"const script = await import({address});\nexport default script.{export};"


@cache
def plotly() -> Script:
    return Script("plotly.min.js", plotly_internals.script_file().read_bytes())


@cache
def player() -> Script:
    styles = f"const PLAYER_STYLES = {json.dumps(assets.styles())};\n"
    code = assets.script(_LAYOUT / "player.js", _LAYOUT / "packed_player.js")
    return Script("player.js", (styles + code).encode())


@cache
def alpha_slider() -> Script:
    return Script("alpha_slider.js", (_LAYOUT / "sidebar" / "alpha_slider.js").read_bytes())


def every_script() -> list[Script]:
    return [plotly(), player(), alpha_slider()]


def announcing(app: ASGIApp) -> ASGIApp:
    """Middleware that names the scripts with the page, so they load while Streamlit starts."""

    async def announce(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html"):
                    headers.append("Link", f"<{plotly().address}>; rel=preload; as=script")
                    for script in (player(), alpha_slider()):
                        headers.append("Link", f"<{script.address}>; rel=modulepreload")
            await send(message)

        await app(scope, receive, send_with_links if scope["type"] == "http" else send)

    return announce


def routes() -> list[Route]:
    base = st.get_option("server.baseUrlPath").strip("/")
    root = f"{'/' * bool(base)}{base}"
    return [
        Route(f"{root}/{_FOLDER}/{{digest}}/{{name}}", _send),
        Route(f"{root}/{FIGURE_PAGE}", _send_figure_page),
    ]


def _send_figure_page(request: Request) -> Response:
    return Response(
        figure_page(None), headers={"Cache-Control": "no-cache"}, media_type="text/plain"
    )


async def _send(request: Request) -> Response:
    for script in every_script():
        if request.url.path.endswith(script.address):
            if "gzip" not in request.headers.get("Accept-Encoding", ""):
                return Response(script.content, headers=_KEEP, media_type="text/javascript")
            headers = _KEEP | {"Content-Encoding": "gzip"}
            return Response(script.compressed, headers=headers, media_type="text/javascript")
    return Response("There is no such script. Reload the page.", 404)
