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
    caption: str = ""  # its data and settings, where those are not simply the visitor's
    gist: str = ""  # for a wall, where the first of `sentence` alone would miss the news

    @property
    def shows(self) -> tuple[Json]:
        return (self.show,)

    def full_caption(self, usual: str) -> str:
        """For a saved figure, which has no table under it."""
        alphas = [
            zip(self.table[0][1:], row[1:], strict=True) for row in self.table if row[0] == "α"
        ]
        raced = "".join(f" α: {'; '.join(map(' '.join, pairs))}." for pairs in alphas)
        return f"{self.caption or usual}{raced} {self.sentence}"
