"""Charts with the words that go under them."""

from dataclasses import dataclass, field

from gd_view.charts.figure import Json


@dataclass(frozen=True)
class Picture:
    """It holds no run, so that remembering it is cheap."""

    show: Json
    sentence: str
    table: list[list[str]] = field(default_factory=list)
    small_print: str = ""
    words: int = 1  # the table's columns that are not numbers
