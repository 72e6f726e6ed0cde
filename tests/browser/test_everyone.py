"""The lab for a keyboard and for a screen reader."""

import re
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from gd_core.data.samples import load_sample
from tests.apps import every_view, value
from tests.driving import follow, new_show, settle, wait_for_player
from tests.tables import design_matrix

pytestmark = pytest.mark.thorough

LESSONS = ["lessons?scene=2", "lessons?scene=2&reveal=1", "lessons?scene=20", "lessons?recap=1"]
PAGES = ["?alpha=2&seed=x", *LESSONS, *(f"{p}?{urlencode(link)}" for p, link in every_view())]


def found_by_axe(page):
    found = Axe().run(page).response["violations"]
    return [(one["id"], node["html"][:150]) for one in found for node in one["nodes"]]


def start_of(page):
    return [float(one) for one in parse_qs(urlsplit(page.url).query)["start"][0].split(",")]


def cost_of(page):
    return value(page.locator(".gd-readout div", has_text="cost J").locator("dd").inner_text())


@pytest.mark.parametrize(
    ("theme", "size", "more"),
    [
        ("light", (1366, 768), "data=auto-mpg"),
        ("dark", (1366, 768), "data=diabetes"),
        ("light", (1280, 720), "present=1"),
        ("dark", (390, 844), "seed=0"),
    ],
)
def test_axe_finds_nothing_on_any_page(visit, server, theme, size, more):
    page = visit(color_scheme=theme, size=size, reduced_motion="reduce")
    settle(page)
    found = {}
    for link in PAGES:
        follow(page, f"{link}&{more}", server.url)
        found[link] = found_by_axe(page)
    assert {link: faults for link, faults in found.items() if faults} == {}


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_in_what_opens_over_a_page(visit, theme):
    page = visit("?tab=methods&present=1", color_scheme=theme, reduced_motion="reduce")
    settle(page)
    for name in ("Notes", "Fill the screen", "This chart's numbers", "Table", "Pages", "Share"):
        page.get_by_role("button", name=name).first.click()
        settle(page)
        page.wait_for_function("document.getAnimations().every((a) => a.playState !== 'running')")
        assert found_by_axe(page) == [], name
        page.keyboard.press("Escape")
        settle(page)


def test_pause_is_the_first_stop_for_the_tab_key(visit):
    page = visit("?alpha=0.001")
    wait_for_player(page)
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Pause")
    expect(page.locator(":focus")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "false")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("Skip to main content")


def test_a_new_verdict_is_announced_once(visit):
    page = visit(reduced_motion="reduce")
    voice = page.locator("body > [role=status]")
    expect(voice).to_contain_text(re.compile(r"^Converged in 263 iterations\. The cost fell"))
    page.get_by_role("textbox", name="Learning rate α").fill("3")
    page.keyboard.press("Enter")
    expect(voice).to_contain_text(re.compile(r"^Diverged\. α = 3"))
    page.get_by_text("The cliff").click()
    expect(voice).to_contain_text("which explodes")


def test_keys_move_the_start_on_the_map(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    grip = page.get_by_role("application", name="Move the start")
    for key in ("ArrowRight", "ArrowRight", "Escape"):
        grip.press(key)
    assert "start=" not in page.url
    with new_show(page):
        for key in ("ArrowRight", "ArrowRight", "ArrowDown", "Enter"):
            grip.press(key)
    settle(page)
    _, across, up = start_of(page)
    assert across == pytest.approx(-2 * up, rel=0.1)  # the houses' map is square
    assert across > 0
    expect(grip).to_be_focused()


def test_keys_lift_and_tilt_a_line(visit):
    page = visit("?data=single&scaling=none", reduced_motion="reduce")
    settle(page)
    page.get_by_label("Scrub the timeline").press("Home")
    grip = page.get_by_role("application", name="Move the line")
    with new_show(page):
        for key in ("ArrowUp", "ArrowUp", "Enter"):
            grip.press(key)
    settle(page)
    intercept, slope = start_of(page)
    assert intercept > 0
    assert abs(slope) < 0.01 * intercept
    with new_show(page):
        for key in ("ArrowRight", "ArrowUp", "ArrowUp", "Enter"):
            grip.press(key)
    settle(page)
    assert start_of(page)[1] != pytest.approx(slope, abs=0.01)


def test_keys_fit_by_hand_one_dot_after_another(visit):
    page = visit("?data=diabetes", reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Fit by hand").press("Enter")
    grip = page.get_by_role("application", name="Move a dot")
    for key in (*["ArrowRight"] * 3, *["ArrowDown"] * 3, "ArrowRight", "Enter"):
        grip.press(key)
    expect(page.locator(".gd-note").first).to_contain_text("Moves: 2.")
    cost = cost_of(page)
    with new_show(page):
        page.get_by_role("button", name="Let descent go on").press("Enter")
    settle(page)
    start = np.array(start_of(page))
    assert list(np.flatnonzero(start > 0)) == list(np.flatnonzero(start)) == [0, 3]
    X, y = design_matrix(load_sample("diabetes").frame, "standard")
    assert cost == pytest.approx(((X @ start - y) ** 2).mean() / 2, rel=1e-3)


def test_keys_turn_a_bowl_and_pick_out_a_line(visit, server):
    page = visit(reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Bowl").click()
    expect(page.locator(".gd-chart canvas").first).to_be_visible()
    settle(page)
    eye = "document.querySelector('.gd-chart').layout.scene.camera.eye"
    before = page.evaluate(eye)
    page.get_by_role("application", name="Turn the chart").press("ArrowLeft")
    page.wait_for_function(f"Math.abs({eye}.x - {before['x']}) > 0.1")
    assert page.evaluate(eye)["z"] == pytest.approx(before["z"])
    follow(page, "?tab=methods", server.url)
    page.get_by_role("application", name="Pick out a line").first.press("ArrowRight")
    dimmed = "document.querySelector('.gd-chart').data.filter((t) => t.opacity < 1)"
    page.wait_for_function(f"{dimmed}.length === 4 && {dimmed}.every((t) => t.meta > 0)")


def test_a_charts_numbers_are_those_of_a_plain_loop(visit):
    page = visit("?data=diabetes&alpha=0.6", reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="This chart's numbers").nth(1).press("Enter")
    cells = page.locator("dialog tbody tr").evaluate_all(
        "rows => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    )
    X, y = design_matrix(load_sample("diabetes").frame, "standard")
    beta, costs = np.zeros(X.shape[1]), []
    for _ in range(int(value(cells[-1][0])) + 1):
        costs.append(((X @ beta - y) ** 2).mean() / 2)
        beta -= 0.6 * X.T @ (X @ beta - y) / len(y)
    assert len(cells) > 8
    assert [value(cost) for _, cost in cells] == pytest.approx(
        [costs[int(value(step))] for step, _ in cells], rel=1e-4
    )
    page.keyboard.press("Escape")
    expect(page.locator(":focus")).to_have_accessible_name("This chart's numbers")
