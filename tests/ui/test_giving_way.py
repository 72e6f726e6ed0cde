"""What one visitor can do to the rest: rooms and places run out, and a door closes."""

import time
from types import SimpleNamespace

import pytest

from gd_ui import streamlit_internals
from gd_ui.classroom import phones, rooms
from gd_ui.classroom import room as one_room
from gd_ui.classroom.phones import MOST_PHONES
from gd_ui.classroom.room import MOST_ANSWERS, Refused, Room
from gd_ui.classroom.rooms import MOST_ROOMS, Rooms
from tests.apps import open_app, words
from tests.ui.test_rooms import press, vote, wall


@pytest.fixture
def wait(monkeypatch):
    passed = []
    clock = SimpleNamespace(monotonic=lambda: time.monotonic() + sum(passed))
    for module in (phones, one_room, rooms):
        monkeypatch.setattr(module, "time", clock)
    return passed.append


def in_class(room):
    room.ask("scene", {"options": 2})
    vote(room, [0])
    return room


def test_empty_rooms_keep_nobody_out_and_cost_no_class_its_room():
    held = Rooms()
    hers = in_class(held.open())
    taken = [held.open() for _ in range(3 * MOST_ROOMS)]
    assert held.by_code(hers.code) is hers
    assert [room for room in taken if not room.is_over] == taken[1 - MOST_ROOMS :]


def test_an_abandoned_room_gives_way_but_not_one_whose_tab_is_open(wait, monkeypatch):
    monkeypatch.setattr(streamlit_internals, "has_disconnected", lambda who: who != "her tab")
    held = Rooms()
    hers, fuller, emptier, *others = (in_class(held.open()) for _ in range(MOST_ROOMS))
    vote(fuller, [1, 1])
    for room in (hers, *others):
        room.walls.add("her tab")
    with pytest.raises(Refused, match="all in use"):
        held.open()
    wait(1_800)  # she talks on another page, and every phone is locked
    for left in (emptier, fuller):
        assert not left.is_over
        in_class(held.open())
        assert left.gave_way
    with pytest.raises(Refused, match="all in use"):
        held.open()


def test_one_address_cannot_keep_every_room_by_making_them_look_live():
    held = Rooms()
    for _ in range(MOST_ROOMS):
        in_class(held.open("script"))
    hers = held.open("hall")  # no phone has come yet
    with pytest.raises(Refused, match="all in use"):
        held.open("script")
    for _ in range(24):
        in_class(held.open("hall"))
    assert not in_class(hers).is_over
    with pytest.raises(Refused, match="all in use"):
        held.open("a third")


def test_a_room_is_found_by_its_key_alone_and_ends_by_itself(wait):
    room = (held := Rooms()).open()
    assert [*map(held.by_key, (room.key, room.code, "é"))] == [room, None, None]
    wait(one_room.UNATTENDED + 1)
    with pytest.raises(Refused, match="is over"):
        held.by_code(room.code)


def test_a_flood_of_joins_takes_no_students_place_and_leaves_the_count(wait):
    room = Room()
    asked = room.ask("scene", {"options": 2})
    room.join("locked")
    wait(2)
    room.seen_from("locked")
    wait(300)
    for _ in range(MOST_PHONES + 50):
        room.join()
    assert room.answer("late", asked.number, 1)["answer"] == 1
    assert len(room.phones) == MOST_PHONES
    wait(phones.SILENT + 1)
    assert room.present(asked) == {"locked", "late"}


def test_in_a_full_room_only_a_silent_phone_gives_way_and_its_answer_stays(wait):
    room, names = Room(), [str(number) for number in range(MOST_PHONES)]
    asked = room.ask("scene", {"options": 2})
    for name in names * 2:
        room.join(name)
    wait(2)
    for name in names:
        room.answer(name, asked.number, 1)
    with pytest.raises(Refused, match="full"):
        room.join("late")
    wait(phones.SILENT + 1)
    room.answer("late", asked.number, 0)
    assert ("0" in room.phones, len(asked.answers)) == (False, MOST_PHONES + 1)
    room.is_door_closed = True
    assert room.seen_from("0")["answer"] == 1
    with pytest.raises(Refused, match="closed the door"):
        room.answer("stranger", asked.number, 0)


def test_a_phones_requests_and_a_rounds_answers_are_bounded():
    room = Room()
    asked = room.ask("scene", {"options": 2})
    with pytest.raises(Refused, match="Too many"):
        [room.seen_from("restless") for _ in range(500)]
    asked.answers |= dict.fromkeys(map(str, range(MOST_ANSWERS)), 0)
    assert room.answer("7", asked.number, 1)["answer"] == 1
    with pytest.raises(Refused, match="takes no more"):
        room.answer("another", asked.number, 1)


def test_she_is_told_that_her_room_gave_way_and_keeps_its_counts():
    app, room = wall(5)
    vote(room, [2])
    room.gave_way = room.is_ended = True
    assert "yours gave way to another. Its counts can still be downloaded" in words(app.run())
    assert b"Hundreds of millions" in app.session_state["counts"]


def test_a_second_tab_on_the_room_loses_no_answer():
    app, room = wall(5)
    (phone,) = vote(room, [2])
    other = open_app("lessons", present=1, scene=5)
    other.session_state["room"] = room
    assert "1 of 1 phone answered" in words(other.run())
    other.session_state["workspace"].change(scene=20)
    other.run()
    assert "rates" in room.seen_from(phone)["question"]
    assert "Hundreds of millions 1" in words(press(app, "next"))
    assert room.seen_from(phone)["answer"] == 2
