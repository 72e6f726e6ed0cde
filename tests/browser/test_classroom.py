import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from gd_ui.layout.site_map import PAGES
from gd_ui.lessons.lesson_file import packed, scene_of
from tests.driving import follow, new_show, serve, settle, turn_to, wait_for_player
from tests.site import VIEWS

pytestmark = pytest.mark.thorough

EVERY_VIEW = ["", "lessons", *(f"{p}?view={view}" for p, views in VIEWS.items() for view in views)]
OVERFLOW = """() => {
    const main = document.querySelector('.stMain');
    return [main.scrollWidth - main.clientWidth, main.scrollHeight - main.clientHeight];
}"""


def test_a_deep_link_is_a_fresh_servers_first_request_and_every_page_knows_its_base_path(visit):
    first = "step_by_step"
    with serve(base="lab") as fresh:
        page = visit(f"{first}?alpha=0.25", url=fresh.url, reduced_motion="reduce")
        for name in dict.fromkeys([first, *PAGES]):
            if name != first:
                follow(page, f"{name}?alpha=0.25", fresh.url)
            page.wait_for_selector(":is(.gd-player[data-frame], .gd-worked, .gd-heading):visible")
            expect(page.locator(".stException, .gd-notice, [role=dialog]")).to_have_count(0)
            page.get_by_role("button", name="Share").click()
            path = "" if name == "descend" else name
            expect(page.get_by_role("dialog")).to_contain_text(f"{fresh.url}/{path}?data=houses")
            if name != "lessons":
                expect(page.get_by_role("dialog")).to_contain_text("alpha=0.25")
            expect(page.locator(".gd-qr")).to_be_visible()
            page.get_by_role("button", name="Close").click()


def test_settings_stay_in_the_address_across_a_page_switch(visit):
    page = visit("?alpha=0.25&scaling=minmax")
    turn_to(page, "model")
    expect(page).to_have_url(re.compile(r"/model\?.*scaling=minmax&alpha=0.25"))


def test_back_undoes_a_change(visit):
    page = visit("?alpha=0.25")
    settle(page)
    alpha = page.get_by_role("textbox", name="Learning rate α")
    alpha.fill("3")
    alpha.press("Enter")
    expect(page).to_have_url(re.compile("alpha=3"))
    settle(page)
    page.go_back()
    expect(alpha).to_have_value("0.25")


def test_a_clicker_steps_through_the_lessons_even_after_a_slider(visit):
    page = visit("lessons")
    wait_for_player(page)
    settle(page)
    page.keyboard.press("PageDown")
    expect(page.get_by_text("That is gradient descent")).to_be_visible()
    page.get_by_label("Scrub the timeline").click()
    page.keyboard.press("PageDown")
    expect(page.locator(".gd-equation")).to_have_text("In the fog")
    settle(page)
    page.keyboard.press("PageUp")
    expect(page.get_by_text("That is gradient descent")).to_be_visible()


def test_presenting_fits_a_large_screen_without_chrome(visit):
    size = 1920, 1080
    lessons = [
        f"lessons?scene={n}&reveal={r}"
        for n, r in ((1, 0), (4, 0), (5, 0), (5, 1), (9, 1), (12, 0), (16, 0), (18, 1), (19, 1))
    ]
    views = [link for link in EVERY_VIEW if "?" in link]
    page = visit("?present=1", size=size, reduced_motion="reduce")
    wait_for_player(page)
    title = page.locator(".gd-chart .xtitle").first
    assert float(title.evaluate("node => getComputedStyle(node).fontSize")[:-2]) > size[1] / 40
    root, overflows = page.url.split("/?")[0], {}
    for link in (*lessons, *views, "?scaling=none&alpha=1", "step_by_step?stage=7"):
        follow(page, f"{link}&present=1", root)
        expect(page.locator(".stSidebar")).to_be_hidden()
        expect(page.get_by_test_id("stHeader")).to_be_hidden()
        overflows[link] = page.evaluate(OVERFLOW)
    assert {link: extra for link, extra in overflows.items() if any(extra)} == {}


def test_when_presenting_the_clicker_goes_on_to_the_next_view(visit):
    page = visit("learning_rate?present=1", reduced_motion="reduce")
    settle(page)
    page.keyboard.press("PageDown")
    expect(page.locator(".gd-readout")).to_contain_text("steepest gradient")
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".gd-qr")).to_be_in_viewport(ratio=1)


def test_on_a_phone_charts_stack_and_nothing_scrolls_sideways(visit):
    page = visit(size=(390, 844), reduced_motion="reduce")
    wait_for_player(page)
    boxes = [panel.bounding_box() for panel in page.locator(".gd-panel").all()]
    assert len({box["x"] for box in boxes}) == 1
    assert all(box["width"] > 340 for box in boxes)
    root = page.url.split("/?")[0]
    for link in EVERY_VIEW:
        follow(page, link, root)
        assert page.evaluate(OVERFLOW)[0] == 0, link


