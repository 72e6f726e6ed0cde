import re

import pytest
from playwright.sync_api import expect

from tests.driving import new_show, serve, settle, wait_for_player
from tests.tables import H

MARKS = """() => [...document.querySelectorAll('.gd-chart')].map((chart) =>
    [...chart.querySelectorAll('.scatterlayer .trace')].at(-1).querySelector('.point')
        .getAttribute('transform'))"""


def at_frame(page, frame):
    expect(page.locator(".gd-player")).to_have_attribute("data-frame", str(frame))


def test_it_plays_on_opening_and_every_charts_marks_move(visit):
    page = visit()
    page.wait_for_function("Number(document.querySelector('.gd-player')?.dataset.frame) > 2")
    page.get_by_label("Scrub the timeline").fill("0")
    at_frame(page, 0)
    before = page.evaluate(MARKS)
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    expect(page.get_by_role("button", name="Play")).to_be_visible()
    after = page.evaluate(MARKS)
    assert len(before) == 3
    assert all(first != last for first, last in zip(before, after, strict=True))


@pytest.mark.parametrize("link", ["", "?scaling=none&alpha=0.1"])
def test_everything_fits_at_1280_by_720(visit, link):
    page = visit(link, reduced_motion="reduce")
    wait_for_player(page)
    for part in (".gd-verdict", ".gd-stage", ".gd-controls", ".gd-zones"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert not re.search(r"NaN|Infinity|undefined", page.locator(".stMain").inner_text())


def test_buttons_and_keys(visit):
    page = visit()
    wait_for_player(page)
    page.get_by_label("Scrub the timeline").fill("5")
    page.get_by_role("button", name="Step forward").click()
    at_frame(page, 6)
    page.get_by_role("button", name="Step back").click()
    page.locator(".gd-verdict").click()
    for key, frame in (("ArrowRight", 6), ("PageDown", 7), ("PageUp", 6), ("ArrowLeft", 5)):
        page.keyboard.press(key)
        at_frame(page, frame)
    expect(page.locator(".gd-readout dd").first).to_have_text("5")
    page.keyboard.press("Space")
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "true")


def test_upload_drag_past_the_limit_and_cure(visit):
    page = visit()
    wait_for_player(page)
    file = {"name": "h.csv", "mimeType": "text/csv", "buffer": H.to_csv(index=False).encode()}
    with new_show(page):
        page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".gd-chart").first).to_contain_text("beds")
    with new_show(page):  # the uploader is ready for another file at once
        page.locator("input[type=file]").set_input_files(
            file | {"buffer": file["buffer"] + b"9,1,3"}
        )
    track = page.locator(".st-key-alpha_slider").bounding_box()
    page.mouse.click(track["x"] + 0.9 * track["width"], track["y"] + track["height"] / 2)
    expect(page.locator(".gd-verdict:not(.gd-tried)")).to_contain_text("Diverged")
    page.locator(".st-key-cure button").click()
    expect(page.locator(".gd-verdict")).to_contain_text("Converged")


def test_a_link_reproduces_its_run_on_a_fresh_server(visit):
    page = visit("?seed=7&start=random&scaling=minmax")
    wait_for_player(page)
    with new_show(page):
        page.get_by_role("textbox", name="Learning rate α").fill("0.77")
        page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("alpha=0.77"))
    shown = page.locator(".gd-player").get_attribute("data-show")
    with serve() as fresh:
        other = visit("?" + page.url.split("?")[1], url=fresh.url)
        expect(other.locator(".gd-player")).to_have_attribute("data-show", shown)


def test_the_charts_follow_the_theme(visit):
    page = visit(color_scheme="light", reduced_motion="reduce")
    title = page.locator(".gd-chart .xtitle").first
    expect(title).to_have_css("fill", "rgb(31, 41, 51)")
    page.emulate_media(color_scheme="dark")
    expect(title).to_have_css("fill", "rgb(230, 233, 238)")


def test_scrolling_does_not_change_the_charts_height(visit):
    page = visit("methods", size=(1280, 600), reduced_motion="reduce")
    settle(page)
    stage, main = page.locator(".gd-stage"), page.locator(".stMain")
    before = stage.bounding_box()["height"]
    main.evaluate("main => main.scrollTo(0, main.scrollHeight)")
    assert main.evaluate("main => main.scrollTop") > 0
    page.evaluate("dispatchEvent(new Event('resize'))")
    settle(page)
    assert stage.bounding_box()["height"] == before
