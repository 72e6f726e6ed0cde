"""Every use of an API that Streamlit does not document. Check these on an upgrade."""

from functools import partialmethod

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.runtime.memory_session_storage import MemorySessionStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx


def keep_uploads_off_the_disk() -> None:
    """Starlette would spool an upload of over 1 MB to a temporary file."""
    MultiPartParser.spool_max_size = (st.get_option("server.maxUploadSize") + 1) * 2**20


def never_look_up_own_address() -> None:
    """On a request from a strange origin, Streamlit would ask an outside host who it is."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def keep_every_disconnected_session() -> None:
    """Streamlit keeps 128, so a hall of locked phones would push an upload out."""
    MemorySessionStorage.__init__ = partialmethod(MemorySessionStorage.__init__, maxsize=10_000)  # type: ignore[method-assign,assignment]


def session_id() -> str | None:
    """None unless a real server is running."""
    context = get_script_run_ctx()
    return context.session_id if context and type(_server()) is runtime.Runtime else None


def is_connected(session: str) -> bool:
    return runtime.get_instance().is_active_session(session)


def close_session(session: str) -> None:
    runtime.get_instance().close_session(session)


def discard_uploaded_file(file_id: str) -> None:
    context = get_script_run_ctx()
    if context and isinstance(files := context.uploaded_file_mgr, MemoryUploadedFileManager):
        files.remove_file(context.session_id, file_id)


def _server() -> object:
    return runtime.get_instance() if runtime.exists() else None
