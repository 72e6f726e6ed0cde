"""Each file and snippet is opened as its receiver would open it."""

import io
import re
import shutil
import subprocess
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.driving import follow, needs, new_show, saved, settle

pytestmark = pytest.mark.thorough

AWKWARD = "data=typed&alpha=0.3&max_iter=9&" + urlencode(
    {"table": "</script><i>,$&y\n1,2\n2,5\n4,6"}
)


def words_in(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def test_a_figure_is_saved_in_four_ways(visit, tmp_path):
    page = visit(f"?{AWKWARD}", reduced_motion="reduce")
    settle(page)
    drawn = words_in(saved(page, "SVG", tmp_path))
    for said in ("optimum", "iteration: 9", "“$&y” from “</script><i>”, on 3 rows", "α = 0.3"):
        assert said in drawn
    picture = Image.open(saved(page, "PNG", tmp_path))
    assert picture.width > 2000
    assert (abs(np.array(picture.convert("RGB"), int) - [0, 114, 178]).sum(axis=2) < 9).sum() > 3000
    animation = Image.open(saved(page, "GIF", tmp_path))
    first = np.array(animation.convert("RGB"), int)
    animation.seek(9)
    last = np.array(animation.convert("RGB"), int)
    assert (animation.n_frames, animation.info["loop"]) == (10, 0)
    assert abs(last - first).mean() > 0.5
    assert abs(last - np.array(picture.convert("RGB").resize(animation.size))).mean() < 4
    offline = visit(saved(page, "HTML", tmp_path).name, url=tmp_path.as_uri(), offline=True)
    expect(offline.locator(".gd-player")).to_have_attribute("data-frame", "9")
    expect(offline.locator("#caption")).to_contain_text("</script><i>")
    expect(offline.locator(".gd-draggable")).to_have_count(0)

    root = page.url.split("/?")[0]
    follow(page, "scaling?data=houses&race=best", root)
    assert re.search(
        "Mean normalisation.* κ = .*α: None 3.7e-7", words_in(saved(page, "SVG", tmp_path))
    )
    follow(page, "learning_rate?data=houses", root)
    assert "oscillating" in words_in(saved(page, "SVG", tmp_path)).split("Synthetic")[0]
    page.get_by_label("Scrub the timeline").fill("0")
    assert "too small" in words_in(saved(page, "SVG", tmp_path)).split("Synthetic")[0]


def test_the_qr_code_scans_and_the_snippet_fits_a_page_and_a_phone(visit, tmp_path):
    rows = "\n".join(f"{i} {i * i % 17} {3 * i % 11}" for i in range(46))
    page = visit("?data=typed&" + urlencode({"table": f"a b y\n{rows}"}), reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Share").click()
    expect(page.locator(".gd-qr")).to_be_in_viewport(ratio=1)
    link = page.locator("[role=dialog] code").first.inner_text()
    settle(page)
    (code,) = zxingcpp.read_barcodes(Image.open(io.BytesIO(page.screenshot())))
    assert code.text == link
    assert len(link) > 450, "nearly the densest that is shown"
    page.get_by_role("tab", name="Embed").click()
    snippet = page.locator("[role=dialog] code", has_text="iframe").inner_text()
    (tmp_path / "course.html").write_text(f"<body style='margin: 0'>{snippet}", encoding="utf-8")
    page.goto((tmp_path / "course.html").as_uri())
    frame, visited = page.frames[1], page.evaluate("history.length")
    for width in (800, 375):
        page.set_viewport_size({"width": width, "height": 700})
        expect(frame.locator(".gd-player")).to_have_attribute("data-frame", re.compile(r"\d"))
        with new_show(frame):
            frame.get_by_role("slider", name="Learning rate α").press("ArrowRight")
        for part in (".gd-alpha", ".gd-verdict", ".gd-stage", ".gd-controls"):
            expect(frame.locator(part)).to_be_in_viewport(ratio=0.99)
        expect(frame.locator(".stSidebar:visible, .st-key-top_bar")).to_have_count(0)
    assert page.evaluate("history.length") == visited


def test_libreoffice_draws_a_saved_svg_as_the_browser_does(visit, tmp_path):
    office = needs(shutil.which("lodraw"), "LibreOffice Draw")
    page = visit("?max_iter=40", reduced_motion="reduce")
    settle(page)
    page.get_by_role("button", name="Coefficients").click()
    svg, png = saved(page, "SVG", tmp_path), saved(page, "PNG", tmp_path)
    own = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [office, own, "--headless", "--convert-to", "png", "--outdir", tmp_path / "out", svg]
    subprocess.run(convert, check=True, capture_output=True)
    theirs, ours = (
        np.array(Image.open(path).convert("L").resize((130, 80)), int)
        for path in (tmp_path / "out" / png.name, png)
    )
    assert abs(theirs - ours).mean() < 6
    assert theirs.min() < 200


def test_html_saved_in_the_dark_theme_opens_dark(visit, tmp_path):
    page = visit(color_scheme="dark", reduced_motion="reduce")
    settle(page)
    offline = visit(saved(page, "HTML", tmp_path).name, url=tmp_path.as_uri(), offline=True)
    expect(offline.locator("html")).to_have_css("background-color", "rgb(17, 21, 28)")
    expect(offline.locator(".xtitle").first).to_have_css("fill", "rgb(230, 233, 238)")


def test_an_embedded_lesson_has_room_for_its_charts_and_no_way_out(visit):
    page = visit("lessons?scene=3&reveal=1&embed=true", size=(375, 620), reduced_motion="reduce")
    expect(page.locator(".gd-player[data-frame]")).to_be_visible()
    assert all(chart.bounding_box()["height"] > 180 for chart in page.locator(".gd-chart").all())
    expect(page.get_by_role("button", name="Explore")).to_have_count(0)
