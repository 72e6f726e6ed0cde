"""All of one visitor's that can be large, in one place so that it can be let go."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from gd_core import DataError

T = TypeVar("T")


class ServerFull(DataError):
    """A refusal that may not hold a moment later."""


class File(NamedTuple):
    name: str
    content: bytes


@dataclass(frozen=True, eq=False)
class Upload:
    name: str
    content: bytes
    digest: str


@dataclass
class Visit:
    uploads: dict[str, Upload] = field(default_factory=dict)  # by digest, the latest last
    refused: tuple[str, bytes, dict[str, Any]] | None = None  # with the options last tried on it
    other_files: dict[str, File] = field(default_factory=dict)  # by their uploader
    results: dict[str, tuple[Hashable, Any]] = field(default_factory=dict)
    late_notices: list[str] = field(default_factory=list)  # from a download, between two runs

    def __copy__(self) -> "Visit":
        """For another tab of hers. The files and results are shared, so it takes no more memory."""
        return Visit(dict(self.uploads), self.refused, dict(self.other_files), dict(self.results))

    def remember(self, slot: str, key: Hashable, build: Callable[[], T]) -> T:
        """The slot's value, built anew only when `key` changes.

        One value a slot bounds a visitor's memory. A refusal is remembered too: it can be as slow.
        """
        kept_key, value = self.results.get(slot, (None, None))
        if slot not in self.results or kept_key != key:
            value = None  # so that the old one is freed before the new one is built
            self.results.pop(slot, None)
            try:
                value = build()
            except ServerFull:
                raise
            except DataError as error:
                value = DataError(str(error))
            self.results[slot] = key, value
        if isinstance(value, DataError):
            raise DataError(str(value))
        return cast(T, value)

    def forget_results(self, but: str = "") -> bool:
        """Whether there were any."""
        before, self.results = self.results, {s: r for s, r in self.results.items() if s == but}
        return len(before) > len(self.results)

    def forget_everything(self) -> None:
        vars(self).update(vars(Visit()))
