"""The parabolas as they are drawn, held to a plain calculation of the cost."""

from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from playwright.sync_api import expect

import gd_core as gd
import gd_view
from gd_core.data.samples import load_sample
from tests.apps import value
from tests.driving import follow, new_show, saved, settle, wait_for_player
from tests.tables import design_matrix, plain_loop, problem_of

FRAME = load_sample("diabetes").frame
X, Y = design_matrix(FRAME)
BEST = np.linalg.lstsq(X, Y)[0]
DRAWN = """async (chart) => {
    for (let steady = 0, before; steady < 8; await new Promise(requestAnimationFrame)) {
        const now = JSON.stringify([chart.data, chart.offsetHeight]);
        [steady, before] = [now === before ? steady + 1 : 0, now];
    }
    const { left, bottom } = chart.getBoundingClientRect();
    const [, curves, stars, arrows, dots] = chart.data;
    const { path } = chart.layout.shapes.at(-1);
    const floors = [...path.matchAll(/,([^H]+)H/g)].map((found) => Number(found[1]));
    return { left, bottom, curves, stars, arrows, dots, floors };
}"""


def cost(beta):
    return ((X @ beta - Y) ** 2).mean() / 2


class Drawn:
    """The first chart's traces, in its pixels."""

    def __init__(self, page):
        vars(self).update(page.locator(".gd-chart").first.evaluate(DRAWN))
        self.beta = np.array([value(text.split(" = ")[1]) for text in self.dots["text"] if text])
        self.cost = value(page.locator(".gd-readout dd").nth(1).inner_text())

    def dot(self, j):
        return self.left + self.dots["x"][j], self.bottom - self.dots["y"][j]

    def assert_true_to_the_cost(self, beta):
        """A panel's scales come from its dot and its star. Every other point must then fit."""
        assert self.beta == pytest.approx(beta, rel=6e-4, abs=1e-9)
        assert self.cost == pytest.approx(cost(beta), rel=1e-5)
        x, y = (np.array(self.curves[k], float).reshape(11, -1)[:, :-1] for k in "xy")
        for j, along in enumerate(np.eye(11)):
            per_pixel = (BEST[j] - beta[j]) / (self.stars["x"][j] - self.dots["x"][j])
            moves = np.append(x[j] - self.dots["x"][j], 0) * per_pixel
            lowest = cost(beta - along * (X[:, j] @ (X @ beta - Y)) / (X[:, j] @ X[:, j]))
            above = np.array([cost(beta + move * along) for move in moves]) - lowest
            heights = np.append(y[j], self.dots["y"][j]) - self.floors[j]
            np.testing.assert_allclose(heights, above * heights.max() / above.max(), atol=0.1)


def drag(page, j, by):
    x, y = Drawn(page).dot(j)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + by, y, steps=3)
    return Drawn(page)


def start_of(page):
    settle(page)
    return np.array(parse_qs(urlsplit(page.url).query)["start"][0].split(","), float)


def test_every_point_is_the_cost_at_a_frame_between_frames_and_in_a_blow_up(visit):
    page = visit("?data=diabetes&alpha=0.1", reduced_motion="reduce")
    settle(page)
    betas = plain_loop(X, Y, 0.1, 60)[0]
    for frame in (0, 3):
        page.get_by_label("Scrub the timeline").fill(str(frame))
        Drawn(page).assert_true_to_the_cost(betas[frame])
    drawn = Drawn(page)
    per_pixel = (BEST[0] - betas[3, 0]) / (drawn.stars["x"][0] - drawn.dots["x"][0])
    tail, tip = drawn.arrows["x"][:2]
    assert (tip - tail) * per_pixel == pytest.approx(betas[4, 0] - betas[3, 0], rel=1e-3)
    page.get_by_label("Scrub the timeline").fill("36")
    page.get_by_role("button", name="Step forward").click()
    drawn = Drawn(page)
    drawn.assert_true_to_the_cost(betas[int(page.locator(".gd-readout dd").first.inner_text())])

    follow(page, "?data=diabetes&alpha=0.6&max_iter=15", page.url.split("/?")[0])
    Drawn(page).assert_true_to_the_cost(plain_loop(X, Y, 0.6, 15)[0][-1])


@pytest.mark.parametrize("method", ["batch", "stochastic&max_iter=3000"])
def test_a_dragged_dot_moves_the_rest_and_descent_goes_on_from_there(visit, method):
    page = visit(f"?data=diabetes&method={method}", reduced_motion="reduce")
    settle(page)
    page.get_by_label("Scrub the timeline").fill("50")
    before, fit = Drawn(page), page.locator(".gd-chart").nth(2)
    predictions = fit.evaluate("chart => chart.data[1].y")
    held = drag(page, 3, 25)
    assert held.dot(3)[0] == pytest.approx(before.dot(3)[0] + 25, abs=1)
    assert np.flatnonzero(held.beta != before.beta).tolist() == [3]
    assert held.dots["y"][9] != pytest.approx(before.dots["y"][9], abs=0.01)
    assert fit.evaluate("chart => chart.data[1].y") != predictions
    with new_show(page):
        page.mouse.up()
    held.assert_true_to_the_cost(start_of(page))


