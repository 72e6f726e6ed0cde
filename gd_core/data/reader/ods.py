"""Read the sheets of an OpenDocument spreadsheet. Repeats are counted before they are made."""

import re
from collections.abc import Iterable

from gd_core.data.reader.archive import CHUNK_BYTES, Archive, Attributes, Handler, check_length
from gd_core.data.reader.displays import as_percent, spelt_date
from gd_core.data.reader.grid import Extent, Gatherer, Value
from gd_core.data.reader.sheet import Area, Sheet

ROW_START = re.compile(rb"<table:table-row[ >/]")
ROW_REPEATS = re.compile(rb'[^<>]*number-rows-repeated="(\d{1,18})"')
CELL_REPEATS = re.compile(rb'number-columns-repeated="(\d{1,18})"')
DURATION = re.compile(r"(-?)PT(\d+)H(\d+)M([\d.]+)S")
CELLS = "table:table-cell", "table:covered-table-cell"
SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}


class Ods(Handler):
    def __init__(self, archive: Archive) -> None:
        super().__init__()
        self.limits, self.cells = archive.limits, Gatherer(archive.limits)
        self.is_visible: dict[str, bool] = {}
        self._sheets: dict[str, Sheet] = {}
        self._hidden_styles: set[str] = set()
        self._sheet_depth = self._cell_depth = 0  # in `path`, or 0 outside one
        if b"encryption-data" in next(archive.skim("meta-inf/manifest.xml"), b""):
            raise ValueError("the workbook is encrypted")
        _measure(archive.skim("content.xml"), Extent(self.limits))
        archive.walk("content.xml", self)

    def sheet(self, name: str) -> Sheet:
        return self._sheets[name]

    def start(self, tag: str, attributes: Attributes) -> None:
        path = self.path
        path.append(tag)
        if self._cell_depth:
            if len(path) == self._cell_depth + 1:
                self.pieces.clear()
                self._spaces = 0
            elif tag in SPACES:
                self._spaces += (count := max(int(attributes.get("text:c", 1)), 0))
                check_length(self._spaces)
                if count > 100:  # too many for the room that the XML itself was given
                    self.limits.reserve(20 * count)
                self.pieces.append(SPACES[tag] * count)
        elif tag in CELLS and self._sheet_depth:
            self._cell, self._cell_depth, self._text = attributes, len(path), ""
        elif tag == "table:table-row" and self._sheet_depth:
            count = max(int(attributes.get("table:number-rows-repeated", 1)), 1)
            self._rows: range = range(self._rows.stop, self._rows.stop + count)
            self._place = 0
        elif tag == "table:table" and path[-2] == "office:spreadsheet":
            self._name, self._sheet_depth = attributes["table:name"], len(path)
            self._rows, self._merged = range(0), list[Area]()
            self.cells.extent.next_sheet(self._name)
            style = attributes.get("table:style-name")
            self.is_visible[self._name] = style not in self._hidden_styles
        elif tag == "style:style":
            self._style = attributes.get("style:name", "")
        elif tag == "style:table-properties" and attributes.get("table:display") == "false":
            self._hidden_styles.add(self._style)

    def end(self, tag: str) -> None:
        depth = len(self.path)
        self.path.pop()
        if depth == self._cell_depth:
            self._cell_depth = 0
            self._end_cell(self._cell)
        elif self._cell_depth:
            # Comments and drawings have paragraphs too, further in.
            if depth == self._cell_depth + 1 and tag == "text:p":
                self._text += "".join(self.pieces) + "\n"
                check_length(len(self._text))
            return
        elif depth == self._sheet_depth:
            self._sheet_depth, grid = 0, self.cells.finish()
            self._sheets[self._name] = Sheet(self._name, grid, self.limits, self._merged)
        self.pieces.clear()

    def _end_cell(self, cell: Attributes) -> None:
        rows, place = self._rows, self._place
        repeats = cell.get("table:number-columns-repeated")
        self._place += max(int(repeats), 1) if repeats else 1
        if "office:value-type" not in cell and "office:value" not in cell:
            return
        if repeats or rows.stop > rows.start + 1:
            self.cells.repeat(rows, range(place, self._place), self._value(cell))
        else:
            self.cells.put(rows.start, place, self._value(cell))
        down = cell.get("table:number-rows-spanned", "1")
        across = cell.get("table:number-columns-spanned", "1")
        if not down == across == "1":
            self._merged.append((rows.start, rows.start + int(down), place, place + int(across)))

    def _value(self, cell: Attributes) -> Value:
        if stored := cell.get("office:value"):
            is_percent = cell.get("office:value-type") == "percentage"
            return as_percent(float(stored)) if is_percent else float(stored)
        if stored := cell.get("office:date-value"):
            return spelt_date(stored)
        if stored := cell.get("office:time-value"):
            return DURATION.sub(r"\1\2:\3:\4", stored)
        if stored := cell.get("office:boolean-value"):
            return stored.upper()
        return cell.get("office:string-value") or self._text[:-1]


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
