"""Work that can take a while: bounded, with progress, and one job at a time on a server."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from gd_core import Problem, Run
from gd_core.running.execute import Allowance, execute
from gd_core.running.plan import Plan
from gd_ui.resources import absent_visitors, memory, shared_results
from gd_ui.resources.scheduler import Scheduler
from gd_ui.resources.visit import ServerFull

UNASKED_SECONDS = 2.0  # for a run whose length the lab chose
MOST_SECONDS = 10.0  # for any run

SCHEDULER = Scheduler(patience=0.15)  # every rerun takes a turn
_memory_in_use = threading.RLock()  # the room that one heavy job has found is not another's


@contextmanager
def progress(
    label: str, heavy: bool = True, megabytes: float = 50
) -> Iterator[Callable[[float], None]]:
    """A progress bar that appears only if the job is slow.

    Streamlit can end a script only when it draws, so this is also what stops an abandoned job.
    """
    if not heavy:
        yield lambda share: None
        return
    bar = st.empty()
    drawn_at = time.monotonic()

    def report(share: float) -> None:
        nonlocal drawn_at
        SCHEDULER.give_way()
        if time.monotonic() - drawn_at > 0.25:
            bar.progress(min(max(float(share), 0.0), 1.0), label)
            drawn_at = time.monotonic()

    SCHEDULER.leave()
    while not _memory_in_use.acquire(timeout=0.3):
        bar.progress(0.0, "Waiting for another visitor's long job…")
    try:
        _make_room(megabytes)
        yield report
    finally:
        _memory_in_use.release()
    bar.empty()


def _make_room(megabytes: float) -> None:
    if not memory.has_room_for(megabytes):
        shared_results.forget()
        absent_visitors.drop_results_of_the_absent()
    if not memory.has_room_for(megabytes):
        raise ServerFull(
            "The server's memory is too full for this just now. Try again in a few minutes, or "
            "with a smaller table."
        )


def run_within_bounds(plan: Plan, problem: Problem, share: float = 1.0) -> Run:
    """Each run of a race gets a `share` of what one run may cost."""
    # Without the closed form, a class on slow data would queue for seconds at each move of α.
    allowance = Allowance(UNASKED_SECONDS * share, MOST_SECONDS * share, loop_up_to=2_000)
    return execute(plan, problem, allowance, lambda is_heavy: progress("Descending…", is_heavy))
