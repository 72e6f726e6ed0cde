"""The lab's address, from what a lecturer types or pastes."""

import re
import unicodedata
from urllib.parse import urlsplit

from gd_core import DataError
from gd_ui import addresses
from gd_ui.layout.site_map import PAGES
from gd_ui.links.released import LEADS

LONGEST = 200  # characters, so that its QR code scans from the back of a hall
_USUAL_PORTS = {"http": 80, "https": 443}
_NAME = re.compile(r"([a-z0-9_-]+\.)*[a-z][a-z0-9_-]*")
_NONSENSE = "That is no address. Type one such as 192.168.1.20, or https://lab.example.edu."


def root_of(url: str) -> str:
    """The address of any page of the lab, without the page."""
    parts = urlsplit(url)
    base, _, last = (path := parts.path.rstrip("/")).rpartition("/")
    path = base.rstrip("/") if last in PAGES or last in LEADS else path
    return f"{parts.scheme}://{parts.netloc}{path}"


def read_address(typed: str, own: str) -> str:
    """What is left out is taken from `own`, the address at which she has the lab open."""
    text = re.sub(r"\s*([.:/])\s*", r"\1", unicodedata.normalize("NFKC", typed).strip())
    scheme, _, rest = re.split("[?#]", text)[0].rpartition("://")
    scheme = scheme.lower()
    if ":" in rest and addresses.as_number(rest):
        rest = f"[{rest}]"
    try:
        parts, usual = urlsplit(f"//{rest}"), urlsplit(own)
        host, port = (parts.hostname or "").rstrip(".").encode("idna").decode(), parts.port
    except ValueError:
        raise DataError(_NONSENSE) from None
    if parts.username is not None:
        raise DataError(_NONSENSE)
    _require_reachable(host)
    # A name that comes with its scheme is whole, as a tunnel's or a proxy's is.
    if port is None and (not scheme or (scheme == usual.scheme and addresses.as_number(host))):
        port = usual.port
    scheme = scheme or {80: "http", 443: "https"}.get(parts.port or 0, usual.scheme)
    # She may paste the phones' own address, or one with its netmask, as `ip` lists it.
    path = re.sub(r"/join(/.*)?$|^/\d\d?$", "", parts.path)
    if scheme not in _USUAL_PORTS or port == 0 or not re.fullmatch(r"[\w/~+.%-]*", path):
        raise DataError(_NONSENSE)
    origin = f"{scheme}://{f'[{host}]' if ':' in host else host}"
    origin += "" if port in (None, _USUAL_PORTS[scheme]) else f":{port}"
    root = root_of(origin + path)
    if len(root := root + usual.path if root == origin else root) > LONGEST:
        raise DataError(f"An address may have {LONGEST} characters.")
    return root


def _require_reachable(host: str) -> None:
    number = addresses.as_number(host)
    if not (number or _NAME.fullmatch(host)):
        raise DataError(_NONSENSE)
    if addresses.is_own_machine(host):
        raise DataError(
            "On a phone, that address means the phone itself. Type the one that your computer "
            "has on the network."
        )
    if number and (number.is_link_local or number.is_multicast or number.is_reserved):
        raise DataError(
            "Phones cannot open that address. Look for another in your network settings."
        )
