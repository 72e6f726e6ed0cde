"""A model that was chosen is the one on show, or the page says why not."""

import re

import numpy as np
import pytest
from numpy.polynomial import Chebyshev
from sklearn.linear_model import Lasso
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.apps import every_view, open_app, settings_of, shows, table_of, unpack, value, words
from tests.core.test_powers import CARS, YEARS, powers
from tests.tables import H

SIXTH = {"data": "typed", "table": YEARS.round(4).to_csv(index=False), "features": powers(6)}
X, Y = YEARS.x, YEARS.y.round(4)


def lowest_mse(x, y, degree):
    return ((Chebyshev.fit(x, y, degree)(x) - y) ** 2).mean()


@pytest.mark.parametrize(
    ("link", "x", "y"),
    [
        (SIXTH, X, Y),
        ({"data": "auto-mpg", "features": powers(15, "horsepower")}, CARS.horsepower, CARS.mpg),
    ],
)
def test_each_degree_has_its_least_squares_error(link, x, y):
    (show,) = shows(open_app("overfitting", **link))
    found = [value(text) for text in show["readout"][0][1][:15]]
    assert found == pytest.approx([lowest_mse(x, y, k) for k in range(1, 16)], rel=1e-4)
    (track,) = show["panels"][0]["views"][0]["tracks"]
    if link is SIXTH:
        along = np.linspace(1990, 2020, 90)
        assert unpack(track["frames"]["y"])[9] == pytest.approx(
            Chebyshev.fit(x, y, 10)(along), abs=1e-4
        )


def test_the_dial_ends_below_a_degree_that_cannot_be_fitted():
    link = {"data": "auto-mpg", "features": powers(2, "weight"), "scaling": "none", "ridge": 1}
    (show,) = shows(open_app("overfitting", **link))
    assert 8 < len(show["dials"][0]["texts"]) < 15


def test_a_kept_model_of_high_degree_is_compared_by_its_true_error():
    app = open_app("overfitting", view="compare", **SIXTH)
    assert f"{lowest_mse(X, Y, 6):.4g}"[:-1] in words(app)


@pytest.mark.parametrize("ridge", [0, 1])
@pytest.mark.parametrize(("page", "view"), list(every_view()), ids=str)
def test_no_view_calls_such_powers_dependent(page, view, ridge):
    told = words(open_app(page, **SIXTH, **view, ridge=ridge))
    assert not re.search("are dependent|follows exactly", told)


@pytest.mark.parametrize("page", ["descend", "model"])
def test_one_press_centres_powers_that_no_descent_can_fit(page):
    app = open_app(page, **SIXTH)
    assert "too alike" in words(app)
    app.button(key="centre").click().run()
    assert settings_of(app).features[-1] == "(x-2005)^6"
    exact = table_of(app.switch_page("pages/model.py").run())["Exact"]
    assert value(exact[1]) == pytest.approx(lowest_mse(X, Y, 6), rel=1e-5)


def test_a_chosen_lasso_is_named_and_shown_on_use_the_model():
    theirs = make_pipeline(StandardScaler(), Lasso(30, tol=1e-12)).fit(H.values[:, :2], H.price)
    link = {"data": "typed", "table": H.to_csv(index=False), "lasso": 30}
    app = open_app("model", **link)
    assert "Your lasso, λ = 30, is not used" in words(app)
    shown = re.search(r"lasso gives instead: price = (\S+) \+ (\S+) × size", words(app))
    assert value(shown[1]) == pytest.approx(theirs.predict([[0, 0]])[0], rel=1e-4)
    predicted = re.search(r"lasso predicts (\S+)", words(open_app("model", view="predict", **link)))
    assert value(predicted[1]) == pytest.approx(theirs.predict([[2000, 3.4]])[0], rel=1e-4)
    assert "lasso" not in words(app.button(key="undo_lasso").click().run())
    assert "not used" not in words(open_app("overfitting", **link))
