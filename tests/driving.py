"""A real server and a real Chromium, for tests, benchmarks and the README's picture."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs

import pytest
from playwright.sync_api import sync_playwright

from gd_ui.layout.site_map import HOME, PAGES
from gd_ui.links.released import translated

ROOT = Path(__file__).parents[1]
# The headless shell opens a page in half the time of the whole browser.
_NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
CHROMIUM = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, _NAMES)), None)
FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--enable-unsafe-swiftshader",  # WebGL without a graphics card
]


# As a host that does not look for an st.App runs it.
PLAIN_SCRIPT = [
    sys.executable,
    "-c",
    "from streamlit.web import bootstrap, cli;"
    "bootstrap.run_asgi_app = lambda path, _, *more: bootstrap.run(path, False, *more);"
    "cli.main()",
    "run",
    "app.py",
]


def needs(program, name):
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {name}")
    return program


@dataclass
class Server:
    url: str
    pid: int


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serve(*options, command=None, base="", cwd=ROOT, port=None, env=None):
    """A freshly started server on loopback. Only its health check has been requested."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", "app.py"]
    fixed = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    url = f"http://127.0.0.1:{port}/{base}".rstrip("/")
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(
            [*command, *fixed, f"--server.baseUrlPath={base}", *options],
            cwd=cwd,
            env=os.environ | (env or {}),
            stdout=log,
            stderr=log,
        )
        try:
            wait_until_healthy(url, process)
            yield Server(url, process.pid)
        finally:
            process.kill()
            process.wait()
            log.seek(0)
            if "Traceback" in (printed := log.read()):
                print(printed)


def wait_until_healthy(url, process):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(1200):
        try:
            direct.open(f"{url}/_stcore/health", timeout=5).close()
            return
        except OSError:
            if process.poll() is not None:
                break
            time.sleep(0.05)
    raise RuntimeError("the server did not start")


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        yield browser
        browser.close()


@contextmanager
def chromium_with_a_profile():
    """A context that keeps scripts compiled from page to page, which halves the cost of each."""
    flags = [*FLAGS, "--process-per-site", "--disable-gpu"]
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as profile:
        launch = playwright.chromium.launch_persistent_context
        with launch(profile, executable_path=CHROMIUM, args=flags) as context:
            yield context


def wait_for_player(page):
    page.wait_for_selector(".gd-player[data-frame]", timeout=60_000)


@contextmanager
def new_show(page):
    """Waits, on leaving, until the player has drawn something other than it had."""
    before = page.locator(".gd-player").first.get_attribute("data-show")
    yield
    page.wait_for_selector(f".gd-player[data-show]:not([data-show='{before}'])", timeout=60_000)


SETTLED = """() => {
    const players = [...document.querySelectorAll('.gd-player')];
    const ready = document.querySelector('[data-test-script-state=notRunning] .st-key-top_bar')
        && !document.querySelector('[data-testid=stSkeleton]')
        && !document.querySelector('.st-key-worked:not(:has(.gd-worked))')
        && players.every((player) => player.dataset.frame)
        && players.length === document.querySelectorAll('[class*=st-key-player]').length;
    const now = document.querySelector('.stMain')?.innerHTML.length;
    window.steady = ready && now === window.before ? window.steady + 1 : 0;
    window.before = now;
    return window.steady > 3;
}"""


def settle(page):
    """Waits until the script has run, the charts are drawn and the page has stopped changing."""
    page.evaluate("window.steady = 0")
    page.wait_for_function(SETTLED, polling=50, timeout=90_000)


def follow(page, link, root):
    """Opens a link without loading Streamlit and Plotly again, as the browser's Back does."""
    page.evaluate(
        """(url) => {
            // The page's own mark of a running script can come and go between two paints.
            const { send } = WebSocket.prototype;
            window.hasRun = false;
            WebSocket.prototype.send = function (message) {
                WebSocket.prototype.send = send;
                this.addEventListener('message', () => { window.hasRun = true; }, { once: true });
                send.call(this, message);
            };
            history.pushState({}, '', url);
            dispatchEvent(new PopStateEvent('popstate'));
        }""",
        f"{root}/{link if '?' in link else link + '?seed=0'}",
    )
    page.wait_for_function("window.hasRun")
    settle(page)
    name, _, query = link.partition("?")
    now = translated(name or HOME, parse_qs(query or "seed=0"))[0]
    page.wait_for_url(re.compile(rf"{root}/({now})?\?" if now == HOME else rf"{root}/{now}\?"))
    settle(page)


def saved(page, label, folder):
    page.get_by_label("Save this figure").click()
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(path := folder / download.value.suggested_filename)
    return path


def turn_to(page, name):
    """By the top bar, or by the sidebar's link for lecturers."""
    settle(page)
    page.get_by_role("link", name=PAGES[name], exact=True).click()
