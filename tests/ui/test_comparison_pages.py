"""What the comparison pages print, against NumPy on the rows themselves."""

import re

import numpy as np
import pytest

from gd_core.data.samples import SAMPLES
from tests.apps import open_app, settings_of, shows, table_of, unpack, value, words
from tests.tables import H

TABLE_H = {"data": "typed", "table": H.to_csv(index=False)}
RAW, Y = H[["size", "beds"]].to_numpy(float), H["price"].to_numpy(float)
SCALED = {
    "None": RAW,
    "Standard": (RAW - RAW.mean(axis=0)) / RAW.std(axis=0),
    "Min-max": (RAW - RAW.min(axis=0)) / np.ptp(RAW, axis=0),
    "Mean normalisation": (RAW - RAW.mean(axis=0)) / np.ptp(RAW, axis=0),
}


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def test_the_iterations_needed_in_a_race_are_a_plain_loops():
    app = open_app("learning_rate", race="typed", alphas="0.1 0.9 1.2", **TABLE_H)
    X = with_ones(SCALED["Standard"])
    optimum = np.linalg.lstsq(X, Y)[0]
    counts = []
    for alpha in (0.1, 0.9):
        beta, count = np.zeros(3), 0
        while abs(beta - optimum).max() > 1e-6 * Y.std():
            beta, count = beta - alpha * X.T @ (X @ beta - Y) / len(Y), count + 1
        counts.append(f"{count:,}")
    assert table_of(app)["Iterations needed"] == [*counts, "never"]


@pytest.mark.parametrize(("scaling", "name"), [("standard", "good"), ("none", "best safe α")])
def test_a_learning_rate_is_called_good_only_if_it_arrives(scaling, name):
    app = open_app("learning_rate", scaling=scaling)
    assert table_of(app)[""] == ["too small", name, "oscillating", "diverging"]
    assert ("None of these converges" in words(app)) == (scaling == "none")


def test_each_scaling_has_its_own_bowl_and_all_the_same_model():
    table = table_of(open_app("scaling", view="formulas", **TABLE_H))
    assert table[""] == list(SCALED)
    for place, features in enumerate(SCALED.values()):
        curvatures = np.linalg.svdvals(with_ones(features)) ** 2 / len(Y)
        condition, limit = (
            value(table[row][place]) for row in ("Condition number κ", "Limit on α")
        )
        assert condition == pytest.approx(curvatures[0] / curvatures[-1], rel=5e-3)
        assert limit == pytest.approx(2 / curvatures[0], rel=5e-3)
        best = np.linalg.lstsq(with_ones(features), Y)[0]
        cells = (table[row][place].split(" → ") for row in ("β₀ intercept", "β₁ size", "β₂ beds"))
        scaled, original = zip(*cells, strict=True)
        assert list(map(value, scaled)) == pytest.approx(best, rel=5e-3)
        assert original == ("50", "0.1", "10")


def test_descent_and_the_normal_equation_agree_in_original_units():
    table = table_of(open_app("methods", view="normal", **TABLE_H))
    for row in ("Descent", "Normal equation"):
        assert list(map(value, table[row][2:])) == pytest.approx([50, 0.1, 10], rel=1e-4)


def test_a_copied_column_is_shared_differently_from_each_start():
    table = table_of(open_app("methods", view="normal", race="singular", **TABLE_H))
    rows = ("Descent", "Descent from a random start", "Pseudo-inverse")
    answers = {row: list(map(value, table[row][2:])) for row in rows}
    for intercept, size, beds, copy in answers.values():
        assert [intercept, size + copy, beds] == pytest.approx([50, 0.1, 10], rel=1e-4)
    assert answers["Pseudo-inverse"][1] == pytest.approx(0.05)
    assert answers["Descent from a random start"][1] != pytest.approx(0.05, rel=1e-2)


