"""Open an xlsx workbook with calamine, which gives values but no formats."""

from collections import defaultdict
from itertools import product
from string import ascii_uppercase

import numpy as np

from gd_core.data.limits import Limits
from gd_core.data.reader.archive import BYTES_PER_CELL, Archive, Attributes
from gd_core.data.reader.sheet import Display, Sheet, display_of
from gd_core.errors import DataError
from gd_core.phrases import quoted

COLUMN_LETTERS = ("".join(name) for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n))
PLACES = {letters: place for place, letters in enumerate(COLUMN_LETTERS)}
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


class Xlsx:
    def __init__(self, archive: Archive) -> None:
        self.archive, self.limits, self.parts = archive, archive.limits, archive.parts
        if "xl/workbook.bin" in self.parts:
            raise DataError("The file is an xlsb file. Save it as xlsx or CSV.")
        if "word/document.xml" in self.parts:
            raise DataError("The file is a Word document. Copy the table and paste it.")
        if any(name.endswith((".iwa", "index.zip")) for name in self.parts):
            raise DataError("The file is from Apple's Numbers or Pages. Export it as Excel or CSV.")
        if "xl/workbook.xml" not in self.parts:
            raise DataError("The file is a zip archive, not an xlsx workbook. Unpack it first.")
        for name in self.parts:  # calamine loads these whole
            if name.endswith(("sharedstrings.xml", "styles.xml", "workbook.xml", ".rels")):
                self.archive.check_size(name, 4 * self.limits.file_bytes)
        targets = {
            link["Id"]: link["Target"].lower().lstrip("/").removeprefix("xl/")
            for link in self.archive.children("xl/_rels/workbook.xml.rels", "Relationships")
        }
        self.paths = {
            sheet["name"]: f"xl/{targets.get(value)}"
            for sheet in self.archive.children("xl/workbook.xml", "sheets")
            for key, value in sheet.items()
            if key.endswith(":id")
        }
        self.book, self.is_visible = archive.open()

    def sheet(self, name: str) -> Sheet:
        self.archive.check_size(self.paths[name], BYTES_PER_CELL * self.limits.cells)
        survey = _Survey(f"Sheet {quoted(name)}", self._displays(), self.limits)
        self.archive.walk(self.paths[name], survey.visit)
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=True)
        grid = np.array(sheet.to_python(False, preserve_errors=True), dtype=object, ndmin=2)

        def holds(row: int, place: int) -> bool:
            return row < grid.shape[0] and place < grid.shape[1] and grid[row, place] != ""

        for (place, shown), rows in survey.formatted.items():
            for row in (row for row in rows if holds(row, place)):
                grid[row, place] = shown(grid[row, place])
        bare = {r + 1 for p, rows in survey.formulas.items() for r in rows if not holds(r, p)}
        merged = [(a[0], b[0] + 1, a[1], b[1] + 1) for a, b in sheet.merged_cell_ranges]
        return Sheet(name, grid, merged, sorted(survey.hidden), sorted(bare))

    def _displays(self) -> dict[str, Display]:
        codes = BUILT_IN_FORMATS | {
            own["numFmtId"]: own["formatCode"]
            for own in self.archive.children("xl/styles.xml", "numFmts")
        }
        styles = enumerate(self.archive.children("xl/styles.xml", "cellXfs"))
        found = ((n, display_of(codes.get(xf.get("numFmtId", ""), ""))) for n, xf in styles)
        return {str(n): shown for n, shown in found if shown}


class _Survey:
    """Measures a sheet, whose declared span is often false, and finds what calamine omits."""

    def __init__(self, label: str, displays: dict[str, Display], limits: Limits) -> None:
        self.label, self.displays, self.limits = label, displays, limits
        self.hidden: set[int] = set()
        self.formatted: defaultdict[tuple[int, Display], list[int]] = defaultdict(list)  # rows
        self.formulas: defaultdict[int, list[int]] = defaultdict(list)
        self.row = self.place = self.bottom = self.right = -1

    def visit(self, parent: str, tag: str, attributes: Attributes) -> None:
        if tag == "c":  # one without an address follows the one before
            self.cell, self.place = attributes, self.place + 1
            if address := attributes.get("r"):
                letters = address.rstrip("0123456789")
                self.row, self.place = int(address[len(letters) :]) - 1, PLACES[letters.upper()]
        elif parent == "c":  # formatted cells without a value take no room
            row, place = self.row, self.place
            if row > self.bottom or place > self.right:
                self.bottom, self.right = max(self.bottom, row), max(self.right, place)
                self.limits.check_cells(self.bottom, self.right + 1, self.label)
            if self.is_hidden:
                self.hidden.add(row + 1)
            if tag == "v" and (shown := self.displays.get(self.cell.get("s", ""))):
                self.formatted[place, shown].append(row)
            elif tag == "f" and self.cell.get("t") != "str":  # whose result may be the empty text
                self.formulas[place].append(row)
        elif tag == "row":
            self.row, self.place = int(attributes.get("r", self.row + 2)) - 1, -1
            self.is_hidden: bool = attributes.get("hidden") in ("1", "true")
