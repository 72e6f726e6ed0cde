"""The addresses at which this server can be opened."""

import re
import socket
import subprocess
import sys
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import streamlit as st

_EVERYWHERE = (None, "", "0.0.0.0", "::")
# A default route as Linux, macOS and Windows list it.
_DEFAULT_ROUTE = re.compile(
    r"^(?:\S+\t0{8}\t(?:\S+\t){5}0{8}\t|default | *0\.0\.0\.0 +0\.0\.0\.0 ).*", re.MULTILINE
)


def local() -> str:
    host = st.get_option("server.address")
    return _url("localhost" if host in _EVERYWHERE else host)


def as_number(host: str) -> IPv4Address | IPv6Address | None:
    """None for a name."""
    with suppress(ValueError):
        return getattr(number := ip_address(host), "ipv4_mapped", None) or number
    return None


def is_own_machine(host: str) -> bool:
    """Whether this name means the machine on which it is typed."""
    if number := as_number(host):
        return number.is_loopback or number.is_unspecified
    return host.rstrip(".").rpartition(".")[2] in ("localhost", "")


def on_the_network() -> dict[str, str]:
    """Addresses that other machines might reach, the likeliest first, each with its adapter."""
    cards = _cards()
    routes = _default_routes(tuple(cards))

    def rank(host: str) -> int:
        """Docker's bridge, a virtual machine's adapter and most VPNs have no default route."""
        named = (place for place, words in enumerate(routes) if words & {host, cards[host]})
        return next(named, len(routes))

    return {_url(host): cards[host] for host in sorted(cards, key=rank) if _listens_at(host)}


def listens_alone() -> bool:
    return (host := st.get_option("server.address")) not in _EVERYWHERE and is_own_machine(host)


def is_unheard(url: str) -> bool:
    """Whether this is the lab's port, on an adapter of this machine where it does not listen."""
    host, port = urlsplit(url).hostname or "", urlsplit(url).port
    return port == st.get_option("server.port") and not _listens_at(host) and host in _cards()


def _listens_at(host: str) -> bool:
    return st.get_option("server.address") in (*_EVERYWHERE, host)


def _cards() -> dict[str, str]:
    """Each address with its adapter's name. Some containers refuse one list or both."""
    down, cards = set(), {}
    with suppress(OSError, psutil.Error):
        down = {name for name, state in psutil.net_if_stats().items() if not state.isup}
    with suppress(OSError, psutil.Error):
        cards = {
            entry.address: name
            for name, entries in psutil.net_if_addrs().items()
            for entry in entries
            if entry.family == socket.AF_INET and name not in down
        }
    return {
        host: name
        for host, name in cards.items()
        if not (ip_address(host).is_loopback or ip_address(host).is_link_local)
    }


@lru_cache(maxsize=1)
def _default_routes(hosts: tuple[str, ...]) -> list[set[str]]:
    """The words of each, which name its adapter or address. Read again when `hosts` change."""
    try:
        return [set(line.split()) for line in _DEFAULT_ROUTE.findall(_routing_table())]
    except (OSError, subprocess.SubprocessError):
        return []


def _routing_table() -> str:
    if sys.platform == "linux":
        return Path("/proc/net/route").read_text(errors="replace")
    listed = subprocess.run(["netstat", "-rn"], capture_output=True, timeout=5, check=False)
    return listed.stdout.decode(errors="replace")


def _url(host: str) -> str:
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    base = st.get_option("server.baseUrlPath").strip("/")
    host = f"[{host}]" if ":" in host else host
    return f"{scheme}://{host}:{st.get_option('server.port')}/{base}".rstrip("/")
