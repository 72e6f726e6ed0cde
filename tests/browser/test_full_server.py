"""What a visitor is told when the server has no memory to spare, and what it then holds."""

import sys

import psutil
import pytest
from playwright.sync_api import expect

from tests.driving import new_show, serve, settle
from tests.every_job import table

pytestmark = pytest.mark.thorough


def megabytes(server):
    return psutil.Process(server.pid).memory_info().rss / 2**20


def upload(page, path):
    page.locator("input[type=file]").first.set_input_files(path)


def test_uploads_to_a_full_server_are_refused_by_name_and_not_held(visit, tmp_path):
    (path := tmp_path / "long.csv").write_text("x,y\n" + "1.234567,7.654321\n" * 1_400_000)
    with serve(env={"GD_MEMORY_MB": "100"}) as server:
        pages = [visit(url=server.url, reduced_motion="reduce") for _ in range(3)]
        for page in pages:
            settle(page)
        before = megabytes(server)
        for page in pages:
            upload(page, path)
        for page in pages:
            expect(page.get_by_text("“long.csv” was not loaded. The server's")).to_be_visible(
                timeout=60_000
            )
            expect(page.locator(".gd-verdict")).to_contain_text("Converged")
        assert megabytes(server) - before < 24  # the size of one of the three


def test_a_download_that_is_refused_at_the_press_says_why(visit, tmp_path):
    script = (
        "from gd_core import DataError; from gd_view.documents import spreadsheet\n"
        "def refuse(*_): raise DataError('There is no room.')\n"
        "spreadsheet.history_csv = refuse\n"
        "from streamlit.web import cli; cli.main()"
    )
    table(50, 3).to_csv(path := tmp_path / "mine.csv", index=False)
    with serve(command=[sys.executable, "-c", script, "run", "app.py"]) as server:
        page = visit("model?section=downloads", server.url, reduced_motion="reduce")
        settle(page)
        with new_show(page):
            upload(page, path)
        settle(page)
        address = page.url
        page.get_by_role("button", name="History").click()
        expect(page.get_by_text("history.csv was not made. There is no room.")).to_be_visible()
        assert page.url == address
        with page.expect_download():
            page.get_by_role("button", name="Predictions").click()
