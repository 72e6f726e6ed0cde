"""The address that a class is given, and a server that goes on accepting its phones."""

import asyncio
import socket
from asyncio.proactor_events import BaseProactorEventLoop
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import psutil
import pytest
import streamlit as st

from gd_core import DataError
from gd_ui import addresses, server
from gd_ui.classroom.typed_address import read_address
from tests.apps import open_app, words
from tests.ui.test_rooms import press

CARDS = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "tun0": "10.8.0.6", "en0": "192.168.1.20"}
WIFI = "http://192.168.1.20:8501"
TABLES = {
    "Linux": "Iface\tDestination\tGateway \tFlags\tRefCnt\tUse\tMetric\tMask\t\tMTU\n"
    "tun0\t00000000\t0500080A\t0003\t0\t0\t0\t00000080\t0\t0\t0\n"  # a VPN's 0.0.0.0/1
    "en0\t00000000\t0101A8C0\t0003\t0\t0\t600\t00000000\t0\t0\t0\n"
    "docker0\t000011AC\t00000000\t0001\t0\t0\t0\t0000FFFF\t0\t0\t0\n",
    "macOS": "Destination  Gateway      Flags  Netif Expire\n"
    "0/1          10.8.0.5     UGScg   tun0\n"
    "default      192.168.1.1  UGScg    en0\n"
    "default      fe80::%tun0  UGcIg   tun0\n",
    "Windows": "Network Destination    Netmask      Gateway     Interface  Metric\r\n"
    "          0.0.0.0    128.0.0.0     10.8.0.5      10.8.0.6     259\r\n"
    "          0.0.0.0      0.0.0.0  192.168.1.1  192.168.1.20      35\r\n",
}


def refuse():
    raise OSError(25, "Inappropriate ioctl for device")


@pytest.fixture
def laptop(monkeypatch):
    """It serves the network, and she has the lab open at localhost."""
    entries = {n: [SimpleNamespace(family=socket.AF_INET, address=a)] for n, a in CARDS.items()}
    options, usual = {"server.address": "0.0.0.0", "server.port": 8501}, st.get_option
    context = SimpleNamespace(options=options, url="http://localhost:8501/lessons", ip_address=None)
    monkeypatch.setattr(st, "get_option", lambda name: options.get(name) or usual(name))
    for name in ("url", "ip_address"):
        read = property(lambda _, name=name: getattr(context, name))
        monkeypatch.setattr(type(st.context), name, read)
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", dict)
    monkeypatch.setattr(addresses, "_routing_table", lambda: TABLES["Linux"])
    monkeypatch.delenv("container", raising=False)
    addresses._default_routes.cache_clear()
    yield context
    addresses._default_routes.cache_clear()


def invited():
    return press(open_app("lessons", present=1, scene=5), "room_button")


def after(widget, value):
    return words(widget.set_value(value).run())


def has_qr_code(app):
    return any('gd-qr"' in node.proto.body for node in app.get("html"))


def shared_link(app):
    return press(app, "share").code[0].value


@pytest.mark.parametrize("system", TABLES)
def test_the_default_routes_address_comes_first(laptop, monkeypatch, system):
    monkeypatch.setattr(addresses, "_routing_table", lambda: TABLES[system])
    assert list(addresses.on_the_network().items())[:1] == [(WIFI, "en0")]
    assert server._address_for_a_class().splitlines()[0].endswith(f"class: {WIFI}")
    monkeypatch.setenv("container", "docker")
    assert "http" not in server._address_for_a_class()


@pytest.mark.parametrize(
    ("owner", "name", "count"),
    [(psutil, "net_if_stats", 3), (psutil, "net_if_addrs", 0), (addresses, "_routing_table", 3)],
)
def test_a_system_that_refuses_a_list_still_starts(laptop, monkeypatch, owner, name, count):
    monkeypatch.setattr(owner, name, refuse)
    assert server._address_for_a_class().count("http://") == count
    assert ("finds no other" in words(invited())) == (count == 0)


def test_a_guess_is_called_one_until_a_phone_is_in_and_she_can_choose_another(laptop):
    app = invited()
    assert "192.168.1.20:8501/join" in words(app)
    assert "No phone is in. This address is the lab's guess." in words(app)
    app.session_state["room"].join()
    told = after(app.selectbox(key="found address"), "http://10.8.0.6:8501")
    assert "10.8.0.6:8501/join" in told
    assert ("1 phone is in." in told, "guess." in told) == (True, False)
    assert "192.168.1.20:8501/join" in after(app.text_input(key="typed address"), " ")


def test_in_a_container_no_address_is_given_until_she_types_one_which_then_lasts(laptop):
    laptop.url, laptop.ip_address = "http://localhost:9000/lessons", "172.17.0.1"
    app = invited()
    assert ("in a container" in words(app), "/join" in words(app)) == (True, False)
    assert not has_qr_code(app)
    assert "10.1.2.3:9000/join" in after(app.text_input(key="typed address"), "10.1.2.3")
    told = after(app.text_input(key="typed address"), "10.1.2")
    assert ("no address" in told, "10.1.2.3:9000/join" in told, has_qr_code(app)) == (True,) * 3
    reloaded = open_app("lessons", present=1)
    reloaded.session_state["room"] = room = app.session_state["room"]
    assert shared_link(reloaded.run()).startswith("http://10.1.2.3:9000/lessons?")
    room.is_ended = True
    assert "10.1.2.3:9000/join" in words(press(reloaded.run(), "room_button"))


