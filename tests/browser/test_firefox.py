"""A smoke test in Firefox, spoken to in WebDriver BiDi, which it serves without a driver."""

import itertools
import json
import os
import shutil
import subprocess
import time

import pytest
from websockets.sync.client import connect

from tests.driving import free_port, needs

pytestmark = pytest.mark.thorough

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# No request leaves this machine: everything but loopback goes to a port where nothing listens.
PREFERENCES = """
user_pref("network.proxy.type", 1);
user_pref("network.proxy.http", "127.0.0.1");
user_pref("network.proxy.http_port", 9);
user_pref("network.proxy.ssl", "127.0.0.1");
user_pref("network.proxy.ssl_port", 9);
"""
UNTIL = """new Promise((done) => {{
    const look = () => ({0}) ? done(true) : setTimeout(look, 50);
    look();
}})"""


@pytest.fixture
def firefox(tmp_path):
    """Sends a command and gives its result."""
    needs(FIREFOX, "Firefox")
    port, numbers = free_port(), itertools.count()
    (tmp_path / "user.js").write_text(PREFERENCES, encoding="utf-8")
    options = ["--headless", "--profile", tmp_path, f"--remote-debugging-port={port}"]
    process = subprocess.Popen([FIREFOX, *options], env=os.environ | {"HOME": str(tmp_path)})

    def send(method, **parameters):
        socket.send(json.dumps({"id": next(numbers), "method": method, "params": parameters}))
        return json.loads(socket.recv(timeout=90))["result"]

    try:
        while not (tmp_path / "WebDriverBiDiServer.json").exists():
            assert process.poll() is None
            time.sleep(0.1)
        with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as socket:
            send("session.new", capabilities={})
            yield send
    finally:
        process.terminate()
        process.wait()


def test_a_run_plays_and_is_cured_in_firefox(server, firefox):
    context = firefox("browsingContext.create", type="tab")["context"]
    firefox(
        "browsingContext.navigate",
        context=context,
        url=f"{server.url}/?alpha=2",
        wait="interactive",
    )

    def evaluate(script):
        target = {"context": context}
        return firefox("script.evaluate", expression=script, target=target, awaitPromise=True)[
            "result"
        ].get("value")

    verdict = "document.querySelector('.gd-verdict')?.textContent"
    evaluate(UNTIL.format("document.querySelector('.gd-player')?.dataset.frame > 1"))
    assert evaluate(verdict).startswith("Diverged")
    assert evaluate("document.querySelectorAll('.gd-chart .js-line').length") >= 3
    evaluate("document.querySelector('.st-key-cure button').click()")
    assert evaluate(UNTIL.format(f"{verdict}?.startsWith('Converged')"))
