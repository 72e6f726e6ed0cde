"""Open an xlsx workbook: its list of sheets and its number formats."""

from collections import defaultdict

from gd_core.data.limits import MOST_SHEETS
from gd_core.data.reader.archive import Archive, Attributes, Handler
from gd_core.data.reader.displays import Display, display_of
from gd_core.data.reader.grid import Extent, Gatherer
from gd_core.data.reader.sheet import Sheet
from gd_core.data.reader.xlsx_cells import CellHandler, measure
from gd_core.errors import DataError

DATE_FORMATS = *range(14, 23), *range(27, 37), 45, 47, *range(50, 59)
BUILT_IN_FORMATS = {"9": "0%", "10": "0%", "46": "[h]"} | {str(n): "d" for n in DATE_FORMATS}
MOST_STYLES = 200_000  # three times what Excel allows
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
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationships/Relationship")
        paths, self._texts_part = {}, "xl/sharedstrings.xml"
        for link in links["Relationship"]:
            path = "xl/" + link["Target"].lower().lstrip("/").removeprefix("xl/")
            if (kind := link.get("Type", "").lower()).endswith("/sharedstrings"):
                self._texts_part = path
            elif not kind.endswith(NOT_WORKSHEETS):
                paths[link["Id"]] = path
        book = self._elements("xl/workbook.xml", "sheets/sheet", "workbook/workbookPr")
        if len(book["sheet"]) > MOST_SHEETS:
            raise DataError(f"The workbook is past the limit of {MOST_SHEETS:,} sheets.")
        self.paths, self.is_visible = dict[str, str](), dict[str, bool]()
        for sheet in book["sheet"]:
            for key, value in sheet.items():
                if key.endswith(":id") and value in paths:
                    self.paths[sheet["name"]] = paths[value]
                    self.is_visible[sheet["name"]] = sheet.get("state", "visible") == "visible"
        starts_in_1904 = any(one.get("date1904") in ("1", "true") for one in book["workbookPr"])
        self._displays = self._read_displays(int(starts_in_1904))
        self._measured, self._cells = Extent(archive.limits), Gatherer(archive.limits)
        self._shared: int | None = None  # how many texts the sheets share

    def sheet(self, name: str) -> Sheet:
        archive, cells, path = self.archive, self._cells, self.paths[name]
        if path not in archive.parts:
            raise ValueError("a sheet is missing")
        self._measured.next_sheet(name)
        measure(archive.skim(path), self._measured)
        if self._shared is None:  # only now, so that a refusal does not wait for them
            archive.read(self._texts_part, CellHandler(cells, {}, 0))
            self._shared = len(cells.texts)
        cells.extent.next_sheet(name)
        archive.walk(path, found := CellHandler(cells, self._displays, self._shared))
        rows = found.hidden_rows, found.uncomputed_rows
        return Sheet(name, cells.finish(), archive.limits, found.merged, *rows)

    def _read_displays(self, date_mode: int) -> dict[str, Display]:
        found = self._elements("xl/styles.xml", "numFmts/numFmt", "cellXfs/xf")
        codes = BUILT_IN_FORMATS | {own["numFmtId"]: own["formatCode"] for own in found["numFmt"]}
        displays = {key: display_of(code, date_mode) for key, code in codes.items()}
        styles = enumerate(displays.get(style.get("numFmtId", "")) for style in found["xf"])
        return {str(place): shown for place, shown in styles if shown}

    def _elements(self, part: str, *wanted: str) -> dict[str, list[Attributes]]:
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
