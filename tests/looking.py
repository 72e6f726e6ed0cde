"""Looks at a page as an eye would, on a wall, at a desk or on a phone."""

import io
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import numpy as np
from PIL import Image

from gd_core.data.samples import load_sample
from tests.driving import new_show, settle

SCRIPT = (Path(__file__).parent / "browser" / "looking.js").read_text(encoding="utf-8")
LONG_NAMES = [
    "Age of the patient at baseline (years)",
    "Sex as recorded by the clinic",
    "Body mass index in kg per square metre",
    "Average blood pressure over three visits",
    "Total serum cholesterol concentration",
    "Serum_lipoprotein_of_low_density_in_mmol",
    "Serum_lipoprotein_of_high_density_in_mmol",
    "Ratio of total cholesterol to HDL",
    "Disease progression one year after baseline",
]
SCENE = ".gd-chart #scene:visible"
ALONE = ".gd-controls, header, .st-key-top_bar { visibility: hidden }"
DRAWN = """() => Promise.all([...document.querySelectorAll('.gd-player')].map(async (root) => {
    const length = () => root.innerHTML.length;
    for (let still = 0, before; still < 3; still = before === length() ? still + 1 : 0) {
        before = length();
        await new Promise((done) => setTimeout(done, 30));
    }
}))"""
# The algorithm has no player. Its numbers are the picture, so it has a rule of its own.
SHEET = """() => {
    const sheet = document.querySelector('.gd-worked:has(.gd-steps)');
    const type = (name) => parseFloat(getComputedStyle(sheet.querySelector(name)).fontSize);
    return sheet && {
        area: sheet.offsetWidth * sheet.offsetHeight,
        chart: sheet.querySelector('.gd-moves').offsetHeight,
        type: Math.min(type('.gd-product'), type('.gd-steps')),
    };
}"""
LEAST_CHART, LEAST_SHEET, LEAST_TYPE, LEAST_TYPE_ON_A_WALL = 240, 0.7, 12, 14


@dataclass(frozen=True)
class Screen:
    size: tuple[int, int]
    least: tuple[int, int]  # a plot's width and height, between its axes
    is_a_wall: bool = False


SCREENS = {
    "wall": Screen((1280, 720), (240, 240), is_a_wall=True),
    "desk": Screen((1366, 768), (110, 100)),
    "phone": Screen((390, 844), (140, 140)),
}


def long_named_table():
    frame = load_sample("diabetes").frame
    return frame.iloc[:, [*range(8), -1]].set_axis(LONG_NAMES, axis=1)


def upload_long_names(page):
    """Gives the part of a link that names the table."""
    content = long_named_table().to_csv(index=False).encode()
    settle(page)
    with new_show(page):
        file = {"name": "patients.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").set_input_files(file)
    settle(page)
    link = parse_qs(urlsplit(page.url).query)
    return urlencode({name: link[name] for name in link.keys() - {"alpha"}}, doseq=True)


def _spills(scene):
    """Its words are painted, so the test is whether any ink reaches its edges."""
    pixels = np.asarray(Image.open(io.BytesIO(scene.screenshot(style=ALONE))).convert("L"), int)
    scene.page.evaluate("document.querySelector('.stMain').scrollTo(0, 0)")  # as it was found
    inner = pixels[2:-2, 2:-2]
    return np.ptp(np.concatenate([inner[0], inner[-1], inner[:, 0], inner[:, -1]])) > 60


def faults_on(page, screen, least_share=0.0):
    """Of the page as it stands."""
    page.evaluate(SCRIPT)
    seen = page.evaluate("mustFit => look(mustFit)", screen.is_a_wall)
    faults, plots = seen["faults"], seen["plots"]
    for plot in plots:
        if plot["width"] < screen.least[0] or plot["height"] < screen.least[1]:
            faults.append("{name} is only {width}×{height}".format(**plot))
    faults += ["a 3-D chart is cut off" for scene in page.locator(SCENE).all() if _spills(scene)]
    share = sum(plot["width"] * plot["height"] for plot in plots) / screen.size[0] / screen.size[1]
    if screen.is_a_wall and plots and (share < least_share or len(plots) > 2):
        faults.append(f"{len(plots)} plots cover {share:.1%}")
    return faults + _faults_of_the_algorithm(page.evaluate(SHEET), screen)


def _faults_of_the_algorithm(sheet, screen):
    if not sheet:
        return []
    faults, share = [], sheet["area"] / screen.size[0] / screen.size[1]
    if sheet["chart"] < LEAST_CHART:
        faults.append(f"the algorithm's chart is only {sheet['chart']} high")
    if sheet["type"] < (LEAST_TYPE_ON_A_WALL if screen.is_a_wall else LEAST_TYPE):
        faults.append(f"the algorithm's type is only {sheet['type']} pixels")
    if screen.is_a_wall and share < LEAST_SHEET:
        faults.append(f"the algorithm covers {share:.1%}")
    return faults


def faults_in_every_tab(page, screen, least_share=0.0):
    """Each chart's tabs are turned side by side."""
    faults = faults_on(page, screen, least_share)
    turn = """(place) => [...document.querySelectorAll('.gd-tabs')].map((tabs) => {
        const others = (tabs.gdOthers ??= [...tabs.querySelectorAll('[aria-pressed=false]')]
            .map((tab) => tab.textContent));
        const tab = [...tabs.children].find((one) => one.textContent === others[place]);
        tab?.click();
        return tab?.textContent;
    }).filter(Boolean)"""
    page.evaluate("for (const tabs of document.querySelectorAll('.gd-tabs')) tabs.gdOthers = null")
    for place in range(12):
        if not (names := page.evaluate(turn, place)):
            break
        page.evaluate(DRAWN)
        found = faults_on(page, screen, least_share)
        faults += [f"{' | '.join(names)}: {one}" for one in found if one not in faults]
    return faults
