"""A reading's place at the gate for heavy jobs. What a file will make shows only as it is read."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace

import psutil

from gd_core.data.limits import Limits
from gd_ui.resources import heavy_jobs, memory
from gd_ui.resources.visit import ServerFull

LABEL = "Reading the table…"
HEAVY_FILE = 100_000  # bytes; a long file takes time, whatever it makes
HEAVY_STEP, HEAVY_TOTAL = 15, 80  # MB; a reading that stays under both waits for nobody
ALWAYS_ALLOWED = 12  # MB in all, so that a small table is read even on a full server
UNCHECKED = 2  # MB; a look at the memory takes longer than a smaller step
SPARE_MEGABYTES = 10  # for those steps, and for what no step counts
TOO_LARGE = (
    "Reading this table takes more memory than this server can spare. Delete the rows and columns "
    "that you do not need, or run the lab yourself."
)


class ReadingTurn(ExitStack):
    """Give the reader `limits`, and this as its `progress`. It lasts to the block's end."""

    def __init__(self, limits: Limits, file_bytes: int) -> None:
        super().__init__()
        self.limits = replace(limits, make_room=self._make_room)
        self._report: Callable[[float], None] | None = None
        self._is_long = file_bytes > HEAVY_FILE
        self._held_before = _held()
        self._total, self._next_check, self._share = 0.0, float(ALWAYS_ALLOWED), 0.0

    def __call__(self, share: float) -> None:
        self._share = max(share, self._share)
        if self._report:
            self._report(self._share)

    def _make_room(self, megabytes: float) -> None:
        self._total, needed = self._total + megabytes, megabytes + SPARE_MEGABYTES
        if self._total <= self._next_check:
            return
        self._next_check = self._total + UNCHECKED
        if is_tight := not heavy_jobs.GATE.has_room_beside_the_jobs(needed):
            memory.give_back()
        is_heavy = self._is_long or megabytes > HEAVY_STEP or self._total > HEAVY_TOTAL
        try:
            if self._report:
                heavy_jobs.GATE.next_step(needed)
            elif is_heavy or is_tight:
                self._report = self.enter_context(heavy_jobs.progress(LABEL, True, needed))
                self.callback(self._tidy)  # before the next job looks for room
        except ServerFull:
            if _held() - self._held_before + needed > memory.budget() / 2:  # waiting will not help
                raise ServerFull(TOO_LARGE) from None
            raise

    def _tidy(self) -> None:
        if self._total > HEAVY_TOTAL:  # or it would take longer than the reading
            memory.give_back()


def _held() -> float:
    return psutil.Process().memory_info().rss / 2**20
