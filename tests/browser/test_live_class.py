"""A wall and its phones, on a real server."""

import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains

from tests import webkit
from tests.browser.test_hosting import nginx_before
from tests.driving import PLAIN_SCRIPT, free_port, serve, settle

pytestmark = pytest.mark.thorough
POST = "async (body) => (await fetch('room', { method: 'POST', body })).status"


def open_a_room(wall):
    settle(wall)
    wall.get_by_role("button", name="Open a room").click()
    code = wall.locator(".gd-invitation b").inner_text()
    expect(wall.get_by_role("dialog")).to_contain_text("Phones cannot reach this address")
    wall.keyboard.press("PageDown")
    expect(wall.get_by_role("dialog")).to_have_count(0)
    expect(wall.get_by_role("button", name=code)).to_be_visible()
    return code


def test_behind_nginx_a_phone_votes_and_the_wall_keeps_its_room_over_a_reload(visit, tmp_path):
    with serve(base="lab") as server, nginx_before(server, "lab", tmp_path) as url:
        wall = visit("lessons?present=1&scene=5", url=url)
        code = open_a_room(wall)
        phone = visit("join", url=url, size=(390, 700))
        phone.get_by_label("The room's code").fill(code.lower())
        phone.get_by_text("Join").click()
        phone.get_by_text("Hundreds of millions").click()
        expect(phone.get_by_role("status")).to_contain_text("Your answer is in")
        phone.reload()
        wall.reload()
        expect(phone.locator("[aria-pressed=true]")).to_contain_text("Hundreds of millions")
        expect(wall.locator(".gd-count")).to_have_text("1 of 1 phone answered.")
        assert [phone.evaluate(POST, body) for body in ("x" * 400, "[1]", "{}")] == [413, 400, 404]
        wall.keyboard.press("PageDown")
        expect(phone.get_by_role("status")).to_contain_text("closed")
        wall.keyboard.press("PageDown")
        expect(phone.get_by_role("status")).to_contain_text("You were right")
        stranger = visit("lessons?present=1&scene=5", url=url)
        expect(stranger.get_by_role("button", name="Open a room")).to_be_visible()


def test_after_a_restart_wall_and_phone_say_that_it_is_over(visit):
    with serve(port=(port := free_port())) as server:
        wall = visit("lessons?present=1&scene=20", url=server.url)
        phone = visit(f"join/{open_a_room(wall)}", url=server.url)
        expect(phone.get_by_label("Learning rate α")).to_be_visible()
    with serve(port=port):
        expect(phone.get_by_role("heading")).to_contain_text("This room is over")
        expect(wall.get_by_text("Your room is over")).to_be_visible()


def test_a_host_without_the_routes_says_so_and_opens_no_room(visit):
    with serve(command=PLAIN_SCRIPT) as server:
        wall = visit("lessons?present=1", url=server.url)
        settle(wall)
        wall.get_by_role("button", name="Open a room").click()
        expect(wall.get_by_role("dialog")).to_contain_text("no one could join")


def test_in_webkit_a_phone_draws_a_line(visit, server, tmp_path):
    wall = visit("lessons?present=1")
    with webkit.phone(tmp_path) as phone:
        phone.open(server, f"join/{open_a_room(wall)}")
        hand = ActionChains(phone.driver).move_to_element_with_offset(phone.find("svg"), 120, 0)
        hand.click_and_hold().move_by_offset(0, -100).release().perform()
        expect(wall.locator(".gd-count")).to_have_text("1 of 1 phone answered.")
        wall.keyboard.press("PageDown")
        phone.shows("[role=status]", "Your line costs")
        assert phone.run("return faults") == []
    expect(wall.get_by_text("The best of 1 line")).to_be_visible()
