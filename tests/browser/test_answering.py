"""Answering a lesson's question by mouse, by keys and by screen reader, alone and on a phone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

import gd_ui.views  # noqa: F401
from gd_ui.lessons.lesson_file import packed, scene_of
from tests.browser.test_live_class import open_a_room
from tests.driving import follow, settle

pytestmark = pytest.mark.thorough
AWKWARD = [
    "**low** _x_ ~~y~~ <b>high</b> &amp;",
    "![i](http://127.0.0.1:9/x) www.example.org a@example.org",
    ":smile: :red[hot] :material/home: :material/a/: :streamlit:",
    r"$\beta$ costs $5 -> a <= b -- c \* d",
    "`code` ``` and `",
    "1. # > - [ ] a | b",
]
CHOICES = "[class*=st-key-guess_] button"


def test_a_choice_is_one_button_named_by_its_very_words(visit):
    lesson = packed([scene_of({"question": "?", "choices": AWKWARD, "answer": AWKWARD[2]})])
    page = visit(f"lessons?lesson={lesson}", size=(390, 844), reduced_motion="reduce")
    settle(page)
    assert page.locator(CHOICES).all_inner_texts() == AWKWARD
    for choice in AWKWARD:
        box = page.get_by_role("button", name=choice, exact=True).bounding_box()
        assert 0 < box["x"] < box["x"] + box["width"] < 390
    expect(page.locator(f"{CHOICES} :is(a, img, b, strong, .katex)")).to_have_count(0)
    page.get_by_text(":smile:").click()
    expect(page.locator(".gd-verdict")).to_contain_text("You were right")
    settle(page)
    page.keyboard.press("Space")
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "true")


def test_the_focus_stays_in_the_lesson_from_its_first_question_to_its_last(visit, server):
    asked = {"question": "Which?", "choices": ["This", "That"], "answer": "That"}
    page = visit(f"lessons?lesson={packed([scene_of(asked)] * 2)}", reduced_motion="reduce")

    def press(key, then):
        page.keyboard.press(key)
        expect(page.locator(":focus")).to_have_text(then)
        settle(page)
        expect(page.locator(":focus")).to_have_text(then)

    settle(page)
    page.get_by_role("button", name="This").focus()
    press("Enter", "Not this time You guessed “This”. The answer is “That”.")
    press("Tab", "Back")
    press("Enter", "Reveal")  # Back is disabled at the start
    press("Enter", "Next")
    press("Space", "Reveal")
    press("Enter", "Back")  # and Next at the end
    press("Enter", "Back")
    page.get_by_role("button", name="That").focus()
    press("PageUp", "The answer “That”.")
    follow(page, "lessons?scene=19&reveal=1", server.url)
    page.get_by_role("button", name="Next").focus()
    page.keyboard.press("Enter")
    expect(page.get_by_text("What you now know")).to_be_visible()
    expect(page.locator(".st-key-turning :focus")).to_have_count(1)


def test_a_mouse_that_turns_to_the_end_leaves_space_to_the_player(visit):
    asked = {"question": "Which?", "choices": ["This", "That"], "answer": "That"}
    page = visit(f"lessons?lesson={packed([scene_of(asked)])}", reduced_motion="reduce")
    page.get_by_role("button", name="Reveal").click()
    expect(page.get_by_role("button", name="Next")).to_be_disabled()
    settle(page)
    page.keyboard.press("Space")
    expect(page.locator(".gd-player")).to_have_attribute("data-playing", "true")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_phone_is_worked_by_keys_and_axe_finds_nothing_in_any_state(visit, server, theme):
    wall = visit("lessons?present=1&scene=5", reduced_motion="reduce")
    code = open_a_room(wall)
    phone = visit("join/", size=(390, 700), color_scheme=theme)

    def sees(text, where="[role=status]"):
        expect(phone.locator(where)).to_contain_text(text)
        found = Axe().run(phone, options={"resultTypes": ["violations"]}).response["violations"]
        assert [(text, one["id"], one["nodes"][0]["html"]) for one in found] == []

    def keys(*names):
        for name in names:
            phone.keyboard.press(name)

    def turn_to(link):
        follow(wall, f"lessons?present=1&{link}", server.url)

    sees("Type the code", "h1")
    phone.goto(f"{server.url}/join/XXX")
    sees("the code is wrong", "h1")
    phone.goto(f"{server.url}/join/{code}")
    sees("How many steps", "h1:focus")
    keys("Tab", "Enter")
    sees("Your answer is in")
    expect(wall.locator(".gd-count")).to_have_text("1 of 1 phone answered.")
    wall.keyboard.press("PageDown")
    sees("Answers are closed")
    expect(phone.locator("h1")).to_be_focused()
    wall.keyboard.press("PageDown")
    sees("Not this time")
    wall.get_by_role("button", name="Ask again").click()
    phone.get_by_role("button", name="Hundreds of millions", pressed=False, disabled=False).click()
    sees("Your answer is in")
    turn_to("scene=5&reveal=1")
    sees("You were right")
    turn_to("scene=16&reveal=1")
    sees("The answer is “0.7”")
    turn_to("scene=20")
    sees("Which α", "h1:focus")
    keys("Tab", "End")
    expect(phone.get_by_role("slider")).to_have_attribute("aria-valuetext", "α = 10")
    sees("Your answer is in")
    wall.keyboard.press("PageDown")
    sees("α = 10 never arrives")
    turn_to("scene=1")
    sees("Draw the line", "h1:focus")
    keys("Tab", *["ArrowDown"] * 5, "Tab", "PageUp", "ArrowUp")
    sees("Your answer is in")
    phone.reload()
    for side, height in (("Left", "45"), ("Right", "61")):
        expect(phone.get_by_role("slider", name=side)).to_have_value(height)
    wall.keyboard.press("PageDown")
    sees("Your line costs")
    turn_to("recap=1")
    sees("Look at the wall", "h1")
    phone.route("**/room", lambda route: route.abort())
    sees("No connection")
    phone.unroute("**/room")
    wall.get_by_role("button", name=code).click()
    wall.get_by_role("button", name="End the room").click()
    wall.get_by_role("button", name="Yes, end it").click()
    sees("This room is over", "h1")


@pytest.mark.parametrize(
    ("scene", "presses", "told", "kept"),
    [
        (
            5,
            1,
            "Your change came too late, so your earlier answer counts. Answers are closed",
            "About a hundred",
        ),
        (5, 3, "Your change to the last question came too late", None),
        (20, 1, "Your change came too late, so your earlier answer counts. The best", "α = 10"),
    ],
)
def test_a_phone_is_told_that_its_change_came_too_late(visit, scene, presses, told, kept):
    wall = visit(f"lessons?present=1&scene={scene}", reduced_motion="reduce")
    phone = visit(f"join/{open_a_room(wall)}")
    phone.locator("fieldset :is(button, input)").first.press("Enter" if scene == 5 else "End")
    expect(wall.locator(".gd-count")).to_have_text("1 of 1 phone answered.")
    phone.route("**/room", lambda route: route.abort())
    expect(phone.get_by_role("status")).to_contain_text("No connection")
    for key in ("Tab", "Enter") if scene == 5 else ("Home",):
        phone.keyboard.press(key)
    for _ in range(presses):
        before = wall.locator(".st-key-lesson").inner_text()
        wall.keyboard.press("PageDown")
        expect(wall.locator(".st-key-lesson")).not_to_have_text(before, use_inner_text=True)
        settle(wall)
    phone.unroute("**/room")
    for _ in range(3):  # it outlasts the polls that follow
        with phone.expect_response("**/room"):
            expect(phone.get_by_role("status")).to_contain_text(told)
    if kept:
        expect(phone.locator("[aria-pressed=true], .value")).to_contain_text(kept)
