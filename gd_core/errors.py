"""The one error that bad input raises."""

from collections.abc import Collection


class DataError(ValueError):
    """Input that cannot be used. The message names the cause, in words fit for the screen."""


def require_choice(name: str, value: object, choices: Collection[object]) -> None:
    if value not in choices:
        raise DataError(f"{name} must be one of {', '.join(map(str, choices))}, not {value!r}.")
