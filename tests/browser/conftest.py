import os

import pytest
from playwright.sync_api import expect

from tests.driving import CHROMIUM, chromium, serve

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium: set CHROMIUM")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens a link as a new visitor. Any script error or request to another host fails the test."""
    contexts, faults = [], []

    def open_link(link="", url=server.url, size=(1280, 720), **options):
        contexts.append(
            browser.new_context(viewport={"width": size[0], "height": size[1]}, **options)
        )
        page = contexts[-1].new_page()
        own = ("/".join(url.split("/")[:3]) + "/", "data:", "blob:", "file:")
        page.on("pageerror", lambda error: faults.append(error.stack or error))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(f"{url}/{link}")
        return page

    yield open_link
    for context in contexts:
        context.close()
    assert not faults, "\n".join(map(str, faults))
