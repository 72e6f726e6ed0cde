"""Every setting has one owner, and is named wherever it acts."""

import random
from urllib.parse import parse_qs

import pytest

from gd_ui.layout.in_effect import acts
from gd_ui.layout.site_map import PAGES, view_shown
from gd_ui.session.lab import Lab
from gd_ui.session.settings import DEFAULTS
from tests.apps import every_view, go_back, open_app, settings_of, shows, table_of, upload, words
from tests.tables import H, random_frame

FILE = random_frame(0)
OF_VISITOR = {"cost": ["mse", "half-sse"], "ddof": [0, 1], "symbol": ["theta", "beta"]}
OF_VISITOR |= {"method": ["batch", "momentum", "stochastic"], "stop": ["auto", "cost"]}
OF_TABLE = {"scaling": ["none", "minmax", "standard"], "ridge": ["3", "0"], "decay": ["50", ""]}
OF_TABLE |= {"test_share": [0.2, 0.0], "max_iter": [30, None], "alpha": ["0.02", "7"]}
CURED = ("scaling", "alpha", "decay", "max_iter", "ridge")


def widget(app, key):
    kinds = app.selectbox, app.text_input, app.number_input, app.select_slider
    return next((one for kind in kinds for one in kind if one.key == key), None)


def press(app, key):
    return any(
        button.click().run() for button in app.button if button.key == key and not button.disabled
    )


def chips(app):
    return {b.key.removeprefix("undo_") for b in app.button if (b.key or "").startswith("undo_")}


class Model:
    """Who owns what, in plain dictionaries."""

    def __init__(self):
        self.visitor, self.tables, self.shown = {}, {"valley": {"scaling": "none"}}, "houses"
        self.alphas = {}

    def expected(self):
        usual = {name: getattr(DEFAULTS, name) for name in (*OF_VISITOR, *OF_TABLE)}
        return usual | self.visitor | self.tables.get(self.shown, {})

    def note(self, name, value):
        table = self.tables.setdefault(self.shown, {})
        if name == "method" and name not in table and value != (old := self.expected()[name]):
            for key, other in self.tables.items():  # each has an α for each method
                if name not in other:
                    self.alphas[key, old] = other.get("alpha")
                    tried = other.get("alpha") if other is table else None
                    other["alpha"] = self.alphas.get((key, value)) or tried
        (table if name in OF_TABLE or name in table else self.visitor)[name] = value


def meant_by(name, typed):
    if name in ("ridge", "decay", "alpha"):  # these are typed as text
        return float(typed) if typed else None
    return typed


def seen(app):
    return {name: getattr(settings_of(app), name) for name in (*OF_VISITOR, *OF_TABLE)}


@pytest.mark.parametrize("seed", range(6))
def test_a_walk_through_pages_tables_cures_lessons_and_back(seed):
    chance, app, model, page, history = random.Random(seed), open_app(), Model(), "descend", []
    for _ in range(45):
        action = chance.choice(
            ["set"] * 4 + ["page"] * 3 + ["table", "file", "cure", "lesson", "back"]
        )
        is_hers = not settings_of(app).example
        if action == "set":
            name, values = chance.choice([*OF_VISITOR.items(), *OF_TABLE.items()])
            if box := widget(app, name):
                typed, on_show = chance.choice(values), widget(app, "alpha")
                is_change, alpha = typed != box.value, on_show and on_show.value
                box.set_value(typed).run()
                action += f" {name} on {page}, {model.shown}"
                if is_change and (is_hers or name in OF_VISITOR):
                    model.note(name, meant_by(name, typed))
                if is_change and is_hers and name == "scaling" and alpha:  # the α on show stays
                    model.note("alpha", float(alpha))
        elif action == "page":
            app.switch_page(f"pages/{(page := chance.choice(list(PAGES)))}.py").run()
        elif action == "table" and (box := widget(app, "data")):
            model.shown = chance.choice(["houses", "valley", "penguins", "typed"])
            box.set_value(model.shown).run()
        elif action == "file" and app.sidebar.file_uploader:
            model.shown = "upload"
            upload(app, "t.csv", FILE[: chance.randint(25, 30)].to_csv(index=False).encode())
        elif action == "cure" and is_hers and press(app, "cure"):
            for name in (*CURED, "method", "stop"):
                model.note(name, getattr(settings_of(app), name))
        elif action == "lesson":
            app.switch_page("pages/lessons.py").run()
            for _ in range(chance.randint(1, 7)):
                press(app, "next")
            page = "lessons"
            if press(app, "explore"):
                page, model.shown = app.session_state["workspace"].page, object()
                app.switch_page(f"pages/{page}.py").run()
                model.tables[model.shown] = dict(app.session_state["workspace"].table)
                model.tables[model.shown] = {
                    n: v for n, v in model.tables[model.shown].items() if n in seen(app)
                }
        elif action == "back" and len(history) > 1 and history[-2][0] == page and is_hers:
            history.pop()
            _, link, model.shown, values = history[-1]
            go_back(app, link)
            for name, value in (values or {}).items():
                model.note(name, value)
        assert not app.exception
        if settings_of(app).example:
            assert {name: seen(app)[name] for name in OF_VISITOR} == {
                name: (vars(DEFAULTS) | model.visitor)[name] for name in OF_VISITOR
            }
            history.clear()
            continue
        assert seen(app) == model.expected(), action
        if not history or history[-1][1] != dict(app.query_params):
            history.append((page, dict(app.query_params), model.shown, model.expected()))


