"""Measure an xlsx sheet before calamine expands it, and find what calamine omits."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from string import ascii_uppercase

from gd_core.data.limits import MOST_COLUMNS
from gd_core.data.reader.archive import Attributes, Handler
from gd_core.data.reader.displays import Display
from gd_core.data.reader.extent import Extent, bytes_of
from gd_core.errors import DataError

COLUMN_LETTERS = ("".join(name) for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n))
PLACES = {letters: place for place, letters in enumerate(COLUMN_LETTERS)}
FILLED_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})[^<>]*+><[vfi]')
LAST_FILLED_ROW = re.compile(rb'(?s:.*)<c r="[A-Z]+(\d{1,18})"[^<>]*+><[vfi]')
# The bytes that calamine takes, besides the letters and the grid.
CELL_BYTES, OWN_TEXT_BYTES, SHARED_TEXT_BYTES, MERGE_BYTES = 40, 32, 56, 500


def measure(chunks: Iterable[bytes], extent: Extent) -> None:
    """Refuse at once what plainly reaches too far. What this misses is met in the parsing."""
    cells, most = 0, extent.limits.cells
    for chunk in chunks:
        if last := LAST_FILLED_ROW.match(chunk):
            columns = {PLACES[letters.decode()] for letters in set(FILLED_COLUMN.findall(chunk))}
            extent.reach(int(last[1]), max(columns) + 1)
        elif (cells := cells + chunk.count(b"</v></c>")) > most + MOST_COLUMNS:  # no addresses
            raise DataError(f"The workbook unpacks past the limit of {most:,} cells.")


class Survey(Handler):
    """Of a sheet, whose declared span is often false, or of the texts that the sheets share."""

    def __init__(self, extent: Extent, displays: dict[str, Display], shared: Sequence[int]) -> None:
        super().__init__()
        self.extent, self.displays, self.shared = extent, displays, shared
        self.room = self.text_bytes = 0
        self.sizes = array("q")  # of the shared texts
        self.formatted: defaultdict[tuple[int, Display], list[int]] = defaultdict(list)  # rows
        self.hidden_rows: list[int] = []
        self.uncomputed_rows: list[int] = []  # a formula there has no value
        self.row = self.place = -1
        self.is_hidden = self.is_uncomputed = False

    def start(self, tag: str, attributes: Attributes) -> None:
        self.path.append(tag := tag.rpartition(":")[2] if ":" in tag else tag)
        if tag == "c":  # one without an address follows the one before
            self.cell, self.place = attributes, self.place + 1
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                self.row, self.place = int(address[len(letters) :]) - 1, PLACES[letters.upper()]
        elif tag in ("v", "is", "si"):
            self.pieces.clear()
        elif tag == "f" and self.path[-2] == "c":  # one for text may result in the empty text
            self.is_uncomputed = self.cell.get("t") != "str"
        elif tag == "row":
            self.row, self.place = int(attributes.get("r", self.row + 2)) - 1, -1
            self.is_hidden = attributes.get("hidden") in ("1", "true")
        elif tag == "mergeCell":
            self.room += MERGE_BYTES

    def end(self, tag: str) -> None:
        tag = self.path.pop()
        if tag in ("v", "is"):  # so a cell with only a format counts for nothing
            self._measure("".join(self.pieces), self.cell.get("t", "n") if tag == "v" else tag)
        elif tag == "c" and self.is_uncomputed:
            self.is_uncomputed = False
            _note(self.row, self.uncomputed_rows)
        elif tag == "si":
            self.sizes.append(size := bytes_of("".join(self.pieces)))
            self.room += SHARED_TEXT_BYTES + size

    def _measure(self, text: str, kind: str) -> None:
        row, place, extent = self.row, self.place, self.extent
        if row >= extent.height or place >= extent.width:
            extent.reach(row + 1, place + 1)
        self.room += CELL_BYTES if kind in ("n", "s") else CELL_BYTES + OWN_TEXT_BYTES
        if self.is_hidden:
            _note(row, self.hidden_rows)
        if not text:
            return
        self.is_uncomputed = False
        if kind != "n" or len(text) > 30:  # some programs leave out the type of text
            self.text_bytes += self.shared[int(text)] if kind == "s" else bytes_of(text)
            extent.limits.check_text(self.text_bytes)
        if kind == "n" and (shown := self.displays.get(self.cell.get("s", ""))):
            self.formatted[place, shown].append(row)


def _note(row: int, rows: list[int]) -> None:
    if rows[-1:] != [row + 1]:
        rows.append(row + 1)
