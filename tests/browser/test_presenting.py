"""Present: its notes, a class that guesses, the table changed on the wall, and a chart enlarged."""

import re

import pytest
from playwright.sync_api import expect

from tests.driving import follow, new_show, settle
from tests.looking import SCREENS, faults_on

pytestmark = pytest.mark.thorough

WALL = SCREENS["wall"]


def frame_of(page):
    return int(page.locator(".gd-player").get_attribute("data-frame"))


def test_tables_and_notes_come_on_a_key_and_leave_the_run_alone(visit):
    page = visit("?tab=methods&present=1", reduced_motion="reduce")
    settle(page)
    table, note = page.get_by_text("Iterations needed"), page.locator(".gd-chart-notes")
    expect(table).to_be_hidden()
    assert page.locator(".gd-say:visible").count() == 1
    page.keyboard.press("n")
    expect(table).to_be_in_viewport()
    expect(note).to_contain_text("Each ring joins equal costs")
    expect(page.get_by_role("button", name="Notes")).to_have_attribute("aria-expanded", "true")
    page.keyboard.press("Escape")
    expect(table).to_be_hidden()
    page.get_by_role("button", name="Notes").click()
    expect(table).to_be_visible()


def test_a_section_takes_the_wall_and_gives_it_back(visit):
    page = visit("?tab=scaling&present=1", reduced_motion="reduce")
    settle(page)
    page.keyboard.press("n")
    page.get_by_role("button", name="What scaling cannot cure").click()
    expect(page.locator(".gd-finding")).to_have_text("Scaling cures units, not correlation.")
    settle(page)
    assert faults_on(page, WALL, 0.4) == []
    page.get_by_role("button", name="What scaling cannot cure ✕").click()
    expect(page.locator(".gd-finding")).to_contain_text("standardised needs")


def test_a_guessing_class_is_told_nothing_until_the_run_has_been_played(visit):
    page = visit("?data=diabetes&alpha=0.6&present=1")
    expect(page.locator(".gd-verdict")).to_contain_text("Diverged")
    settle(page)
    with new_show(page):
        page.get_by_text("Guess first").click()
    settle(page)
    for across in (150, 170):
        seen = page.locator(".stMain").inner_text() + page.locator(".stMain").aria_snapshot()
        assert not re.search(r"(?i)diverg|converg|blow-up|limit|Set α", seen)
        assert "196, 78, 0" not in page.locator(".gd-stage").inner_html()  # red
        expect(page.locator(".gd-ruler :is(.gd-diverges, .gd-best)")).to_have_count(0)
        expect(page.locator(".gd-player")).to_have_attribute("data-playing", "false")
        assert faults_on(page, WALL, 0.4) == []
        page.keyboard.press("Space")
        expect(page.locator(".gd-player")).to_have_attribute("data-playing", "true")
        expect(page.locator(".gd-verdict")).to_contain_text("What will happen?")
        page.get_by_label("Scrub the timeline").press("End")
        expect(page.locator(".gd-verdict")).to_contain_text(re.compile("Diverged|Converged"))
        expect(page.locator(".gd-ruler .gd-diverges")).to_have_count(1)
        page.keyboard.press("n")
        expect(page.get_by_text("Meaning")).to_be_visible()
        page.keyboard.press("n")
        assert frame_of(page) > 0  # the verdict does not start the run again
        with new_show(page):
            page.get_by_role("slider", name="Learning rate α").click(
                position={"x": across, "y": 20}
            )
        settle(page)
    page.keyboard.press("g")
    expect(page.locator(".gd-verdict")).to_contain_text("Converged")
    expect(page.get_by_label("Scrub the timeline")).not_to_have_attribute("max", "0")


