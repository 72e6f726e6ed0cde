"""Each chart's words and numbers, and what a wall shows of a view."""

import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression

from gd_core.data.samples import load_sample
from gd_core.phrases import raised, short
from gd_ui.lessons.lesson_file import built_in
from gd_ui.views.learn.course import order_of
from gd_view.charts.describing import some_of
from gd_view.charts.palette import DARK, PAPER, PENS, RED
from gd_view.documents.table import table_html
from gd_view.wording.labels import distinct
from gd_view.wording.numbers import number
from gd_view.wording.sentences import first_sentence
from tests.apps import open_app, shows, unpack, words
from tests.tables import design_matrix

FRAME = load_sample("diabetes").frame


def views_of(app):
    return {view["name"]: view for panel in shows(app)[0]["panels"] for view in panel["views"]}


def numbers_of(view):
    return {name: unpack(one) if "bdata" in one else one for name, one in view["numbers"]}


def plain_loop(alpha, count):
    X, y = design_matrix(FRAME, "standard")
    betas = [np.zeros(X.shape[1])]
    for _ in range(count):
        betas.append(betas[-1] - alpha * X.T @ (X @ betas[-1] - y) / len(y))
    return np.array(betas), ((np.array(betas) @ X.T - y) ** 2).mean(axis=1) / 2


@pytest.mark.parametrize("alpha", [0.003, 0.3, 0.6, 40])
def test_the_numbers_are_the_runs_own_also_where_the_chart_clips_or_squeezes_them(alpha):
    views = views_of(open_app(data="diabetes", alpha=alpha, max_iter=400))
    cost, dots = numbers_of(views["Cost"]), numbers_of(views["Parabolas"])
    steps = cost["iteration"].astype(int)
    betas, costs = plain_loop(alpha, steps[-1])
    np.testing.assert_allclose(cost["cost J"], costs[steps], rtol=1e-8)
    np.testing.assert_allclose(dots["β₃ bmi (scaled)"], betas[steps, 3], rtol=1e-8)
    told = f"In {steps[-1]} iterations, cost J goes from 14,537 to {number(costs[-1], 4)}."
    assert views["Cost"]["summary"].startswith(told)
    fit = numbers_of(views["Fit"])
    X, y = design_matrix(FRAME, "standard")
    np.testing.assert_allclose(fit["predicted"], (X @ betas[-1])[::5], rtol=1e-7)
    assert f"by {number(abs(X @ betas[-1] - y)[::5].mean())} on average" in views["Fit"]["summary"]


def test_each_run_of_a_race_has_its_own_iterations():
    view = views_of(open_app(tab="learning-rate", data="diabetes", alphas="0.01,0.9"))["Cost"]
    table = numbers_of(view)
    for alpha in (0.01, 0.9):
        own = np.array(table["run"]) == f"α = {alpha}"
        steps = table["iteration"][own].astype(int)
        np.testing.assert_allclose(table["cost J"][own], plain_loop(alpha, steps[-1])[1][steps])
        assert f"α = {alpha}: in {steps[-1]} iterations" in view["summary"]


def test_charts_of_the_data_and_the_model_agree_with_other_libraries():
    view = views_of(open_app("data", data="diabetes"))["Correlations"]
    np.testing.assert_allclose(numbers_of(view)["bmi"], FRAME.corr()["bmi"], atol=1e-12)
    assert view["summary"] == "The strongest is 0.9, between s1 and s2."
    view = views_of(open_app("model", data="diabetes"))["95% intervals"]
    exact = LinearRegression().fit(FRAME.iloc[:, :-1], FRAME.iloc[:, -1])
    np.testing.assert_allclose(numbers_of(view)["estimate"][1:], exact.coef_)
    assert view["summary"].endswith("are: age, s1, s2, s3, s4 and s6.")


@pytest.mark.parametrize("scene", order_of(built_in()))
def test_every_lessons_charts_are_described(scene):
    for reveal in (0, 1):
        for view in views_of(open_app("lessons", scene=scene, reveal=reveal)).values():
            assert view["summary"]
            assert not re.search(r"\bnan\b|In 0 iterations", view["summary"])


@given(st.integers(1, 10**6))
def test_a_table_is_short_and_has_both_ends(count):
    rows = some_of(count)
    assert (rows[0], rows[-1]) == (0, count - 1)
    assert len(rows) <= 12
    assert (np.diff(rows) > 0).all()


@pytest.mark.parametrize(
    ("first", "rest"),
    [
        ("J is 1.5 at α = 0.3.", " Any α past 2 blows up."),
        ("“Dr. No” and “a. B” move together.", " κ is 3."),
        ("It needs 1,200.", " “size” is to blame."),
        ("One sentence, e.g. this one.", ""),
        ("No full stop", ""),
        ("An odd “ mark. " + "“" * 500, ""),
    ],
)
def test_the_first_sentence(first, rest):
    assert first_sentence(first + rest) == first


