import sys

import pytest
from playwright.sync_api import expect

from tests.driving import serve, wait_for_player

pytestmark = pytest.mark.thorough


def test_the_installed_command_runs_outside_the_checkout(visit, installed, tmp_path):
    site = installed
    assert {path.name for path in site.iterdir() if "-" not in path.name} == {
        "bin",
        "gd_core",
        "gd_ui",
        "gd_view",
    }
    assert len(list((site / "gd_ui" / "fonts").glob("*.woff2"))) == 2
    command = ["env", f"PYTHONPATH={site}", sys.executable, site / "bin" / "gd-lab"]
    with serve(command=command, cwd=tmp_path) as server:
        page = visit("lessons?data=penguins&reveal=1", url=server.url)
        wait_for_player(page)
        expect(page.locator(".st-key-next button")).to_have_css(
            "background-color", "rgb(0, 114, 178)"
        )
        page.goto(f"{server.url}/?data=california")
        expect(page.locator(".stSidebar")).to_contain_text("500MB")
        expect(page.locator(".stSidebar")).to_contain_text("MedInc")
        page.goto(f"{server.url}/join")
        expect(page.get_by_label("The room's code")).to_be_visible()
