"""Results that any visitor may be given, because they follow from bundled data and settings alone.

Nothing that a visitor uploaded or typed may be kept here, in a value or in a key. The one exception
is a lesson that came in a link, which is kept under all that the link says of it.
"""

import pickle
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar, cast

from gd_ui.resources.scheduler import SCHEDULER

T = TypeVar("T")
MOST_BYTES = 24 * 2**20  # as pickles; in memory they take up to three times that
LONGEST_WAIT = 30  # seconds; the builder might itself be waiting for this visitor's job

_kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()  # with sizes, the last used last
_building: dict[Hashable, threading.Event] = {}
_lock = threading.Lock()


def get(key: Hashable, build: Callable[[], T]) -> T:
    """Whoever gets the value must not change it. Those who ask while it is built wait for it."""
    with _lock:
        if key in _kept:
            _kept.move_to_end(key)
            return cast(T, _kept[key][0])
        theirs = _building.get(key)
        done = theirs or _building.setdefault(key, threading.Event())
    if theirs:
        SCHEDULER.leave()
        # If its builder has left, the next one takes over.
        return get(key, build) if theirs.wait(LONGEST_WAIT) else build()
    try:
        _keep(key, value := build())
        return value
    finally:
        with _lock:
            del _building[key]
        done.set()


def _keep(key: Hashable, value: object) -> None:
    size = len(pickle.dumps((key, value)))
    with _lock:
        _kept[key] = value, size
        total = sum(size for _, size in _kept.values())
        while total > MOST_BYTES:
            total -= _kept.popitem(last=False)[1][1]


def holds(show: object) -> bool:
    """Whether it belongs to a picture that is kept here."""
    with _lock:
        return any(
            show is one
            for kept, _ in reversed(_kept.values())
            for one in getattr(kept, "shows", ())
        )


def forget() -> None:
    with _lock:
        _kept.clear()
