"""Seeded random walks through settings and pages, over awkward data, and never a traceback."""

import os
import random

import numpy as np
import plotly.graph_objects as go
import pytest

from gd_core.methods import METHODS
from gd_ui.layout.site_map import PAGES
from gd_ui.shell.asking import KINDS
from gd_ui.views.homework.practice import LEVELS
from gd_view.worked.steps import FORMS
from tests.apps import every_view, open_app, sheets, shows, unpack, upload, words
from tests.site import VIEWS
from tests.tables import H, random_frame

WALKS = int(os.environ.get("GD_WALKS", 8))
TABLES = [
    H,
    H.iloc[:2],
    random_frame(1, n=3, p=4),
    random_frame(2, n=40, p=14, decades=8),
    H.assign(size=H["size"] + 1.7e12),
    H.assign(price=H.price * 1e-40),
    H * 1e55,
    H.assign(beds=H["size"] * 1.8 + 32),
    H.assign(beds=7),
    H.assign(beds=list("abab?")),
    H.assign(price=[1, -1, 0, -1, 1])[["size", "price"]],
    H.assign(price=[1, 1, 1, 1, 2], beds=[0, 0, 0, 0, 1]),
    H.set_axis(["<b>x</b>", "intercept", "$a$ %{y}"], axis=1),
]
TYPED = {
    "alpha": ["1e-200", "1e-12", "3e-7", "0.01", "1", "2", "1.9999999", "50", "1e150", "", "x"],
    "tol": ["1e-100", "0.01", "1e100", "0"],
    "page_tol": ["1e-100", "10"],
    "momentum": ["0", "0.999", "1"],
    "start": ["1, 2, 3", "1e70 1e70 -1e70", "0 0", "284 70.71067811865476", "a"],
    "alphas": ["1e-9, 1, 1e9", "2", "1 1 1"],
    "ridge": ["0", "1e-30", "0.5", "1e70", "-1"],
    "decay": ["", "1e-6", "10", "0"],
    "missing": ["2", "3"],
}
NUMBERS = {
    "max_iter": [None, 0, 1, 2, 50, 12_000],
    "batch_size": [1, 2, 1000],
    "iteration": [1, 2, 300],
    "decimals": [0, 10],
    "seed": [0, 5],
    "degree": [1, 2, 9],
    "header_row": [None, 0, 2],
}
PASTED = ["1 2 3", "0 0 0\n1e300 1 1", "nan", "5", "1,2\n3,4", "iteration 0 7"]


def act(app, chance):
    kind = chance.choice(
        ["page"] * 3 + ["view"] * 4 + ["select"] * 4 + ["type"] * 4 + ["other"] * 4
    )
    if kind == "page":
        return app.switch_page(f"pages/{chance.choice(list(PAGES))}.py")
    if kind == "view" and app.segmented_control:
        control = chance.choice(list(app.segmented_control))
        groups = [*VIEWS.values(), FORMS, LEVELS]
        if control.key == "racers":
            return control.set_value(chance.sample(list(METHODS), chance.randint(0, 5)))
        group = (
            KINDS if control.key == "ask_kind" else next(g for g in groups if control.value in g)
        )
        return control.set_value(chance.choice(list(group)))
    if kind == "select" and app.selectbox:
        box = chance.choice(
            [box for box in app.selectbox if box.key != "data" or chance.random() < 0.3]
            or list(app.selectbox)
        )
        return box.select_index(chance.randrange(len(box.options))) if box.options else box
    if kind == "type":
        boxes = [(box, TYPED[box.key]) for box in app.text_input if box.key in TYPED]
        boxes += [(box, NUMBERS[box.key]) for box in app.number_input if box.key in NUMBERS]
        boxes += [(box, PASTED) for box in app.text_area]
        if boxes:
            box, values = chance.choice(boxes)
            return box.set_value(chance.choice(values))
    buttons = [b for b in app.button if not b.disabled and b.key not in ("time", "explore")]
    widget = chance.choice([*buttons, *app.toggle, *app.multiselect])
    if widget.type == "multiselect":
        return widget.set_value(
            chance.sample(widget.options, chance.randint(0, len(widget.options)))
        )
    return widget.click() if widget.type == "button" else widget.set_value(not widget.value)


def assert_sound(app):
    assert not app.exception, "".join([*app.exception[0].stack_trace, app.exception[0].message])
    text = words(app) + " ".join(node.value for node in app.latex)
    is_her_own = any(box.key == "pasted" and "nan" in box.value for box in app.text_area)
    assert is_her_own or not {"nan", "inf", "-inf"} & set(text.lower().split()), text


@pytest.mark.parametrize("seed", range(WALKS))
def test_a_random_walk(seed):
    chance = random.Random(seed)
    app = open_app()
    for step in range(40):
        if step % 20 == 0 and app.sidebar.file_uploader:
            upload(app, "t.csv", chance.choice(TABLES).to_csv(index=False).encode())
        act(app, chance).run()
        assert_sound(app)


def unpacked(value):
    if isinstance(value, dict):
        return unpack(value) if "bdata" in value else {k: unpacked(v) for k, v in value.items()}
    return [unpacked(item) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize(("page", "link"), list(every_view()), ids=str)
@pytest.mark.parametrize("data", [{}, {"data": "single", "intercept": 0, "alpha": 3}], ids=str)
def test_every_view_draws_figures_that_plotly_accepts(page, link, data):
    app = open_app(page, **link, **{"data": "houses", "test_share": 0.2} | data)
    assert_sound(app)
    is_diverged = bool(data)
    drawn = {
        "table": app.dataframe,
        "check": app.text_area,
        "practice": app.main.text_input,
        "class": app.main.text_area,
        "lesson": app.main.file_uploader,
        "iteration": sheets(app),
        "derivation": "Take just row" in words(app),
    }
    if link.get("tab") in drawn:
        assert drawn[link["tab"]]
    elif not (is_diverged and link.get("tab") == "predict"):
        assert shows(app)
    for show in shows(app):
        for view in (view for panel in show["panels"] for view in panel["views"]):
            assert view["summary"].endswith(".")
            assert len({len(unpacked(column)) for _, column in view["numbers"]}) == 1
            if view["parabolas"]:  # the browser finds their points, from these
                for rows in unpacked(view["parabolas"]["frames"]).values():
                    assert len(rows) == len(show["holds"])
                    assert np.isfinite(rows).all()
                assert all(panel["span"] > 0 for panel in view["parabolas"]["panels"])
                go.Figure(view["data"], view["layout"])
                continue
            assert any(len(unpacked(trace.get("y", trace.get("z")))) for trace in view["data"])
            go.Figure(unpacked(view["data"]), view["layout"])
            for track in view["tracks"]:
                frames = (
                    [track["upto"]]
                    if "upto" in track
                    else unpacked(track.get("frames", {})).values()
                )
                assert {len(rows) for rows in frames} == {len(show["holds"])} or track["follow"]
                assert not any(np.isinf(rows).any() for rows in frames)