@pytest.mark.parametrize(
    ("data", "widest"),
    [("auto-mpg", "weight"), ("penguins", "flipper_length_mm"), ("diabetes", "intercept")],
)
def test_on_real_features_the_scaled_run_arrives_without_a_zigzag_and_one_column_takes_over(
    data, widest
):
    (show,) = shows(open_app("scaling", data=data))
    raw, scaled = (panel["views"][0]["parabolas"] for panel in show["panels"])
    assert [panel["names"][0] for panel in raw["panels"] if panel["tags"]] == [widest]

    def off_their_stars(grid):
        best, span = np.array([[one["best"], one["span"]] for one in grid["panels"]]).T
        return abs(unpack(grid["frames"]["values"])[-1] - best) / span

    assert off_their_stars(scaled).max() < 1e-4 < 0.3 < off_their_stars(raw).max()
    run = show["motions"]["runs"][1]
    assert run["alpha"] * unpack(run["curvatures"]).max() <= 1


@pytest.mark.parametrize("data", ["houses", *SAMPLES])
def test_the_oscillating_run_is_seen_to_oscillate_and_one_click_gives_a_cost_that_wobbles(data):
    app = open_app("learning_rate", data=data)
    chart = shows(app)[0]["panels"][1]["views"][0]
    swings = np.diff(unpack(next(t for t in chart["data"] if t.get("name") == "oscillating")["y"]))
    assert (swings[10:19] * swings[11:20] < 0).all()
    assert abs(swings[10:20]).min() > 0.1 * np.ptp(chart["layout"]["yaxis"]["range"])
    app.button(key="wobble").click().run()
    cost = shows(app)[0]["panels"][0]["views"][0]
    curve = unpack(next(t for t in cost["data"] if t.get("name") == "Momentum")["y"])
    assert (curve - np.minimum.accumulate(curve)).max() > 0.03 * np.ptp(curve)
    assert (settings_of(app).method, settings_of(app).data) == ("batch", data)


@pytest.mark.parametrize("data", ["houses", "penguins", "longley"])
def test_a_runner_gets_the_verdict_that_watch_gives_the_same_run(data):
    table = table_of(open_app("methods", data=data, race="passes"))
    rows = {"houses": 100, "penguins": 342, "longley": 16}[data]
    size = int(table[""][2].split()[-1])
    racers = {"batch": 1, "stochastic": rows, "minibatch": -(-rows // size)}
    for place, (method, steps) in enumerate(racers.items()):
        link = {"method": method, "batch_size": size, "max_iter": 15 * steps}
        watched = words(open_app(data=data, alpha=table["α"][place], **link))
        assert f"{table['After 15 epochs'][place]} after {15 * steps:,} it" in watched


@pytest.mark.parametrize(
    ("link", "acts"),
    [
        ({"race": "decay", "method": "momentum"}, False),
        ({"race": "decay"}, False),
        ({"race": "decay", "method": "minibatch", "batch_size": 500}, True),
        ({"race": "iterations", "method": "momentum", "racers": ["batch", "adam"]}, False),
        ({"race": "iterations", "method": "momentum"}, True),
    ],
)
def test_a_race_shows_alpha_and_the_method_only_if_they_act(link, acts):
    app = open_app("methods", data="houses", alpha=0.0123, **link)
    keys = {widget.key for widget in (*app.text_input, *app.selectbox, *app.button)}
    assert ("0.0123" in table_of(app)["α"]) == acts
    assert [key in keys for key in ("alpha", "method")] == [acts, acts]
    assert acts or "undo_method" not in keys


@pytest.mark.parametrize("link", [{"data": "longley"}, {"data": "round", "alpha": 1, "columns": 9}])
def test_which_is_quicker_agrees_with_its_chart(link):
    app = open_app("methods", view="normal", race="quicker", **link)
    chart = shows(app)[0]["panels"][0]["views"][0]
    descent, exact = chart["data"]
    p, lead = unpack(descent["x"]), np.log(unpack(descent["y"]) / unpack(exact["y"]))
    crossing = value(re.search(r"cross at (?:about )?([\d,]+)", words(app))[1])
    assert p[lead > 0].max() - 1 <= crossing <= p[lead < 0].min() + 1
    is_descent = np.interp(chart["layout"]["shapes"][0]["x0"], p, lead) < 0
    assert is_descent == ("columns" in link) == ("data descent is quicker" in words(app))
