"""What is saved straight after an edit is what the edit made, however slow the line."""

from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.driving import saved, settle

pytestmark = pytest.mark.thorough

SLOW_LINE = """() => {
    const { send } = window.WebSocket.prototype;
    const later = (socket, bytes) => setTimeout(() => send.call(socket, bytes), window.lag ?? 0);
    window.WebSocket.prototype.send = function (bytes) { later(this, bytes.slice()); };
}"""


def opened(visit, link, lag):
    page = visit(link, reduced_motion="reduce")
    page.add_init_script(f"({SLOW_LINE})()")
    page.reload()
    settle(page)
    page.evaluate(f"window.lag = {lag}")
    return page


def downloaded(page, label):
    with page.expect_download() as download:
        page.get_by_role("button", name=label, exact=True).click()
    return download.value.path().read_text(encoding="utf-8")


def words_in(path):
    return " ".join(" ".join(ElementTree.parse(path).getroot().itertext()).split())


@pytest.mark.parametrize("lag", [0, 700])
def test_a_sheet_has_the_names_that_were_just_typed(visit, lag):
    page = opened(visit, "homework?view=class", lag)
    names = page.get_by_label("Class list, one name a line")
    names.fill("Ada\nBen")
    names.blur()
    expect(page.get_by_role("button", name="Sheet", exact=True)).to_be_visible()
    names.fill("Ada\nCleo")
    sheet = downloaded(page, "Sheet")
    assert ("Cleo" in sheet, "Ben" in sheet) == (True, False)


@pytest.mark.parametrize("lag", [0, 700])
def test_a_worked_solution_has_the_alpha_that_was_just_typed(visit, lag):
    page = opened(visit, "step_by_step?alpha=0.0123", lag)
    page.locator(".st-key-alpha input[type=text]").fill("0.0456")
    solution = downloaded(page, "Download the worked solution")
    assert ("0.0456" in solution, "0.0123" in solution) == (True, False)


def test_a_figure_has_the_degree_and_penalty_that_were_just_set(visit, tmp_path):
    page = opened(visit, "overfitting?lasso=0.001", 1500)
    page.locator(".gd-dials input[name=degree]").fill("2")
    drawn = words_in(saved(page, "SVG", tmp_path))
    assert "from “x”, “x²” and “x³”, on" in drawn
    assert ("Lasso λ = 0.001" in drawn, "Degree 9" in drawn) == (True, False)


def test_a_saved_page_captions_the_model_that_its_dials_show(visit, tmp_path):
    page = opened(visit, "overfitting", 0)
    offline = visit(saved(page, "HTML", tmp_path).name, url=tmp_path.as_uri(), offline=True)
    caption = offline.locator("#caption")
    expect(caption).to_contain_text("“x⁹”")
    offline.locator(".gd-dials input[name=degree]").fill("1")
    expect(caption).to_contain_text("from “x” and “x²”, on")
    offline.locator(".gd-dials input[name=ridge]").fill("13")
    expect(caption).to_contain_text("ridge λ = 1.")
    expect(caption).to_contain_text("“x⁹”")
