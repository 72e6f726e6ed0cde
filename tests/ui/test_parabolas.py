"""What the browser is sent for the parabolas, against the cost of the rows themselves."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
import gd_view
from gd_core.methods import METHODS
from gd_core.problem.scaling import SCALINGS
from gd_view.charts.descent_show import descent_show
from gd_view.charts.first_frame import first_frame_of
from gd_view.charts.picking import placed_start
from tests.apps import open_app, shows, unpack, words
from tests.tables import design_matrix, plain_loop, problem_of, random_frame


def grid_of(show):
    return next(view["parabolas"] for view in show["panels"][0]["views"] if view["parabolas"])


def tagged(show):
    return {one["names"][0]: one["tags"][0] for one in grid_of(show)["panels"] if one["tags"]}


def assert_bottoms_are_lowest(grid, cost):
    """The vertex of the parabola through three costs is where each panel has its bottom."""
    values, offsets = (unpack(grid["frames"][name]) for name in ("values", "offsets"))
    for beta, own in zip(values[:6], offsets, strict=False):
        for j, panel in enumerate(grid["panels"]):
            by = panel["span"] * np.eye(len(beta))[j]
            left, here, right = cost(beta - by), cost(beta), cost(beta + by)
            assert own[j] == pytest.approx(
                panel["span"] * (right - left) / (2 * (left + right - 2 * here)),
                abs=1e-5 * max(panel["span"], abs(own[j])),
            )


@given(
    st.integers(0, 999),
    st.sampled_from(SCALINGS),
    st.sampled_from(sorted(METHODS)),
    st.sampled_from([0, 7]),
    st.booleans(),
    st.sampled_from(["half-mse", "sse"]),
)
def test_bottoms_steps_and_stars_are_the_rows(seed, scaling, method, ridge, intercept, convention):
    frame = random_frame(seed, n=40, p=5)
    problem = problem_of(frame, scaling=scaling, ridge=ridge, intercept=intercept, cost=convention)
    run = gd.descend(problem, max_iter=20, method=method, start="random", seed=seed)
    grid = grid_of(descent_show(run, None, "β").to_json())
    X, y = design_matrix(frame, scaling, intercept=intercept)
    assert_bottoms_are_lowest(
        grid, lambda beta: ((X @ beta - y) ** 2).sum() + ridge * (beta[intercept:] ** 2).sum()
    )
    values, steps = (unpack(grid["frames"][name]) for name in ("values", "steps"))
    np.testing.assert_allclose(steps[:-1], np.diff(values, axis=0), rtol=1e-5, atol=1e-10)
    penalty = np.diag([0] * intercept + [ridge] * 5)
    best = np.linalg.solve(X.T @ X + penalty, X.T @ y)
    np.testing.assert_allclose([panel["best"] for panel in grid["panels"]], best, rtol=1e-6)
    for panel in grid["panels"]:
        assert abs(panel["best"] - panel["middle"]) < panel["span"] / 2


def test_categories_and_powers_have_their_own_panels():
    frame = random_frame(3, p=1).assign(shop=list("ABC") * 10)
    problem = gd.Problem.from_frame(frame, "y", ["x1", "x1^2", "shop"], scaling="none")
    grid = grid_of(gd_view.play(gd.descend(problem, max_iter=9)).show)
    names = [panel["names"][0] for panel in grid["panels"]]
    assert names == ["intercept", "x1", "x1²", "shop=B", "shop=C"]
    X = np.c_[np.ones(30), frame.x1, frame.x1**2, frame.shop == "B", frame.shop == "C"]
    assert_bottoms_are_lowest(grid, lambda beta: ((X @ beta - frame.y) ** 2).sum())


@pytest.mark.parametrize(("columns", "first"), [(1, "Path"), (2, "Path"), (3, "Parabolas")])
def test_they_lead_from_three_features_on(columns, first):
    (show,) = shows(open_app(columns=columns))
    names = [view["name"] for view in show["panels"][0]["views"]]
    assert (names[show["panels"][0]["selected"]], "Parabolas" in names) == (first, True)


def test_past_twelve_those_with_furthest_to_go_are_shown_and_the_rest_counted():
    X = np.random.default_rng(0).normal(size=(400, 20))
    problem = gd.Problem.from_arrays(X, X @ np.arange(20.0) + 50)
    view = descent_show(gd.descend(problem), None, "β").panels[0][0]
    assert [panel["index"] for panel in view.parabolas["panels"]] == [0, *range(10, 21)]
    assert "furthest to go are shown, and 9 more are not" in view.note
    shown = np.c_[np.ones(400), X[:, 9:]]
    left = np.linalg.lstsq(shown, X @ np.arange(20.0) + 50)[1][0] / 800
    assert f"down to {left:.4f}?" in view.handle["challenge"]


@pytest.mark.parametrize(
    ("link", "marks"),
    [
        ({"data": "diabetes"}, dict.fromkeys(["s1", "s2"], "slows the run")),
        ({"data": "auto-mpg", "scaling": "none", "alpha": 1e-7}, {"weight": "takes over"}),
        ({"data": "auto-mpg", "scaling": "none", "alpha": 1e-3}, {"weight": "behind the blow-up"}),
        ({"data": "auto-mpg"}, dict.fromkeys(["horsepower", "weight"], "last to settle")),
        ({"data": "round", "columns": 5}, {}),
        ({"data": "round", "columns": 5, "alpha": 1e-5}, {}),  # α is to blame, and no column
        ({"data": "diabetes", "alpha": 1e-6}, {}),
        ({"data": "diabetes", "alpha": 0.9, "method": "momentum"}, {}),
        ({"data": "round", "columns": 5, "alpha": 3}, {}),  # all blow up alike
        ({"data": "auto-mpg", "scaling": "none", "method": "adam"}, {}),
        ({"data": "penguins", "method": "stochastic"}, {}),
    ],
)
def test_the_marked_columns_are_those_that_the_verdict_names(link, marks):
    app = open_app(**link)
    assert tagged(shows(app)[0]) == marks
    assert all(f"“{name}”" in words(app) for name in marks)
    assert tagged(first_frame_of(shows(app)[0])) == {}


def test_before_a_reveal_the_panels_look_the_same_whatever_the_fate():
    before = (first_frame_of(shows(open_app(data="diabetes", alpha=a))[0]) for a in (0.1, 0.5))
    converging, diverging = (grid_of(show)["panels"] for show in before)
    assert converging == diverging


def test_a_name_is_text_and_loses_its_units_before_its_letters():
    names = ["<b>bold</b> %{y}", "Cement (component 1)(kg in a m3 mixture)", "c"]
    frame = pd.DataFrame(random_frame(1).to_numpy(), columns=[*names, "y"])
    panels = grid_of(gd_view.play(gd.descend(problem_of(frame))).show)["panels"]
    assert not any("<" in name or "%{" in name for name in panels[1]["names"])
    assert panels[2]["names"][-1] == "Cement"


@pytest.mark.parametrize("iteration", [0, 7, 12_345])
def test_descent_goes_on_from_the_coefficients_of_that_moment(iteration):
    frame = random_frame(2, n=8)
    run = gd.descend(problem_of(frame), 1e-4, max_iter=13_000)
    expected = plain_loop(*design_matrix(frame), 1e-4, iteration)[0][-1]
    expected[2] = 5.0
    assert placed_start(run, iteration, {2: 5.0, 99: 1.0}) == pytest.approx(expected, rel=1e-5)
