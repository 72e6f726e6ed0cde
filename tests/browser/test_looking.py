"""Every view and lesson, looked at: no words on words, nothing cut off, and no plot too small."""

from urllib.parse import urlencode

import pytest

from gd_ui.lessons.lesson_file import built_in
from gd_ui.views.learn.course import order_of
from tests.apps import every_view
from tests.driving import follow, settle
from tests.looking import SCREENS, faults_in_every_tab, faults_on, upload_long_names

pytestmark = pytest.mark.thorough

VIEWS = [f"{page}?{urlencode(link)}" for page, link in every_view()]
BAD_RUNS = ["?alpha=3", "?scaling=none&alpha=0.1", "?method=stochastic", "?tab=cliff&alpha=3"]
LESSONS = [f"lessons?scene={n}&reveal={r}" for n in order_of(built_in()) for r in (0, 1)]
CROSSED = """(label) => {
    const words = [...document.querySelectorAll('.annotation-text')]
        .find((one) => one.textContent.startsWith(label));
    const { left, right, top, bottom } = words.getBoundingClientRect();
    return [...words.closest('.gd-chart').querySelectorAll('.js-line')].some((line) =>
        Array.from({ length: 400 }, (_, i) =>
            line.getPointAtLength((i * line.getTotalLength()) / 399)
                .matrixTransform(line.getScreenCTM()),
        ).some(({ x, y }) => x > left && x < right && y > top + 3 && y < bottom - 3));
}"""


def looked_at(page, root, screen, links, least_share):
    found = {}
    for link in links:
        follow(page, link + "&present=1" * screen.is_a_wall, root)
        found[link] = faults_in_every_tab(page, screen, least_share)
    return "\n".join(f"{link}: {faults}" for link, faults in found.items() if faults)


@pytest.mark.parametrize("table", ["two features", "eight long names"])
@pytest.mark.parametrize("screen", SCREENS)
def test_every_view(visit, server, screen, table):
    page = visit(size=SCREENS[screen].size, reduced_motion="reduce")
    settle(page)
    data = "data=houses" if table == "two features" else upload_long_names(page)
    links = [f"{link}&{data}" for link in VIEWS + BAD_RUNS]
    assert not (found := looked_at(page, server.url, SCREENS[screen], links, 0.4)), found


@pytest.mark.parametrize("screen", SCREENS)
def test_every_lesson_before_and_after_its_reveal(visit, server, screen):
    page = visit(size=SCREENS[screen].size, reduced_motion="reduce")
    settle(page)
    assert not (found := looked_at(page, server.url, SCREENS[screen], LESSONS, 0.3)), found


def test_the_minimum_is_written_clear_of_a_curve_that_ends_just_above_it(visit, server):
    page = visit(reduced_motion="reduce")
    settle(page)
    for link in ("?max_iter=12", "?max_iter=9&present=1", "lessons?scene=3&reveal=1"):
        follow(page, link, server.url)
        assert not page.evaluate(CROSSED, "minimum J*"), link


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (".gd-verdict span { position: relative; top: -1.6em }", " over "),
        (".gd-verdict { width: 8em; overflow: hidden; white-space: nowrap }", "cut off"),
        (".gd-chart { max-width: 100px }", "is only"),
        (".gd-chart svg { translate: 0 80px }", "axes cut off"),
    ],
)
def test_the_eye_sees_a_page_that_is_spoilt(visit, spoil, fault):
    page = visit(size=SCREENS["desk"].size, reduced_motion="reduce")
    settle(page)
    page.add_style_tag(content=spoil)
    settle(page)
    assert any(fault in one for one in faults_on(page, SCREENS["desk"]))
