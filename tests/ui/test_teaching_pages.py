import re

import pytest

from tests import tables
from tests.apps import every_view, open_app, settings_of, sum_of, table_of, words
from tests.tables import H, design_matrix, plain_loop

TABLE_H = {"data": "typed", "table": H.to_csv(index=False)}
EXAM = {"data": "typed", "scaling": "none", "alpha": 0.01}


def formulas(app):
    return " ".join(node.value for node in app.latex)


def test_two_iterations_by_hand_a_stage_at_a_time():
    app = open_app("step_by_step")
    assert "0.153333" not in words(app)
    for _ in range(13):
        app.button(key="next").click().run()
    assert (settings_of(app).iteration, settings_of(app).stage) == (2, 7)
    assert "1 0.07 0.153333 0.156667 21.799854 2 0.1331 0.291322 0.297978 17.713475" in words(app)
    assert "β0 ← 0.07 − 0.01×(−6.31) = 0.1331" in sum_of(app, "next-0")


def test_the_working_follows_convention_symbol_and_decimals():
    app = open_app("step_by_step", **EXAM, stage=8, cost="mse", symbol="theta", decimals=2)
    assert "J = 1 over 3 ((−6)² + (−5)² + (−10)²) ≈ 53.67" in sum_of(app, "cost")
    assert "2 over 3 (−46) ≈ −30.67" in sum_of(app, "gradient-1")
    assert "gradient = 2 * X.T @ errors / n" in words(app)
    assert not re.search("β|beta", words(app))


def test_the_normal_equation_and_the_scaling_are_worked():
    solved = formulas(open_app("step_by_step", **EXAM, view="solve"))
    assert r"3 & 6 & 6 \\ 6 & 14 & 13 \\ 6 & 13 & 14" in solved
    assert r"21 \\ 46 \\ 47" in solved
    assert "= 707.1068" in formulas(open_app("step_by_step", **TABLE_H, view="scale"))


def test_the_derivation_ends_in_the_loops_line_and_a_check():
    app = open_app("step_by_step", **EXAM, tab="derivation", iteration=2)
    assert re.search(r"gradient = X.T @ errors +/ n", words(app))
    assert "−6.31 −6.31" in words(app)


@pytest.mark.parametrize(
    ("pasted", "said"),
    [
        ("0.07 0.1533 0.1567", "Correct"),
        ("0.14 0.3067 0.3133", "A factor of two Your steps are 2 times too large"),
        ("0.21 0.46 0.47", "Your steps are n = 3 times too large"),
        ("0.07 0.1533 0.1567\n5 5 5", "Is this what you printed?"),
        ("26.8333 21.7999 17.7135", "Correct 3 costs"),
        ("[0.1331 0.291322 0.297978]", "That is iteration 2"),
        (
            "1 [0.07 0.1533 0.1567] 21.80\n2 [0.1331 0.2913 0.298] 17.71",
            "Correct 6 coefficients and 2 costs",
        ),
        ("Iteration 1: theta = [0.07 0.1533 0.1567], cost = 43.5997", "1 J 43.5997 21.79985 ✗"),
        ("1.5 2.5 3.5 4.5 5.5", "Is this what you printed?"),
        ("[nan nan nan]", "The numbers overflowed"),
        ("hello", "no numbers"),
    ],
)
def test_check_my_work(pasted, said):
    app = open_app("step_by_step", **EXAM, view="check")
    app.text_area(key="pasted").set_value(pasted).run()
    assert said in words(app)


def test_the_model_is_given_in_original_units_beside_the_scaled():
    text = words(open_app("model", **TABLE_H, alpha=0.1, stop="iterations", max_iter=5000))
    assert "price = 50 + 0.1 × size + 10 × beds" in text
    assert "size 70.711 0.1 0.1" in text


def test_unfinished_is_kept_apart_from_a_bad_fit_and_diverged_is_no_model():
    unfinished = words(open_app("model", **TABLE_H, scaling="none", alpha=1e-7))
    assert "descent is unfinished" in unfinished
    assert "explains all" in unfinished
    noisy = words(open_app("model", noise=2))
    assert "descent is finished" in noisy
    assert "badly" in noisy
    for view in ("equation", "predict", "downloads"):
        diverged = words(open_app("model", alpha=5, view=view))
        assert "no model" in diverged
        assert not re.search("price [=≈]|Original units", diverged)


def test_the_question_is_lent_only_to_those_who_chose_nothing():
    app = open_app()
    app.switch_page("pages/step_by_step.py").query_params.clear()
    assert settings_of(app.run()).data == "typed"
    app.switch_page("pages/model.py").query_params.clear()
    assert (settings_of(app.run()).data, settings_of(app).scaling) == ("houses", "standard")
    assert settings_of(open_app("step_by_step", data="houses")).data == "houses"


def test_a_one_row_question():
    link = {"table": "x y\n3 12", "intercept": 0, "cost": "mse", "start": "2", "stage": 7}
    assert "β1 ← 2 − 0.01×(−36) = 2.36" in words(open_app("step_by_step", **EXAM, **link))


def test_stochastic_steps_are_worked_and_checked_in_the_table_s_order():
    # Row (1, 2; 6) from zeros, then row (2, 1; 5), whose error is 0.3 − 5.
    link = EXAM | {"method": "stochastic", "symbol": "wb"}
    app = open_app("step_by_step", **link, iteration=2, stage=8)
    assert "b ← 0.06 − 0.01×(−4.7) = 0.107" in sum_of(app, "next-0")
    assert "row 2 alone" in sum_of(app, "prediction-0")
    app = open_app("step_by_step", **link, view="check")
    app.text_area(key="pasted").set_value("0.06 0.06 0.12\n0.107 0.154 0.167").run()
    assert "Correct" in words(app)


