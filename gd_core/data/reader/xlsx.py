"""Open an xlsx workbook with calamine, which gives values but no formats."""

import io
from collections import defaultdict

from python_calamine import CalamineWorkbook

from gd_core.data.limits import MOST_SHEETS
from gd_core.data.reader.archive import Archive, Attributes, Handler
from gd_core.data.reader.displays import Display, display_of
from gd_core.data.reader.extent import Extent
from gd_core.data.reader.sheet import Sheet, blank_grid, fill
from gd_core.data.reader.xlsx_survey import Survey, measure
from gd_core.errors import DataError
from gd_core.lazy import lazy

BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
MOST_STYLES = 200_000  # three times what Excel allows
LINKS = "Relationships/Relationship"
NOT_WORKSHEETS = "chartsheet", "dialogsheet", "macrosheet"


class Xlsx:
    def __init__(self, archive: Archive) -> None:
        self.archive, parts = archive, archive.parts
        if "xl/workbook.bin" in parts:
            raise DataError("The file is an xlsb file. Save it as xlsx or CSV.")
        if "word/document.xml" in parts:
            raise DataError("The file is a Word document. Copy the table and paste it.")
        if any(name.endswith((".iwa", "index.zip")) for name in parts):
            raise DataError("The file is from Apple's Numbers or Pages. Export it as Excel or CSV.")
        if "xl/workbook.xml" not in parts:
            raise DataError("The file is a zip archive, not an xlsx workbook. Unpack it first.")
        self._room = 3 * len(archive.data)  # that calamine takes to open the workbook
        for link in self._elements("_rels/.rels", LINKS)["Relationship"]:
            is_book = link.get("Type", "").endswith("officeDocument")
            if is_book and link["Target"].lower().lstrip("./") != "xl/workbook.xml":
                raise ValueError("calamine would open parts that were not measured")
        links = self._elements("xl/_rels/workbook.xml.rels", LINKS)
        paths = {
            link["Id"]: "xl/" + link["Target"].lower().lstrip("/").removeprefix("xl/")
            for link in links["Relationship"]
            if not link.get("Type", "").endswith(NOT_WORKSHEETS)
        }
        book = self._elements("xl/workbook.xml", "sheets/sheet")
        if len(book["sheet"]) > MOST_SHEETS:
            raise DataError(f"The workbook is past the limit of {MOST_SHEETS:,} sheets.")
        self.paths, self.is_visible = dict[str, str](), dict[str, bool]()
        for sheet in book["sheet"]:
            for key, value in sheet.items():
                if key.endswith(":id") and value in paths and sheet["name"] not in self.paths:
                    self.paths[sheet["name"]] = paths[value]
                    self.is_visible[sheet["name"]] = sheet.get("state", "visible") == "visible"
        self._displays = self._read_displays()
        self._skimmed, self._extent = Extent(archive.limits), Extent(archive.limits)

    def sheet(self, name: str) -> Sheet:
        archive, limits, extent = self.archive, self.archive.limits, self._extent
        self._skimmed.next_sheet(name)
        measure(archive.skim(self.paths[name]), self._skimmed)
        extent.next_sheet(name)
        archive.walk(self.paths[name], found := Survey(extent, self._displays, self._shared.sizes))
        book = self._book
        limits.reserve(32 * extent.height * extent.width + found.room + found.text_bytes)
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        bottom, right = sheet.end or (-1, -1)
        grid = blank_grid(bottom + 1, right + 1, limits)
        fill(grid, sheet, found.text_bytes, limits)
        merged = [(a[0], b[0] + 1, a[1], b[1] + 1) for a, b in sheet.merged_cell_ranges]
        del sheet
        for (place, shown), rows in found.formatted.items():
            limits.reserve(80 * len(rows))
            for row in rows:
                grid[row, place] = shown(grid[row, place])
        return Sheet(name, grid, limits, merged, found.hidden_rows, found.uncomputed_rows)

    @lazy
    def _shared(self) -> Survey:
        """The texts that the sheets share. Not measured sooner, or a refusal would wait for it."""
        found = Survey(self._extent, {}, [])
        self.archive.read("xl/sharedstrings.xml", found)
        return found

    @lazy
    def _book(self) -> CalamineWorkbook:
        self.archive.limits.reserve(self._room + self._shared.room)
        return CalamineWorkbook.from_filelike(io.BytesIO(self.archive.data))

    def _read_displays(self) -> dict[str, Display]:
        found = self._elements("xl/styles.xml", "numFmts/numFmt", "cellXfs/xf")
        codes = BUILT_IN_FORMATS | {own["numFmtId"]: own["formatCode"] for own in found["numFmt"]}
        displays = {key: display_of(code) for key, code in codes.items()}
        styles = enumerate(displays.get(style.get("numFmtId", "")) for style in found["xf"])
        return {str(place): shown for place, shown in styles if shown}

    def _elements(self, part: str, *wanted: str) -> dict[str, list[Attributes]]:
        self._room += 2 * self.archive.size(part)
        self.archive.read(part, collector := _Collector(wanted))
        return collector.found


class _Collector(Handler):
    def __init__(self, wanted: tuple[str, ...]) -> None:
        """Each of the `wanted` is a parent's tag and its child's, as in sheets/sheet."""
        super().__init__()
        self.wanted, self.found = wanted, defaultdict[str, list[Attributes]](list)

    def start(self, tag: str, attributes: Attributes) -> None:
        self.path.append(tag := tag.rpartition(":")[2])
        if f"{self.path[-2]}/{tag}" in self.wanted:
            self.found[tag].append(attributes)
            if len(self.found[tag]) > MOST_STYLES:
                raise DataError(
                    f"The workbook is past the limit of {MOST_STYLES:,} styles or links."
                )