def test_a_second_drag_does_not_repeat_a_first_that_is_answered_under_it(visit):
    page = visit("?data=diabetes", reduced_motion="reduce")
    settle(page)
    page.get_by_label("Scrub the timeline").fill("0")
    (x, y), first = Drawn(page).dot(3), drag(page, 0, 30)
    page.mouse.up()
    page.mouse.move(x, y)
    page.mouse.down()
    settle(page)
    page.mouse.move(x + 9, y)
    held = Drawn(page)
    page.mouse.up()
    page.wait_for_timeout(500)
    assert held.beta[0] == first.beta[0]
    assert start_of(page) == pytest.approx(held.beta, rel=6e-4)


def test_fitting_by_hand_waits_for_each_move_and_then_hands_over(visit):
    page = visit("?data=diabetes&alpha=0.6", reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Fit by hand").click()
    expect(page.locator(".gd-tabs [aria-pressed=true]")).to_have_text(["Parabolas", "Cost", "Fit"])
    assert (Drawn(page).stars["x"][:11], Drawn(page).beta.any()) == ([None] * 11, False)
    for j in (0, 3, 9):
        drag(page, j, 40)
        page.mouse.up()
    expect(page.locator(".gd-note").first).to_contain_text("Moves: 3.")
    fitted = Drawn(page)
    assert np.flatnonzero(fitted.beta).tolist() == [0, 3, 9]
    with new_show(page):
        page.get_by_role("textbox", name="Learning rate α").fill("0.3")
        page.keyboard.press("Enter")
    assert (Drawn(page).cost, "start=" in page.url) == (fitted.cost, False)
    with new_show(page):
        page.get_by_role("button", name="Let descent go on").click()
    assert cost(start_of(page)) == pytest.approx(fitted.cost, rel=2e-5)

    page.get_by_role("button", name="Path").click()
    with new_show(page):
        page.get_by_label("The map's axes").select_option("1,3")
    expect(page.locator(".gd-chart").first).to_contain_text("β₃ bmi")
    assert "axes=1%2C3" in page.url


def test_they_follow_a_dragged_alpha(visit):
    page = visit("?data=diabetes", reduced_motion="reduce")
    settle(page)
    slider = page.get_by_role("slider", name="Learning rate α", exact=True)
    box = slider.bounding_box()
    page.mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 12)
    page.mouse.down()
    drawn, alpha = Drawn(page), float(slider.get_attribute("aria-valuetext").split(",")[0])
    drawn.assert_true_to_the_cost(plain_loop(X, Y, alpha, 40)[0][-1])
    expect(page.locator(".gd-chart").first).not_to_contain_text("crawl")


def test_a_finger_drags_a_dot_and_scrolls_elsewhere(visit):
    page = visit("?data=diabetes", size=(390, 844), has_touch=True, reduced_motion="reduce")
    settle(page)
    devtools, (x, y) = page.context.new_cdp_session(page), Drawn(page).dot(0)

    def swipe(x, y):
        for kind, by in (("touchStart", 0), ("touchMove", -20), ("touchMove", -40)):
            touch = {"type": kind, "touchPoints": [{"x": x + by, "y": y}]}
            devtools.send("Input.dispatchTouchEvent", touch)
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    swipe(x, y - 60)
    settle(page)
    assert "start=" not in page.url
    with new_show(page):
        swipe(x, y)
    assert start_of(page)[0] < 0.6 * BEST[0]


def test_they_are_in_saved_figures_and_in_a_notebooks(visit, tmp_path):
    page = visit("?data=diabetes", reduced_motion="reduce")
    settle(page)
    svg = saved(page, "SVG of this frame", tmp_path).read_text(encoding="utf-8")
    assert all(text in svg for text in (">bmi<", "β₃ = 24.73", "slows the run"))
    gd_view.play(gd.descend(problem_of(FRAME), 0.1, max_iter=5)).save(tmp_path / "run.html")
    page.goto((tmp_path / "run.html").as_uri())
    wait_for_player(page)
    Drawn(page).assert_true_to_the_cost(plain_loop(X, Y, 0.1, 5)[0][-1])
    held = drag(page, 0, -20)
    assert held.cost == pytest.approx(cost(held.beta), rel=1e-3)
