from dataclasses import replace
from urllib.parse import parse_qs

import pytest

from gd_ui.lessons.figures import FIGURES
from gd_ui.lessons.lesson_file import built_in, packed
from gd_ui.views.learn.course import READY_FOR_PRACTICE, order_of, places_of
from tests.apps import open_app, settings_of, shows, value, words
from tests.lessons import OLD_COURSE

SCENES = built_in()


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.title)
def test_each_scenes_claims_hold_in_its_runs(scene):
    for written, run in zip(scene.runs, scene.play(), strict=True):
        assert written.claims
        for name, claim in written.claims.items():
            found = FIGURES[name](run)
            assert claim[0] < found <= claim[1] if isinstance(claim, list) else found == claim, name


def scene_numbered(number):
    return SCENES[places_of(SCENES)[number]]


def test_next_walks_through_every_lesson_and_its_set_up_stays_in_view():
    app = open_app("lessons")
    assert sorted(places_of(SCENES)) == list(range(1, 27))
    assert len(order_of(SCENES)) == len(SCENES)
    for scene in SCENES:
        assert scene.title in words(app)
        assert app.button(key="next").proto.type == "tertiary", "trying is the main thing"
        assert not app.latex, "a formula follows its picture"
        if scene.kind == "guess":
            assert len(shows(app)[0]["holds"]) == 1, "nothing may play before the guess"
        before = shows(app)[0]["id"]
        app.button(key="next").click().run()
        assert scene.text.partition("{")[0] in words(app)
        assert scene.kind != "guess" or scene.answer in words(app)
        assert shows(app)[0]["id"] != before
        app.button(key="next").click().run()
    assert "What you now know" in words(app)
    assert not app.session_state["ticks"], "nothing was done"
    assert "after one iteration" in words(app.button(key="to_practice").click().run())


def test_a_guess_is_called_right_or_wrong_and_a_wrong_one_is_explained():
    for scene in SCENES:
        assert [not why for why in scene.why] == [one == scene.answer for one in scene.choices]
    wrong = open_app("lessons", scene=21).button(key="guess_0").click().run()
    assert "Not this time You guessed “Both alike”. The errors are" in words(wrong)
    assert "gd-is-good" not in "".join(n.proto.body for n in wrong.main.get("html")[1:])
    right = open_app("lessons", scene=21).button(key="guess_2").click().run()
    assert "You were right" in words(right)
    assert right.session_state["ticks"] == {21}


IDEAS = [
    "cost J is half", "That is the gradient", "Too small an α", "cliff", "squeezes the bowl",
    "near twins", "We stop as soon", "normal equation", "only 32 of them", "x² and x³", "up to x⁹",
    "ridge penalty", "you get a bowl", "arrow turned round", "becomes a plane", "one iteration",
    "narrow valley", "ten folds", "Lasso", "longer steps",
]  # fmt: skip


@pytest.mark.parametrize(("number", "idea"), enumerate(IDEAS, 1))
def test_a_released_number_opens_the_lesson_on_the_same_idea(number, idea):
    assert idea in words(open_app("lessons", scene=number, reveal=1))


def test_the_contents_turn_to_a_lesson():
    app = open_app("lessons", scene=4)
    assert app.radio(key="α and scaling").value == 20
    assert "Mend it" in words(app.radio(key="α and scaling").set_value(5).run())


@pytest.mark.parametrize("place", range(len(OLD_COURSE)))
def test_a_lesson_saved_as_version_3_still_opens_whole(place):
    scene = OLD_COURSE[place]
    app = open_app("lessons", lesson=packed([scene]))
    assert scene.question in words(app)
    assert scene.answer in words(app.button(key="next").click().run())
    assert shows(app)


@pytest.mark.parametrize("number", sorted(set(order_of(SCENES)) - set(READY_FOR_PRACTICE)))
def test_explore_from_here_takes_the_scenes_settings_to_a_page(number):
    app = open_app("lessons", scene=number, reveal=1, data="penguins")
    app.button(key="explore").click().run()
    assert not app.exception
    assert settings_of(app).data == scene_numbered(number).settings().data
    assert "Lesson " not in words(app)
    assert shows(app)


def test_a_scene_runs_as_its_link_does_on_any_page():
    link = "data=penguins&cost=mse&ddof=1&start=1,2,3,4&method=momentum&momentum=0.5&alpha=0.02"
    (run,) = replace(OLD_COURSE[0], link=link).play()
    (_, steps, _), (_, costs, _), *_ = shows(open_app(**parse_qs(link)))[0]["readout"]
    assert (value(steps[-1]), value(costs[1])) == (
        run.iterations,
        pytest.approx(run.costs[1], rel=1e-5),
    )


def test_back_opens_a_lesson_on_its_question_unless_she_has_seen_its_answer():
    app = open_app("lessons", scene=16).button(key="back").click().run()
    assert (settings_of(app).scene, settings_of(app).reveal) == (21, False)
    for key in ("next", "next", "back"):
        app.button(key=key).click().run()
    assert (settings_of(app).scene, settings_of(app).reveal) == (21, True)
