"""A lecturer's own goals, tables and loops: in the file, for a reader, and in a room."""

import re

import pytest

from gd_core import DataError
from gd_ui.classroom.counts import counts_of
from gd_ui.lessons import goals
from gd_ui.lessons.fallback import for_a_room
from gd_ui.lessons.lesson_file import built_in, lesson_text, packed, read_lesson, scene_of
from gd_ui.lessons.proofing import faults_of
from gd_ui.views.learn.course import order_of
from tests.apps import open_app, settings_of, shows, words
from tests.driving import ROOT

TASKS = {n: s for n, s in zip(order_of(built_in()), built_in(), strict=True) if s.kind != "guess"}
GOAL = {"task": "Arrive.", "figure": "needed", "most": 30}
RATE = {"kind": "goal", "hand": "alpha", "goals": [GOAL], "picture": ["cost"], "link": "alpha=0.1"}
FILL = {
    "kind": "fill",
    "picture": ["fit"],
    "table": "a y\n1 3\n2 1",
    "link": "alpha=0.5",
}
CODE = {"kind": "code", "picture": ["cost"], "link": "data=penguins&alpha=0.2"}


@pytest.mark.parametrize(
    ("written", "told"),
    [
        (RATE | {"kind": "quiz"}, "kind: choose from guess, goal"),
        (RATE | {"hand": "foot"}, "hand: choose from line"),
        (RATE | {"hand": "dots"}, "choices: phones cannot"),
        (RATE | {"goals": [GOAL | {"most": "30"}]}, "most: it must be a number"),
        (RATE | {"goals": [{"task": "Go."}]}, "goals: give a verdict"),
        (RATE | {"goals": [{"task": "Go.", "verdict": "Exploded"}]}, "goals: .* Diverged"),
        (FILL | {"upto": "end"}, "upto: choose from predictions"),
        (FILL | {"bugs": ["wrong-sign"]}, 'bugs: it acts only with kind = "code"'),
        ({"kind": "code"}, "picture: it is missing"),
        ({"choices": ["a", "b"], "answer": "a"}, "question: it is missing"),
    ],
)
def test_a_mistake_in_a_task_is_named_by_its_field(written, told):
    with pytest.raises(DataError, match=told):
        scene_of(written)


@pytest.mark.parametrize(
    ("written", "told"),
    [
        (
            RATE | {"goals": [GOAL | {"most": 5}]},
            "goals: “Arrive.” cannot be done: the best is 22.",
        ),
        (RATE | {"link": "method=momentum"}, "hand: Picking an α needs batch descent"),
        (RATE | {"hand": "line"}, "hand: A line needs exactly one feature"),
        (FILL | {"table": "", "link": "data=houses"}, "but this has 100 rows"),
        (CODE | {"link": "ridge=1&start=random"}, "but this has ridge and another start"),
    ],
)
def test_a_task_that_cannot_be_done_is_named_on_loading_and_on_its_page(written, told):
    (fault,) = faults_of([scene := scene_of(written)])
    assert told in fault
    page = words(open_app("lessons", lesson=packed([scene])))
    assert "cannot be done" in told or told.partition(": ")[2] in page


def test_her_own_tasks_are_saved_and_read_back():
    scenes = tuple(map(scene_of, (RATE, FILL, CODE, CODE | {"bugs": ["missing-x"]})))
    assert read_lesson(lesson_text(scenes).encode()) == scenes
    assert faults_of(scenes) == []
    for number in range(1, 5):
        for reveal in (0, 1):
            assert shows(open_app("lessons", lesson=packed(scenes), scene=number, reveal=reveal))


@pytest.mark.parametrize(
    ("alpha", "is_there", "told"),
    [(1.0, True, "needs 22 steps"), (0.1, False, "needs 263 steps"), (1.4, False, "blows up")],
)
def test_a_goal_is_judged_by_the_run(alpha, is_there, told):
    scene = scene_of(RATE)
    (run,) = scene.play(alpha=alpha)
    assert goals.is_reached(scene.goals[0], run) == is_there
    assert told in goals.standing(scene.goals[0], run)


def test_a_room_gets_the_last_number_of_a_table_among_the_usual_slips():
    asked = for_a_room(scene_of(FILL))  # the slope's gradient is −(3 + 2) / 2
    assert (asked.question, asked.answer) == ("With α = 0.5, what is the new β₁?", "1.25")
    assert set(asked.choices) > {"1.25", "−1.25", "2.5"}


