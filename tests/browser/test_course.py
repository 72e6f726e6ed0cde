"""The course, done as a student does it."""

import re

import pytest
from playwright.sync_api import expect

from tests.driving import follow, new_show, settle
from tests.looking import SCREENS, faults_on

pytestmark = pytest.mark.thorough


def verdict(page):
    return page.locator(".st-key-lesson .gd-verdict").first  # the last run's may linger


def looks_well(page, screen):
    settle(page)
    assert faults_on(page, SCREENS[screen], 0.3) == []


def open_lesson(visit, number, screen):
    link = f"lessons?scene={number}" + "&present=1" * SCREENS[screen].is_a_wall
    page = visit(link, size=SCREENS[screen].size, reduced_motion="reduce")
    settle(page)
    return page


def choose(page, label, option):
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def slide_to(page, alpha):
    slider = page.get_by_role("slider", name="Learning rate α")
    place = slider.evaluate("(input, at) => input.closest('.gd-alpha').parentElement"
                            ".gdAlpha.data.stops.indexOf(at)", alpha)  # fmt: skip
    with new_show(page):
        slider.fill(str(place))
    settle(page)


@pytest.mark.parametrize("screen", SCREENS)
def test_her_line_reaches_the_mark_and_descent_still_has_its_whole_way_to_go(visit, screen):
    page = open_lesson(visit, 1, screen)
    for misses, heights in ((True, (9, 9)), (False, (7.3, 15))):
        for place, height in zip((1, 2), heights, strict=True):
            chart = page.locator(".gd-chart")
            chart.scroll_into_view_if_needed()
            dot = chart.locator(".trace").last.locator(".point").nth(place).bounding_box()
            plot = chart.locator(".nsewdrag").bounding_box()
            low, high = chart.evaluate("chart => chart.layout.yaxis.range")
            x, y = dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2
            with new_show(page):
                page.mouse.move(x, y)
                page.mouse.down()
                page.mouse.move(x, plot["y"] + plot["height"] * (high - height) / (high - low))
                page.mouse.up()
            settle(page)
        expect(verdict(page)).to_contain_text("Not yet" if misses else "You did it")
    looks_well(page, screen)
    with new_show(page):
        page.get_by_role("button", name="Next").click()
    expect(verdict(page)).to_contain_text("Descent gets there in 10 iterations")
    expect(page.get_by_text("Each dot is a row of data")).to_be_visible()
    looks_well(page, screen)


@pytest.mark.parametrize("screen", SCREENS)
def test_in_the_fog_she_has_only_the_gradient(visit, screen):
    page = open_lesson(visit, 2, screen)
    dial = page.locator("input[name=beta]")
    for place, told in (
        ("30", r"Not yet.* is −"),
        ("62", r"Not yet.* is \d"),
        ("53", "You did it"),
    ):
        dial.fill(place)
        expect(verdict(page)).to_contain_text(re.compile(told))
    page.get_by_role("button", name="Fill the screen").click()
    expect(page.locator("dialog")).to_contain_text("between −1 and 1. You did it: The gradient")
    page.keyboard.press("Escape")
    assert "cost" not in page.locator(".gd-readout").inner_text()
    looks_well(page, screen)


@pytest.mark.parametrize("screen", SCREENS)
def test_she_fills_in_three_features_with_the_enter_key_alone(visit, screen):
    page = open_lesson(visit, 24, screen)
    page.get_by_role("textbox", name="ŷ of row 1").click()
    for entry in ("2", "2"):
        page.keyboard.type(f"{entry}\n")
    expect(verdict(page)).to_contain_text("Look again at the error of row 1 Look at the sign.")
    looks_well(page, screen)
    expect(page.get_by_role("textbox", name="the error of row 1")).to_be_focused()
    with new_show(page):
        rows = "-2 3 -4", "-2 -2 -4 0", "-4 -8 -4 -12", "-3 -5 -4 -6", "1.3 3/2 0,4 .6"
        page.keyboard.type(" ".join(rows).replace(" ", "\n"))
        page.keyboard.press("Tab")
    expect(verdict(page)).to_have_text("Every number is right")
    expect(page.locator(".gd-readout dd")).to_have_text("0.1025")  # (0.4² + 0.5²) / 4
    page.reload()
    expect(page.get_by_role("textbox", name="the new β₁")).to_have_value("3/2")


