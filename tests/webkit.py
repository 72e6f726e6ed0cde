"""Safari's engine, through Debian's WebKitGTK, with the lab in a frame as wide as a phone."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver.common.proxy import Proxy
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.support.wait import WebDriverWait

from tests.driving import free_port, needs

PHONE = """document.body.innerHTML = '<iframe style="width: 390px; height: 800px; border: 0">';
document.body.style.margin = 0;
document.querySelector('iframe').src = arguments[0];"""
NOTE_ERRORS = """window.faults = [];
addEventListener('error', (event) => faults.push(event.message));
addEventListener('unhandledrejection', (event) => faults.push(String(event.reason)));"""


class Phone:
    def __init__(self, driver):
        self.driver = driver
        self.run = driver.execute_script

    def open(self, server, link):
        """Windows cannot be as narrow as a phone, so the lab's own health page frames it."""
        self.driver.get(f"{server.url}/_stcore/health")
        self.run(PHONE, f"{server.url}/{link}")
        self.driver.switch_to.frame(0)
        self.until("location.href !== 'about:blank' && document.readyState !== 'loading'")
        self.run(NOTE_ERRORS)

    def until(self, expression):
        wait = WebDriverWait(self.driver, 60, 0.1)
        return wait.until(lambda _: self.run(f"return {expression}"), expression)

    def find(self, selector):
        return self.until(f"document.querySelector({selector!r})")

    def shows(self, selector, text):
        self.until(f"document.querySelector({selector!r})?.textContent.includes({text!r})")


@contextmanager
def phone(home):
    program = needs(shutil.which("xvfb-run") and shutil.which("WebKitWebDriver"), "WebKit")
    options, port = webdriver.WebKitGTKOptions(), free_port()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    options.add_argument("--automation")
    process = subprocess.Popen(
        ["xvfb-run", "-a", "-s", "-screen 0 1280x1024x24", program, f"--port={port}"],
        env=os.environ | {"HOME": str(home), "WEBKIT_DISABLE_COMPOSITING_MODE": "1"},
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        driver = connected(port, options)
        driver.set_window_size(600, 950)
        yield Phone(driver)
        driver.quit()
    finally:
        os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def connected(port, options):
    for _ in range(300):
        try:
            socket.create_connection(("127.0.0.1", port)).close()
            url, files = f"http://127.0.0.1:{port}", UselessFileDetector()
            direct = RemoteConnection(
                client_config=ClientConfig(url, proxy=Proxy({"proxyType": "DIRECT"}))
            )
            return webdriver.Remote(direct, options=options, file_detector=files)
        except OSError:
            time.sleep(0.1)
    raise WebDriverException("WebKit did not start")
