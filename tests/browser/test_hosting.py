"""What docs/deploying.md promises about proxies, lost connections, the disk and outside hosts."""

import getpass
import http.client
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.driving import (
    PLAIN_SCRIPT,
    ROOT,
    free_port,
    needs,
    new_show,
    saved,
    serve,
    settle,
    wait_until_healthy,
)
from tests.tables import H, random_frame

pytestmark = pytest.mark.thorough

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
H_FILE = {"name": "h.csv", "mimeType": "text/csv", "buffer": H.to_csv(index=False).encode()}
# Starts the app with a hook that notes, and stops, each temporary file and each outside look-up.
WATCHED = """
import sys
from streamlit.web import cli
log = open(sys.argv.pop(1), "w", buffering=1)
def watch(event, arguments):
    is_outside = event == "socket.getaddrinfo" and arguments[0] not in ("127.0.0.1", "localhost")
    if is_outside or event == "tempfile.mkstemp":
        print(event, arguments, file=log)
        raise OSError(event)
sys.addaudithook(watch)
cli.main(["run", "app.py", *sys.argv[1:]])
"""
SCRIPTS = """performance.getEntriesByType('resource')
    .map((entry) => entry.name).filter((name) => name.includes('/component/'))"""
IS_KEPT = """async (address) => {
    const { headers } = await fetch(address, { cache: 'only-if-cached', mode: 'same-origin' });
    return headers.get('Cache-Control').includes('immutable') && headers.has('Content-Encoding');
}"""
ANNOUNCED = "async () => (await fetch(location.href)).headers.get('Link')"
STATUS = "async (address) => (await fetch(address)).status"
KEEP_SOCKETS = """window.WebSocket = class extends WebSocket {
    constructor(...given) { super(...given); window.socket = this; }
}"""


@contextmanager
def nginx_before(server, base, folder):
    port = free_port()
    block = (ROOT / "deploy" / "nginx.conf").read_text(encoding="utf-8")
    block = block.replace("listen 80", f"listen 127.0.0.1:{port}")
    block = block.replace("127.0.0.1:8501", server.url.split("/")[2])
    block = block.replace("location /", f"location /{base}")
    other_site = f"server {{ listen 127.0.0.1:{port}; server_name other.test; }}"
    with nginx_with(other_site + block, port, base, folder):
        # A name that Streamlit does not trust by itself. Chromium resolves it to loopback.
        yield f"http://lab.localhost:{port}/{base}".rstrip("/")


@contextmanager
def nginx_with(block, port, base, folder):
    """With the limits that the docs give, and logs that are on unless the block stops them."""
    needs(NGINX, "nginx")
    docs = (ROOT / "docs" / "deploying.md").read_text(encoding="utf-8")
    limits = re.search("```nginx(.*?)```", docs, re.DOTALL)[1]
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    whole = f"""daemon off; user {getpass.getuser()}; pid {folder}/pid; {limits}
        error_log {folder}/errors info;
        http {{ access_log {folder}/accesses; {paths} {block} }}"""
    (folder / "nginx.conf").write_text(whole, encoding="utf-8")
    process = subprocess.Popen([NGINX, "-c", folder / "nginx.conf", "-e", folder / "errors"])
    try:
        wait_until_healthy(f"http://127.0.0.1:{port}/{base}".rstrip("/"), process)
        for kind in kinds:  # so that any buffering on disk fails
            (folder / kind).rmdir()
        yield
    finally:
        process.terminate()
        process.wait()


