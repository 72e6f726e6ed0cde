import numpy as np
import pytest

from tests.apps import open_app, settings_of, shows, upload, words
from tests.tables import H, design_matrix, plain_loop, random_frame

H_CSV = H.to_csv(index=False).encode()


def with_h(**link):
    app = open_app(data="upload", **link)
    upload(app, "h.csv", H_CSV)
    return app


def test_it_opens_on_a_smooth_descent_of_a_few_seconds():
    app = open_app()
    (show,) = shows(app)
    assert "Converged in" in words(app)
    assert "zigzagging" not in words(app)
    assert show["restAt"] is None
    assert 3000 < sum(show["holds"]) < 9000


def test_the_readout_is_a_plain_loops():
    (show,) = shows(with_h(alpha=0.1))
    (_, steps, _), (_, costs, _), *coefficients = show["readout"]
    betas, expected = plain_loop(*design_matrix(H), 0.1, 25)
    assert steps[:26] == [str(step) for step in range(26)]
    np.testing.assert_allclose([float(c.replace(",", "")) for c in costs[:26]], expected, rtol=1e-5)
    names = ["β₀ intercept", "β₁ size (scaled)", "β₂ beds (scaled)"]
    assert [name for name, _, _ in coefficients] == names
    shown = [list(map(float, texts[:26])) for _, texts, _ in coefficients]
    np.testing.assert_allclose(shown, betas.T, rtol=6e-4)


def test_a_change_of_scaling_keeps_alpha_and_the_cure_works():
    app = with_h()
    alpha = app.text_input(key="alpha").value
    app.selectbox(key="scaling").set_value("none").run()
    assert app.text_input(key="alpha").value == alpha
    assert "Diverged" in words(app)
    assert "limit of 4.44e-7" in words(app)
    assert "“size” (typically 2,100) dwarfs “beds”" in words(app)
    app.button(key="cure").click().run()
    assert "Converged" in words(app)
    assert settings_of(app).scaling == "standard"


def test_too_slow_blames_the_scales_and_forecasts():
    text = words(with_h(scaling="none", alpha=1e-7, max_iter=1000))
    assert "Too slow" in text
    assert "scales are to blame" in text
    assert "billion more iterations" in text
    assert "if you standardise" in text


@pytest.mark.parametrize(
    ("link", "verdict"),
    [
        ({"alpha": 5}, "Diverged"),
        ({"alpha": 1e150, "scaling": "none"}, "Diverged"),
        ({"alpha": 1e-12, "stop": "cost"}, "Stopped early"),
        ({"alpha": 1.3, "max_iter": 10}, "Oscillating"),
        ({"alpha": 0.1, "max_iter": 3}, "Too slow"),
        ({"data": "collinear", "correlation": 0.9999, "alpha": 1e-3}, "Too slow"),
        ({"method": "stochastic"}, "Hovering"),
        ({"method": "momentum", "alpha": 9}, "Diverged"),
        ({"method": "adam", "alpha": 1e-4}, "Too slow"),
    ],
)
def test_one_click_cures_every_verdict(link, verdict):
    app = open_app(**link)
    assert verdict in words(app)
    app.button(key="cure").click().run()
    assert ("Nearly there" if verdict == "Hovering" else "Converged") in words(app)


def test_where_scaling_cannot_help_the_cure_drops_a_feature():
    frame = random_frame(0, p=2, decades=0)
    frame = frame.assign(x2=frame.x1 + 1e-5 * frame.x2)
    app = open_app()
    upload(app, "twins.csv", frame.to_csv(index=False).encode())
    assert "no scaling cures" in words(app)
    app.button(key="cure").click().run()
    assert "Converged" in words(app)
    assert settings_of(app).features == ("x1",)


@pytest.mark.parametrize("typed", ["9e-7", "9.9e-7"])
def test_alpha_is_typed_and_shown_exactly(typed):
    app = open_app(scaling="none")
    app.text_input(key="alpha").set_value(typed).run()
    assert f"α = {typed} is past" in words(app)
    assert app.query_params["alpha"] in (typed, [typed])


def test_a_mistyped_alpha_is_named_and_changes_nothing():
    app = open_app(alpha=0.3)
    app.text_input(key="alpha").set_value("fast").run()
    assert "“fast” was not used" in words(app)
    assert settings_of(app).alpha == 0.3


def test_new_data_gets_a_safe_alpha():
    app = open_app(alpha=50)
    upload(app, "h.csv", H_CSV)
    assert "Converged" in words(app)


@pytest.mark.parametrize("content", [b"", b"a,b\n", b"%PDF-1.7\n\x00\x01", b"a,b\nx,y\nz,w\n"])
def test_a_bad_upload_keeps_the_data(content):
    app = with_h()
    before = shows(app)[0]["id"]
    upload(app, "bad.csv", content)
    assert "“bad.csv” was not loaded" in words(app)
    assert shows(app)[0]["id"] == before


def test_no_features_is_a_message_not_a_traceback():
    app = open_app()
    app.multiselect(key="features").set_value([]).run()
    assert "at least one feature" in words(app)
    assert not app.exception


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ({"method": "momentum", "alpha": 0.003, "max_iter": 5}, "Too slow"),
        ({"intercept": 0, "offset": 100, "correlation": 0, "max_iter": 9}, "both far from zero"),
        ({"data": "collinear", "alpha": 1e-6}, "takes tiny steps"),
        ({"data": "single", "alpha": 1.5, "max_iter": 2}, "is past 1, half the limit"),
    ],
)
def test_the_cause_is_the_real_one(link, cause):
    assert cause in words(open_app(**link))


def test_an_offer_names_all_that_it_changes():
    app = open_app(data="diabetes", method="adam")
    assert app.button(key="add_ridge").label == "Add ridge, use batch descent, set α = 0.43"
    assert "add_ridge" not in [button.key for button in open_app(data="diabetes", alpha=9).button]
