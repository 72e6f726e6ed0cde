"""The player writes a number as Python does, so none changes its look between two frames."""

import math

import numpy as np

from gd_ui.static_files import PLAYER
from gd_view.wording.numbers import number

WRITE = """async ([address, texts, digits]) => {
    const { textsOf } = await import(new URL(address, document.baseURI));
    return textsOf(texts.map(Number), { digits });
}"""


def test_both_write_every_number_alike(visit):
    random = np.random.default_rng(0)
    values = (random.normal(size=300) * 10.0 ** random.integers(-9, 12, 300)).tolist()
    values += [
        1234.5,
        0.125,
        2.675,
        -0.5,
        999.9996,
        1e7,
        1e-3,
        1e10,
        0,
        math.nan,
        math.inf,
        -math.inf,
    ]
    texts, page = [repr(value).replace("inf", "Infinity") for value in values], visit()
    assert number(1234.5) == "1,235"
    for digits in (2, 3, 4, 7):
        written = page.evaluate(WRITE, [f"{PLAYER.address}numbers.js", texts, digits])
        assert written == [number(value, digits) for value in values]
