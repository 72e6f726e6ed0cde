"""Read an OpenDocument spreadsheet with calamine, a run of rows at a time.

Given the whole file, calamine would take over 100 bytes for each cell of every sheet.
"""

import io
import re
import zipfile
from array import array
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from python_calamine import CalamineWorkbook

from gd_core.data.reader.archive import CHUNK_BYTES, Archive, Attributes, Handler
from gd_core.data.reader.displays import as_percent
from gd_core.data.reader.extent import Extent, bytes_of
from gd_core.data.reader.sheet import Area, Grid, Sheet, blank_grid, fill

ROW_START = re.compile(rb"<table:table-row[ >/]")
ROW_REPEATS = re.compile(rb'[^<>]*number-rows-repeated="(\d{1,18})"')
CELL_REPEATS = re.compile(rb'number-columns-repeated="(\d{1,18})"')
CELLS = "table:table-cell", "table:covered-table-cell"
GROUPS = "table:table", "table:table-row-group", "table:table-header-rows", "table:table-rows"
VALUE = re.compile("(value|type|formula)( |$)")  # among the names of a cell's attributes
SHEET = b'<table:table table:name="S">%b</table:table-row></table:table>'


@dataclass
class _Run:
    """Rows that follow each other, from one that holds something to another."""

    start: int  # in the XML, like `stop`
    top: int
    stop: int = 0
    bottom: int = 0
    text_bytes: int = 0
    percents: "array[int]" = field(default_factory=lambda: array("i"))  # areas, end to end


class Ods(Handler):
    """Its walk measures the sheets, and finds what calamine omits."""

    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self.limits, self._extent = archive.limits, Extent(archive.limits)
        self.is_visible: dict[str, bool] = {}
        self._sheets: dict[str, Sheet] = {}
        self._hidden_styles: set[str] = set()
        self._run: _Run | None = None
        self._name, self._text_bytes = "", 0
        if b"encryption-data" in next(archive.skim("meta-inf/manifest.xml"), b""):
            raise ValueError("the workbook is encrypted")
        _measure(archive.skim("content.xml"), Extent(self.limits))
        with archive.open("content.xml") as self._xml:
            archive.walk("content.xml", self)

    def sheet(self, name: str) -> Sheet:
        return self._sheets[name]

    def start(self, tag: str, attributes: Attributes) -> None:
        self.path.append(tag)
        if tag in CELLS:
            self._cell, self._spaces = attributes, 0
            self.pieces.clear()
        elif tag == "text:s" and self._name:
            self._spaces += abs(int(attributes.get("text:c", 1)))
        elif tag == "table:table-row" and self._name:
            self._top: int = self._bottom
            self._bottom: int = self._top + abs(
                int(attributes.get("table:number-rows-repeated", 1))
            )
            self._row_start, self._place, self._is_filled = self.parser.CurrentByteIndex, 0, False
        elif tag == "table:table" and self.path[-2] == "office:spreadsheet":
            self._name, self._bottom, self._spaces = attributes["table:name"], 0, 0
            self._runs, self._merged = list[_Run](), list[Area]()
            self._extent.next_sheet(self._name)
            style = attributes.get("table:style-name")
            self.is_visible[self._name] = style not in self._hidden_styles
        elif tag in GROUPS:
            self._run = None
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style)

    def end(self, tag: str) -> None:
        self.path.pop()
        if not self._name:
            self.pieces.clear()
        elif tag in CELLS:
            self._end_cell(self._cell)
        elif tag == "table:table-row" and self._run and self._is_filled:
            self._run.stop, self._run.bottom = self.parser.CurrentByteIndex, self._bottom
        elif tag in GROUPS:
            self._run = None
            if self.path[-1] == "office:spreadsheet":
                self._end_sheet()

    def _end_cell(self, cell: Attributes) -> None:
        top, bottom, left, extent = self._top, self._bottom, self._place, self._extent
        right = self._place = left + abs(int(cell.get("table:number-columns-repeated", 1)))
        if "office:value-type" not in cell and not VALUE.search(" ".join(cell)):
            return
        if bottom > extent.height or right > extent.width:
            extent.reach(bottom, right)
        run = self._run
        if not run or (not self._is_filled and self._row_start - run.start > CHUNK_BYTES):
            self._runs.append(run := _Run(self._row_start, top))
        self._run, self._is_filled, count = run, True, (bottom - top) * (right - left)
        text = cell.get("table:formula", "") if count > 1 else ""  # calamine copies it too
        if "office:value" not in cell:
            text += cell.get("office:string-value") or "".join(self.pieces)
        if text or self._spaces:
            size = count * (bytes_of(text) + self._spaces)
            run.text_bytes += size + 32 * count
            self._text_bytes += size
            self.limits.check_text(self._text_bytes)
        if cell.get("office:value-type") == "percentage":
            run.percents.extend((top, bottom, left, right))
        down = cell.get("table:number-rows-spanned", "1")
        across = cell.get("table:number-columns-spanned", "1")
        if not down == across == "1":
            self._merged.append((top, top + int(down), left, left + int(across)))

    def _end_sheet(self) -> None:
        grid = blank_grid(self._extent.height, self._extent.width, self.limits)
        for run in self._runs:
            self._decode(run, grid)
        self._sheets[self._name] = Sheet(self._name, grid, self.limits, self._merged)
        self._name = ""

    def _decode(self, run: _Run, grid: Grid) -> None:
        if not run.stop:
            raise ValueError("a row holds a table")
        rows = grid[run.top : run.bottom]
        self.limits.reserve(8 * (run.stop - self._xml.tell()) + 66 * rows.size + 2 * run.text_bytes)
        self._xml.seek(run.start)
        with zipfile.ZipFile(file := io.BytesIO(), "w") as piece:
            piece.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            piece.writestr("META-INF/manifest.xml", "")
            piece.writestr("content.xml", SHEET % self._xml.read(run.stop - run.start))
        file.seek(0)
        with CalamineWorkbook.from_filelike(file) as book:
            sheet = book.get_sheet_by_index(0, load_merged_cells=False)
        fill(rows, sheet, run.text_bytes, self.limits)
        del sheet
        for top, bottom, left, right in np.reshape(run.percents, (-1, 4)).tolist():
            self.limits.reserve(60 * (cells := grid[top:bottom, left:right]).size)
            cells[:] = np.frompyfunc(as_percent, 1, 1)(cells)


def _measure(chunks: Iterable[bytes], extent: Extent) -> None:
    """Refuse at once what plainly reaches too far. What this misses is met in the parsing."""
    rest, height = b"", 0
    for chunk in chunks:
        *rows, rest = ROW_START.split(rest[:CHUNK_BYTES] + chunk)
        if b"</office:spreadsheet>" in rest:
            rows.append(rest)
        for row in rows:
            repeats = ROW_REPEATS.match(row)
            height += int(repeats[1]) if repeats else 1
            if (last := row.rfind(b"office:value-type=")) >= 0:
                width = row.count(b"table-cell", 0, last) - row.count(b"table-cell>", 0, last)
                width += sum(int(count) - 1 for count in CELL_REPEATS.findall(row, 0, last))
                if height > extent.height or width > extent.width:
                    extent.reach(height, width)
            if b"<table:table " in row:
                extent.next_sheet()
                height = 0
