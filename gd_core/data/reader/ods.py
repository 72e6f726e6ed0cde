"""Open an OpenDocument spreadsheet with calamine, once its size is known to be allowed."""

import numpy as np

from gd_core.data.reader.archive import BYTES_PER_CELL, Archive, Attributes
from gd_core.data.reader.sheet import Sheet, as_percent
from gd_core.errors import DataError


class Ods:
    def __init__(self, archive: Archive) -> None:
        self.limits, self.percents = archive.limits, dict[str, list[tuple[slice, slice]]]()
        self.merged: dict[str, list[tuple[int, int, int, int]]] = {}  # calamine gives none
        self.cells = self.letters = self.height = self.width = 0
        self.rows = self.places = slice(0, 0)  # of the cell in hand, which may be repeated
        archive.check_size("content.xml", BYTES_PER_CELL * self.limits.cells)
        archive.walk("content.xml", self._visit, texts=True)
        self.book, self.is_visible = archive.open()

    def sheet(self, name: str) -> Sheet:
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=False)
        grid = np.array(sheet.to_python(False), dtype=object, ndmin=2)
        for area in self.percents[name]:
            grid[area] = np.frompyfunc(as_percent, 1, 1)(grid[area])
        return Sheet(name, grid, self.merged[name], [])

    def _visit(self, parent: str, tag: str, attributes: Attributes) -> None:
        said = {name.rpartition(":")[2]: value for name, value in attributes.items()}
        count = abs(int(said.get("number-rows-repeated", said.get("number-columns-repeated", 1))))
        if tag == "table":
            self.name, self.rows, self.height, self.width = said["name"], slice(0, 0), 0, 0
            self.percents[self.name], self.merged[self.name] = [], []
        elif tag == "table-row":
            self.rows, self.places = slice(self.rows.stop, self.rows.stop + count), slice(0, 0)
        elif tag.endswith("table-cell"):
            self.places = slice(self.places.stop, self.places.stop + count)
        rows, places = self.rows, self.places
        has_value = any(name.endswith(("value", "type", "formula")) for name in said)
        if tag.endswith("table-cell") and has_value:
            self.cells -= self.height * self.width  # calamine holds all the sheets at once
            self.height, self.width = rows.stop, max(self.width, places.stop)
            self.limits.check_cells(self.height - 1, self.width, "A sheet")
            self.cells += self.height * self.width
            if said.get("value-type") == "percentage":
                self.percents[self.name].append((rows, places))
            down, across = (int(said.get(f"number-{n}-spanned", 1)) for n in ("rows", "columns"))
            if down * across > 1:
                area = rows.start, rows.start + down, places.start, places.start + across
                self.merged[self.name].append(area)
        letters = len(said.get("text", said.get("string-value", ""))) + abs(int(said.get("c", 0)))
        self.letters += letters * (rows.stop - rows.start) * (places.stop - places.start)
        if self.cells > 2 * self.limits.cells or self.letters > 4 * self.limits.file_bytes:
            raise DataError(f"The sheets are past the limit of {self.limits.cells:,} cells.")