NAMED = {"scaling": "minmax", "ridge": 5, "test_share": 0.2, "method": "momentum", "decay": 9}
NAMED |= {"start": "random", "stop": "cost", "max_iter": 7, "cost": "mse", "intercept": 0}


@pytest.mark.parametrize(("page", "view"), list(every_view()), ids=str)
def test_a_setting_is_named_and_has_its_control_wherever_it_may_act(page, view):
    app = open_app(page, data="houses", **NAMED, **view)
    settings = settings_of(app)
    lab = Lab(settings, app.session_state["visit"], view_shown(page, settings).scope_for(settings))
    acting = {name for name in NAMED if acts(lab, name)}
    assert chips(app) == acting
    assert {name for name in set(OF_TABLE) & set(NAMED) if widget(app, name)} <= acting
    plain = open_app(page, data="houses", **{name: NAMED[name] for name in acting}, **view)
    assert shows(plain) == shows(app)


def test_one_click_undoes_a_named_setting():
    app = open_app(ridge=300, method="momentum", momentum=0.5, rows=50)
    assert "That includes ridge λ = 300" in words(app)
    for name in ("ridge", "momentum", "method", "rows"):
        assert press(app, f"undo_{name}")
    assert (settings_of(app), chips(app)) == (DEFAULTS, set())


def test_an_example_is_the_pages_own_until_she_asks_for_it():
    app = open_app()
    app.text_input(key="alpha").set_value("0.3").run()
    app.switch_page("pages/model.py").run().segmented_control(key="tab").set_value("degree").run()
    app.text_input(key="ridge").set_value("300").run()
    link = dict(app.query_params)
    assert settings_of(app).data == "curve"
    assert settings_of(open_app("model", **link).switch_page("pages/descend.py").run()) == DEFAULTS
    app.switch_page("pages/descend.py").run()
    assert (settings_of(app).data, settings_of(app).ridge, settings_of(app).alpha) == (
        "houses",
        0,
        0.3,
    )
    app.switch_page("pages/model.py").run()
    press(app, "keep_example")
    app.switch_page("pages/descend.py").run()
    assert (settings_of(app).data, settings_of(app).ridge) == ("curve", 300)


@pytest.mark.parametrize("page", ["overfitting", "step_by_step"])
def test_an_upload_takes_nothing_from_the_pages_example(page):
    app = open_app(page)
    upload(app, "t.csv", FILE.to_csv(index=False).encode())
    assert seen(app) == Model().expected()


def test_a_decay_does_not_handicap_the_race():
    plain = table_of(open_app("methods", race="iterations", alpha=0.25))
    decayed = table_of(open_app("methods", race="iterations", alpha=0.25, decay=50))
    assert decayed["Iterations needed"] == plain["Iterations needed"]


def test_a_file_with_the_same_columns_is_the_same_table_updated():
    app = open_app()
    upload(app, "h.csv", H.to_csv(index=False).encode())
    app.selectbox(key="target").set_value("size").run()
    app.text_input(key="ridge").set_value("2").run()
    before = settings_of(app)
    upload(app, "h (1).csv", (H.to_csv(index=False) + "1200,2,200\n").encode())
    now = settings_of(app)
    assert (now.target, now.features, now.ridge) == (before.target, before.features, 2)
    assert [title for title in app.selectbox(key="data").options if "Upload" in title] == [
        "Upload: h (1).csv"
    ]


@pytest.mark.parametrize("method", ["adam", "momentum"])
def test_each_table_keeps_an_alpha_for_each_method(method):
    app = open_app(alpha=0.7)
    widget(app, "data").set_value("penguins").run()
    widget(app, "method").set_value(method).run()
    assert settings_of(widget(app, "data").set_value("houses").run()).alpha is None
    assert settings_of(widget(app, "method").set_value("batch").run()).alpha == 0.7


