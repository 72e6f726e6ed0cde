"""The documents on A4, as Chromium prints them."""

import re
import shutil
import subprocess
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from gd_view.documents.document import document, table, tag
from tests.driving import needs, settle

pytestmark = pytest.mark.thorough
RIGHT_MARGIN = (210 - 16) / 25.4 * 72  # in points
NAMES = [f"{word}_measured_at_the_station_in_mg" for word in "abcdefgh"]
# What is drawn when the browser has finished telling the page that it will print.
NOTE_THE_CHARTS = """() => addEventListener('beforeprint', () => {
    window.printed = [...document.querySelectorAll('.gd-chart')].map((chart) => ({
        drawn: chart.querySelector('svg').getBoundingClientRect().width,
        room: chart.clientWidth,
        right: chart.getBoundingClientRect().right,
    }));
})"""


def printed_words(page, folder):
    """Each word on the paper, none of which may lie in the right margin."""
    page.pdf(path=folder / "printed.pdf", format="A4")
    command = [needs(shutil.which("pdftotext"), "pdftotext"), "-bbox", folder / "printed.pdf", "-"]
    found = re.findall(
        r'xMax="([\d.]+)"[^>]*>(.*?)</word>', subprocess.check_output(command).decode()
    )
    assert [word for right, word in found if float(right) > RIGHT_MARGIN + 1] == []
    return [word for _, word in found]


def check_on_paper(page, folder):
    figure = page.frames[1]
    figure.wait_for_selector(".gd-player[data-frame]")
    figure.evaluate(NOTE_THE_CHARTS)
    numbers = re.findall(
        r"−?\d[\d,.]*\d(?:e-?\d+)?", " ".join(page.locator("td").all_inner_texts())
    )
    words = printed_words(page, folder)
    assert [one for one in numbers if one not in " ".join(words)] == []
    assert [word for word in words if re.search(r"\de-?$", word)] == []
    charts = figure.evaluate("window.printed")
    assert charts
    for chart in charts:
        assert chart["drawn"] == pytest.approx(chart["room"], abs=1)
        assert chart["drawn"] < 178 / 25.4 * 96
    expect(figure.locator("html")).not_to_have_class("gd-on-paper")
    return words


def downloaded(visit, page, label, folder, size):
    with page.expect_download() as download:
        page.get_by_role("button", name=label).click()
    download.value.save_as(folder / "document.html")
    return visit("document.html", url=folder.as_uri(), size=size)


def long_named_table():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.integers(10, 99, (24, 8)) * 1e9, columns=NAMES)
    frame["y"] = (frame.sum(axis=1) / 1e14 + random.normal(0, 1e-4, 24)).round(6)
    return frame.to_csv(index=False, float_format="%.4g")


def test_a_record_of_eight_models_of_long_names_is_whole(visit, tmp_path):
    kept = [f"1:{urlencode({'features': NAMES[:n]}, True)}" for n in range(1, 9)]
    link = {"tab": "compare", "data": "typed", "table": long_named_table(), "target": "y"}
    page = visit(f"model?{urlencode(link | {'kept': kept, 'test_share': 0.25}, True)}")
    settle(page)
    record = downloaded(visit, page, "Download the record", tmp_path, (1280, 720))
    expect(record.locator("main")).to_contain_text(re.compile(r"Model 8.*\de-1\d"))
    words = check_on_paper(record, tmp_path)
    assert all(name in "".join(words) for name in NAMES)


@pytest.mark.parametrize("size", [(1600, 900), (390, 844)])
def test_a_records_two_charts_fit_the_paper_from_any_screen(visit, tmp_path, size):
    powers = ["x", *(f"x^{n}" for n in range(2, 9))]
    kept = [f"1:{urlencode({'features': powers[:n]}, True)}" for n in range(1, 9)]
    page = visit(f"model?{urlencode({'tab': 'compare', 'data': 'curve', 'kept': kept}, True)}")
    settle(page)
    check_on_paper(downloaded(visit, page, "Download the record", tmp_path, size), tmp_path)


def test_a_report_is_printed_whole_and_at_the_end_of_its_run(visit, tmp_path):
    link = {"data": "typed", "table": long_named_table(), "target": "y", "features": NAMES}
    page = visit(f"model?{urlencode(link | {'alpha': 0.1, 'max_iter': 777}, True)}")
    page.get_by_text("Downloads").click()
    report = downloaded(visit, page, "Report", tmp_path, (1280, 720))
    check_on_paper(report, tmp_path)
    expect(report.frames[1].locator(".gd-player")).to_have_attribute("data-playing", "false")


def test_a_wide_table_goes_on_below_and_no_number_is_broken(visit, tmp_path):
    cells = [f"−1.2345{n}e-10" for n in range(10, 30)]
    rows = [["x" * 120, *cells]]
    body = table(["Name", *map(str, range(20))], rows) + tag("p", " ".join(["and 4.44e-7"] * 99))
    (tmp_path / "wide.html").write_text(document("Wide", body), encoding="utf-8")
    words = printed_words(visit("wide.html", url=tmp_path.as_uri()), tmp_path)
    assert set(cells) <= set(words)
    assert words.count("4.44e-7") == 99
