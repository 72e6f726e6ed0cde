"""Every use of an API or class name that Streamlit does not document. Check these on an upgrade.

Each is imported where it is used, so that one that has moved costs its own feature and not the app.
"""

import asyncio
import logging
from collections.abc import Callable, Coroutine, Iterable
from functools import cache, partialmethod, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import streamlit as st

P = ParamSpec("P")
T = TypeVar("T")
UPLOADS = "/_stcore/upload_file/"
SELECTORS = {
    "app": ".stApp",
    "page": ".block-container",
    "element": ".stElementContainer",
    "pageInSidebar": "[data-testid=stSidebarNavLink]",
    "closeSidebar": "[data-testid=stSidebarCollapseButton] button",
}


def _unless_moved(use: Callable[P, T]) -> Callable[P, T | None]:
    @wraps(use)
    def guarded(*args: P.args, **options: P.kwargs) -> T | None:
        try:
            return use(*args, **options)
        except (ImportError, AttributeError):
            logging.getLogger(__name__).exception("%s needs another Streamlit", use.__name__)
            return None

    return guarded


@cache
def styles(mode: str | None) -> str:
    endings = [".css", *([f"_{mode}.css"] if mode else [])]
    stem = str(Path(__file__).with_suffix(""))
    return "".join(Path(stem + ending).read_text(encoding="utf-8") for ending in endings)


@_unless_moved
def keep_uploads_off_the_disk() -> None:
    """Starlette would spool an upload of over 1 MB to a temporary file."""
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * 2**20


@_unless_moved
def never_look_up_own_address() -> None:
    """On a request from a strange origin, Streamlit would ask an outside host who it is."""
    from streamlit import net_util

    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


@_unless_moved
def keep_every_disconnected_session() -> None:
    """Streamlit keeps 128, so a hall of locked phones would push an upload out."""
    from streamlit.runtime.memory_session_storage import MemorySessionStorage as Storage

    Storage.__init__ = partialmethod(Storage.__init__, maxsize=10_000)  # type: ignore[method-assign,assignment]


@_unless_moved
def session_id() -> str | None:
    """None unless a real server is running."""
    from streamlit import runtime
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    is_real = runtime.exists() and type(runtime.get_instance()) is runtime.Runtime
    return context.session_id if is_real and (context := get_script_run_ctx()) else None


@_unless_moved
def has_disconnected(session: str) -> bool:
    from streamlit import runtime

    return not runtime.get_instance().is_active_session(session)


@_unless_moved
def state_of(session: str) -> dict[str, Any] | None:
    """Another session's state, whether or not its tab is still connected."""
    from streamlit import runtime

    info = runtime.get_instance()._session_mgr.get_session_info(session)
    return info.session.session_state.filtered_state if info else None


@_unless_moved
def close_session(session: str) -> None:
    from streamlit import runtime

    runtime.get_instance().close_session(session)


@_unless_moved
def forget_downloads(sessions: Iterable[str]) -> None:
    """A download button's function keeps its table alive. Their next run draws them again."""
    from streamlit import runtime

    if runtime.exists():
        files = runtime.get_instance().media_file_mgr
        for session in sessions:
            files.clear_session_refs(session)
        files.remove_orphaned_files()


@_unless_moved
def rerun_from_outside(session: str) -> None:
    """For a thread that is not the session's own, such as a download's."""
    from streamlit import runtime

    if info := runtime.get_instance()._session_mgr.get_active_session_info(session):
        loop = runtime.get_instance()._get_async_objs().eventloop
        loop.call_soon_threadsafe(info.session.request_rerun, info.session._client_state)


@_unless_moved
def discard_uploaded_file(file_id: str) -> None:
    from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def serve_folder(name: str, folder: Path) -> None:
    """Has Streamlit serve these files at `folder_address(name)`, as it would a component's."""
    from streamlit.components.v1 import declare_component

    declare_component(name, path=folder)


def folder_address(name: str) -> str:
    return f"component/{__name__}.{name}/"


@_unless_moved
def static_files() -> dict[str, Path]:
    """Streamlit's scripts, styles and fonts, by address. Each has a digest in its name."""
    from streamlit.file_util import get_static_dir

    root = Path(get_static_dir())
    files = (file for kind in ("js", "css", "woff2") for file in root.glob(f"static/*/*.{kind}"))
    return {file.relative_to(root).as_posix(): file for file in files}


@_unless_moved
def run_on_the_servers_loop(job: Coroutine[Any, Any, None]) -> None:
    from streamlit import runtime

    asyncio.run_coroutine_threadsafe(job, runtime.get_instance()._get_async_objs().eventloop)


@_unless_moved
def xsrf_headers() -> dict[str, str]:
    """The headers with which a request passes Streamlit's check against forged requests."""
    from streamlit.web.server.starlette.starlette_app_utils import generate_xsrf_token_string

    token = generate_xsrf_token_string()
    return {"X-Xsrftoken": token, "Cookie": f"_streamlit_xsrf={token}"}
