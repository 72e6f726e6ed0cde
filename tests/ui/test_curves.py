import re

import pandas as pd
import pytest
import statsmodels.api as sm

from tests.apps import open_app, settings_of, shows, sum_of, table_of, upload, words
from tests.reference import FOLDER

EXAM = {"data": "typed", "scaling": "none", "alpha": 0.01}
needs_reference = pytest.mark.skipif(
    not FOLDER.exists(), reason="no reference data: set GD_REFERENCE"
)


def test_terms_are_chosen_without_typing_and_predict_asks_for_raw_columns():
    app = open_app("model", data="typed", table="x y\n1 2\n2 5\n3 10\n4 17\n5 26", view="predict")
    app.number_input(key="degree").set_value(2).run()
    assert settings_of(app).features == ("x", "x^2")
    (box,) = (box for box in app.text_input if box.key.startswith("new_value"))
    assert "y ≈ 50" in words(box.set_value("7").run())
    app.selectbox(key="term").set_value("log(x)").run()
    app.text_input(key=box.key).set_value("0").run()
    assert "log(x) is undefined" in words(app)


def test_the_logarithm_of_zero_is_named_and_unscaled_powers_are_blamed():
    table = "x y\n0 1\n1 2\n2 5\n3 10\n9 82"
    assert "“log(x)” needs a number above 0, and has none in 1 row" in words(
        open_app(data="typed", table=table, features="log(x)")
    )
    link = {"data": "typed", "table": table, "features": ["x", "x^2", "x^3"], "scaling": "none"}
    assert "Powers are the best case for scaling" in words(open_app(**link, alpha=0.01))
    assert "ridge=-1 was ignored" in words(open_app(ridge=-1))


def test_ridge_is_offered_for_twins_with_its_warning():
    assert not [button for button in open_app().button if button.key == "add_ridge"]
    app = open_app(data="collinear")
    promised = re.search(r"in (\d+) iterations. But it changes the answer", words(app))[1]
    assert f"Converged in {promised} iterations" in words(app.button(key="add_ridge").click().run())


def test_a_ridge_step_by_hand():
    # From (1, 1, 1) the errors are −2, −1, −3, so Xᵀe = (−6, −13, −14); λ adds 3 to two of them.
    app = open_app("step_by_step", **EXAM, ridge=3, start="1,1,1", stage=8, decay=2)
    assert "((−2)² + (−1)² + (−3)² + 3×2) ≈ 3.3333" in sum_of(app, "cost")
    assert "(−13 + 3×1) ≈ −3.3333" in sum_of(app, "gradient-1")
    assert table_of(app)["1"][:3] == ["1.02", "1.0333", "1.0367"]


def test_on_one_split_the_curve_overfits_and_both_cures_work():
    app = open_app("overfitting", race="split")
    assert "Stopping near iteration" in words(app)
    app.text_input(key="ridge").set_value("0.1").run()
    assert "Stopping sooner would gain under 5%" in words(app)


def test_with_a_test_share_descend_draws_the_test_cost():
    cost = shows(open_app(test_share=0.3))[0]["panels"][1]["views"][0]
    assert {"training", "test"} == {name["texts"][0] for name in cost["names"]}


def test_a_decay_gets_no_forecast():
    text = words(open_app(alpha=0.01, decay=10))
    assert "By now α has decayed to 9.9e-5" in text
    assert not re.search("It needs|would blow up|diverges >", text)


@needs_reference
def test_two_analysts_files():
    app = open_app("model")
    upload(app, "a.csv", (FOLDER / "files" / "50_Startups.csv").read_bytes())
    assert table_of(app)["State=Florida"][-1] == "−6,595 to 6,993"
    assert re.search("“State=Florida”.* cannot be told from zero", words(app))
    upload(app, "b.csv", (FOLDER / "files" / "Advertising.csv").read_bytes())
    app.segmented_control(key="tab").set_value("assumptions").run()
    assert re.search(r"(?i)“TV\*Radio” helps most: it lifts R² from 0.897 to 0.968", words(app))
    assert settings_of(app.button(key="bend").click().run()).features[-1].lower() == "tv*radio"


def test_predict_gives_statsmodels_interval_only_for_a_finished_fit():
    frame = pd.DataFrame({"x": [1, 2, 3, 4, 6], "y": [2, 5, 5, 9, 12]})
    link = {"data": "typed", "table": frame.to_csv(index=False), "view": "predict"}
    fitted = sm.OLS(frame.y, sm.add_constant(frame.x)).fit()
    ((low, high),) = fitted.get_prediction([1, 3.2]).conf_int(obs=True)
    assert f"between {low:.4g} and {high:.4g}" in words(open_app("model", **link))
    assert "95%" not in words(open_app("model", **link, max_iter=2))


def test_overfitting_runs_at_the_sidebar_s_alpha_unless_it_blows_up():
    link = {"data": "curve", "features": ["x", "x^2"], "race": "split"}
    assert "at α = 0.05, on" in words(open_app("overfitting", **link, alpha=0.05))
    assert "since yours would blow up" in words(open_app("overfitting", **link, alpha=50))


def test_a_power_that_adds_nothing_is_named_with_the_one_that_would():
    assert re.search(
        "“x²” hardly helps.* Degree 3", words(open_app(data="curve", features=["x", "x^2"]))
    )
    assert "hardly helps" not in words(open_app(data="curve", features=["x", "x^2", "x^3"]))
