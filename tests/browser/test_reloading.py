"""A reload, or a duplicate of the tab, gets her work back. Nobody else does."""

import http.client
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.driving import settle, turn_to
from tests.tables import H

KEY = "sessionStorage.getItem('gd-tab')"


def uploaded(visit, tmp_path):
    H.to_csv(path := tmp_path / "mine.csv", index=False)
    page = visit("?data=penguins&alpha=0.37", reduced_motion="reduce")
    settle(page)
    page.locator("input[type=file]").set_input_files(path)
    page.wait_for_url("**file=mine.csv**")
    settle(page)
    return page


def reload(page):
    before = page.evaluate(KEY)
    page.reload()
    page.wait_for_function(f"{KEY} !== '{before}'")
    settle(page)


def test_a_reload_keeps_the_upload_the_other_tables_and_the_boxes(visit, tmp_path):
    page = uploaded(visit, tmp_path)
    turn_to(page, "homework")
    page.get_by_text("4. Two iterations").click()
    expect(page.get_by_role("heading", name="Iteration 2")).to_be_visible()
    settle(page)
    page.get_by_label("New coefficients").first.fill("1.108 0.38")
    page.keyboard.press("Enter")
    expect(page.locator(".gd-verdict", has_text="Right so far")).to_be_visible()
    turn_to(page, "descend")
    expect(page.get_by_text("Predicting price from size and beds")).to_be_visible()
    for _ in range(2):
        reload(page)
        expect(page.get_by_text("Predicting price from size and beds")).to_be_visible()
    assert page.evaluate(KEY) not in page.url
    page.locator(".st-key-data input").click()
    page.get_by_role("option", name="Palmer penguins").click()
    page.wait_for_url("**alpha=0.37**")
    turn_to(page, "homework")
    expect(page.get_by_label("New coefficients").first).to_have_value("1.108 0.38")


def test_a_duplicated_tab_gets_a_copy_and_the_link_alone_gets_nothing(visit, tmp_path):
    page = uploaded(visit, tmp_path)
    with page.expect_popup() as opened:  # as a duplicate does, this inherits the tab's storage
        page.evaluate("void open(location.href)")
    twin = opened.value
    expect(twin.get_by_text("Predicting price from size and beds")).to_be_visible(timeout=60_000)
    twin.wait_for_function(f"{KEY} !== '{page.evaluate(KEY)}'")
    twin.locator(".st-key-alpha input").fill("0.123")
    twin.keyboard.press("Enter")
    twin.wait_for_url("**alpha=0.123**")
    twin.close()
    reload(page)
    assert "alpha=0.123" not in page.url
    stranger = visit("?" + page.url.partition("?")[2])
    expect(stranger.get_by_text("made with the file “mine.csv”")).to_be_visible(timeout=60_000)


def test_a_reload_keeps_what_was_typed_into_the_grid_and_for_a_prediction(visit):
    page = visit("homework?tab=check")
    settle(page)
    grid = page.locator(".st-key-grid_place canvas").first.bounding_box()
    page.mouse.dblclick(grid["x"] + 0.33 * grid["width"], grid["y"] + 84, delay=100)
    page.locator("#portal textarea").fill("0.07")
    page.keyboard.press("Enter")
    expect(page.locator(".gd-verdict")).to_contain_text("1 coefficient")
    reload(page)
    expect(page.locator(".gd-verdict")).to_contain_text("1 coefficient")
    page.goto(page.url.split("/homework")[0] + "/model?data=houses&tab=predict")
    settle(page)
    page.get_by_role("textbox", name="size").fill("1234")
    page.keyboard.press("Enter")
    settle(page)
    reload(page)
    expect(page.get_by_role("textbox", name="size")).to_have_value("1234")


def test_a_released_page_is_sent_on_before_it_enters_the_history(server):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET", "/learning_rate?view=why&alpha=1.25&embed=true")
    assert connection.getresponse().headers["Location"] == "./?alpha=1.25&embed=true&tab=cliff"
