import numpy as np
import pytest

import gd_core as gd
from gd_core.data.samples import SAMPLES
from gd_core.data.synthetic import PRESETS
from gd_ui.layout.captions import caption_of
from gd_ui.session.lab import Lab
from gd_ui.session.sources import cells_as_written
from tests.apps import open_app, settings_of, shows, upload, words
from tests.tables import H, random_frame


@pytest.mark.parametrize("source", [*PRESETS, *SAMPLES, "typed"])
def test_every_source_converges_as_it_opens(source):
    app = open_app(data="round" if source == "houses" else "houses", alpha=99)
    app.selectbox(key="data").set_value("single").run()
    app.selectbox(key="data").set_value(source).run()
    assert "Converged" in words(app)


def test_the_upload_and_settings_survive_a_page_switch():
    app = open_app()
    upload(app, "h.csv", H.to_csv(index=False).encode())
    app.text_input(key="alpha").set_value("0.37").run()
    app.switch_page("pages/data.py").run()
    assert "“size” says most about “price”" in words(app)
    assert settings_of(app).alpha == 0.37


def test_dependent_columns_are_named_and_one_can_be_dropped():
    table = "C F y\n10 50 3\n15 59 4\n20 68 7\n30 86 8"
    app = open_app("data", data="typed", table=table)
    assert "“C” and “F” are dependent" in words(app)
    app.button(key="drop").click().run()
    assert settings_of(app).features == ("C",)
    assert "dependent" not in words(app)


def test_dropped_rows_baselines_and_constants_are_stated():
    table = "x,g,k,y\n1,A,5,3\n2,B,5,8\n3,A,5,7\n4,B,5,12\n5,B,5,14\n6,A,5,13\n?,A,5,1"
    text = words(open_app("data", data="typed", table=table, features=["x", "g", "k"]))
    assert "6 rows used, 1 dropped" in text
    assert "“A” is the baseline" in text
    assert "constant: “k”" in text


def test_a_missing_marker_can_be_added():
    app = open_app("data")
    upload(app, "air.csv", b"t;y\n1,5;2\n-200;3\n2,5;4\n3,5;7\n")
    assert "4 rows used" in words(app)
    app.text_input(key="missing").set_value("−200").run()
    assert "3 rows used, 1 dropped" in words(app)


def test_an_override_that_ruins_the_table_changes_nothing():
    app = open_app("data")
    upload(app, "h.csv", H.to_csv(index=False).encode())
    app.selectbox(key="separator").set_value("|").run()
    assert "nothing changed" in words(app)
    assert "5 rows used" in words(app)


def test_a_refused_file_can_be_tried_with_overrides():
    app = open_app("data")
    upload(app, "words.csv", b"x,y\n6,8\n" + b"gone,gone\n" * 9 + b"7,9\n")
    assert "was not loaded" in words(app)
    app.text_input(key="retry_missing").set_value("gone").run()
    assert "2 rows used" in words(app)


def test_a_bad_typed_table_stays_in_the_box_and_keeps_the_data():
    app = open_app(data="typed")
    before = shows(app)[0]["id"]
    app.text_area(key="table").set_value("only words\nhere too").run()
    assert "was not used" in words(app)
    assert app.text_area(key="table").value == "only words\nhere too"
    assert shows(app)[0]["id"] == before


def test_large_files_that_differ_in_one_cell_give_different_results():
    frame = random_frame(0, n=60_000, p=2).round(4)
    app = open_app()
    upload(app, "big.csv", frame.to_csv(index=False).encode())
    before = shows(app)[0]["readout"]
    frame.loc[31_337, "y"] = 900
    upload(app, "big.csv", frame.to_csv(index=False).encode())
    assert shows(app)[0]["readout"] != before


def test_a_link_cannot_ask_for_more_cells_than_the_server_allows():
    assert "this server allows" in words(open_app("data", rows=1_000_000, columns=200))


SLIPPED = "x,y\n1,5.1\n2,6.9\n3,9.2\n4,10.8\n50,13.1\n6,15.2\n7,16.8\n8,19.1\n"


def lab_of(app):
    return Lab(settings_of(app), app.session_state["visit"])


@pytest.mark.parametrize("page", ["data", "descend"])
def test_a_row_that_changes_the_fit_is_left_out_in_one_click_and_put_back(page):
    x, y = np.loadtxt(SLIPPED.splitlines()[1:], delimiter=",").T
    slopes = [np.polyfit(x[rows], y[rows], 1)[0] for rows in (x > 0, x < 50)]
    app = open_app(page, data="typed", table=SLIPPED)
    assert "Row 5 of the table (50, 13.1) changes the fit by itself" in words(app)
    assert f"“x” is {slopes[0]:.3g} with it, and {slopes[1]:.3g} without" in words(app)
    app.button(key="leave_out").click().run()
    assert "by itself" not in words(app)
    other = open_app("model", **app.query_params)
    assert other.button(key="undo_left_out").label == "Without row 5 ✕"
    assert gd.solve(lab_of(other).problem).coef["x"] == pytest.approx(slopes[1])
    assert "without row 5" in caption_of(lab_of(other))
    app.button(key="undo_left_out").click().run()
    assert "left_out" not in app.query_params
    assert "by itself" in words(app)


def test_rows_keep_their_numbers_when_others_are_left_out():
    app = open_app("data", data="typed", table=SLIPPED, left_out="2,99")
    assert "left_out=99 was ignored: there are 8 rows" in words(app)
    assert "Row 5 of the table (50, 13.1)" in words(app)
    app.button(key="leave_out").click().run()
    app = open_app("data", **app.query_params | {"tab": "table"})
    assert app.dataframe[0].value.index.tolist() == [1, 3, 4, 6, 7, 8]
    written = cells_as_written(settings_of(app), app.session_state["visit"])()
    assert written["x"].tolist() == list("134678")


def test_a_row_is_left_out_of_that_very_table_only():
    app = open_app("data", data="typed", table=SLIPPED, left_out=5)
    app.selectbox(key="data").set_value("penguins").run()
    assert settings_of(app).left_out == ()
    app.selectbox(key="data").set_value("typed").run()
    assert settings_of(app).left_out == (5,)
    app.text_area(key="table").set_value(SLIPPED.replace("1,5.1\n", "")).run()
    assert settings_of(app).left_out == ()

    upload(app, "a.csv", SLIPPED.encode())
    app.button(key="leave_out").click().run()
    other = open_app("data", **app.query_params)
    upload(other, "a.csv", SLIPPED.encode())
    assert "7 rows used" in words(other)
    upload(app, "a.csv", SLIPPED.replace("50,", "5,").encode())
    assert "8 rows used" in words(app)
    assert "left out by hand now" in words(app)

    app = open_app("data", data="single", left_out=3)
    app.select_slider(key="noise").set_value(1).run()
    assert settings_of(app).left_out == ()
