"""A live class: the room's rules, and the wall under AppTest."""

import io
import json
import random
import re
import threading

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.teaching.class_runs import class_runs
from gd_ui.classroom.counts import counts_of
from gd_ui.classroom.polls import poll_for
from gd_ui.classroom.room import Refused, Room
from gd_ui.lessons.lesson_file import built_in, lesson_text, packed, read_lesson, scene_of
from tests.apps import open_app, shows, unpack, upload, words
from tests.lessons import OLD_COURSE
from tests.tables import H, problem_of, random_frame


def press(app, key):
    app.button(key=key).click().run()
    assert not app.exception, app.exception[0].stack_trace
    return app


def wall(scene):
    app = press(open_app("lessons", present=1, scene=scene), "room_button")
    return app, app.session_state["room"]


def vote(room, answers):
    phones = [room.join() for _ in answers]
    for phone, answer in zip(phones, answers, strict=True):
        room.answer(phone, room.seen_from(phone)["round"], answer)
    return phones


def test_the_count_then_the_bars_then_the_answer_and_a_second_round():
    app, room = wall(5)
    phones = vote(room, [0, 0, 2])
    room.answer(phones[0], room.seen_from(phones[0])["round"], 1)
    assert "3 of 3 phones answered" in words(app.run())
    assert room.key not in words(app) + str(dict(app.query_params))
    assert "hundred 1 B. About ten thousand 1 C. Hundreds of millions 1" in words(
        press(app, "next")
    )
    seen = room.seen_from(phones[2])
    assert (seen["isClosed"], seen["result"], set(seen["question"])) == (
        True,
        None,
        {"text", "choices", "options"},
    )
    assert len(shows(app)[0]["holds"]) == 1
    with pytest.raises(Refused, match="closed"):
        room.answer(phones[0], seen["round"], 2)
    press(app, "back")
    assert room.answer(phones[0], seen["round"], 1)["answer"] == 1
    press(press(app, "next"), "ask_again")
    for phone in phones:
        room.answer(phone, room.seen_from(phone)["round"], 2)
    assert "Hundreds of millions ✓ 1 in round 1 3 in round 2" in words(
        press(press(app, "next"), "next")
    )
    assert room.seen_from(phones[0])["result"]["headline"] == "You were right"
    assert room.seen_from(room.join())["result"]["text"] == "The answer is “Hundreds of millions”."
    assert counts_of(room).decode().count("\n") == 7
    press(app, "next")
    assert room.seen_from(phones[0])["result"] is None


def test_going_back_reveals_nothing_that_was_not_asked():
    app, room = wall(5)
    (phone,) = vote(room, [0])
    app.session_state["workspace"].change(scene=6)
    app.run()
    for _ in range(2):
        press(app, "back")
        assert room.seen_from(phone)["result"] is None


def test_a_result_never_reaches_a_round_that_is_open():
    room = Room()
    first = room.ask("scene", {"options": 2})
    (phone,) = vote(room, [0])
    room.close(first)
    room.ask("scene", {"options": 2}, again=True)
    room.reveal(first, lambda answer: {"text": "right"})
    assert room.seen_from(phone)["result"] is None


@pytest.mark.parametrize("scene", ["first", "another"])
def test_a_late_answer_is_not_counted_in_the_next_round(scene):
    room = Room()
    first = room.ask("first", {"options": 3})
    (phone,) = vote(room, [0])
    second = room.ask(scene, {"options": 3}, again=True)
    for number in (first.number, None):
        with pytest.raises(Refused, match="closed"):
            room.answer(phone, number, 2)
    assert (first.answers, second.answers) == ({phone: 0}, {})
    assert "question" in room.seen_from(phone, known=first.number)
    assert room.answer(phone, second.number, 1)["answer"] == 1
    assert "question" not in room.seen_from(phone, known=second.number)


def test_each_picked_rate_is_told_what_a_plain_loop_finds():
    app, room = wall(20)
    rates = room.seen_from(room.join())["question"]["rates"]
    phones = vote(room, [rates.index(alpha) for alpha in (0.1, 1, 1, 2)])
    assert "Of 4 runs, 1 will never" in words(press(app, "next"))
    told = [room.seen_from(phone)["result"] for phone in phones]
    assert "Converged in 263 iterations" in words(open_app(alpha=0.1))
    assert (told[0]["headline"], told[0]["text"][:6]) == ("α = 0.1 needs 263 steps", "2 of 4")
    assert told[3]["headline"] == "α = 2 never arrives"
    for track in shows(app)[0]["panels"][0]["views"][0]["tracks"]:
        assert len(unpack(track["frames"]["x"])) == len(shows(app)[0]["holds"])


