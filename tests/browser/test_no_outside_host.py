"""The server asks no other host for anything, even when a request comes from a strange origin."""

import http.client
import sys
from urllib.parse import urlsplit

from tests.driving import serve, settle

# It notes, and refuses, each connection or look-up that is not for this machine.
WATCHED = """
import sys

def watch(event, given):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        host = given[1][0] if event == "socket.connect" else given[0]
        is_silent = event == "socket.connect" and given[0].type == 2  # UDP sends nothing by this
        if host not in (None, "localhost", "127.0.0.1", "::1") and not is_silent:
            print(host, file=open(LOG, "a"), flush=True)
            raise OSError("refused")

sys.addaudithook(watch)
from streamlit.web.cli import main
main()
"""
HANDSHAKE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
HANDSHAKE |= {"Sec-WebSocket-Key": "a" * 22 + "==", "Origin": "https://strange.example"}


def test_the_server_calls_no_outside_host(visit, tmp_path):
    log = tmp_path / "hosts"
    log.touch()
    program = WATCHED.replace("LOG", repr(str(log)))
    with serve(command=[sys.executable, "-c", program, "run", "app.py"]) as server:
        stranger = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=30)
        stranger.request("GET", "/_stcore/stream", headers=HANDSHAKE)
        assert stranger.getresponse().status == 403
        settle(visit(url=server.url))
    assert log.read_text() == ""