def test_on_the_wall_a_slow_run_says_why():
    banner = open_app(data="diabetes", present=1).get("html")
    (verdict,) = (node.proto.body for node in banner if 'class="gd-verdict' in node.proto.body)
    assert re.search(r"Converged in [\d,]+ iterations</strong> <span>[^.]*“s1”[^<]*\.<", verdict)


@pytest.mark.parametrize(
    ("link", "is_told"),
    [
        ({"present": 1, "guess": 1}, False),
        ({"present": 1}, True),
        ({"guess": 1}, True),  # it has no switch outside Present, so it must not act there
    ],
)
def test_a_verdict_is_held_back_only_on_the_wall(link, is_told):
    app = open_app(alpha=3, **link)
    assert ("Diverged" in words(app)) == is_told == any(one.key == "cure" for one in app.button)
    assert ("heldBack" in shows(app)[0]) != is_told


@pytest.mark.parametrize("link", [{}, {"tab": "cliff"}, {"data": "single", "intercept": 0}])
def test_the_waiting_picture_has_the_same_axes_whatever_will_happen(link):
    def axes(alpha):
        waiting = shows(open_app(present=1, guess=1, alpha=alpha, **link))[0]["heldBack"]
        view = waiting["panels"][0]["views"][0]
        assert not view["stages"]
        return [view["layout"][name]["range"] for name in ("xaxis", "yaxis")]

    assert axes(0.05) == axes(1.25) == axes(1.35) == axes(30)


def test_a_waiting_race_does_not_name_or_colour_its_fates():
    waiting = shows(open_app(tab="learning-rate", present=1, guess=1))[0]["heldBack"]
    view = waiting["panels"][0]["views"][0]
    assert all(name["texts"][0].startswith("α = ") for name in view["names"])
    assert len({view["data"][name["trace"]]["line"]["color"] for name in view["names"]}) == 1


@given(st.sampled_from([9, 12, 18, 28]), st.integers(0, 30), st.integers(0, 30))
def test_names_that_differ_only_in_the_middle_stay_short_and_apart(most, before, after):
    names = [
        f"{'Midterm ' * before}{own}{' score' * after}" for own in ("first", "second", "third")
    ]
    shown = distinct([*names, "Commute time to the campus in minutes"], most)
    assert len(set(shown)) == 4
    assert max(map(len, shown)) <= most


def linear(colour):
    values = np.array([int(colour[i : i + 2], 16) for i in (1, 3, 5)]) / 255
    return np.where(values > 0.04045, ((values + 0.055) / 1.055) ** 2.4, values / 12.92)


def cielab(colour):
    to_xyz = [[0.4339, 0.3762, 0.1899], [0.2126, 0.7152, 0.0722], [0.0177, 0.1095, 0.8728]]
    x, y, z = np.cbrt(to_xyz @ linear(colour))
    return np.array([116 * y, 500 * (x - y), 200 * (y - z)])


@pytest.mark.parametrize("theme", [{}, DARK], ids=["light", "dark"])
def test_no_lines_colour_is_near_red_and_each_can_be_read_as_a_name(theme):
    red, paper, *pens = (theme.get(c, c) for c in (RED, PAPER, *(pen.colour for pen in PENS)))
    assert min(np.linalg.norm(cielab(pen) - cielab(red)) for pen in pens) > 50
    for colour in (red, *pens):
        low, high = sorted(linear(one) @ [0.2126, 0.7152, 0.0722] for one in (colour, paper))
        assert (high + 0.05) / (low + 0.05) >= 4.5, colour


def test_a_long_cell_wraps_so_that_the_numbers_beside_it_stay_on_the_screen():
    markup = table_html(["", "Model 1"], [["Terms", "size, " * 20], ["MSE", "1.5"]])
    assert re.findall(r"<td class=([\w-]+)", markup) == ["gd-long", "gd-number"]


@given(st.lists(st.text("ab _=^2é", max_size=40), max_size=5), st.integers(8, 30))
def test_a_short_name_fits_and_different_names_stay_different(names, most):
    assert all(len(short(name, most)) <= most for name in names)
    assert len(set(distinct(names, most))) == len({raised(name) for name in names})


def test_names_are_cut_between_words_and_a_level_keeps_its_own():
    names = ["Number of rooms", "Type of heating=Gas boiler", "Revenue of the year 2023"]
    assert distinct(names, 14) == ["Number…rooms", "Gas boiler", "Revenue…2023"]
