"""What the wall shows of a room: how many have answered, then the bars, then the picture."""

from collections import Counter
from dataclasses import dataclass
from html import escape
from string import ascii_uppercase

import streamlit as st

from gd_core.phrases import counted
from gd_ui.classroom.hosting import join_address, spaced
from gd_ui.classroom.polls import Poll, poll_for
from gd_ui.classroom.room import Refused, Room, Round
from gd_ui.layout import text
from gd_ui.lessons.own_lesson import own_scenes
from gd_ui.lessons.scene import Scene
from gd_ui.session import state
from gd_view.picture import Picture

ROUNDS_SHOWN = 2


@dataclass(frozen=True)
class Wall:
    room: Room
    poll: Poll
    asked: Round
    picture: Picture | None  # of the class's answers, once they are revealed

    @property
    def has_bars(self) -> bool:
        return not self.poll.scene.ask and self.asked.is_closed and bool(self.asked.answers)

    @property
    def bars_come_next(self) -> bool:
        return not (self.poll.scene.ask or self.asked.is_closed) and bool(self.asked.answers)

    @property
    def can_reopen(self) -> bool:
        return self.asked.is_closed and not self.asked.was_revealed

    def ask_again(self) -> None:
        try:
            self.room.ask(self.poll.scene, self.asked.question, again=True)
        except Refused as refusal:
            state.notify(str(refusal))
        else:
            state.change(reveal=False)


def wall_for(room: Room, scene: Scene, is_revealed: bool) -> Wall:
    """Also moves the phones to this scene, and tells them the result once it is revealed."""
    visit, picture = state.visit(), None
    poll = visit.remember("poll", scene, lambda: poll_for(scene))
    room.lesson, asked = list(own_scenes()), room.ask(scene, poll.for_phones())
    if is_revealed:
        answers = room.close(asked)
        results, picture = visit.remember(
            "answers",
            (asked.number, len(answers)),
            lambda: (poll.results(answers), poll.picture(answers) if answers else None),
        )
    room.reveal(asked, results if is_revealed else None)
    return Wall(room, poll, asked, picture)


@st.fragment(run_every=1)
def show_count(wall: Wall) -> None:
    room = wall.room
    if room.is_over:
        st.rerun()
    room.attend()
    address = join_address()[0].partition("://")[2]
    told = f"{len(wall.asked.answers):,} of {counted(len(room.phones), 'phone')} answered."
    text.say(told, "count")
    text.aside(f"Join at {address} with {spaced(room.code)}")


def show_bars(wall: Wall, is_revealed: bool) -> None:
    """The right answer is marked only once it is revealed."""
    scene, rows = wall.poll.scene, []
    rounds = list(enumerate(wall.room.rounds[scene], 1))[-ROUNDS_SHOWN:]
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
