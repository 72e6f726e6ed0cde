"""How scripts, styles and fonts are sent, by a real server under a base path."""

import asyncio
import gzip
import http.client
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import streamlit
from starlette.datastructures import Headers

from gd_ui import compressed, static_files
from tests.driving import serve

STATIC = Path(streamlit.__file__).parent / "static"
PAGE = (STATIC / "index.html").read_text(encoding="utf-8")
MAIN, STYLES = (re.search(rf"static/{kind}/index\.[\w.-]+", PAGE)[0] for kind in ("js", "css"))
PLOTLY = static_files.PLOTLY
FILES = {
    MAIN: (STATIC / MAIN, "text/javascript"),
    STYLES: (STATIC / STYLES, "text/css"),
    PLOTLY.address + PLOTLY.names[0]: (PLOTLY.path / PLOTLY.names[0], "text/javascript"),
}


@pytest.fixture(scope="module")
def ask():
    with serve(base="lab") as server:
        # One connection for all, so that a wrong length spoils the next answer.
        connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)

        def answer(address, method="GET", encodings="gzip, deflate", **headers):
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            connection.request(
                method, f"/lab/{address}", None, headers | {"Accept-Encoding": encodings}
            )
            response = connection.getresponse()
            return response.status, response.headers, response.read()

        yield answer
        connection.close()


def test_a_file_is_compressed_only_for_those_who_can_read_that(ask):
    for address, (file, kind) in FILES.items():
        status, headers, body = ask(address)
        assert (status, headers["Content-Encoding"]) == (200, "gzip")
        assert gzip.decompress(body) == file.read_bytes()
        for encodings in ("identity", "br", "gzip;q=0", "gzip; q=0.0, br"):
            _, plain, body = ask(address, encodings=encodings)
            assert (plain["Content-Encoding"], body) == (None, file.read_bytes())
            assert plain["ETag"] != headers["ETag"]
        for sent in (headers, plain):
            assert sent["Vary"] == "Accept-Encoding"
            assert sent.get_content_type() == kind
            assert "immutable" in sent["Cache-Control"]
    assert ask(MAIN, encodings="br, gzip;q=0.5")[1]["Content-Encoding"] == "gzip"


def test_heads_ranges_and_copies_that_are_still_good(ask):
    for address, (file, _) in FILES.items():
        _, headers, body = ask(address)
        status, head, nothing = ask(address, "HEAD")
        assert (status, head["Content-Length"], nothing) == (200, str(len(body)), b"")
        status, again, nothing = ask(address, If_None_Match=headers["ETag"])
        assert (status, again["Vary"], nothing) == (304, "Accept-Encoding", b"")
        assert ask(address, encodings="identity", If_None_Match=headers["ETag"])[0] == 200
        status, part, body = ask(address, Range="bytes=10-19")
        assert (status, part["Content-Encoding"], body) == (206, None, file.read_bytes()[10:20])
        assert ask(address, Range="bytes=10-19", If_Range=headers["ETag"])[0] == 200
        assert ask(address, Range="bytes=99999999-")[0] == 416
    assert ask(MAIN, "POST")[0] == 405


def test_a_hosts_prefix_is_allowed_and_other_addresses_are_left_to_streamlit(ask):
    assert ask(f"~/+/{MAIN}")[2] == ask(MAIN)[2]
    assert ask("static/js/missing.js")[1].get_content_type() == "text/html"
    assert ask(f"{PLOTLY.address}widgetbundle.js")[0] == 404


def test_the_pages_headers_fit_nginxs_buffer(ask):
    """Past 4 kB it answers 502, and each of the lab's scripts adds a link."""
    headers = ask("")[1]
    assert PLOTLY.address in headers["Link"]
    assert sum(len(f"{name}: {value}\r\n") for name, value in headers.items()) < 4000


def test_a_trimmed_font_is_not_kept_unasked_for_the_next_app_at_this_address(ask):
    fonts = list(static_files.FONTS.glob("*.woff2"))
    assert len(fonts) == 2
    for font in fonts:
        _, headers, body = ask(address := f"static/media/{font.name}")
        assert (body, headers["Cache-Control"]) == (font.read_bytes(), "no-cache")
        assert ask(address, If_None_Match=headers["ETag"])[0] == 304


def test_a_hall_waits_for_one_compression_off_the_loop_though_some_leave(tmp_path, monkeypatch):
    (file := tmp_path / "large.js").write_text("let a;")
    calls, may_end = [], threading.Event()

    def compress(content, *_, **__):
        calls.append(may_end.wait(30))  # only a loop that is still running can end this
        return content

    async def arrive():
        asked = Headers({"Accept-Encoding": "gzip"})
        hall = [asyncio.create_task(compressed.response(file, asked, "")) for _ in range(200)]
        await asyncio.sleep(0)
        hall.pop().cancel()
        await asyncio.sleep(0)
        may_end.set()
        return await asyncio.gather(*hall)

    monkeypatch.setattr(compressed.gzip, "compress", compress)
    with ThreadPoolExecutor() as pool:  # Playwright may hold this thread's loop
        answers = pool.submit(asyncio.run, arrive()).result()
    assert [answer.headers["Content-Length"] for answer in answers] == ["6"] * 199
    assert calls == [True]
