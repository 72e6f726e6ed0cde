"""A page can be left at any moment. The unlucky moments are brief, so these tests arrange them."""

import pytest
from playwright.sync_api import expect

from tests.driving import settle

pytestmark = pytest.mark.thorough

# Streamlit takes an element off the page first, and runs its cleanup some time later.
TAKE_OFF_THE_PAGE = "document.querySelector('.st-key-player').remove()"
TWO_FRAMES = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
PLAYER = "document.querySelector('.gd-player').parentElement.gd.player"


def test_a_resize_between_removal_and_cleanup_is_harmless(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    page.evaluate(f"dispatchEvent(new Event('resize')); {TAKE_OFF_THE_PAGE}")
    page.evaluate(TWO_FRAMES)
    assert not page.page_errors()


def test_leaving_while_plotly_loads_is_harmless(visit):
    page = visit("step_by_step")
    settle(page)
    page.evaluate(
        "() => { window.gdLibraries = { then: (loaded) => { window.arrive = loaded; } }; }"
    )
    page.get_by_role("link", name="Watch", exact=True).click()
    page.wait_for_function("Boolean(window.arrive)")
    page.evaluate(TAKE_OFF_THE_PAGE)
    page.evaluate("arrive([])")  # a player that used it now would throw
    page.evaluate(TWO_FRAMES)
    assert not page.page_errors()


def test_leaving_in_the_middle_of_a_draw_frees_the_charts(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    page.evaluate(f"""() => {{
        const player = {PLAYER};
        window.charts = player.panels.map((panel) => panel.chart);
        player.load(player.show, {{ ...player.look, zoom: 1.5 }});
        {TAKE_OFF_THE_PAGE};
        player.destroy();
    }}""")
    page.wait_for_function("charts.every((chart) => !chart.data)")
    page.evaluate(TWO_FRAMES)
    assert not page.page_errors()


def test_dropping_a_chart_in_the_middle_of_a_frame_does_not_stop_the_rest(visit):
    page = visit(reduced_motion="reduce")
    settle(page)
    page.evaluate(f"""() => {{
        const player = {PLAYER};
        player.seek(1);
        const panels = player.show.panels.slice(0, 1);
        player.load({{ ...player.show, id: 'fewer', panels }}, player.look);
    }}""")
    expect(page.locator(".gd-player")).to_have_attribute("data-show", "fewer")
    expect(page.locator(".gd-panel")).to_have_count(1)