def test_class_runs_match_a_plain_loop():
    problem, random_ = problem_of(H), np.random.default_rng(0)
    alphas, starts = random_.uniform(0.01, 1.2, 5), random_.normal(size=(5, problem.n_parameters))
    X, y = problem.scale(H.iloc[:, :-1].to_numpy(float)), H.iloc[:, -1].to_numpy()
    betas = starts
    for _ in range(7):
        betas = betas - alphas[:, None] * (betas @ X.T - y) @ X / len(y)
    assert class_runs(problem, alphas, starts, 7)[-1] == pytest.approx(betas)


def test_a_drawn_line_is_costed_on_the_table_which_phones_never_get():
    table = "secret,y\n10,1\n20,5\n30,3"
    scene = scene_of(
        {"question": "?", "ask": "line", "table": table, "picture": ["fit"], "by_hand": True}
    )
    poll = poll_for(scene)
    assert "secret" not in json.dumps(poll.for_phones())
    assert 0 < np.min(poll.for_phones()["points"]) < np.max(poll.for_phones()["points"]) < 1
    # Half way up is y = 3, so the errors are 2, −2 and 0.
    assert poll.results([(0.5, 0.5)])((0.5, 0.5))["headline"] == "Your line costs 1.33"
    assert read_lesson(lesson_text([scene]).encode()) == (scene,)
    with pytest.raises(gd.DataError, match="exactly one feature"):
        poll_for(
            scene_of({"question": "?", "ask": "line", "picture": ["fit"], "by_hand": True})
        ).for_phones()


@pytest.mark.parametrize("kind", ["alpha", "line"])
def test_a_large_upload_can_be_asked_about(kind):
    app = open_app()
    upload(app, "t.csv", random_frame(0, n=3000).to_csv(index=False).encode())
    app.session_state["is sharing"] = True
    app.session_state["ask_kind"] = kind
    assert "a sample of" in words(app.run())
    app.session_state["is sharing"] = True
    press(app, "collect")
    (scene,) = app.session_state["own scenes"]
    assert poll_for(scene).picture([3] if kind == "alpha" else [(0.2, 0.4)]).sentence


def test_a_reader_alone_picks_a_rate_too():
    app = open_app("lessons", lesson=packed(OLD_COURSE[19:]))
    app.select_slider(key="picked_rate").set_value(60).run()
    assert "α = 10 never arrives" in words(press(app, "next"))


@pytest.mark.parametrize("sent", ["<b>", True, -1, 3, 1.0, None, [0.5, 0.5], {"a": 1}, 10**30])
def test_only_a_choice_is_taken_for_a_choice(sent):
    room = Room()
    asked = room.ask("scene", poll_for(built_in()[3]).for_phones())
    with pytest.raises(Refused, match="no answer"):
        room.answer(room.join(), asked.number, sent)


@pytest.mark.parametrize("sent", [0, [0.5], [0.5, float("nan")], [0.5, 2], ["0.5", 0.5], [0, 0, 0]])
def test_only_two_heights_are_taken_for_a_line(sent):
    room = Room()
    asked = room.ask("scene", {"points": []})
    with pytest.raises(Refused, match="no answer"):
        room.answer(room.join(), asked.number, sent)


def test_no_vote_is_lost_or_doubled():
    room, last = Room(), {}
    asked = room.ask("scene", {"options": 3})

    def student(seed):
        chance, phone = random.Random(seed), room.join()
        for _ in range(5):
            last[phone] = room.answer(phone, asked.number, chance.randrange(3))["answer"]

    threads = [threading.Thread(target=student, args=[seed]) for seed in range(100)]
    for act in ("start", "join"):
        for thread in threads:
            getattr(thread, act)()
    assert (asked.answers, len(last)) == (last, 100)


def wall_of(*scenes):
    lesson = packed([scene_of({"question": "?"} | one) for one in scenes])
    app = press(open_app("lessons", present=1, lesson=lesson), "room_button")
    return app, app.session_state["room"]


def counts(room):
    table = pd.read_csv(io.BytesIO(counts_of(room)))
    return table.groupby(["Asked", "Round"])["Phones"].apply(list).to_dict()


