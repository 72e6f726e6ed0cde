"""The folders of scripts that a browser fetches.

Streamlit serves each at `component/<name>/`, so they load on any host. Where the lab's middleware
runs, it answers the same addresses sooner: compressed, named with the page, and kept for a year.
It compresses Streamlit's own scripts too, which Streamlit sends as they are, and sends trimmed
copies of its two largest fonts.
"""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from gd_core.lazy import lazy
from gd_ui import compressed, streamlit_internals
from gd_view.player import assets, plotly_internals

_KEEP = "public, max-age=31536000, immutable"
# A component's own script travels on every rerun, so it only fetches the real one. It has no
# top-level await, on which Safari fails.
_LOADER = """export default function (component) {
  const mounted = import(new URL("%s", document.baseURI)).then((m) => m.default(component));
  mounted.catch(() => component.parentElement.replaceChildren("Not loaded. Reload the page."));
  return () => mounted.then((cleanUp) => cleanUp?.());
}"""


@dataclass(frozen=True, eq=False)
class Folder:
    path: Path
    names: tuple[str, ...]  # of the files in it that a browser needs

    @lazy
    def digest(self) -> str:
        """Of its files, so that a changed file gets a new address."""
        contents = b"".join((self.path / name).read_bytes() for name in self.names)
        return hashlib.sha256(contents).hexdigest()[:12]

    @property
    def address(self) -> str:
        """Relative to any page, so it holds under a base path too."""
        return streamlit_internals.folder_address(self.digest)


_OWN = Path(__file__).with_name("scripts")
PLOTLY = Folder(plotly_internals.script_file().parent, (plotly_internals.script_file().name,))
PLAYER = Folder(assets.FOLDER, assets.NAMES)
COMPONENTS = Folder(_OWN, tuple(sorted(file.name for file in _OWN.glob("*.js"))))
FOLDERS = PLOTLY, PLAYER, COMPONENTS
FONTS = Path(__file__).with_name("fonts")  # made by scripts/trim_fonts.py


def register() -> None:
    """Has Streamlit serve the folders. It must be called while a page runs."""
    for folder in FOLDERS:
        streamlit_internals.serve_folder(folder.digest, folder.path)


def component(name: str) -> Callable[..., Any]:
    """The component that gd_ui/scripts/<name>.js exports."""
    # Declared on every run: the registry belongs to the running server, not to this module.
    loader = _LOADER % f"{COMPONENTS.address}{name}.js"
    return st.components.v2.component(f"gd_{name}", js=loader, isolate_styles=False)


def serving_quickly(app: ASGIApp) -> ASGIApp:
    """Middleware that sends scripts and fonts, and names the lab's scripts with each page."""

    async def serve(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_links(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if headers.get("Content-Type", "").startswith("text/html"):
                    headers.append("Link", _preloads())
            await send(message)

        if scope["type"] != "http":
            await app(scope, receive, send)
        elif scope["method"] in ("GET", "HEAD") and (file := _file_at(scope["path"])):
            # Another Streamlit app at this address, as on localhost, needs the whole fonts.
            caching = "no-cache" if file.parent == FONTS else _KEEP
            response = await compressed.response(file, Headers(scope=scope), caching)
            await response(scope, receive, send)
        else:
            await app(scope, receive, send_with_links)

    return serve


def _file_at(path: str) -> Path | None:
    """By the path's end, since a base path or a host's prefix may come before it."""
    return next((file for address, file in _files().items() if path.endswith(address)), None)


@cache
def _files() -> dict[str, Path]:
    """By address. No other file is ever opened or compressed."""
    files = {f.address + name: f.path / name for f in FOLDERS for name in f.names}
    trimmed = {font.name: font for font in FONTS.glob("*.woff2")}
    for address, file in (streamlit_internals.static_files() or {}).items():
        files[address] = trimmed.get(file.name, file)
    return files


@cache
def _preloads() -> str:
    modules = (
        f"<{folder.address}{name}>; rel=modulepreload"
        for folder in (COMPONENTS, PLAYER)
        for name in folder.names
        if name.endswith(".js") and name != assets.STANDALONE
    )
    return ", ".join([f"<{PLOTLY.address}{PLOTLY.names[0]}>; rel=preload; as=script", *modules])
