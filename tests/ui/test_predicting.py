"""From her own table to predictions for another."""

import io

import pandas as pd
import pytest

from gd_core import read_table
from gd_view.documents.csv_text import to_csv
from tests.apps import open_app, upload, words
from tests.tables import H

TABLE_H = {"data": "typed", "table": H.to_csv(index=False)}
# price = 100 × size + 5,000 × rooms, with points between thousands
GERMAN = "size;rooms;price\n2.417;3,5;259.200\n950;2;105.000\n1.800;4;200.000\n1.300;2,5;142.500"
LEVELS = "kids,area,y\n" + "".join(
    f"{kids},{area},{k + a}\n"
    for k, kids in enumerate(["0", "1", "2+"])
    for a, area in ((0, "North"), (10, "South"))
)


def predicting(training, new=None):
    app = open_app("model", view="predict")
    upload(app, "training.csv", training.encode())
    if new:
        app.main.file_uploader[0].set_value(("new.csv", new.encode(), "text/csv")).run()
    assert not app.exception
    return app


def predicted(app):
    frame = app.dataframe[0].value
    return list(frame[next(name for name in frame if name.startswith("predicted"))])


def type_in(app, *texts):
    for box, text in zip(app.main.text_input, texts, strict=False):
        box.set_value(text)
    return words(app.run())


def test_a_typed_row_is_scaled_before_it_is_predicted():
    app = open_app("model", **TABLE_H, view="predict")
    assert "price ≈ 260" in type_in(app, "1800", "3")
    assert "Outside the training range: “size”" in type_in(app, "9000")


@pytest.mark.parametrize(
    ("size", "beds", "said"),
    [
        ("1800", "3,5", "price ≈ 265"),
        ("1 800", "3.5", "price ≈ 265"),
        ("1,800", "3", "could be 1800 or 1.8"),
        ("1800", "three", "“three” is not a number"),
        ("1e999", "", "no prediction without “size” and “beds”"),
    ],
)
def test_numbers_are_read_as_people_type_them(size, beds, said):
    assert said in type_in(open_app("model", **TABLE_H, view="predict"), size, beds)


def test_typed_numbers_follow_the_training_table():
    assert "price ≈ 135,000" in type_in(predicting(GERMAN), "1.200", "3")


@pytest.mark.parametrize("new", ["size;rooms\n1.200;3", "Rooms,Size\n3,1200", "1.200;3"])
def test_new_rows_are_read_as_the_training_rows_were(new):
    assert predicted(predicting(GERMAN, new)) == pytest.approx([135_000], rel=1e-5)


def test_an_override_holds_for_the_new_rows_too():
    table = "size;price\n1.200;130\n1.500;160\n2.100;220"
    app = open_app("model", data="typed", table=table, decimal=",", view="predict")
    app.main.file_uploader[0].set_value(("n.csv", b"size\n1.800\n9000", "text/csv")).run()
    assert predicted(app) == pytest.approx([190, 910], rel=1e-4)
    assert "1 outside the training range" in words(app)


def test_levels_are_the_training_tables_and_a_row_without_a_prediction_says_why():
    app = predicting(LEVELS, "kids,area\n0,north\n1,SOUTH\n,North\n1,West")
    assert predicted(app) == pytest.approx(
        [0, 11, float("nan"), float("nan")], abs=1e-4, nan_ok=True
    )
    assert "case 3: kids is blank" in words(app)
    assert "case 4: area is “West”" in words(app)


def test_cells_that_the_model_does_not_use_come_back_as_written():
    new = "zip,id,size,beds,note\n02856,109007199254740993,1800,3,NA\n00501,7,big,2,1.50"
    app = predicting(H.to_csv(index=False), new)
    kept = app.dataframe[0].value[["zip", "id", "note"]].to_numpy().tolist()
    assert kept == [["02856", "109007199254740993", "NA"], ["00501", "7", "1.50"]]
    assert "size is “big”, not a number" in words(app)


def test_a_file_without_a_feature_names_it():
    assert "“beds”" in words(predicting(H.to_csv(index=False), "size,rooms\n1,2"))


def test_her_inputs_outlive_a_change_of_view():
    app = predicting(H.to_csv(index=False), "size,beds\n2000,3")
    type_in(app, "1800", "3")
    for view in ("equation", "predict"):
        app.segmented_control(key="tab").set_value(view).run()
    assert "price ≈ 260" in words(app)
    assert predicted(app) == pytest.approx([280], rel=1e-5)


def test_an_unfinished_runs_predictions_say_so_on_the_page_and_in_the_file():
    app = open_app("model", **TABLE_H, view="downloads", max_iter=3)
    assert "The descent is unfinished" in words(app)
    app.segmented_control(key="tab").set_value("predict").run()
    app.main.file_uploader[0].set_value(("n.csv", b"size,beds\n1,2", "text/csv")).run()
    assert "predicted price (unfinished descent)" in app.dataframe[0].value


def test_right_to_left_names_are_isolated_and_long_levels_kept():
    long = "Highest level of education completed"
    frame = pd.DataFrame(
        {
            "שטח": [1, 2, 3, 5, 4, 9],
            long: ["Bachelor", "Master", "PhD"] * 2,
            "y": [2, 5, 7, 9, 9, 20],
        }
    )
    text = words(open_app("model", data="typed", table=frame.to_csv(index=False)))
    equation = text[text.index("y = ") : text.index("The descent")]
    assert "× \u2068שטח\u2069 " in equation
    assert "=Master" in equation
    assert "=PhD" in equation


def test_a_file_of_cases_has_its_sheet_chosen_and_is_removed():
    with pd.ExcelWriter(file := io.BytesIO()) as book:
        H[:2].to_excel(book, sheet_name="Spring", index=False)
        H[2:].to_excel(book, sheet_name="Autumn", index=False)
    app = predicting(H.to_csv(index=False))
    app.main.file_uploader[0].set_value(("new.xlsx", file.getvalue(), "text/csv")).run()
    for sheet, prices in (("Autumn", H.price[2:]), ("Spring", H.price[:2])):
        app.selectbox(key="cases_sheet").set_value(sheet).run()
        assert predicted(app) == pytest.approx(list(prices), abs=0.01)
    assert not app.button(key="remove_cases").click().run().dataframe


def test_semicolons_and_decimal_commas_come_back():
    table = read_table(GERMAN.encode())
    saved = io.BytesIO(to_csv(table.frame, table.reading))
    assert pd.read_csv(saved, sep=";", decimal=",").rooms.tolist() == [3.5, 2, 4, 2.5]
