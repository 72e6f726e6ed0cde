"""Work that can take a while: bounded, with progress, and one job at a time on a server."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import streamlit as st

import gd_core as gd
from gd_core.descent import planned_iterations
from gd_core.foresight import can_foresee, foresee
from gd_core.methods import Method
from gd_core.run import Ending
from gd_core.start import starting_point
from gd_ui import leaving, memory
from gd_ui.settings import Settings
from gd_ui.state import ServerFull

UNASKED_SECONDS = 2.0  # for a run whose length the lab chose
MOST_SECONDS = 10.0  # for any run
_HEAVY_SECONDS = 0.3
_LOOP_UP_TO = 2_000  # iterations

# Heavy jobs queue, so that however many are asked for, light pages keep getting their turn.
_turn = threading.RLock()
_light_threads: set[int] = set()


@contextmanager
def light_work() -> Iterator[None]:
    """While anyone is in here, a heavy job pauses now and then to let them through."""
    _light_threads.add(threading.get_ident())
    try:
        yield
    finally:
        _light_threads.discard(threading.get_ident())


@contextmanager
def progress(
    label: str, heavy: bool = True, megabytes: float = 50
) -> Iterator[Callable[[float], None]]:
    """A progress bar that appears only if the job is slow.

    Streamlit can end a script only when it draws, so this is also what stops an abandoned job.
    """
    bar = st.empty()
    drawn_at = time.monotonic()

    def report(share: float) -> None:
        nonlocal drawn_at
        if heavy and _light_threads:
            time.sleep(0.03)
        if time.monotonic() - drawn_at > 0.25:
            bar.progress(min(max(float(share), 0.0), 1.0), label)
            drawn_at = time.monotonic()

    if heavy:
        _light_threads.discard(threading.get_ident())
    while heavy and not _turn.acquire(timeout=0.3):
        bar.progress(0.0, "Waiting for another visitor's long job…")
    try:
        if heavy:
            _make_room(megabytes)
        yield report
    finally:
        if heavy:
            _turn.release()
    bar.empty()


def _make_room(megabytes: float) -> None:
    if not memory.has_room_for(megabytes):
        leaving.drop_results_of_the_absent()
    if not memory.has_room_for(megabytes):
        raise ServerFull(
            "The server's memory is too full for this just now. Try again in a few minutes, or "
            "with a smaller table."
        )


@dataclass(frozen=True)
class Outcome:
    run: gd.Run
    cut_short: bool  # by the bound on work, before the iterations asked for

    @property
    def caveat(self) -> str:
        text = f"Cut short at {self.run.iterations:,} iterations, the most that one run may cost."
        return text if self.cut_short else ""


def bounded_run(
    problem: gd.Problem, settings: Settings, alpha: float, share: float = 1.0
) -> Outcome:
    """The run that the settings describe. Each run of a race gets a `share` of the bound."""
    method = method_of(settings)
    start = starting_point(problem, settings.start, settings.seed)
    wanted = settings.max_iter
    if wanted is None:
        wanted = planned_iterations(
            problem, method, alpha, start, settings.stop, settings.tol, UNASKED_SECONDS * share
        )
    allowed = min(wanted, method.affordable(problem, MOST_SECONDS * share))
    # Otherwise a class on slow data would queue for seconds each at every move of the slider.
    if allowed > _LOOP_UP_TO and can_foresee(problem, method, alpha, settings.stop):
        with progress("Descending…", problem.n_parameters > 100):
            run = foresee(problem, method, alpha, allowed, settings.stop, start, settings.seed)
        return Outcome(run, allowed < wanted and run.ending is Ending.EXHAUSTED)
    with progress("Descending…", allowed > method.affordable(problem, _HEAVY_SECONDS)) as report:
        run = gd.descend(
            problem,
            alpha,
            allowed,
            settings.stop,
            settings.tol,
            start,
            method.name,
            method.batch_size,
            method.momentum,
            settings.seed,
            report,
        )
    return Outcome(run, allowed < wanted and run.ending is Ending.EXHAUSTED)


def method_of(settings: Settings) -> Method:
    return Method(settings.method, settings.batch_size, settings.momentum)
