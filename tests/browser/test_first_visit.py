"""What a visitor downloads, and that the trimmed fonts draw as the whole ones do."""

import base64
import re

import pytest

from gd_ui import static_files, streamlit_internals
from tests.wire import LESSON, PHONE, chromium_in_a_hall, traffic_of

# The texts that two fonts draw with other widths, heights or letters.
DIFFERENT = """async ({ fonts, texts, styles }) => {
    for (const [name, bytes] of Object.entries(fonts)) {
        const source = `url(data:font/woff2;base64,${bytes})`;
        document.fonts.add(await new FontFace(name, source, { weight: '100 900' }).load());
    }
    const pen = document.createElement('canvas').getContext('2d');
    pen.textRendering = 'geometricPrecision';  // or each letter's width is rounded
    const box = (text, font) => {
        pen.font = font;
        const drawn = pen.measureText(text);
        return [drawn.width, drawn.actualBoundingBoxAscent, drawn.actualBoundingBoxRight];
    };
    return texts.filter((text) => styles.some((style) => {
        const [one, other] = Object.keys(fonts).map((name) => box(text, `${style} ${name}`));
        return one.some((size, index) => Math.abs(size - other[index]) > 1);
    }));
}"""


@pytest.fixture(scope="module")
def hall(browser):
    with chromium_in_a_hall(browser.browser_type) as own:
        yield own


@pytest.mark.parametrize(("link", "device"), [("", {}), (LESSON, PHONE)], ids=["home", "lesson"])
def test_a_first_visit_is_under_3_mb_and_a_second_fetches_no_file_again(hall, server, link, device):
    with hall.new_context(reduced_motion="reduce", **device) as context:
        first, second = (traffic_of(context.new_page(), f"{server.url}/{link}") for _ in range(2))
    assert first.socket > 10_000
    assert max(first.files.values()) > 1_000_000, "Plotly is counted"
    assert first.total < 3_000_000
    assert sum(second.files.values()) < 20_000


def drawn_differently(visit, start, texts, styles):
    whole = next(f for f in streamlit_internals.static_files().values() if f.name.startswith(start))
    files = {"whole": whole, "trimmed": static_files.FONTS / whole.name}
    fonts = {name: base64.b64encode(file.read_bytes()).decode() for name, file in files.items()}
    given = {"fonts": fonts, "texts": texts, "styles": styles}
    return visit("_stcore/health").evaluate(DIFFERENT, given)


def test_the_trimmed_icons_are_all_that_streamlit_or_the_lab_names(visit):
    """If this fails after an upgrade, run scripts/trim_fonts.py."""
    files = [file for file in streamlit_internals.static_files().values() if file.suffix == ".js"]
    files += static_files.FONTS.parent.rglob("*.py")
    names = {n for file in files for n in re.findall(rb":material/(\w+):", file.read_bytes())}
    assert b"expand_more" in names
    texts = [name.decode() for name in sorted(names)]
    assert drawn_differently(visit, "Material", [*texts, "kayaking"], ["24px"]) == ["kayaking"]


def test_the_trimmed_serif_has_every_alphabet_in_the_weights_that_are_used(visit):
    texts = ["Converged in 263 iterations", "ŷ − y ≈ αβθλ", "Łódź", "Цена", "diện tích", "x²₁"]
    styles = [f"{weight} {size}px" for weight in (400, 600, 700) for size in (15, 22, 48)]
    assert drawn_differently(visit, "SourceSerifVariable-Roman", texts, styles) == []
    assert drawn_differently(visit, "SourceSerifVariable-Roman", texts[:1], ["900 48px"])
