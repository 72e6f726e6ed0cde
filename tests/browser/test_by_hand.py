"""What the browser works out for itself, held to Python's numbers."""

import re
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

from gd_core.data.synthetic import synthesise
from tests.apps import value
from tests.driving import follow, new_show, settle
from tests.tables import design_matrix, plain_loop

HOUSES, SINGLE = (design_matrix(synthesise(name).frame) for name in ("houses", "single"))
LINE = """(chart) => {
    const { x, y } = chart.data.find((trace) => trace.mode?.includes('lines'));
    return [x, y];
}"""
PIXELS = """(chart, [x, y]) => {
    const box = chart.querySelector('.nsewdrag').getBoundingClientRect();
    const [across, up] = [chart.layout.xaxis.range, chart.layout.yaxis.range];
    const share = (value, [low, high]) => (value - low) / (high - low);
    return [box.left + box.width * share(x, across), box.bottom - box.height * share(y, up)];
}"""
OVERPRINTED = """() => [...document.querySelectorAll('.gd-chart')].flatMap((chart) => {
    const edge = chart.getBoundingClientRect();
    const labels = [...chart.querySelectorAll('.annotation-text')]
        .filter((text) => getComputedStyle(text).visibility === 'visible');
    const boxes = labels.map((text) => text.getBoundingClientRect());
    return labels.filter((_, i) => boxes[i].left < edge.left - 1 || boxes[i].right > edge.right + 1
        || boxes.slice(0, i).some((b) => b.left < boxes[i].right - 1 && b.right > boxes[i].left + 1
            && b.top < boxes[i].bottom - 4 && b.bottom > boxes[i].top + 4)
    ).map((text) => text.textContent);
})"""


def readout(page):
    return page.locator(".gd-readout dd").all_inner_texts()


def tried(page):
    page.wait_for_function("document.querySelector('.gd-player').dataset.trial !== 'null'")
    settle(page)


def test_a_dragged_alpha_is_answered_in_the_browser_and_sent_on_release(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    sent, devtools = [], page.context.new_cdp_session(page)
    devtools.send("Network.enable")
    devtools.on("Network.webSocketFrameSent", sent.append)
    slider = page.get_by_role("slider", name="Learning rate α", exact=True)
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.45 * box["width"], box["y"] + 12)
    page.mouse.down()
    for share, word in ((0.9, "Diverged"), (0.72, "Converged")):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + 12, steps=4)
        expect(page.locator(".gd-tried strong")).to_have_text(word)
    tried(page)
    alpha = slider.get_attribute("aria-valuetext").split(",")[0]
    betas, costs = plain_loop(*HOUSES, float(alpha), 40)
    path, curve = (page.locator(".gd-chart").nth(i).evaluate(LINE) for i in (0, 1))
    np.testing.assert_allclose(path, np.array(betas)[:, 1:].T, rtol=1e-9, atol=1e-9)
    np.testing.assert_allclose(curve[1], costs, rtol=1e-9)
    assert not sent
    with new_show(page):
        page.mouse.up()
    expect(page.locator(".gd-verdict:not(.gd-tried)")).to_contain_text("Converged in")
    expect(page).to_have_url(re.compile(f"alpha={alpha}(&|$)"))

    before = int(slider.input_value())
    for pause in (0, 0, 150, 160, 0, 200, 130, 0, 170):  # some arrive while the server is answering
        page.keyboard.press("ArrowLeft")
        page.wait_for_timeout(pause)
    settle(page)
    alpha = slider.get_attribute("aria-valuetext").split(",")[0]
    expect(page.get_by_role("textbox", name="Learning rate α")).to_have_value(alpha)
    assert int(slider.input_value()) == before - 9


def test_late_steps_are_single_and_the_line_can_be_dragged(visit):
    page = visit("?alpha=0.003&max_iter=900", reduced_motion="reduce")
    settle(page)
    for _ in range(4):
        page.get_by_role("button", name="Step back").click()
    expect(page.locator(".gd-readout dd").first).to_have_text("896")
    betas, costs = plain_loop(*HOUSES, 0.003, 896)
    _, cost, *shown = readout(page)
    assert value(cost) == pytest.approx(costs[-1], rel=5e-6)
    assert list(map(value, shown)) == pytest.approx(betas[-1], rel=5e-4)

    follow(page, "?data=single", page.url.split("/?")[0])
    fit = page.locator(".gd-chart").nth(2)
    x, y = fit.evaluate("chart => [chart.data.at(-1).x[2], chart.data.at(-1).y[2]]")
    page.mouse.move(*fit.evaluate(PIXELS, [x, y]))
    page.mouse.down()
    page.mouse.move(*fit.evaluate(PIXELS, [x, y - 8]), steps=3)
    tried(page)
    assert fit.evaluate("chart => chart.data.at(-1).y[2]") == pytest.approx(y - 8, abs=0.3)
    step, held, *_ = readout(page)
    with new_show(page):
        page.mouse.up()
    settle(page)
    start = np.array(parse_qs(urlsplit(page.url).query)["start"][0].split(","), float)
    X, y = SINGLE
    assert (step, value(held)) == ("0", pytest.approx(((X @ start - y) ** 2).mean() / 2, rel=1e-4))


def test_a_finger_drags_alpha_and_the_start(visit):
    page = visit(size=(390, 844), has_touch=True, reduced_motion="reduce")
    settle(page)
    devtools = page.context.new_cdp_session(page)

    def drag(x, y, by):
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            point = {"x": x + share * by[0], "y": y + share * by[1]}
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
        tried(page)
        with new_show(page):
            devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        settle(page)
        return parse_qs(urlsplit(page.url).query)

    box = page.locator(".st-key-pocket input").bounding_box()
    assert float(drag(box["x"] + 0.43 * box["width"], box["y"] + 14, (50, 0))["alpha"][0]) > 0.2
    start = drag(*page.locator(".gd-chart").first.evaluate(PIXELS, [0, 0]), (0, -40))["start"][0]
    _, across, up = map(float, start.split(","))
    assert abs(across) < 2 < 10 < up


def test_on_a_phone_no_label_overprints_and_a_race_can_be_scrubbed(visit):
    page = visit("learning_rate?race=ladder", size=(390, 844), reduced_motion="reduce")
    settle(page)
    assert page.get_by_label("Scrub the timeline").bounding_box()["width"] > 120
    root = "/".join(page.url.split("/")[:3])
    for link in ("learning_rate?race=ladder", "learning_rate?view=stopping", "methods"):
        follow(page, link, root)
        assert page.evaluate(OVERPRINTED) == []
