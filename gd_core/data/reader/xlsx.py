"""Open an xlsx workbook with calamine, which gives values but no formats.

calamine holds a sheet as a full grid, so one far-away cell can cost gigabytes, and openpyxl holds
all the XML of a row. So expat looks each sheet over first, in constant memory.
"""

import io
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import product
from string import ascii_uppercase
from xml.parsers import expat

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gd_core.data.limits import MOST_COLUMNS, Limits
from gd_core.data.reader.phrases import quoted
from gd_core.data.reader.sheet import Sheet, as_percent, shows_percent
from gd_core.errors import DataError

CHUNK_BYTES = 500_000
BYTES_PER_CELL, TAGS_PER_CELL = 200, 10  # several times what Excel writes
DEEPEST_NESTING = 100
COLUMN_LETTERS = ("".join(name) for n in (1, 2, 3) for name in product(ascii_uppercase, repeat=n))
COLUMN_PLACES = {letters: place for place, letters in enumerate(COLUMN_LETTERS)}
BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


class Xlsx:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self.limits, self.archive = limits, zipfile.ZipFile(io.BytesIO(data))
        self.parts = {part.filename.lower(): part for part in self.archive.infolist()}
        if "content.xml" in self.parts or "xl/workbook.bin" in self.parts:
            raise DataError("The file is an OpenDocument or xlsb file. Save it as xlsx or CSV.")
        if "word/document.xml" in self.parts:
            raise DataError("The file is a Word document. Copy the table and paste it.")
        if "xl/workbook.xml" not in self.parts:
            raise DataError("The file is a zip archive, not an xlsx workbook. Unpack it first.")
        for name in self.parts:  # calamine loads these whole
            if name.endswith(("sharedstrings.xml", "styles.xml", "workbook.xml", ".rels")):
                self._check_size(name, 4 * limits.file_bytes)
        targets = {
            link["Id"]: link["Target"].lower().lstrip("/").removeprefix("xl/")
            for link in self._children("xl/_rels/workbook.xml.rels", "Relationships")
        }
        self.paths = {
            sheet["name"]: f"xl/{targets.get(value)}"
            for sheet in self._children("xl/workbook.xml", "sheets")
            for key, value in sheet.items()
            if key.endswith(":id")
        }
        self.book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.is_visible = {
            sheet.name: sheet.visible == SheetVisibleEnum.Visible
            for sheet in self.book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }

    def sheet(self, name: str) -> Sheet:
        hidden, percents, formulas = self._look_over(name)
        sheet = self.book.get_sheet_by_name(name, load_merged_cells=True)
        grid = np.array(sheet.to_python(False, preserve_errors=True), dtype=object, ndmin=2)

        def holds(row: int, place: int) -> bool:
            return row < grid.shape[0] and place < grid.shape[1] and grid[row, place] != ""

        for row, place in ((r, p) for p, rows in percents.items() for r in rows if holds(r, p)):
            grid[row, place] = as_percent(grid[row, place])
        uncomputed = {r + 1 for p, rows in formulas.items() for r in rows if not holds(r, p)}
        merged = [(a[0], b[0] + 1, a[1], b[1] + 1) for a, b in sheet.merged_cell_ranges]
        return Sheet(name, grid, merged, hidden, sorted(uncomputed))

    def _look_over(self, name: str) -> tuple[list[int], dict[int, list[int]], dict[int, list[int]]]:
        """The hidden rows, and each column's rows that hold percentages and that hold formulas.

        The span is measured on the way, since the one that a sheet declares is often false.
        """
        self._check_size(self.paths[name], BYTES_PER_CELL * self.limits.cells)
        percent_styles, label = self._percent_styles(), f"Sheet {quoted(name)}"
        hidden, is_hidden = set(), False
        percents, formulas = defaultdict(list), defaultdict(list)
        row = place = last_row = last_place = -1
        cell: dict[str, str] = {}
        for parent, tag, attributes in self._elements(self.paths[name]):
            if tag == "c":  # one without an address follows the one before
                cell, place = attributes, place + 1
                if address := cell.get("r"):
                    letters = address.rstrip("0123456789")
                    row, place = int(address[len(letters) :]) - 1, COLUMN_PLACES[letters.upper()]
            elif parent == "c":  # formatted cells without a value take no room
                if row > last_row or place > last_place:
                    last_row, last_place = max(last_row, row), max(last_place, place)
                    self.limits.check_cells(last_row, last_place + 1, label)
                if is_hidden:
                    hidden.add(row + 1)
                if tag == "v" and cell.get("s") in percent_styles:
                    percents[place].append(row)
                elif tag == "f" and cell.get("t") != "str":  # whose result may be the empty text
                    formulas[place].append(row)
            elif tag == "row":
                row, place = int(attributes.get("r", row + 2)) - 1, -1
                is_hidden = attributes.get("hidden") in ("1", "true")
        return sorted(hidden), percents, formulas

    def _percent_styles(self) -> set[str]:
        codes = BUILT_IN_FORMATS | {
            own["numFmtId"]: own["formatCode"] for own in self._children("xl/styles.xml", "numFmts")
        }
        styles = enumerate(self._children("xl/styles.xml", "cellXfs"))
        return {str(n) for n, xf in styles if shows_percent(codes.get(xf.get("numFmtId", ""), ""))}

    def _check_size(self, part: str, most_bytes: int) -> None:
        """Refuse a part that is simply too full, in a tenth of the time that parsing takes."""
        size, most, cells, tags = self.parts[part].file_size, self.limits.cells, 0, 0
        for chunk in self._chunks(part):
            cells, tags = cells + chunk.count(b"</c>"), tags + chunk.count(b"<")
            is_padded = size > most_bytes or (len(chunk) == CHUNK_BYTES and b"<" not in chunk)
            if is_padded or cells > most + MOST_COLUMNS or tags > TAGS_PER_CELL * most:
                raise DataError(
                    f"The workbook unpacks to more than the limit of {most:,} cells allows."
                )

    def _children(self, part: str, tag: str) -> Iterator[dict[str, str]]:
        return (attributes for parent, _, attributes in self._elements(part) if parent == tag)

    def _elements(self, part: str) -> Iterator[tuple[str, str, dict[str, str]]]:
        """Each element's parent, tag and attributes."""
        path, found = [""], []

        def enter(name: str, attributes: dict[str, str]) -> None:
            path.append(name.rpartition(":")[2])
            found.append((path[-2], path[-1], attributes))

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: path.pop()
        for chunk in self._chunks(part):
            parser.Parse(chunk)
            if len(path) > DEEPEST_NESTING:
                raise ValueError("the XML is nested too deeply")
            yield from found
            found.clear()

    def _chunks(self, part: str) -> Iterator[bytes]:
        if part in self.parts:  # a workbook can do without styles
            with self.archive.open(self.parts[part]) as stream:
                yield from iter(partial(stream.read, CHUNK_BYTES), b"")
