"""What a student has done in each lesson."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

import streamlit as st

from gd_ui.lessons.scene import Slot
from gd_ui.resources import shared_results
from gd_ui.session import state

T = TypeVar("T")


@dataclass
class Work:
    tries: list[dict[str, Any]] = field(default_factory=list)  # of a goal: the settings she chose
    reached: list[int] = field(default_factory=list)  # for each goal or bug so far, at which try
    typed: dict[str, str] = field(default_factory=dict)  # a table's cells, or a loop's lines
    was_revealed: bool = False
    round: int = 0  # how often she has started again

    @property
    def is_begun(self) -> bool:
        return bool(self.tries or any(self.typed.values()))

    def start_again(self) -> None:
        self.tries, self.reached, self.typed, self.round = [], [], {}, self.round + 1


class Task(Protocol):
    """One kind of thing to do, for one scene."""

    @property
    def slot(self) -> Slot: ...

    @property
    def is_done(self) -> bool: ...

    def ask(self) -> None:
        """Draws, among the lesson's words, what to do and how she is doing."""

    def show_board(self) -> None:
        """Draws what she works on."""

    def look_back(self) -> None:
        """Draws, after the reveal, what she did."""


def work_on(slot: Slot) -> Work:
    every: dict[Slot, Work] = st.session_state.setdefault("work", {})
    return every.setdefault(slot, Work())


def remembered(name: str, slot: Slot, hers: Hashable, build: Callable[[], T]) -> T:
    """Until she has done something, all who take one of the lab's own lessons share one result."""
    if hers or slot.lesson:
        return state.visit().remember(name, (slot.scene, hers), build)
    return shared_results.get((name, slot.scene), build)
