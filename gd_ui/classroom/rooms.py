"""A server's rooms, and which of them gives way when all are taken."""

import secrets
import threading
import time
from collections import Counter

from gd_ui import streamlit_internals
from gd_ui.classroom.room import Refused, Room

MOST_ROOMS = 50
AWAY, LONG_AWAY = 120, 600  # seconds without a wall's tab


class Rooms:
    def __init__(self) -> None:
        self._open: dict[str, Room] = {}
        self._lock = threading.Lock()

    def open(self, opener: str | None = None) -> Room:
        """`opener` is the network address that asks, if it is known."""
        self.sweep()
        with self._lock:
            if len(self._open) >= MOST_ROOMS:
                spare = self._open.pop(self._spare_for(opener).code)
                spare.gave_way = spare.is_ended = True
            room = Room(opener=opener)
            self._open[room.code] = room
            return room

    def _spare_for(self, opener: str | None) -> Room:
        """Of those that may give way, the one with least to lose."""
        rooms = list(self._open.values())
        ((holder, count),) = Counter(room.opener for room in rooms).most_common(1)
        greedy = {holder} if count > MOST_ROOMS / 2 else set()

        def may_give_way(room: Room) -> bool:
            """A script can make a room look live, so no address keeps most of them from others."""
            if room.opener == opener or not greedy & {opener, room.opener}:
                return not _is_live(room)
            return room.opener in greedy or _away(room) > LONG_AWAY

        def loss(room: Room) -> tuple[float, ...]:
            """One that waits for its first phone outlasts all of a greedy address's."""
            is_new = time.monotonic() < room.opened + LONG_AWAY and _away(room) < AWAY
            is_spared = bool(greedy) and room.opener not in greedy and is_new
            seen = max(room.attended, room.connected)
            return is_spared, _is_live(room), room.answer_count, seen, room.attended

        if not (spare := list(filter(may_give_way, rooms))):
            raise Refused(503, f"This server's {MOST_ROOMS} rooms are all in use. Try again later.")
        return min(spare, key=loss)

    def sweep(self) -> None:
        """Forgets the rooms that are over, and notes which still have a wall's tab open."""
        with self._lock:
            self._open = {code: one for code, one in self._open.items() if not one.is_over}
            now = time.monotonic()
            for room in self._open.values():
                if not all(map(streamlit_internals.has_disconnected, list(room.walls))):
                    room.connected = now

    def by_code(self, code: str) -> Room:
        room = self._open.get(code.upper().replace("-", "").replace(" ", ""))
        if room is None or room.is_over:
            raise Refused(404, "This room is over, or the code is wrong.")
        return room

    def by_key(self, key: object) -> Room | None:
        given = str(key).encode(errors="replace")
        rooms = (one for one in list(self._open.values()) if not one.is_over)
        return next((one for one in rooms if secrets.compare_digest(one.key.encode(), given)), None)


def _away(room: Room) -> float:
    return time.monotonic() - max(room.attended, room.connected)


def _is_live(room: Room) -> bool:
    """A class may lock its phones while she talks, or wait while her laptop wakes."""
    if room.present():
        return _away(room) < LONG_AWAY
    return _away(room) < AWAY and room.answer_count > 0


ROOMS = Rooms()
