"""A course's three experiments, done on the page."""

import re

import numpy as np
import pytest

from tests.apps import open_app, settings_of, shows, table_of, value, words
from tests.tables import random_frame

AS_SKLEARN = {"test_share": 0.2, "seed": 42, "split": "sklearn"}


def press(app, key):
    return app.button(key=key).click().run()


def test_descent_and_the_normal_equation_on_california():
    app = open_app(
        "overfitting", view="compare", data="california", features="AveRooms", **AS_SKLEARN
    )
    table = table_of(press(press(app, "keep_exact"), "keep_descent"))
    assert table["Test MSE"] == ["1.292331"] * 2
    assert [value(cell) for cell in table["Test R²"]] == pytest.approx([0.0137953] * 2, abs=1e-6)
    assert table["Method"][0] == "normal equation"
    assert table["Method"][1].startswith("Batch")


def test_kept_models_travel_in_a_link_and_follow_a_new_split():
    app = press(
        open_app("overfitting", data="auto-mpg", features="horsepower", folds=392), "keep_exact"
    )
    assert "chooses degree 2" in words(app)
    press(app.number_input(key="degree").set_value(2).run(), "keep_exact")
    link = dict(app.query_params) | {"tab": "compare"}
    again = open_app("model", **link)
    assert table_of(again)["CV MSE"] == ["24.23151", "19.24821"]
    assert "Model 2 has the lowest" in words(again)
    assert (
        len(table_of(again.select_slider(key="page_test_share").set_value(0.2).run())["Test MSE"])
        == 2
    )


def test_a_stored_comparison_of_version_1():
    kept = [
        "1:target=target&features=bmi&scaling=standard&lasso=50",
        "1:features=bmi&features=s5&scaling=none",
        "2:x",
    ]
    app = open_app("overfitting", view="compare", data="diabetes", kept=kept)
    table = table_of(app)
    assert (table["Penalty"][:2], table["Training R²"][0]) == (["lasso λ = 50", "none"], "0")
    assert "Model 3 cannot be shown" in words(app)


@pytest.mark.parametrize("left_out", [[], [2, 7]])
def test_models_that_lack_different_rows_are_ranked_on_those_that_they_share(left_out):
    frame = random_frame(0, n=40).round(3)
    frame.loc[[3, 11], "x2"], frame.loc[[11, 30], "x3"] = np.nan, np.nan
    link = {"data": "typed", "table": frame.to_csv(index=False), "features": "x1"}
    link |= {"left_out": ",".join(map(str, left_out))} if left_out else {}
    kept = ["1:features=x1&features=x2", "1:features=x1&features=x3"]
    app = open_app("model", tab="compare", kept=kept, **link)
    shared = frame.drop([row - 1 for row in left_out]).dropna()
    assert f"use only the {len(shared)} rows" in words(app)
    assert "Not ranked" not in words(app)
    squares = np.polyfit(shared["x1"], shared["y"], 1, full=True)[1][0]
    assert value(table_of(app)["Training MSE"][2]) == pytest.approx(squares / len(shared), rel=1e-6)
    assert "Model 2<br>without x2, with x3" in str(shows(app))


def test_a_model_that_lacks_most_rows_is_not_ranked_and_spoils_no_other():
    frame = random_frame(0, n=40).round(3)
    frame.loc[10:, "x2"], frame.loc[20, "x3"] = np.nan, np.nan
    link = {"data": "typed", "table": frame.to_csv(index=False), "features": "x3"}
    app = open_app("model", tab="compare", kept=["1:features=x2", "1:features=x1"], **link)
    assert re.search("has the lowest.*Not ranked.*: model 1\\.", words(app))
    assert table_of(app)["Training rows"] == ["10", "39", "39"]


def test_the_tuned_penalties_can_be_taken_and_lasso_drops_slopes():
    app = open_app("overfitting", data="diabetes", race="penalty", **AS_SKLEARN)
    assert "cannot tell that from the best" in words(app)
    (_, left, _) = shows(app)[0]["readout"][-1]
    lasso = shows(app)[0]["dials"][1]
    assert set(left[: lasso["first"]]) == {"10"}
    assert left[-2] == "0"
    assert settings_of(press(app, "offer_0")).ridge > 0
    assert (settings_of(press(app, "offer_1")).ridge, settings_of(app).lasso > 0) == (0, True)
    assert "Lasso" not in "".join(b.label for b in app.switch_page("pages/descend.py").run().button)


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({}, "Degree 9 overfits"),
        ({"data": "curve"}, "Degree 1 underfits"),
        (
            {"race": "penalty", "data": "round", "rows": 20, "columns": 15, "noise": 2},
            "so a penalty helps",
        ),
        ({"race": "rows", "data": "auto-mpg"}, "close already"),
        ({"race": "rows", "data": "round", "rows": 40, "columns": 20}, "more rows should help"),
        ({"data": "typed", "table": "x y\n1 2\n2 5"}, "at least three training rows"),
        ({"data": "round", "columns": 200, "rows": 1000}, "has 201 coefficients. This page"),
        ({"data": "round", "columns": 60, "rows": 1000}, "has 61 coefficients, and 121 with"),
    ],
)
def test_what_the_page_says(link, said):
    assert said in words(open_app("overfitting", **link))


@pytest.mark.parametrize(
    ("count", "left_out"), [(8, "the present model"), (9, "model 9 and the present model")]
)
def test_models_past_the_eighth_are_named_and_stay_in_the_link(count, left_out):
    kept = [f"1:ridge={k + 1}" for k in range(count)]
    app = open_app("model", tab="compare", data="diabetes", kept=kept)
    assert f"which leaves out {left_out}." in words(app)
    assert "It was not kept" in words(press(app, "keep_exact"))
    assert settings_of(press(app, "remove_0")).kept == tuple(kept[1:])


def test_a_kept_descent_that_is_too_long_for_the_page_says_that_it_was_cut():
    kept = [f"1:alpha={k}e-5&max_iter=1000000&stop=iterations&decay=1e9" for k in (1, 2)]
    text = words(open_app("model", tab="compare", data="diabetes", kept=[*kept, "1:alpha=0.1"]))
    assert "cuts short model 1 and model 2." in text


def test_each_models_label_tells_it_from_the_first():
    kept = ["1:ridge=1", "1:ridge=1&scaling=minmax", "1:alpha=0.1", "1:alpha=0.2"]
    (show,) = shows(open_app("model", tab="compare", data="auto-mpg", ridge=1, kept=kept))
    for label in ("2<br>Min-max scaling", "3<br>no penalty, Batch, α = 0.1", "α = 0.2"):
        assert label in str(show)
    assert "…" not in str(show["panels"])


def test_of_two_models_on_unlike_rows_the_sparse_one_is_set_apart():
    frame = random_frame(0, n=40).round(3)
    frame.loc[10:, "x2"] = np.nan
    link = {"data": "typed", "table": frame.to_csv(index=False), "features": "x1"}
    told = words(open_app("model", tab="compare", kept=["1:features=x2"], **link))
    assert "another target: model 1." in told