def test_she_races_descent_with_four_dots(visit):
    page = open_lesson(visit, 22, screen := "wall")
    grip = page.get_by_role("application", name="Move a dot")
    readout = page.locator(".gd-readout dd")

    def cost_after(key):
        grip.press(key)
        page.evaluate("new Promise(requestAnimationFrame)")
        return float(readout.inner_text())

    grip.focus()
    for _ in range(24):
        for key, back in (
            ("Shift+ArrowRight", "Shift+ArrowLeft"),
            ("Shift+ArrowLeft", "Shift+ArrowRight"),
        ):
            before = float(readout.inner_text())
            while (now := cost_after(key)) < before:
                before = now
            cost_after(back)
        if cost_after("ArrowDown") < 7:
            break
        expect(verdict(page)).to_contain_text("Not yet")
    expect(verdict(page)).to_contain_text("You did it")
    grip.blur()
    cost = readout.inner_text()
    page.reload()
    expect(readout).to_have_text(cost)
    looks_well(page, screen)
    page.get_by_role("button", name="Next").click()
    expect(verdict(page)).to_contain_text(re.compile(r"\d moves\. Descent gets there in \d "))


@pytest.mark.parametrize("screen", SCREENS)
def test_she_arrives_breaks_it_and_mends_an_unscaled_table(visit, server, screen):
    page = open_lesson(visit, 4, screen)
    for alpha, told in ((2, "Not yet α = 2 blows up"), (0.9, "one goal"), (1.4, "You did it")):
        slide_to(page, alpha)
        expect(verdict(page)).to_contain_text(told)
    looks_well(page, screen)
    follow(page, "lessons?scene=5" + "&present=1" * SCREENS[screen].is_a_wall, server.url)
    choose(page, "Scaling", "Standard")
    expect(verdict(page)).to_contain_text("Not yet α = 3.7e-7 needs")
    slide_to(page, 1)
    expect(verdict(page)).to_contain_text("You did it α = 1 needs 22 steps.")
    looks_well(page, screen)


@pytest.mark.parametrize("screen", SCREENS)
def test_she_puts_the_loop_together_and_finds_a_bug(visit, server, screen):
    page = open_lesson(visit, 25, screen)
    lines = "y_hat = X @ beta", "errors = y_hat - y", "gradient = X.T @ errors"
    for place, line in enumerate((*lines, "beta = beta - alpha * gradient"), 1):
        choose(page, f"Line {place}", line)
    expect(verdict(page)).to_contain_text("A sum where the mean belongs")
    looks_well(page, screen)
    choose(page, "Line 3", "gradient = X.T @ errors / n")
    expect(verdict(page)).to_contain_text("That is gradient descent")
    follow(page, "lessons?scene=26" + "&present=1" * SCREENS[screen].is_a_wall, server.url)
    page.get_by_role("button", name="gradient = errors.mean()").click()
    expect(page.locator(".gd-chart")).to_contain_text("your pick")
    looks_well(page, screen)
    page.get_by_role("button", name="beta = beta + alpha").click()
    expect(verdict(page)).to_contain_text("Found")


def test_her_ticks_and_her_place_are_there_on_another_day(visit):
    page = open_lesson(visit, 23, "desk")
    page.get_by_role("button", name="The same errors").click()
    expect(page.get_by_text("Whose turn is it? ✓")).to_be_visible()
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".gd-equation")).to_have_text("Three features by hand")
    settle(page)
    page.close()
    for link, title in (("lessons", "Three features by hand"), ("lessons?seed=0", "A line and")):
        later = visit(link, reduced_motion="reduce")
        expect(later.get_by_text("Whose turn is it? ✓")).to_be_visible()
        expect(later.locator(".gd-equation")).to_contain_text(title)
        assert later.locator(".st-key-contents").inner_text().count("✓") == 1
