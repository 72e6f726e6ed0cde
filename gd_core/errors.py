"""The one error that bad input raises."""


class DataError(ValueError):
    """Input that cannot be used. The message names the cause, in words fit for the screen."""