def edited(app, **rows):
    """As the browser reports edits: by row, then by column."""
    edits = {int(row[1:]): cells for row, cells in rows.items()}
    key = f"grid {app.session_state['grid'].number}"
    app.session_state[key] = {"edited_rows": edits, "added_rows": [], "deleted_rows": []}
    return app


def test_the_grid_is_checked_cell_by_cell():
    app = open_app("step_by_step", **EXAM, view="check")
    app = edited(app, r1={"β₁": "0.153"}, r2={"J": "17,71", "β₂": "0.31"}).run()
    assert "First wrong at iteration 2 You have β₂ = 0.31" in words(app)


def test_a_paste_fills_the_grid_and_is_wrong_only_once_it_is_confirmed():
    app = open_app("step_by_step", **EXAM, view="check")
    slipped = "iter 1 w = [0.1533 0.1567] b = 0.07\niter 2 w = [0.2913 0.2890] b = 0.1331"
    app.text_area(key="pasted").set_value(slipped).run()
    assert app.session_state["grid"].cells.to_numpy().tolist() == [
        ["1", "0.07", "0.1533", "0.1567", ""],
        ["2", "0.1331", "0.2913", "0.2890", ""],
    ]
    assert "wrong at" not in words(app)
    assert "First wrong at iteration 2" in words(app.button(key="confirm").click().run())
    assert "Correct" in words(edited(app, r1={"β₂": "0.2980"}).run())
    app.text_area(key="pasted").set_value(slipped.replace("0.2890", "0.2880")).run()
    assert "Is this what you printed?" in words(app)
    assert app.session_state["grid"].cells.iloc[1, 3] == "0.2880"


def test_an_iteration_that_the_lab_could_only_guess_is_left_for_her():
    # A sum for the mean, after 200 iterations. The right run is there after about 600.
    beta = plain_loop(*design_matrix(tables.EXAM, "none"), 0.03, 200)[0][-1]
    app = open_app("step_by_step", **EXAM, view="check")
    assert "How many" in words(app.text_area(key="pasted").set_value(str(beta.round(3))).run())
    assert "Fill in the Iteration" in words(app.button(key="confirm").click().run())
    assert "A sum where the mean" in words(edited(app, r0={"Iteration": "200"}).run())


@pytest.mark.parametrize(
    ("button", "said"), [("confirm", "First wrong at iteration 1"), ("own_start", "Correct")]
)
def test_a_first_row_is_her_start_only_if_she_says_so(button, said):
    app = open_app("step_by_step", **EXAM, view="check")
    slipped = "Iteration 1: theta=[0.0700 0.1533 0.1667]\nIteration 2: theta=[0.1329 0.2909 0.3075]"
    assert "Where did you start?" in words(app.text_area(key="pasted").set_value(slipped).run())
    assert app.session_state["grid"].cells.Iteration.tolist() == ["0", "1", "2"]
    assert said in words(app.button(key=button).click().run())
    assert ("0.3075 0.2979778 ✓ follows from yours" in words(app)) == (button == "confirm")


def test_an_unfinished_descents_prediction_stands_beside_the_exact_fits():
    text = words(open_app("model", **TABLE_H, view="predict", max_iter=1))
    assert re.search(r"The exact fit predicts 28\d", text)


def test_a_long_question_shows_its_rows():
    table = "x,y\n" + "\n".join(f"{k},{k * k}" for k in range(25))
    app = open_app("step_by_step", **EXAM, table=table, view="check")
    assert app.dataframe[0].value.y.tolist() == [str(k * k) for k in range(25)]


@pytest.mark.parametrize(
    "link",
    [
        {"table": "x y\n3 12", "intercept": 0},
        {"table": "a b y\n1 0 0\n1 0 0\n1 0 0"},
    ],
)
def test_every_view_takes_constant_columns(link):
    for page, view in every_view():
        assert words(open_app(page, **EXAM, **link, **view))


def test_practice_marks_an_attempt_and_shows_the_answer_only_on_request():
    app = open_app("step_by_step", view="practice")
    (box,) = (box for box in app.text_input if box.key.endswith("1 next_beta"))
    assert "Give" in words(box.set_value("1").run())
    assert not app.latex
    app.main.toggle[0].set_value(True).run()
    answer = table_of(app)["New coefficients"][0]
    assert "Right so far" in words(app.text_input(key=box.key).set_value(answer).run())
    assert "Question 2" in words(app.button(key="another").click().run())
    assert not app.latex


def test_a_class_list_stays_out_of_the_link():
    app = open_app("step_by_step", view="practice", race="class")
    app.text_area(key="class_list").set_value("Student 1\n\nStudent 2\n").run()
    assert "2 different questions" in words(app)
    answers = b"name,a,b,c,d,e,f\nstudent 1,9,9,9,9,9,9\nStudent 3,1,2,3,4,5,6\n"
    app.main.file_uploader[0].set_value(("a.csv", answers, "text/csv")).run()
    assert "No marks were given" in words(app)
    assert "“a.csv”" in words(app)
    for menu, header in zip(app.main.selectbox, "abcdef", strict=True):
        menu.set_value(next(one for one in menu.options if one.endswith(f": {header}")))
    said = "1 could be marked, and 0 had everything right. β₀ after 1 from “a”"
    assert said in words(app.run())
    assert "Not on the class list: “Student 3”" in words(app)
    assert "Student" not in str(app.query_params)
    assert "a.csv" not in words(app.button(key="remove_answers").click().run())