@pytest.mark.parametrize("tab", ["cliff", "stopping", "scaling"])
def test_the_clicker_plays_a_run_that_was_held_back(visit, tab):
    page = visit(f"?tab={tab}&present=1&guess=1", reduced_motion="reduce")
    settle(page)
    expect(page.locator(".gd-finding")).to_contain_text("What will happen?")
    assert not re.search("limit|tolerance$", page.locator(".gd-stage").text_content())
    page.keyboard.press("f")
    page.keyboard.press("PageDown")
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator(".gd-finding")).not_to_contain_text("What will happen?")
    page.keyboard.press("n")
    expect(page.get_by_text("Meaning")).to_be_visible()


def test_the_table_is_changed_without_leaving(visit):
    page = visit("?present=1", reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Table").click()
    page.get_by_role("combobox", name="Data").fill("Diabetes")
    with new_show(page):
        page.get_by_role("option", name="Diabetes").click()
    expect(page.locator(".gd-chart").first).to_contain_text("bmi")
    settle(page)
    file = {"name": "own.csv", "mimeType": "text/csv", "buffer": b"heat,sales\n1,2\n2,5\n4,6\n"}
    with new_show(page):
        page.locator("input[type=file]").set_input_files(file)
    expect(page.locator(".gd-chart").first).to_contain_text("heat")
    expect(page).to_have_url(re.compile("present=1"))


@pytest.mark.parametrize("mode", ["", "&present=1"])
def test_a_chart_fills_the_screen_and_plays_on(visit, mode):
    page = visit(f"?data=diabetes&alpha=0.01{mode}")
    settle_on = page.locator(".gd-player[data-playing=true]")
    expect(settle_on).to_be_visible()
    page.get_by_role("combobox", name="Speed").select_option("0.25")
    chart = page.locator(".gd-chart").nth(1)
    before = chart.bounding_box()
    page.get_by_role("button", name="Fill the screen").nth(1).click()
    expect(page.locator(".gd-chart:visible")).to_have_count(1)
    frame = frame_of(page)
    page.wait_for_function(f"document.querySelector('.gd-player').dataset.frame > {frame}")
    page.keyboard.press("Space")
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "false")
    assert faults_on(page, WALL, 0.6) == []
    page.keyboard.press("1")
    expect(page.locator(".gd-chart:visible")).to_contain_text("bmi")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    settle(page)
    assert chart.bounding_box() == pytest.approx(before, abs=2)
    chart.hover()
    page.keyboard.press("f")
    expect(page.locator(".gd-chart:visible")).to_contain_text("cost J")
    expect(page.locator(".gd-chart:visible")).to_have_count(1)


def test_the_charts_grow_with_the_screen(visit):
    shares = []
    for size in ((1280, 720), (1920, 1080)):
        page = visit("?tab=methods&present=1", size=size, reduced_motion="reduce")
        settle(page)
        plot = page.locator(".nsewdrag").first.bounding_box()
        shares.append(plot["height"] / size[1])
    assert shares[1] == pytest.approx(shares[0], abs=0.03)


def test_an_embedded_figure_has_no_button_but_the_players(visit):
    page = visit("?embed=true&alpha=3", size=(800, 620), reduced_motion="reduce")
    root = page.url.split("/?")[0]
    links = "?alpha=3", "?tab=learning-rate", "model?tab=penalty", "model?tab=assumptions"
    for link in (*links, "data?tab=picture", "?data=collinear&scaling=minmax"):
        page.goto(f"{root}/{link}&embed=true")
        page.wait_for_selector(".gd-player[data-frame]")
        page.wait_for_selector("[data-test-script-state=notRunning]")
        others = page.locator(".stMain :is(button, summary, a):visible:not(.gd-player *)")
        assert others.all_inner_texts() == [], link


def test_a_notice_leaves_a_lessons_buttons_on_the_wall(visit):
    page = visit("lessons?present=1&scene=16", reduced_motion="reduce")
    settle(page)
    follow(page, "lessons?present=1&scene=16&seed=x&alpha=y", page.url.split("/lessons")[0])
    expect(page.locator(".gd-notice")).to_have_count(2)
    expect(page.get_by_role("button", name="Reveal")).to_be_in_viewport(ratio=1)
