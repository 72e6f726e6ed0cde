import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.driving import CHROMIUM, ROOT, chromium_with_a_profile, needs, serve

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def profile():
    needs(CHROMIUM, "Chromium: set CHROMIUM")
    with chromium_with_a_profile() as context:
        yield context


@pytest.fixture(scope="session")
def browser(profile):
    return profile.browser


@pytest.fixture(scope="session")
def server(profile):
    with serve() as running:
        # This tab keeps the site's process alive between tests.
        profile.pages[0].goto(f"{running.url}/_stcore/health")
        yield running


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """A folder with the wheel's contents."""
    site = tmp_path_factory.mktemp("site")
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", site, ROOT]
    subprocess.run(pip, check=True)
    return site


@pytest.fixture
def visit(profile, server):
    """Opens a link as a new visitor. Any script error or request to another host fails the test.

    Only the browser's cache is carried over, and not even that if `options` need a new context.
    """
    opened, faults = [], []

    def open_link(link="", url=server.url, size=(1280, 720), **options):
        media = {"color_scheme": "light", "reduced_motion": "no-preference"}
        media = {name: options.pop(name, usual) for name, usual in media.items()}
        page = profile.browser.new_page(**options) if options else profile.new_page()
        opened.append(page)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(**media)
        own = ("/".join(url.split("/")[:3]) + "/", "data:", "blob:", "file:")
        page.on("pageerror", lambda error: faults.append(error.stack or error))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(f"{url}/{link}")
        return page

    yield open_link
    for page in opened:
        page.close()
    profile.clear_cookies()
    profile.pages[0].evaluate("localStorage.clear()")
    assert not faults, "\n".join(map(str, faults))
