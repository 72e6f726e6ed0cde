import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from tests.driving import new_show, settle, turn_to, wait_for_player
from tests.site import VIEWS
from tests.tables import random_frame

pytestmark = pytest.mark.thorough

NAMES = ["<b>x</b>", "$a$", "%{x}", "![i](http://127.0.0.1:9/x)", "%{y}"]


def upload_awkward_names(page):
    frame = random_frame(0, p=4).set_axis(NAMES, axis=1)
    frame.insert(
        0, "</script><i>", ["<img src=http://127.0.0.1:9/y>", "![j](//127.0.0.1:9/z)"] * 15
    )
    file = {
        "name": "<u>f.csv",
        "mimeType": "text/csv",
        "buffer": frame.to_csv(index=False).encode(),
    }
    wait_for_player(page)
    with new_show(page):
        page.locator("input[type=file]").set_input_files(file)


def test_users_text_shows_literally_everywhere(visit):
    page = visit(reduced_motion="reduce")
    upload_awkward_names(page)
    page.get_by_role("button", name="Coefficients").click()
    page.get_by_role("button", name="Fill the screen").last.click()
    for name in NAMES[:3]:
        expect(page.locator(".gd-chart:visible")).to_contain_text(name)
    page.keyboard.press("Escape")
    seen = ""
    for name, views in VIEWS.items():
        turn_to(page, name)
        for title in views.values():
            page.locator(".st-key-tab").get_by_text(title, exact=True).click()
            settle(page)
            seen += page.locator(".stMain").text_content()
            markup = ".stMain :is(b, u, img, .stException), .gd-chart tspan[style*=bold]"
            expect(page.locator(markup)).to_have_count(0)
    assert all(name in seen for name in NAMES)


def test_the_report_plays_offline_and_keeps_text_as_text(visit, tmp_path):
    page = visit()
    upload_awkward_names(page)
    page.get_by_role("link", name="Use the model", exact=True).click()
    page.get_by_text("Downloads").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Report").click()
    download.value.save_as(tmp_path / "report.html")
    report = visit("report.html", url=tmp_path.as_uri(), offline=True)
    expect(report.frame_locator("iframe").locator(".gd-player")).to_have_attribute(
        "data-frame", re.compile(r"\d\d")
    )
    for text in (
        "Converged",
        "Learning rate α",
        "95% interval",
        "Linearity",
        "</script><i>",
        *NAMES,
    ):
        expect(report.locator("main")).to_contain_text(text, use_inner_text=True)
    expect(report.locator("main :is(b, i, u, img)")).to_have_count(0)


def test_a_click_on_the_map_starts_the_run_there(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    chart = page.locator(".gd-chart").first
    best = chart.locator(".scatterlayer .trace").first.locator(".point").nth(1).bounding_box()
    shown = page.locator(".gd-readout dd").all_inner_texts()[-2:]
    with new_show(page):
        page.mouse.click(best["x"] + best["width"] / 2, best["y"] + best["height"] / 2)
    settle(page)
    start = parse_qs(urlsplit(page.url).query)["start"][0].split(",")
    assert list(map(float, start)) == pytest.approx([0, *map(float, shown)], abs=1)


@pytest.mark.parametrize("tab", ["Bowl", "Plane"])
@pytest.mark.parametrize("released", ["on the chart", "beside it"])
def test_a_3d_view_keeps_its_camera_while_it_plays(visit, tab, released):
    page = visit("?max_iter=12", reduced_motion="reduce")
    wait_for_player(page)
    page.get_by_role("button", name=tab).click()
    chart = page.locator(".gd-chart").first
    expect(chart.locator("canvas").first).to_be_visible()
    settle(page)
    eye = "chart => chart._fullLayout.scene._scene.getCamera().eye"
    first, box = chart.evaluate(eye), chart.bounding_box()
    right = box["x"] + box["width"] + (15 if released == "beside it" else -100)
    page.mouse.move(right - 120, box["y"] + 200)
    page.mouse.down()
    page.mouse.move(right, box["y"] + 230, steps=6)
    page.mouse.up()
    settle(page)
    turned = chart.evaluate(eye)
    assert turned != pytest.approx(first, abs=0.1)
    page.get_by_role("button", name="Restart").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play", exact=True)).to_be_visible()
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "false")
    assert chart.evaluate(eye) == pytest.approx(turned, abs=0.05)