YES_OR_NO = {"choices": ["Yes", "No"], "answer": "No"}
LINE = {"ask": "line", "table": "x y\n1 1\n2 3\n3 2", "picture": ["fit"], "by_hand": True}


def test_lesson_1_defines_an_iteration_in_a_room_too():
    app, room = wall(1)
    vote(room, [[0.2, 0.9]])
    told = words(press(app, "next"))
    lowest = re.search(r"the same line, which costs ([\d.]+)\. ", told)[1]
    assert f"one iteration. That is gradient descent. No line costs less than {lowest}." in told


@pytest.mark.parametrize(
    ("scene", "answer", "ending"),
    [
        (LINE | {"reveal": "J* is {a_lowest}."}, [0.5, 0.5], "costs 0.25. J* is 0.25."),
        (
            LINE | {"reveal": "It began at {a_first_cost}."},
            [0.5, 0.5],
            "From the lesson's own line, not shown here: It began at 2.33.",
        ),
        ({"ask": "alpha", "reveal": "Mind the cliff."}, 3, "at 1.31. Mind the cliff."),
        (
            {"ask": "alpha", "link": "alpha=0.1", "reveal": "It needs {a_needed}."},
            3,
            "In the lesson's own run, at α = 0.1: It needs 263.",
        ),
        ({"ask": "alpha", "link": "alpha=2"}, 3, "The cliff is at 1.31."),
    ],
)
def test_her_reveal_follows_the_classs_sentence_and_says_which_run_it_is_of(scene, answer, ending):
    app, room = wall_of(scene)
    vote(room, [answer])
    assert words(press(app, "next")).strip().endswith(ending)
    if scene["ask"] == "alpha":
        alone = open_app("lessons", lesson=packed([scene_of({"question": "?"} | scene)]), reveal=1)
        assert words(alone).strip().endswith(ending)


@pytest.mark.parametrize("presses", [1, 2], ids=["from the bars", "from the answer"])
@pytest.mark.parametrize("again", [[], [1]], ids=["at once", "after a vote"])
def test_back_undoes_ask_again_and_loses_no_answer(presses, again):
    app, room = wall_of(YES_OR_NO)
    phone, *_ = vote(room, [0, 0, 1])
    for _ in range(presses):
        press(app, "next")
    before, seen = words(app), room.seen_from(phone)
    press(app, "ask_again")
    for answer in again:
        room.answer(phone, room.seen_from(phone)["round"], answer)
    assert not app.button(key="back").disabled
    waiting = "Round 2 has 1 answer. “Ask again” goes on with it. " if again else ""
    assert words(press(app, "back")) == before + waiting
    assert room.seen_from(phone) == seen
    assert counts(room) == {(1, 1): [2, 1]} | ({(1, 2): [0, 1]} if again else {})
    press(app, "ask_again")
    vote(room, [0])
    assert "Yes 2 in round 1 1 in round 2" in words(press(app, "next"))
    assert counts(room) == {(1, 1): [2, 1], (1, 2): [1, len(again)]}


def test_back_brings_back_the_classs_lines():
    app, room = wall_of(LINE)
    vote(room, [[0.5, 0.5]])
    press(press(press(app, "next"), "ask_again"), "back")
    assert "The best of 1 line costs 0.333" in words(app)  # y = 2 errs by 1, −1 and 0


def test_the_same_scene_twice_is_two_questions():
    app, room = wall_of(YES_OR_NO, YES_OR_NO)
    (phone,) = vote(room, [0])
    press(press(press(app, "next"), "next"), "next")
    assert (room.seen_from(phone)["isClosed"], room.seen_from(phone)["answer"]) == (False, None)
    vote(room, [1, 1])
    assert "Yes 1 B. No ✓ 0" in words(press(app, "back"))
    assert counts(room) == {(1, 1): [1, 0], (2, 1): [0, 2]}


def test_ask_it_now_opens_a_question_that_the_room_has_had_before():
    app = open_app()
    app.session_state["room"] = room = Room()
    for answer in (3, 4):
        app.switch_page("pages/descend.py")
        app.session_state["ask_kind"] = "alpha"
        press(app, "share").text_input(key="ask_reveal").set_value("Mind the cliff.")
        app.session_state["is sharing"] = True
        press(app, "ask_now").switch_page("pages/lessons.py").run()
        vote(room, [answer])
        assert "Mind the cliff." in words(press(app, "next"))
    assert counts(room) == {(1, 1): [1], (1, 2): [1]}
