"""Sharing a pass over a long table among the processor's cores."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache, partial
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")
Map = Callable[[Callable[[Any], Any], Sequence[Any]], Iterator[Any]]

LEAST_CELLS = 1_000_000  # below this, starting threads takes longer than they save
MOST_THREADS = 8  # beyond this they wait for memory
_AT_ONCE = 256  # items, which bounds the results that wait to be used
_sharing = threading.Lock()


@contextmanager
def threaded_map(cells: int) -> Iterator[Map]:
    """Gives a `map` that works on as many threads as BLAS may use, with the results in order.

    BLAS is held to one meanwhile: on narrow matrices its own threads only keep the cores spinning.
    That limit is the whole process's, so a second caller gets the plain `map`.
    """
    if cells < LEAST_CELLS or not _sharing.acquire(blocking=False):
        yield map
        return
    try:
        threads = min(min((one["num_threads"] for one in _blas().info()), default=1), MOST_THREADS)
        with _blas().limit(limits=1), ThreadPoolExecutor(threads) as pool:
            yield map if threads == 1 else partial(_mapped, pool, threads - 1)
    finally:
        _sharing.release()


def _mapped(
    pool: ThreadPoolExecutor, helpers: int, job: Callable[[Item], Result], items: Sequence[Item]
) -> Iterator[Result]:
    """`pool.map` wakes this thread for each result, which takes back most of the gain."""
    results: dict[int, Result] = {}

    def work(places: Iterator[int]) -> None:
        for place in places:
            results[place] = job(items[place])

    for first in range(0, len(items), _AT_ONCE):
        places = range(len(items))[first : first + _AT_ONCE]
        left = iter(places)
        # The context holds NumPy's errstate.
        helping = [pool.submit(copy_context().run, work, left) for _ in range(helpers)]
        work(left)
        for helper in helping:
            helper.result()
        yield from map(results.pop, places)


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
