"""The algorithm on one screen, under a hand, a keyboard and a clicker."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_everyone import found_by_axe
from tests.browser.test_printing import downloaded, printed_words
from tests.driving import follow, settle
from tests.looking import SCREENS, faults_on, upload_long_names

EXAM = "data=typed&scaling=none&alpha=0.01&decimals=6&example=1"
LINKS = [
    *(f"iteration=2&stage={stage}" for stage in (1, 2, 4, 6, 8)),
    "stage=7&iteration=40&form=sums&method=momentum&decay=5&ridge=2&symbol=wb&cost=mse",
    "stage=6&method=minibatch&batch_size=2&ridge=1&decay=3&symbol=theta&intercept=0",
    "stage=7&method=adam",
    "tab=derivation&line=8&iteration=2",
    "tab=derivation&line=8&iteration=2&ridge=2",
]


def cell(page, name):
    return page.locator(f"[data-cell={name}]")


def parts(page):
    lit = page.locator("[data-cell].gd-part")
    return set(lit.evaluate_all("cells => cells.map((cell) => cell.dataset.cell)"))


def test_pointing_lights_what_a_number_was_made_from_without_the_server(visit):
    page = visit("step_by_step?stage=8&iteration=2")
    settle(page)
    page.evaluate("() => { WebSocket.prototype.send = () => { window.hasSent = true; }; }")
    cell(page, "prediction-1").hover()
    assert parts(page) == {f"{kind}-{j}" for kind in ("x-1", "beta") for j in range(3)}
    expect(page.locator(".gd-sum")).to_contain_text("1×0.07 + 2×0.153333 + 1×0.156667 ≈ 0.533333")
    cell(page, "sum-2").click()
    page.mouse.move(0, 0)
    assert parts(page) == {name for i in range(3) for name in (f"x-{i}-2", f"error-{i}")}
    assert not page.evaluate("window.hasSent")


def test_the_numbers_are_one_stop_and_the_arrows_reach_them_all(visit):
    page = visit("step_by_step?stage=8")
    settle(page)
    expect(page.locator(".gd-working [tabindex='0']")).to_have_count(1)
    reached, waiting = set(), ["x-0-0"]
    while waiting:
        reached.add(name := waiting.pop())
        for key in ("Left", "Right", "Up", "Down"):
            cell(page, name).focus()
            page.keyboard.press(f"Arrow{key}")
            there = page.evaluate("document.activeElement.dataset.cell")
            waiting += {there} - reached - set(waiting)
    assert len(reached) == page.locator("[data-cell]").count()
    cell(page, "y-2").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".gd-sum")).to_contain_text("0 − 10 = −10")


def test_the_clicker_walks_the_loop_and_a_step_can_be_pressed(visit):
    page = visit("step_by_step?present=1")
    lit = page.locator(".gd-steps [aria-current] button")
    steps = "Start", "Predict", "Errors", "Errors", "Gradient", "Gradient", "Update", "Repeat"
    for step in (*steps, "Predict"):
        settle(page)
        expect(lit).to_have_text(step)
        page.keyboard.press("PageDown")
    settle(page)
    page.get_by_role("button", name="Update").click()
    expect(cell(page, "next-0")).to_have_text("0.1331")


@pytest.mark.thorough
@pytest.mark.parametrize("table", ["the exam", "eight long names"])
@pytest.mark.parametrize("screen", SCREENS)
def test_it_fits_and_axe_finds_nothing(visit, server, screen, table):
    theme = "dark" if (screen == "desk") == (table == "the exam") else "light"
    page = visit(size=SCREENS[screen].size, reduced_motion="reduce", color_scheme=theme)
    settle(page)
    data, found = EXAM if table == "the exam" else upload_long_names(page), {}
    for link in LINKS:
        wall = "&present=1" * SCREENS[screen].is_a_wall
        follow(page, f"step_by_step?{data}&{link}{wall}", server.url)
        found[link] = faults_on(page, SCREENS[screen]) + found_by_axe(page)
    assert {link: faults for link, faults in found.items() if faults} == {}


@pytest.mark.thorough
def test_a_worked_solution_of_eight_features_fits_the_paper(visit, server, tmp_path):
    page = visit(reduced_motion="reduce")
    follow(page, f"step_by_step?{upload_long_names(page)}&iteration=2&decimals=6", server.url)
    paper = downloaded(visit, page, "Download the worked solution", tmp_path, (1280, 720))
    assert "β₈" in printed_words(paper, tmp_path)
