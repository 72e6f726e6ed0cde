"""The one gate for heavy jobs, which keeps the server within its budget of memory.

Jobs of one kind take turns. Other kinds go side by side while there is memory for them all, so
that an upload need not wait for somebody's long run.
"""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from gd_ui.resources.visit import ServerFull

FULL = (
    "The server's memory is too full for this just now. Try again later, or with a smaller table."
)


@dataclass(eq=False)
class _Job:
    kind: str
    megabytes: float
    while_waiting: Callable[[], object]
    is_running: bool = False


class Gate:
    def __init__(
        self, has_room_for: Callable[[float], bool], make_room: Callable[[], None]
    ) -> None:
        self._has_room_for, self._make_room = has_room_for, make_room
        self._jobs: list[_Job] = []  # in the order of arrival
        self._changed = threading.Condition()
        self._own = threading.local()

    @contextmanager
    def admitted(
        self, kind: str, megabytes: float, while_waiting: Callable[[], object] = lambda: None
    ) -> Iterator[None]:
        """Raises ServerFull if the job would not fit even alone."""
        if outer := getattr(self._own, "job", None):
            # Part of a job that is running. If it waited, two jobs could wait for each other.
            self.require_room(megabytes)
            outer.megabytes = held = max(outer.megabytes, megabytes)
            try:
                yield
            finally:  # the part may have had steps of its own
                outer.megabytes, outer.is_running = held, True
            return
        self._own.job = job = _Job(kind, megabytes, while_waiting)
        with self._changed:
            self._jobs.append(job)
        try:
            self.next_step(megabytes)
            yield
        finally:
            self._own.job = None
            with self._changed:
                self._jobs.remove(job)
                self._changed.notify_all()

    def next_step(self, megabytes: float) -> None:
        """This thread's job may now take this much more, so it waits for room as a new one would.

        It does not count as running meanwhile, so two jobs cannot wait for each other.
        """
        job = self._own.job
        while not self._starts_soon(job, megabytes):
            job.while_waiting()

    def has_room_beside_the_jobs(self, megabytes: float) -> bool:
        with self._changed:
            own = getattr(self._own, "job", None)
            others = (one for one in self._jobs if one.is_running and one is not own)
            return self._has_room_for(megabytes + sum(one.megabytes for one in others))

    def require_room(self, megabytes: float) -> None:
        if not self._has_room_for(megabytes):
            self._make_room()
        if not self._has_room_for(megabytes):
            raise ServerFull(FULL)

    def _starts_soon(self, job: _Job, megabytes: float) -> bool:
        with self._changed:
            job.megabytes, job.is_running = megabytes, False
            job.is_running = self._changed.wait_for(lambda: self._may_start(job), 0.3)
        return job.is_running

    def _may_start(self, job: _Job) -> bool:
        ahead = self._jobs[: self._jobs.index(job)]
        if any(other.kind == job.kind for other in ahead):
            return False
        # Room is also kept for the first of each kind ahead, so that a large job gets its turn.
        others = {*{one.kind: one for one in reversed(ahead)}.values()}
        others |= {one for one in self._jobs if one.is_running}
        if others:
            return self._has_room_for(job.megabytes + sum(one.megabytes for one in others))
        self.require_room(job.megabytes)
        return True
