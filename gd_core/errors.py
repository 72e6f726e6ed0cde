"""The error that bad input raises, and the warning for input that goes unused."""

import inspect
import warnings
from collections.abc import Collection, Hashable
from numbers import Integral, Real
from typing import Any

import numpy as np


class DataError(ValueError):
    """Input that cannot be used. The message names the cause, in words fit for the screen."""


class LostDigits(DataError):
    """Powers so alike that rounding has taken what tells them apart."""


class DataWarning(UserWarning):
    """Rows, columns or an argument that play no part in the result."""


def warn(message: str) -> None:
    """Reported at the first line outside this package, so that each call is warned of once."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__name__", "").startswith("gd_core."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, DataWarning, stacklevel=level)


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if not isinstance(value, Hashable) or value not in choices:
        raise DataError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r:.60}.")


def require_number(name: str, value: Any, low: float, high: float, wanted: str) -> None:
    """`wanted` says in words what lies from `low` to `high`."""
    is_number = isinstance(value, Real) or (isinstance(value, np.ndarray) and value.size == 1)
    if not (is_number and low <= value <= high):
        raise DataError(f"{name} must be {wanted}, not {value!r:.60}.")


def require_whole(name: str, value: Any, low: int, high: int) -> None:
    wanted = f"a whole number from {low:,} to {high:,}"
    require_number(name, value, low, high, wanted)
    if value != int(value):
        raise DataError(f"{name} must be {wanted}, not {value!r}.")


def require_seed(seed: Any) -> None:
    if not (isinstance(seed, Integral) and int(seed) >= 0):
        raise DataError(
            f"seed must be a whole number from 0, so that runs repeat, not {seed!r:.60}."
        )
