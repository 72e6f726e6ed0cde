"""First come, first served. Threads share one interpreter, so side by side all finish last."""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import contextmanager


class Line:
    def __init__(self, head_start: float) -> None:
        """Whoever takes more than `head_start` seconds no longer holds the next one up."""
        self._head_start = head_start
        self._joining = threading.Lock()
        self._last: tuple[Future[float], threading.Event] | None = None

    @contextmanager
    def turn(self) -> Iterator[None]:
        began, done = Future[float](), threading.Event()
        with self._joining:
            ahead, self._last = self._last, (began, done)
        if ahead:
            their_start, their_end = ahead
            their_end.wait(their_start.result() + self._head_start - time.monotonic())
        began.set_result(time.monotonic())
        try:
            yield
        finally:
            done.set()