def test_a_change_of_method_on_one_table_leaves_no_other_diverging():
    app = open_app(method="momentum", alpha=2)  # past batch descent's limit of 1.31
    assert "Converged" in words(app)
    widget(app, "data").set_value("penguins").run()
    widget(app, "method").set_value("batch").run()
    assert "Converged" in words(widget(app, "data").set_value("houses").run())


def test_a_lessons_rates_leave_hers_alone():
    app = open_app(tab="learning-rate", alphas="0.2,0.3")
    app.switch_page("pages/lessons.py").run()
    app.session_state["workspace"].change(scene=3, reveal=True)
    press(app.run(), "explore")
    assert settings_of(app).alphas == (0.02, 0.9, 1.35)
    app.switch_page("pages/descend.py").run()
    assert settings_of(widget(app, "data").set_value("houses").run()).alphas == (0.2, 0.3)


def test_an_updated_file_keeps_its_model_after_a_restart_and_all_its_rows():
    first = H.to_csv(index=False)
    app = open_app()
    upload(app, "h.csv", first.encode())
    app.multiselect(key="features").set_value(["beds"]).run()
    link = dict(app.query_params) | {"last_row": "5", "kept": "1:features=beds"}
    again = open_app(**link)
    upload(again, "h (2).csv", (first + "1200,2,200\n").encode())
    now = settings_of(again)
    assert (now.features, now.kept, now.last_row) == (("beds",), ("1:features=beds",), None)
    assert "No row is cut off" in words(again)
    assert Lab(now, again.session_state["visit"]).problem.n_rows == 6


def test_going_back_to_an_earlier_copy_of_a_file_says_so():
    app = open_app()
    upload(app, "h.csv", H.to_csv(index=False).encode())
    earlier = dict(app.query_params)
    upload(app, "h.csv", (H.to_csv(index=False) + "1200,2,200\n").encode())
    later = dict(app.query_params)
    go_back(app, earlier)
    assert "the older copy, “h.csv”" in words(app)
    go_back(app, later)
    assert "the newer copy, “h.csv”" in words(app)


def test_renaming_a_typed_header_changes_nothing_else():
    link = {"scaling": "none", "alpha": 0.02, "start": "1,2", "features": "b"}
    app = open_app(data="typed", table="a b c\n1 2 6\n2 1 5\n3 4 9", **link)
    now = settings_of(app.text_area(key="table").set_value("p q r\n1 2 6\n2 1 5\n3 4 9").run())
    assert (now.scaling, now.alpha, now.start, now.features) == ("none", 0.02, (1, 2), ("q",))


def test_a_long_paste_stays_in_its_box_and_travels_as_a_file():
    long = random_frame(0, n=200).to_csv(index=False)
    app = open_app(data="typed")
    app.text_area(key="table").set_value(long).run()
    for source in ("houses", "typed"):
        app.selectbox(key="data").set_value(source).run()
    assert app.text_area(key="table").value == settings_of(app).table == long
    assert "pasted table" in words(open_app(**app.query_params))


def test_exploring_a_lesson_leaves_her_table_and_her_conventions_alone():
    app = open_app(
        "lessons", **parse_qs("scene=2&reveal=1&data=penguins&scaling=minmax&ridge=2&ddof=1")
    )
    press(app, "explore")
    assert (settings_of(app).intercept, settings_of(app).ddof) == (False, 1)
    app.switch_page("pages/descend.py").run().selectbox(key="data").set_value("penguins").run()
    now = settings_of(app)
    assert (now.scaling, now.ridge, now.intercept) == ("minmax", 2, True)


def test_a_convention_that_came_with_a_table_stays_with_it_after_a_reload():
    app = open_app(data="single", scaling="none", intercept="0", with_table="intercept")
    assert (settings_of(app).intercept, app.query_params["with_table"]) in (
        (False, "intercept"),
        (False, ["intercept"]),
    )
    assert settings_of(widget(app, "data").set_value("penguins").run()).intercept


def test_another_target_and_back_is_the_same_model():
    app = open_app(data="penguins", alpha="0.3")
    before = widget(app, "target").value, app.multiselect(key="features").value
    widget(app, "target").set_value("bill_length_mm").run()
    widget(app, "target").set_value(before[0]).run()
    assert (app.multiselect(key="features").value, settings_of(app).alpha) == (before[1], 0.3)