@pytest.mark.parametrize("base", ["", "lab"])
def test_behind_nginx_nothing_touches_the_disk_or_an_outside_host(visit, base, tmp_path):
    log = tmp_path / "events"
    with (
        serve(command=[sys.executable, "-c", WATCHED, log], base=base) as server,
        nginx_before(server, base, tmp_path) as url,
    ):
        with pytest.raises(InvalidStatus, match="403"):
            connect(f"ws{server.url[4:]}/_stcore/stream", origin="http://other.test", proxy=None)
        page = visit("model?view=downloads", url=url)
        settle(page)
        large = random_frame(0, n=40_000).to_csv(index=False).encode()
        page.locator("input[type=file]").set_input_files(H_FILE | {"buffer": large})
        expect(page).to_have_url(re.compile("file=h.csv"))
        settle(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Predictions").click()
        assert download.value.path().read_bytes().count(b"\n") == 40_001
        page.get_by_role("link", name="Watch", exact=True).click()
        expect(page.locator(".gd-player[data-frame]")).to_be_visible()
        scripts = page.evaluate(SCRIPTS)
        announced = page.evaluate(ANNOUNCED)
        assert len(scripts) > 15
        for address in scripts:
            assert address.removeprefix(f"{url}/") in announced or address.endswith(".css")
            assert page.evaluate(IS_KEPT, address)
        assert page.evaluate(STATUS, "component/0123456789ab/plotly.min.js") == 404
        page.get_by_role("button", name="Share").click()
        expect(page.get_by_role("dialog")).to_contain_text(f"{url}/?data=upload")
    assert log.read_text() == ""


def test_after_a_restart_the_settings_return_and_a_lost_upload_is_asked_for(visit):
    port = free_port()
    with serve(port=port) as first:
        typed = visit("?data=typed&table=a+b%0A1+2%0A3+7%0A4+8&alpha=0.25", url=first.url)
        uploaded = visit(url=first.url, reduced_motion="reduce")
        settle(uploaded)
        with new_show(uploaded):
            uploaded.locator("input[type=file]").set_input_files(H_FILE)
        settle(typed)
    with serve(port=port):
        expect(uploaded.locator(".gd-notice")).to_contain_text("the file “h.csv”", timeout=90_000)
        uploaded.locator("input[type=file]").set_input_files(H_FILE)
        expect(uploaded.locator(".gd-verdict")).to_contain_text("Converged")
        expect(typed.locator("[data-test-connection-state=CONNECTED]")).to_be_visible(
            timeout=90_000
        )
        settle(typed)
        typed.get_by_role("link", name="Use the model", exact=True).click()
        expect(typed.locator(".gd-equation")).to_contain_text("b = ")
        expect(typed).to_have_url(re.compile("alpha=0.25"))


def test_an_upload_and_its_downloads_outlive_a_dropped_connection(visit):
    page = visit("model?view=downloads")
    page.add_init_script(KEEP_SOCKETS)
    page.reload()
    settle(page)
    codes = "zip,x,y\n02856,1,2\n00501,2,5\n10001,4,8"
    page.locator("input[type=file]").set_input_files(H_FILE | {"buffer": codes.encode()})
    expect(page).to_have_url(re.compile("file=h.csv"))
    settle(page)
    page.evaluate("window.dropped = socket; socket.close()")
    page.wait_for_function("socket !== dropped && socket.readyState === 1")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Predictions").click()
    assert b'"02856",1,2,' in download.value.path().read_bytes()


def test_a_redirect_behind_nginx_keeps_the_visitors_scheme(tmp_path):
    with serve(base="lab") as server, nginx_before(server, "lab", tmp_path) as url:
        connection = http.client.HTTPConnection("127.0.0.1", urlsplit(url).port)
        connection.request("GET", "/lab?alpha=2", headers={"Host": "lab.localhost"})
        assert connection.getresponse().headers["Location"] == "/lab/?alpha=2"


def test_nginx_logs_no_table_when_an_address_is_too_long_or_the_lab_is_down(tmp_path):
    def status(rows):
        connection = http.client.HTTPConnection("127.0.0.1", urlsplit(url).port)
        connection.request("GET", f"/?data=typed&table={'salary' * rows}")
        return connection.getresponse().status

    with serve() as server, nginx_before(server, "", tmp_path) as url:
        assert [status(1), status(2_000)] == [200, 414]
        os.kill(server.pid, signal.SIGKILL)
        assert status(1) == 502
    assert "salary" not in (tmp_path / "errors").read_text() + (tmp_path / "accesses").read_text()


def test_as_a_plain_script_charts_are_drawn_and_saved_through_streamlits_addresses(visit, tmp_path):
    with serve(command=PLAIN_SCRIPT, base="lab") as server:
        page = visit("learning_rate", url=server.url, reduced_motion="reduce")
        settle(page)
        assert page.evaluate(ANNOUNCED) is None, "none of the lab's middleware runs"
        page.get_by_role("radio", name="One run").click()
        settle(page)
        page.get_by_role("slider", name="Learning rate α").first.press("End")
        expect(page.locator(".gd-verdict").first).to_contain_text("Diverged")
        settle(page)
        offline = visit(saved(page, "HTML", tmp_path).name, url=tmp_path.as_uri(), offline=True)
        expect(offline.locator("#caption")).to_contain_text("diverged")
        expect(offline.locator(".gd-player[data-frame]")).to_be_visible()


def test_a_framed_lab_takes_uploads_but_another_origin_cannot_send_one(visit, server, tmp_path):
    frame_code = f'<iframe src="{server.url}/" style="width: 1200px; height: 700px"></iframe>'
    (tmp_path / "site.html").write_text(frame_code, encoding="utf-8")
    page = visit("_stcore/health", offline=False)  # a context with no cookie yet
    page.goto((tmp_path / "site.html").as_uri())
    frame = page.frame_locator("iframe")
    with page.expect_request(lambda sent: sent.method == "PUT") as upload:
        frame.locator("input[type=file]").set_input_files(H_FILE)
    expect(frame.locator(".stSidebar")).to_contain_text("beds")
    for headers in ({"Origin": "http://other.test"}, {"Origin": "null"}, {}):
        connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
        connection.request("PUT", urlsplit(upload.value.url).path, headers=headers)
        assert connection.getresponse().status == 403
