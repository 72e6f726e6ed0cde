"""The lab in Safari's engine, as wide as a phone."""

import pytest
from selenium.webdriver import ActionChains, Keys

from gd_ui.layout.site_map import PAGES
from tests import webkit
from tests.driving import PLAIN_SCRIPT, serve
from tests.looking import SCRIPT
from tests.tables import H

pytestmark = pytest.mark.thorough

DRAWN = """document.querySelector('[data-test-script-state=notRunning] .st-key-top_bar')
    && document.querySelector('.gd-player[data-frame], .katex, .stMain .gd-table, .gd-heading')"""
FAULTS = """const main = document.querySelector('.stMain');
return [
    ...faults,
    ...[...document.querySelectorAll('.stException, .stAlert')].map((node) => node.textContent),
    ...(/BidiComponent|Reload the page/.test(main.textContent) ? [main.textContent] : []),
    ...(main.scrollWidth > main.clientWidth ? ['scrolls sideways'] : []),
]"""


@pytest.fixture
def phone(tmp_path):
    with webkit.phone(tmp_path) as opened:
        yield opened


def test_every_page_opens(phone, server):
    for page in PAGES:
        phone.open(server, page)
        phone.until(DRAWN)
        assert phone.run(FAULTS) == [], page


def test_on_a_plain_host_a_student_uploads_and_drags_past_the_limit_and_back(phone, tmp_path):
    H.to_csv(tmp_path / "homework.csv", index=False)

    def drag_to(share):
        slider = phone.find(".st-key-pocket input")
        across = int((share - 0.5) * slider.size["width"])
        hand = ActionChains(phone.driver).move_to_element(slider).click_and_hold()
        hand.move_by_offset(across // 2, 0).move_by_offset(across // 2, 0).release().perform()

    with serve(command=PLAIN_SCRIPT, base="lab") as server:
        phone.open(server, "")
        phone.until(DRAWN)
        phone.find("[data-testid=stExpandSidebarButton]").click()
        phone.find("input[type=file]").send_keys(str(tmp_path / "homework.csv"))
        phone.until("location.search.includes('homework.csv')")
        phone.run(
            "arguments[0].click()", phone.find("[data-testid=stSidebarCollapseButton] button")
        )
        phone.until("document.querySelector('.stSidebar').getBoundingClientRect().right <= 1")
        for share, said in ((0.95, "is past this data's limit"), (0.7, "fell to its minimum")):
            drag_to(share)
            phone.shows(".gd-verdict", said)
            phone.until("!document.querySelector('.gd-tried')")
            phone.until("document.querySelector('.gd-player').dataset.frame > 2")
        assert phone.run(FAULTS) == []


def test_a_parabolas_dot_is_dragged_and_descent_goes_on(phone, server):
    phone.open(server, "?data=diabetes&max_iter=3")
    phone.until("document.querySelector('.gd-player')?.dataset.frame === '3'")
    phone.shows(".gd-chart", "β₀ = 79.94")
    chart = phone.find(".gd-chart")
    phone.run("arguments[0].scrollIntoView({ block: 'center' })", chart)
    x, y = phone.run("const { x, y } = arguments[0].data.at(-1); return [x[0], y[0]]", chart)
    from_middle = int(x - chart.size["width"] / 2), int(chart.size["height"] / 2 - y)
    hand = ActionChains(phone.driver).move_to_element_with_offset(chart, *from_middle)
    hand.click_and_hold().move_by_offset(-15, 0).release().perform()
    start = phone.until("new URLSearchParams(location.search).get('start')").split(",")
    assert 20 < float(start[0]) < 70
    assert float(start[3]) == pytest.approx(16.39, abs=0.01)
    assert phone.run(FAULTS) == []


def test_a_table_is_filled_in_and_a_race_is_named_and_enlarged(phone, server):
    phone.open(server, "lessons?scene=15")
    phone.find(".gd-box input").click()
    for entry in ("9", "15", "19"):
        ActionChains(phone.driver).send_keys(entry).send_keys(Keys.ENTER).perform()
    phone.shows(".gd-verdict", "Every number is right")
    phone.open(server, "?tab=methods")
    phone.until("document.querySelector('.gd-player')?.dataset.playing === 'false'")
    phone.run("arguments[0].click()", phone.find("[aria-label='Fill the screen']"))
    phone.until("document.querySelector('dialog .gd-chart').layout.height > 600")
    phone.run(SCRIPT)
    phone.until("look(false).faults.length === 0")
    assert phone.run(FAULTS) == []
