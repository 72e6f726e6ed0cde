"""First come, first served. Threads share one interpreter, so side by side all finish last."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, field


@dataclass(frozen=True)
class _Turn:
    began: "Future[float]" = field(default_factory=Future)
    ended: threading.Event = field(default_factory=threading.Event)


class Scheduler:
    def __init__(self, patience: float) -> None:
        """A turn that takes more than `patience` seconds no longer holds the next one up."""
        self._patience = patience
        self._joining = threading.Lock()
        self._last: _Turn | None = None
        self._own = threading.local()

    @contextmanager
    def turn(self) -> Iterator[None]:
        self._wait()
        try:
            yield
        finally:
            self.leave()

    def give_way(self) -> None:
        """For a long job, between its steps: whoever is waiting goes first."""
        self.leave()
        self._wait()

    def leave(self) -> None:
        if turn := getattr(self._own, "turn", None):
            turn.ended.set()

    def _wait(self) -> None:
        self.leave()
        self._own.turn = turn = _Turn()
        with self._joining:
            ahead, self._last = self._last, turn
        if ahead:
            ahead.ended.wait(ahead.began.result() + self._patience - time.monotonic())
        turn.began.set_result(time.monotonic())


SCHEDULER = Scheduler(patience=0.15)  # every rerun takes a turn
