from dataclasses import replace
from urllib.parse import parse_qs

import pytest

from gd_ui.lessons.figures import FIGURES
from gd_ui.lessons.lesson_file import built_in
from gd_ui.views.learn.course import READY_FOR_PRACTICE, order_of
from tests.apps import open_app, settings_of, shows, value, words

SCENES = built_in()


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.title)
def test_each_scenes_claims_hold_in_its_runs(scene):
    for written, run in zip(scene.runs, scene.play(), strict=True):
        assert written.claims
        for name, claim in written.claims.items():
            found = FIGURES[name](run)
            assert claim[0] < found <= claim[1] if isinstance(claim, list) else found == claim, name


def test_the_race_scenes_answer_has_the_lowest_cost():
    scene = SCENES[2]
    costs = [run.costs[-1] for run in scene.play()]
    assert scene.answer == scene.runs[costs.index(min(costs))].name


def test_next_walks_through_every_question_and_its_reveal():
    app = open_app("lessons")
    assert sorted(order_of(SCENES)) == list(range(1, len(SCENES) + 1))
    for scene in (SCENES[number - 1] for number in order_of(SCENES)):
        assert scene.question in words(app)
        assert len(shows(app)[0]["holds"]) == 1, "nothing may play before the guess"
        assert not app.latex, "a formula follows its picture"
        before = shows(app)[0]["id"]
        app.button(key="next").click().run()
        assert scene.answer in words(app)
        assert shows(app)[0]["id"] != before
        app.button(key="next").click().run()
    assert "What you now know" in words(app)
    assert "Question 1 " in words(app.button(key="to_practice").click().run())


def test_a_guess_is_called_right_or_wrong_and_a_wrong_one_is_explained():
    for scene in SCENES:
        assert [not why for why in scene.why] == [one == scene.answer for one in scene.choices]
    wrong = open_app("lessons").button(key="guess_0").click().run()
    assert "Not this time You guessed “To zero”. That would need" in words(wrong)
    assert "gd-is-good" not in "".join(n.proto.body for n in wrong.main.get("html")[1:])
    assert "You were right" in words(open_app("lessons").button(key="guess_1").click().run())


def test_the_contents_turn_to_a_scene_and_released_numbers_keep_their_scenes():
    app = open_app("lessons")
    assert "What does α = 1.35 do?" in words(app.radio(key="The learning rate").set_value(4).run())
    assert [scene.answer[:9] for scene in SCENES[:12]] == [
        "Low, but ", "Right, to", "α = 0.6", "Never arr", "Hundreds ", "No, the t",
        "No", "Yes, as n", "Within 5%", "Yes, with", "Better in", "Lowers it",
    ]  # fmt: skip


@pytest.mark.parametrize("number", sorted(set(order_of(SCENES)) - {READY_FOR_PRACTICE}))
def test_explore_from_here_takes_the_scenes_settings_to_a_page(number):
    app = open_app("lessons", scene=number, reveal=1, data="penguins")
    app.button(key="explore").click().run()
    assert not app.exception
    assert settings_of(app).data == SCENES[number - 1].settings().data
    assert "Lesson " not in words(app)
    assert shows(app)


def test_a_scene_runs_as_its_link_does_on_any_page():
    link = "data=penguins&cost=mse&ddof=1&start=1,2,3,4&method=momentum&momentum=0.5&alpha=0.02"
    (run,) = replace(SCENES[0], link=link).play()
    (_, steps, _), (_, costs, _), *_ = shows(open_app(**parse_qs(link)))[0]["readout"]
    assert (value(steps[-1]), value(costs[1])) == (
        run.iterations,
        pytest.approx(run.costs[1], rel=1e-5),
    )