@pytest.mark.parametrize("number", TASKS)
def test_in_a_room_every_task_can_be_answered_by_a_phone(number):
    app = open_app("lessons", present=1, scene=number)
    room = app.button(key="room_button").click().run().session_state["room"]
    seen = room.seen_from(phone := room.join())
    room.answer(phone, seen["round"], [0.2, 0.8] if "points" in seen["question"] else 0)
    while not settings_of(app).reveal:
        assert room.seen_from(phone)["result"] is None
        assert not app.run().button(key="next").click().run().exception
    assert room.seen_from(phone)["result"]["headline"]
    assert TASKS[number].title.encode() in counts_of(room)


def test_the_right_choice_has_no_usual_place():
    rooms = (for_a_room(scene_of(FILL | {"text": f"Table {k}"})) for k in range(20))
    assert len({asked.choices.index(asked.answer) for asked in rooms}) > 2


def test_a_rehearsal_is_not_shown_to_the_room_and_she_can_start_again():
    app = open_app("lessons", present=1, scene=16)
    (work,) = app.session_state["work"].values()
    work.typed["update 0 1"] = "0.7"
    assert shows(app.run())[0]["readout"][0][1] != ["5"]
    assert shows(app.button(key="room_button").click().run())[0]["readout"][0][1] == ["5"]
    app.session_state["room"].is_ended = True
    assert shows(app.run().button(key="start_again").click().run())[0]["readout"][0][1] == ["5"]


@pytest.mark.parametrize(
    ("number", "tried", "told"),
    [
        (5, {"scaling": "minmax", "alpha": 1}, "no α on offer"),
        (5, {"scaling": "standard"}, "Raise α"),
        (5, {"scaling": "standard", "alpha": 1.6}, "Lower α"),
        (22, {}, "the intercept has most to gain, further right"),
        (22, {"start": (23.4, 0, 0, 0)}, "“weight” has most to gain, further left"),
    ],
)
def test_advice_follows_from_her_own_try(number, tried, told):
    scene = TASKS[number]
    assert told in goals.advice(scene, scene.goals[0], scene.play(True, **tried)[0])


def test_the_tasks_in_the_manual_can_be_done():
    _, tasks = re.findall("```toml(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.S)
    assert faults_of(read_lesson(f"version = 4{tasks}".encode())) == []


def test_the_editors_preview_leaves_the_phones_where_they_are():
    app = open_app("lessons", present=1, scene=23)
    room = app.button(key="room_button").click().run().session_state["room"]
    seen = room.seen_from(phone := room.join())
    app.session_state["own scenes"] = [scene_of(FILL)]
    app.button(key="leave").click().run().switch_page("pages/lecturers.py").run()
    assert "Fill in the table" in words(app.button(key="edit_0").click().run())
    assert room.seen_from(phone) == seen


def test_a_loop_out_of_order_is_told_where_python_would_stop():
    app = open_app("lessons", scene=25)
    lines = "y_hat = X @ beta", "gradient = X.T @ errors / n", "errors = y_hat - y"
    for place, line in enumerate((*lines, "beta = beta - alpha * gradient")):
        app.selectbox(key=f"line_{place}").set_value(line).run()
    assert "Python would stop at line 2 It uses errors" in words(app)
    app.selectbox(key="line_1").set_value(lines[2]).run()
    app.selectbox(key="line_2").set_value(lines[1]).run()
    assert "That is gradient descent" in words(app)
    assert app.session_state["ticks"] == {25}


def test_each_bug_must_be_found_in_its_turn():
    app = open_app("lessons", scene=26)
    for bug in TASKS[26].bugs:
        assert "ticks" not in app.session_state or not app.session_state["ticks"]
        other = next(one for one in TASKS[26].bugs if one != bug)
        assert "the other curve" in words(app.button(key=f"bug_{other}").click().run())
        assert "Found" in words(app.button(key=f"bug_{bug}").click().run())
        if bug != TASKS[26].bugs[-1]:
            app.button(key="go_on").click().run()
    assert app.session_state["ticks"] == {26}


def test_practice_begins_with_two_rows_but_a_released_link_keeps_its_question():
    assert "each of 2 iterations" in words(open_app("homework"))
    app = open_app().switch_page("pages/homework.py").run()
    assert "after one iteration" in words(app)
    assert app.query_params["level"] in ("1", ["1"])
