"""A room: the question on the wall, the phones that have joined, and their answers."""

import secrets
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from gd_ui.classroom.phones import MOST_PHONES, Phones

MOST_ROUNDS = 60
MOST_ANSWERS = 2 * MOST_PHONES  # in a round: a phone that gives way leaves its answer
UNATTENDED, LONGEST = 3_600, 6 * 3_600  # seconds without its wall, and in all, until a room ends
# No vowels, so no words, and nothing that looks like another sign. That makes 27⁹ codes.
ALPHABET, CODE_LENGTH = "BCDFGHJKMNPQRSTVWXZ23456789", 9
Answer = int | tuple[float, float]  # a choice's place, or a line's two heights
Result = Callable[[Answer | None], dict[str, str]]  # says how an answer did


def _new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(CODE_LENGTH))


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(eq=False)
class Round:
    """One asking of a question."""

    number: int
    question: dict[str, Any]  # all that phones are told of it; "options" counts its choices
    answers: dict[str, Answer] = field(default_factory=dict)  # by phone
    is_closed: bool = False
    was_revealed: bool = False
    is_taken_back: bool = False  # its answers wait until the question is asked again
    result: Result | None = None  # while it is revealed

    def checked(self, sent: object) -> Answer:
        match sent, self.question.get("options"):
            case bool(), _:
                pass
            case int(place), int(count) if 0 <= place < count:
                return place
            case [int() | float() as a, int() | float() as b], None if 0 <= a <= 1 and 0 <= b <= 1:
                return round(float(a), 3), round(float(b), 3)
        raise Refused(400, "That is no answer to this question.")


@dataclass(eq=False)
class Room:
    code: str = field(default_factory=_new_code)
    key: str = field(default_factory=lambda: secrets.token_urlsafe(24), repr=False)  # the wall's
    lesson: Any = None  # so that a wall which was reloaded gets it back
    rounds: dict[Hashable, list[Round]] = field(default_factory=dict)  # by scene
    phones: Phones = field(default_factory=Phones)
    address: str = ""  # of the lab, if she has chosen one for the phones
    opener: str | None = None  # the network address that opened it
    walls: set[str] = field(default_factory=set)  # the sessions that hold it
    connected: float = float("-inf")  # when one of those was last seen to have its tab open
    opened: float = field(default_factory=time.monotonic)
    attended: float = field(default_factory=time.monotonic)
    is_door_closed: bool = False
    is_ended: bool = False
    gave_way: bool = False
    _now: Round | None = None
    _lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def is_over(self) -> bool:
        now = time.monotonic()
        return self.is_ended or now > min(self.attended + UNATTENDED, self.opened + LONGEST)

    @property
    def answer_count(self) -> int:
        return sum(len(one.answers) for one in self._every_round())

    def present(self, asked: Round | None = None) -> set[str]:
        """The phones that were heard lately, and those that answered this round."""
        with self._lock:
            return self.phones.present().union(asked.answers if asked else ())

    def is_asking(self, asked: Round) -> bool:
        return self._now is asked

    def rounds_so_far(self, scene: Hashable) -> list[Round]:
        return [one for one in self.rounds.get(scene, []) if not one.is_taken_back]

    def waiting_round(self, scene: Hashable) -> Round | None:
        """The one that asking again would go on with."""
        return next((one for one in self.rounds.get(scene, []) if one.is_taken_back), None)

    def ask(self, scene: Hashable, question: dict[str, Any], again: bool = False) -> Round:
        """Moves the phones to this scene's present round, or with `again` to its next."""
        with self._lock:
            self.attended, rounds = time.monotonic(), self.rounds.get(scene, [])
            if again and (waiting := self.waiting_round(scene)):
                waiting.is_taken_back = False
            elif not rounds or (again and rounds[-1].answers):
                if sum(bool(one.answers) for one in self._every_round()) >= MOST_ROUNDS:
                    raise Refused(
                        503, f"A room holds {MOST_ROUNDS} rounds. End it, and open another."
                    )
                rounds = [*rounds, Round(secrets.randbits(40), question)]
            used = {other: each for other, each in self.rounds.items() if each[0].answers}
            self.rounds = used | {scene: rounds}
            self._now = self.rounds_so_far(scene)[-1]
            return self._now

    def take_back(self, scene: Hashable, asked: Round) -> Round:
        """Undoes the asking again that began this round. Returns the round before it."""
        with self._lock:
            asked.is_taken_back = True
            self._now = self.rounds_so_far(scene)[-1]
            return self._now

    def close(self, asked: Round) -> list[Answer]:
        with self._lock:
            asked.is_closed = True
            return list(asked.answers.values())

    def reopen(self, asked: Round) -> None:
        with self._lock:
            asked.is_closed = asked.was_revealed

    def reveal(self, asked: Round, result: Result | None) -> None:
        """None hides the result again, and reopens a round that has no answers."""
        with self._lock:
            asked.result = result if asked.is_closed else None
            asked.was_revealed |= asked.result is not None
            if not (result or asked.answers):
                asked.is_closed = False

    def attend(self) -> None:
        self.attended = time.monotonic()

    def pause(self) -> None:
        with self._lock:
            self.attended, self._now = time.monotonic(), None

    def join(self, phone: str = "") -> str:
        """Joining again under the same name changes nothing. With no name, it is a new phone."""
        with self._lock:
            self._admit(phone := phone or secrets.token_urlsafe(12))
            return phone

    def seen_from(self, phone: str, known: object = None) -> dict[str, Any]:
        """The question is left out if its round is the `known` one."""
        with self._lock:
            self._count_request(phone)
            return self._state(phone, known)

    def answer(self, phone: str, number: object, sent: object) -> dict[str, Any]:
        with self._lock:
            self._count_request(phone)
            if not self._now or self._now.number != number or self._now.is_closed:
                raise Refused(409, "That question is closed.")
            if len(self._now.answers) >= MOST_ANSWERS and phone not in self._now.answers:
                raise Refused(
                    503, f"This question has {MOST_ANSWERS:,} answers, and takes no more."
                )
            self._now.answers[phone] = self._now.checked(sent)
            return self._state(phone, number)

    def _state(self, phone: str, known: object) -> dict[str, Any]:
        if not (now := self._now):
            return {"round": None}
        own = now.answers.get(phone)
        state = {"round": now.number, "isClosed": now.is_closed, "answer": own}
        told = {} if known == now.number else {"question": now.question}
        return state | told | {"result": now.result and now.result(own)}

    def _every_round(self) -> list[Round]:
        return [one for each in self.rounds.values() for one in each]

    def _admit(self, phone: str) -> None:
        """One that gave way comes back by asking, and finds its answers."""
        if phone in self.phones:
            return
        if self.is_door_closed and not any(phone in one.answers for one in self._every_round()):
            raise Refused(403, "The lecturer has closed the door. Ask for it to be opened.")
        if not self.phones.seat(phone):
            raise Refused(503, f"This room is full: it takes {MOST_PHONES:,} phones.")

    def _count_request(self, phone: str) -> None:
        self._admit(phone)
        if not self.phones.hear(phone):
            raise Refused(429, "Too many taps. Wait a moment.")
