"""The addresses at which this server can be opened."""

import socket
from ipaddress import ip_address

import psutil
import streamlit as st

_EVERYWHERE = (None, "", "0.0.0.0", "::")


def local() -> str:
    host = st.get_option("server.address")
    return _url("localhost" if host in _EVERYWHERE else host)


def is_own_machine(host: str) -> bool:
    """Whether this name means the machine on which it is typed."""
    return (
        host in ("localhost", "::1", *_EVERYWHERE)
        or host.startswith("127.")
        or host.endswith(".localhost")
    )


def on_the_network() -> list[str]:
    """For other machines; none if the server listens on this one alone. No host is asked."""
    listening = st.get_option("server.address")
    states = psutil.net_if_stats()
    own = (
        ip_address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in states and states[name].isup
    )
    return [
        _url(str(host))
        for host in own
        if listening in (*_EVERYWHERE, str(host)) and not (host.is_loopback or host.is_link_local)
    ]


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    base = st.get_option("server.baseUrlPath").strip("/")
    return f"{scheme}://{host}:{st.get_option('server.port')}/{base}".rstrip("/")
