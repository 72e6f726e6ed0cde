"""What a visitor has chosen is still there when she comes back to it."""

import pytest

from tests.apps import go_back, open_app, settings_of, shows, upload, words
from tests.tables import H, random_frame

H_CSV = H.to_csv(index=False).encode()
OTHER_CSV = random_frame(0).to_csv(index=False).encode()


def test_her_columns_outlive_a_look_at_a_sample():
    app = open_app()
    upload(app, "h.csv", H_CSV)
    app.selectbox(key="target").set_value("size").run()
    app.text_input(key="alpha").set_value("0.37").run()
    chosen = settings_of(app)
    for source in ("penguins", "upload"):
        app.selectbox(key="data").set_value(source).run()
    assert settings_of(app) == chosen


@pytest.mark.parametrize(("cost", "alpha"), [("mse", 0.15), ("half-sse", 0.003)])
def test_exploring_a_lesson_keeps_the_courses_conventions_and_the_lessons_steps(cost, alpha):
    app = open_app("lessons", scene=8, reveal=1, cost=cost, ddof=1, symbol="theta")
    app.button(key="explore").click().run()
    settings = settings_of(app)
    assert (settings.cost, settings.ddof, settings.symbol) == (cost, 1, "theta")
    assert settings.alpha == alpha


def test_a_links_settings_outlive_a_wrong_file():
    sender = open_app()
    upload(sender, "h.csv", H_CSV)
    sender.multiselect(key="features").set_value(["beds"]).run()
    sender.text_input(key="alpha").set_value("0.7").run()
    receiver = open_app(**sender.query_params)
    upload(receiver, "wrong.csv", OTHER_CSV)
    upload(receiver, "h.csv", H_CSV)
    assert shows(receiver)[0]["id"] == shows(sender)[0]["id"]


def test_back_undoes_a_change_of_reading_in_the_data_too():
    app = open_app("data")
    upload(app, "air.csv", b"t;y\n1,5;2\n-200;3\n2,5;4\n3,5;7\n")
    before = dict(app.query_params)
    app.text_input(key="missing").set_value("-200").run()
    assert "3 rows used" in words(app)
    go_back(app, before)
    assert "4 rows used" in words(app)


def test_back_returns_to_the_earlier_upload():
    app = open_app()
    upload(app, "h.csv", H_CSV)
    before, shown = dict(app.query_params), shows(app)[0]["id"]
    upload(app, "other.csv", OTHER_CSV)
    go_back(app, before)
    assert shows(app)[0]["id"] == shown
    assert "Upload: h.csv" in app.selectbox(key="data").options


def test_back_pins_no_alpha_and_keeps_a_typed_table():
    app = open_app()
    before = dict(app.query_params)
    app.selectbox(key="data").set_value("typed").run()
    app.text_area(key="table").set_value("x y\n1 2\n3 7").run()
    go_back(app, before)
    assert (settings_of(app).data, settings_of(app).alpha) == ("houses", None)
    app.selectbox(key="data").set_value("typed").run()
    assert settings_of(app).table == "x y\n1 2\n3 7"


def test_each_view_has_its_own_stage():
    app = open_app("step_by_step", stage=6, present=1)
    app.segmented_control(key="tab").set_value("normal-equation").run()
    assert "Multiply out" in words(app)
    app.segmented_control(key="tab").set_value("iteration").run()
    assert settings_of(app).stage == 6


def test_an_exam_question_can_be_typed_while_presenting():
    app = open_app("step_by_step", data="houses", present=1)
    app.button(key="exam_presented").click().run()
    app.text_area(key="table").set_value("x y\n1 2\n3 7").run()
    app.text_input(key="alpha").set_value("0.1").run()
    for _ in range(6):
        app.button(key="next").click().run()
    assert "1 0.45 1.15" in words(app)


def test_any_column_can_be_made_a_category():
    app = open_app("data")
    app.multiselect(key="categories").set_value(["bedrooms"]).run()
    assert "“bedrooms” is a category" in words(app)
    assert "“bedrooms” is a category" in words(open_app("data", **app.query_params))
    table = "region,y\nEU,1\nNA,2\nEU,3\nNA,5\nAS,9"
    assert "5 rows used." in words(open_app("data", data="typed", table=table, categories="region"))


def test_a_full_server_refuses_heavy_work_politely_and_serves_light_pages(monkeypatch):
    monkeypatch.setenv("GD_MEMORY_MB", "1")
    assert "Converged" in words(open_app())
    app = open_app(rows=500_000, seed=3)
    assert "memory is too full" in words(app)
    monkeypatch.undo()
    assert "Converged" in words(app.run())