def test_reduced_motion_stops_autoplay(visit):
    page = visit(reduced_motion="reduce")
    wait_for_player(page)
    assert page.locator(".gd-player").get_attribute("data-playing") == "false"


def test_a_fold_stays_open_when_a_choice_in_it_changes_the_sidebar(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    page.get_by_text("Method, start and stopping").click()
    page.locator(".st-key-method").get_by_role("combobox").click()
    with new_show(page):
        page.get_by_role("option", name="Mini-batch").click()
    settle(page)
    expect(page.get_by_label("Rows in a batch")).to_be_visible()


def test_space_plays_while_presenting_and_the_menu_closes_over_its_page(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Present").click()
    expect(page.get_by_role("button", name="Leave")).to_be_visible()
    settle(page)
    page.keyboard.press("Space")
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "true")
    page.get_by_role("button", name="Pages").click()
    page.get_by_role("link", name="Use the model").last.click()
    expect(page).to_have_url(re.compile("/model.*present=1"))
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()


def test_on_a_phone_the_menu_closes_over_the_chosen_page(visit):
    page = visit(size=(390, 844), reduced_motion="reduce")
    settle(page)
    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_role("link", name="Use the model").click()
    expect(page).to_have_url(re.compile("/model"))
    expect(page.locator(".stSidebar")).to_have_attribute("data-collapsed", "true")


def test_share_copies_the_link(visit):
    page = visit("?alpha=0.25", permissions=["clipboard-read"])
    page.get_by_role("button", name="Share").click()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").endswith("alpha=0.25")


def test_the_tallest_scene_keeps_its_buttons_on_a_small_projector(visit):
    choices = [f"Choice {n}, which takes a good many words to say" for n in range(6)]
    words = {"title": "A tall scene", "text": "So much to say. " * 40, "question": "Which? " * 12}
    lesson = packed([scene_of(words | {"choices": choices, "answer": choices[0]})])
    page = visit(f"lessons?present=1&lesson={lesson}", reduced_motion="reduce")
    settle(page)
    for name in ("Back", "Reveal"):
        expect(page.get_by_role("button", name=name, exact=True)).to_be_in_viewport(ratio=1)
    expect(page.get_by_text("Choice 5")).to_be_in_viewport(ratio=0.9)


def test_a_click_on_a_blown_up_map_starts_near_the_bowl(visit):
    page = visit("?scaling=none&alpha=0.1", reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Path").click()
    with new_show(page):
        page.locator(".gd-draggable").first.click(position={"x": 300, "y": 80})
    start = parse_qs(urlsplit(page.url).query)["start"][0]
    assert max(abs(float(value)) for value in start.split(",")) < 1e3


@pytest.mark.thorough
def test_on_a_phone_each_page_opens_with_its_picture_or_its_question(visit):
    page = visit(size=(390, 844), reduced_motion="reduce")
    settle(page)
    root = page.url.split("/?")[0]
    for name in PAGES:
        follow(page, name, root)
        first = page.locator(".stMain :is(.gd-chart, .gd-worked, .gd-heading)").first
        assert first.bounding_box()["y"] < 600, name


def test_a_run_that_cannot_follow_alpha_shows_that_it_is_waiting(visit):
    page = visit("?method=momentum", reduced_motion="reduce")
    settle(page)
    page.get_by_role("slider", name="Learning rate α").hover(position={"x": 30, "y": 15})
    page.mouse.down()
    expect(page.locator(".gd-verdict").locator("visible=true")).to_contain_text("Waiting at α")
    expect(page.locator(".gd-stage")).to_have_css("opacity", "0.25")
    page.mouse.up()
    expect(page.locator(".gd-tried")).to_have_count(0)
    expect(page.locator(".gd-stage")).to_have_css("opacity", "1")


def test_the_degree_follows_the_hand_and_a_line_can_be_picked_out(visit):
    page = visit("overfitting", reduced_motion="reduce")
    settle(page)
    page.locator("input[name=degree]").hover(position={"x": 4, "y": 10})
    page.mouse.down()
    expect(page.locator(".gd-player")).to_have_attribute("data-frame", "0")
    page.mouse.up()
    expect(page.locator(".gd-say")).to_contain_text("Degree 1 underfits")
    follow(page, "methods", "/".join(page.url.split("/")[:3]))
    name = page.locator(".annotation-text", has_text="Momentum").first.bounding_box()
    page.mouse.click(name["x"] + 20, name["y"] + 8)
    dimmed = (
        "[...document.querySelectorAll('.gd-chart')[1].data].filter((t) => t.opacity < 1).length"
    )
    page.wait_for_function(f"{dimmed} === 4")