def test_share_gives_the_address_for_phones_and_says_what_it_is(laptop):
    assert shared_link(app := open_app()).startswith(f"{WIFI}/?")
    assert "the lab's guess" in words(app)
    laptop.url, laptop.ip_address = "https://lab.example.edu/gd/data", "10.0.0.9"
    assert shared_link(app := open_app()).startswith("https://lab.example.edu/gd/?")
    assert "guess." not in words(app)
    assert not any(box.key == "found address" for box in invited().selectbox)


def test_typing_an_address_where_the_lab_does_not_listen_is_no_cure(laptop):
    laptop.options["server.address"] = "localhost"
    app = invited()
    assert "your own computer alone" in after(app.text_input(key="typed address"), WIFI)
    after(app.text_input(key="typed address"), "https://tunnel.example.org")
    assert has_qr_code(app)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" 192.168.1.20 ", f"{WIFI}/lab"),
        ("192. 168. 1. 20 : 8501", f"{WIFI}/lab"),
        ("１９２．１６８．１．２０", f"{WIFI}/lab"),
        ("HTTP://192.168.1.20/", f"{WIFI}/lab"),
        ("192.168.1.20:80", "http://192.168.1.20/lab"),
        ("192.168.1.20:8501/lab/join/BCD-FGH-JKM", f"{WIFI}/lab"),
        ("192.168.1.20:8501/lab/lessons?next=http://a#b", f"{WIFI}/lab"),
        ("Anas-Laptop.local:9000", "http://anas-laptop.local:9000/lab"),
        ("lab.example.edu:443", "https://lab.example.edu/lab"),
        ("https://lab.example.edu", "https://lab.example.edu/lab"),
        ("https://x.example/~/+/", "https://x.example/~/+"),
        ("https://bücher.example/gd", "https://xn--bcher-kva.example/gd"),
        ("2001:db8::7", "http://[2001:db8::7]:8501/lab"),
        ("[fd00::7]:9000", "http://[fd00::7]:9000/lab"),
        ("192.168.1.20/24", f"{WIFI}/lab"),
    ],
)
def test_what_she_leaves_out_comes_from_her_own_address(typed, meant):
    assert read_address(typed, "http://localhost:8501/lab") == meant


REFUSED = {
    "the phone itself": ["localhost", "LOCALHOST.:8501", "127.0.0.1", "0.0.0.0:8501", "::1"],
    "Look for another": ["fe80::1%en0", "169.254.3.4", "255.255.255.0"],
    "no address": [
        *("127.1", "192.168.1", "192.168.1.256", "8501", "192,168,1,20", "my laptop", "a:b"),
        *("a:0", "a:99999", "[", "http://", "?", "a..b", "ftp://a", "javascript:alert(1)"),
        *("me@a.org", "a/<b>", "![i](a)"),
    ],
    "200 characters": ["a/" + "b" * 200],
}


@pytest.mark.parametrize("why", REFUSED)
def test_what_no_phone_could_open_is_refused(why):
    for typed in REFUSED[why]:
        with pytest.raises(DataError, match=why):
            read_address(typed, "http://localhost:8501")


@pytest.mark.parametrize("is_guarded", [False, True])
def test_the_proactor_loop_accepts_the_phone_after_one_that_dropped(is_guarded):
    """Python's own loop for Windows, with a stand-in for the system's calls."""
    coming, accepted = [OSError(22, "The network name is no longer available"), "phone"], []

    class Proactor:
        def set_loop(self, loop):
            self.loop = loop

        def select(self, timeout):
            return []

        def accept(self, listener):
            future = self.loop.create_future()
            if coming:
                is_error = isinstance(event := coming.pop(0), OSError)
                future.set_exception(event) if is_error else future.set_result((event, None))
            return future

        def recv(self, *given):
            return self.loop.create_future()

        _stop_serving = close = lambda *given: None

    class Loop(BaseProactorEventLoop):
        def _make_socket_transport(self, connection, *given, **named):
            accepted.append(connection)

    async def serve():
        listening = await asyncio.get_running_loop().create_server(object, sock=listener)
        while not accepted and listener.fileno() != -1:
            await asyncio.sleep(0)
        is_open = listener.fileno() != -1
        listening.close()
        return is_open

    def run():
        with asyncio.Runner(loop_factory=lambda: Loop(Proactor())) as runner:
            return runner.run(serve())

    if is_guarded:
        Proactor.accept = server.outlasting_dropped_phones(Proactor.accept)
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        is_open = pool.submit(run).result()  # Playwright may hold this thread's loop
    assert (is_open, accepted) == ((True, ["phone"]) if is_guarded else (False, []))
