"""A wall and its phones, on a real server."""

import io
from contextlib import closing, contextmanager
from urllib.parse import urlsplit

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect
from selenium.webdriver import ActionChains

from tests import webkit
from tests.browser.test_hosting import nginx_before, nginx_with
from tests.driving import CHROMIUM, FLAGS, PLAIN_SCRIPT, free_port, serve, settle

pytestmark = pytest.mark.thorough
POST = "async (body) => (await fetch('room', { method: 'POST', body })).status"
HOSTED = "lab.test"
NO_STORAGE = "Object.defineProperty(window, 'localStorage', { get() { throw new Error(); } })"
AS_IOS_15 = """delete AbortSignal.timeout; delete AbortSignal.any; delete Object.hasOwn;
    delete window.structuredClone; delete window.reportError; delete Crypto.prototype.randomUUID;
    for (const name of ['at', 'findLast', 'toSorted']) delete Array.prototype[name];"""
BROKEN = """delete Element.prototype.replaceChildren;
    addEventListener('unhandledrejection', (event) => event.preventDefault());"""
# As Community Cloud does, it frames the lab under a prefix, and wants a sign-in for anything else.
FRAMING = """upstream lab { server %s; }
server {
    listen 127.0.0.1:%d;
    location ~ ^/(join|_stcore/stream) { return 303 /sign-in; }
    location / {
        default_type text/html;
        return 200 '<link rel=icon href=data:,><body style="margin: 0"><iframe
            src="/~/+$request_uri" style="width: 100vw; height: 99vh; border: 0"></iframe>';
    }
    location /~/+/ {
        proxy_pass http://lab/;
        proxy_http_version 1.1;
        proxy_buffering off;
        proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade;
        proxy_set_header Connection upgrade;
    }
}"""


@contextmanager
def framing_host(server, folder):
    port = free_port()
    with nginx_with(FRAMING % (urlsplit(server.url).netloc, port), port, "", folder):
        yield f"http://{HOSTED}:{port}"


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


def test_a_closed_door_keeps_those_who_are_in_and_tells_a_latecomer(visit):
    wall = visit("lessons?present=1&scene=5")
    code = open_a_room(wall)
    early = visit(f"join/{code}", locale="en")  # a browser of its own
    early.add_init_script(NO_STORAGE)
    wall.get_by_role("button", name=code).click()
    expect(wall.get_by_role("dialog")).to_contain_text("1 phone is in.")
    wall.get_by_role("button", name="Close the door").click()
    expect(wall.locator(".st-key-lesson")).to_contain_text("The door is closed.")
    late = visit(f"join/{code}")
    expect(late.get_by_role("heading")).to_contain_text("closed the door")
    early.reload()
    expect(early.get_by_role("heading")).to_contain_text("How many steps")
    wall.reload()
    settle(wall)
    wall.get_by_role("button", name=code).click()
    wall.get_by_role("button", name="Open the door").click()
    expect(late.get_by_role("heading")).to_contain_text("How many steps")
    expect(wall.get_by_role("dialog")).to_contain_text("2 phones are in.")
    wall.get_by_role("button", name="End the room").click()
    wall.get_by_role("button", name="Yes, end it").click()
    expect(late.get_by_role("heading")).to_contain_text("This room is over")


def test_an_older_phone_votes_and_each_kind_of_fault_has_its_own_words(visit, server):
    wall = visit("lessons?present=1&scene=5")
    address, phone = f"{server.url}/join/{open_a_room(wall)}", visit("join/", locale="en")
    status = phone.get_by_role("status")
    phone.add_init_script(AS_IOS_15)
    phone.route("**/room", lambda route: (route.fetch(), route.abort()))  # the replies are lost
    phone.goto(address)
    expect(status).to_contain_text("No connection")
    phone.route("**/room", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    expect(status).to_contain_text("The lab does not answer")
    phone.unroute("**/room")
    phone.get_by_text("Hundreds of millions").click()
    expect(wall.locator(".gd-count")).to_have_text("1 of 1 phone answered.")
    phone.add_init_script(BROKEN)
    phone.reload()
    expect(phone.get_by_role("heading")).to_contain_text("failed in this browser")
    mute = visit(address.removeprefix(f"{server.url}/"), java_script_enabled=False)
    expect(mute.get_by_text("This page needs JavaScript")).to_be_visible()


def test_on_a_host_that_frames_the_lab_the_qr_code_holds_its_prefix(browser, server, tmp_path):
    flags = [*FLAGS, "--no-proxy-server", f"--host-resolver-rules=MAP {HOSTED} 127.0.0.1"]
    launched = browser.browser_type.launch(executable_path=CHROMIUM, args=flags)
    with closing(launched), framing_host(server, tmp_path) as url:
        wall, phone = launched.new_page(), launched.new_page()
        wall.goto(f"{url}/lessons?present=1&scene=5")
        for use in ("first", "after a reload"):
            frame = wall.frame_locator("iframe")
            frame.locator(".st-key-room_button button").click()
            expect(frame.locator(".gd-invitation")).to_contain_text("/~/+/join")
            expect(frame.locator(".gd-qr")).to_be_in_viewport(ratio=1)
            frame.get_by_role("button", name="Close the door").hover()  # it has stopped moving
            (scanned,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(wall.screenshot())))
            code = frame.locator(".gd-invitation b").inner_text()
            assert scanned.text == f"{url}/~/+/join/{code.replace('-', '')}", use
            phone.goto(scanned.text)
            expect(phone.get_by_role("heading")).to_contain_text("How many steps")
            expect(frame.get_by_role("dialog")).to_contain_text("1 phone is in.")
            wall.reload()
            expect(frame.get_by_role("button", name=code)).to_be_visible()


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
