"""Read the cells of an xlsx sheet, and the texts that its sheets share."""

import re
from collections.abc import Iterable
from itertools import product
from string import ascii_uppercase

from gd_core.data.limits import MOST_COLUMNS
from gd_core.data.reader.archive import Attributes, Handler, check_length
from gd_core.data.reader.displays import Display, spelt_date
from gd_core.data.reader.grid import Extent, Gatherer, Value
from gd_core.data.reader.sheet import Area
from gd_core.errors import DataError

COLUMN_LETTERS = ("".join(name) for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n))
PLACES = {letters: place for place, letters in enumerate(COLUMN_LETTERS)}
FILLED_COLUMN = re.compile(rb'<c r="([A-Z]{1,3})[^<>]*+><[vfi]')
LAST_FILLED_ROW = re.compile(rb'(?s:.*)<c r="[A-Z]+(\d{1,18})"[^<>]*+><[vfi]')
ESCAPE = re.compile("_x(00[0-9A-Fa-f]{2})_")  # how Excel writes control characters


def measure(chunks: Iterable[bytes], extent: Extent) -> None:
    """Refuse at once what plainly reaches too far. What this misses is met in the parsing."""
    cells, most = 0, extent.limits.cells
    for chunk in chunks:
        if last := LAST_FILLED_ROW.match(chunk):
            columns = {PLACES[letters.decode()] for letters in set(FILLED_COLUMN.findall(chunk))}
            extent.reach(int(last[1]), max(columns) + 1)
        elif (cells := cells + chunk.count(b"</v></c>")) > most + MOST_COLUMNS:  # no addresses
            raise DataError(f"The workbook unpacks past the limit of {most:,} cells.")


class CellHandler(Handler):
    """A sheet's declared span is often false, so only its cells are believed."""

    def __init__(self, cells: Gatherer, displays: dict[str, Display], shared: int) -> None:
        super().__init__()
        self.cells, self.displays, self.shared = cells, displays, shared
        self.merged: list[Area] = []
        self.hidden_rows: list[int] = []
        self.uncomputed_rows: list[int] = []  # a formula there has no value
        self.row = self.place = -1
        self.text, self.is_hidden, self.has_formula = "", False, False

    def start(self, tag: str, attributes: Attributes) -> None:
        self.path.append(tag := tag.rpartition(":")[2] if ":" in tag else tag)
        if tag == "c":  # one without an address follows the one before
            self.cell, self.text = attributes, ""
            if address := attributes.get("r"):
                self.row, self.place = _position(address)
            else:
                self.place += 1
        elif tag == "v":
            self.pieces.clear()
        elif tag == "t":
            self.pieces.clear()
            self.keeps_spaces = attributes.get("xml:space") == "preserve"
        elif tag == "row":
            self.row, self.place = int(attributes.get("r", self.row + 2)) - 1, -1
            self.is_hidden = attributes.get("hidden") in ("1", "true")
        elif tag == "f" and self.path[-2] == "c":
            self.has_formula = True
        elif tag == "mergeCell":
            first, _, last = attributes["ref"].partition(":")
            (top, left), (bottom, right) = _position(first), _position(last or first)
            self.merged.append((top, bottom + 1, left, right + 1))

    def end(self, tag: str) -> None:
        tag = self.path.pop()
        if tag == "v":
            self.text = self.text or "".join(self.pieces)
        elif tag == "c":
            # Formatted cells without a value take no room, so they do not count.
            if self.text or self.has_formula:
                self._end_cell()
        elif tag == "t" and self.path[-1] != "rPh":  # which is a guide to pronunciation
            text = "".join(self.pieces)
            self.text += text if self.keeps_spaces else text.strip(" \t\r\n")
            check_length(len(self.text))
        elif tag == "si":
            self.cells.texts.add(_unescaped(self.text))
            self.text = ""
        else:
            self.pieces.clear()

    def _end_cell(self) -> None:
        kind, row = self.cell.get("t", "n"), self.row
        if row < 0:
            raise ValueError("a cell is above the sheet")
        self.cells.put(row, self.place, self._value(kind, self.text) if self.text else "")
        if self.is_hidden and self.hidden_rows[-1:] != [row + 1]:
            self.hidden_rows.append(row + 1)
        # The result of a formula for text may be the empty text.
        if not self.text and kind != "str" and self.uncomputed_rows[-1:] != [row + 1]:
            self.uncomputed_rows.append(row + 1)
        self.has_formula = False

    def _value(self, kind: str, text: str) -> Value:
        if kind == "n":
            try:
                number = float(text)
            except ValueError:  # some programs leave out the type of text
                return text
            shown = self.displays.get(self.cell.get("s", "0"))
            return shown(number) if shown else number
        if kind == "s":
            if not 0 <= (place := int(text)) < self.shared:
                raise ValueError("a shared text is missing")
            return place
        if kind == "b":
            return "FALSE" if text in ("0", "false") else "TRUE"
        return spelt_date(text) if kind == "d" else _unescaped(text)


def _position(address: str) -> tuple[int, int]:
    letters = address.rstrip("0123456789")
    return int(address[len(letters) :]) - 1, PLACES[letters.upper()]


def _unescaped(text: str) -> str:
    return ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text
