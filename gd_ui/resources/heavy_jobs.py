"""Work that can take a while: bounded, with progress, and through the server's gate."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import streamlit as st

from gd_core import DataError, Problem, Run
from gd_core.running.execute import Allowance, execute
from gd_core.running.plan import Plan
from gd_ui.resources import absent_visitors, memory, shared_results
from gd_ui.resources.gate import Gate
from gd_ui.resources.scheduler import SCHEDULER
from gd_ui.resources.visit import ServerFull

T = TypeVar("T")
UNASKED_SECONDS = 2.0  # for a run whose length the lab chose
MOST_SECONDS = 10.0  # for any run
LIGHT_MEGABYTES = 5  # a download that needs no more is made at once


def _make_room() -> None:
    shared_results.forget()
    absent_visitors.drop_results_of_the_absent()


GATE = Gate(memory.has_room_for, _make_room)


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
    waiting = "Waiting for another visitor's long job…"
    try:
        with GATE.admitted(label, megabytes, lambda: bar.progress(0.0, waiting)):
            yield report
    except DataError:
        bar.empty()
        raise
    bar.empty()


def through_the_gate(make: Callable[[], T], megabytes: float) -> T:
    """For a download, which has no page to draw its progress on."""
    if megabytes <= LIGHT_MEGABYTES:
        return make()
    with GATE.admitted("Making a file", megabytes):
        return make()


def why_no_room(megabytes: float) -> str | None:
    """For a download. Half the budget is the most that a server can ever spare."""
    if megabytes > memory.budget() / 2:
        return (
            f"Making this file takes about {megabytes:,.0f} MB, and this server allows "
            f"{memory.budget() / 2:,.0f}. Choose fewer features, or run the lab yourself."
        )
    try:
        if megabytes > LIGHT_MEGABYTES:
            GATE.require_room(megabytes)
    except ServerFull as error:
        return str(error)
    return None


def run_within_bounds(
    plan: Plan, problem: Problem, share: float = 1.0, most_seconds: float = MOST_SECONDS
) -> Run:
    """Each run of a race gets a `share` of what one run may cost."""
    # Without the closed form, a class on slow data would queue for seconds at each move of α.
    allowance = Allowance(UNASKED_SECONDS * share, most_seconds * share, loop_up_to=2_000)
    return execute(plan, problem, allowance, lambda is_heavy: progress("Descending…", is_heavy))
