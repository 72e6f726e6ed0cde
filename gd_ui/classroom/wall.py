"""What the wall shows of a room: how many have answered, then the bars, then the picture."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from string import ascii_uppercase

import streamlit as st

from gd_core.phrases import counted
from gd_ui.classroom.invitation import spaced, to_type
from gd_ui.classroom.polls import Poll, poll_for
from gd_ui.classroom.room import Refused, Room, Round
from gd_ui.classroom.way_in import served_root, way_in
from gd_ui.layout import text
from gd_ui.lessons.own_lesson import own_scenes
from gd_ui.lessons.scene import Slot
from gd_ui.session import state
from gd_view.picture import Picture

ROUNDS_SHOWN = 2


@dataclass(frozen=True)
class Wall:
    room: Room
    slot: Slot
    poll: Poll
    asked: Round
    picture: Picture | None  # of the class's answers, once they are revealed

    @property
    def answered(self) -> list[Round]:
        return [one for one in self.room.rounds_so_far(self.slot) if one.answers]

    @property
    def has_bars(self) -> bool:
        return not self.poll.scene.ask and self.asked.is_closed and bool(self.answered)

    @property
    def is_voting(self) -> bool:
        return not (self.poll.scene.ask or self.asked.is_closed)

    @property
    def bars_come_next(self) -> bool:
        return self.is_voting and bool(self.asked.answers)

    @property
    def can_step_back(self) -> bool:
        """Within this question: from its bars to the open round, and on to the round before."""
        if self.asked.is_closed:
            return not self.asked.was_revealed
        return self.asked is not self.room.rounds.get(self.slot, [self.asked])[0]

    def step_back(self) -> None:
        if self.asked.is_closed:
            self.room.reopen(self.asked)
        else:
            before = self.room.take_back(self.slot, self.asked)
            state.change(reveal=before.result is not None)


def ask_again(room: Room, slot: Slot) -> None:
    """Begins another round, if this question has been closed."""
    rounds = room.rounds_so_far(slot)
    try:
        if rounds and rounds[-1].is_closed:
            room.ask(slot, rounds[-1].question, again=True)
    except Refused as refusal:
        state.notify(str(refusal))
    else:
        state.change(reveal=False)


def wall_for(room: Room, slot: Slot, is_revealed: bool) -> Wall:
    """Also moves the phones to this scene, and tells them the result once it is revealed."""
    visit, picture = state.visit(), None
    poll = visit.remember("poll", slot.scene, lambda: poll_for(slot.scene))
    room.lesson, asked = list(own_scenes()), room.ask(slot, poll.for_phones())
    if is_revealed:
        answers = room.close(asked)
        results, picture = visit.remember(
            "answers",
            (asked.number, len(answers)),
            lambda: (poll.results(answers), poll.picture(answers) if answers else None),
        )
    room.reveal(asked, results if is_revealed else None)
    return Wall(room, slot, poll, asked, picture)


@st.fragment(run_every=1)
def show_count(wall: Wall) -> None:
    room = wall.room
    if room.is_over:
        st.rerun()
    room.attend()
    if not room.is_asking(wall.asked):
        text.say("The phones follow another tab.", "count")
        if st.button("Bring them here", "bring_phones"):
            st.rerun()
        return
    answers, phones = len(wall.asked.answers), len(room.present(wall.asked))
    text.say(f"{answers:,} of {counted(phones, 'phone')} answered.", "count")
    if room.is_door_closed:
        text.aside("The door is closed.")
    elif (way := way_in(served_root())).fault:
        text.aside("There is no address for phones yet.")
    else:
        st.html(
            f'<p class="gd-join">Join at {escape(to_type(way))} with <b>{spaced(room.code)}</b></p>'
        )


def show_waiting_round(wall: Wall) -> None:
    if (waiting := wall.room.waiting_round(wall.slot)) and waiting.answers:
        number, count = len(wall.answered) + 1, counted(len(waiting.answers), "answer")
        text.aside(f"Round {number} has {count}. “Ask again” goes on with it.")


def show_bars(wall: Wall, is_revealed: bool) -> None:
    """The right answer is marked only once it is revealed."""
    scene, rows = wall.poll.scene, []
    rounds = list(enumerate(wall.answered, 1))[-ROUNDS_SHOWN:]
    counts = {number: Counter(asked.answers.values()) for number, asked in rounds}
    most = max([1, *(count for own in counts.values() for count in own.values())])
    for place, choice in enumerate(scene.choices):
        is_right = is_revealed and choice == scene.answer
        name = escape(f"{ascii_uppercase[place]}. {choice}{' ✓' if is_right else ''}")
        bars = "".join(
            f'<div><i style="width: {62 * own[place] / most:.1f}%"></i>'
            f"{own[place]:,}{f' in round {number}' if len(counts) > 1 else ''}</div>"
            for number, own in counts.items()
        )
        rows.append(f"<li{' class=gd-right' if is_right else ''}>{name}{bars}</li>")
    st.html(f'<ul class="gd-bars">{"".join(rows)}</ul>')
