"""The XML parts of a zipped workbook, looked over by expat in constant memory.

calamine holds a sheet as a full grid, so one far-away cell could cost it gigabytes.
"""

import io
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from xml.parsers import expat

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from gd_core.data.limits import MOST_COLUMNS, Limits
from gd_core.errors import DataError

CHUNK_BYTES = 500_000
BYTES_PER_CELL, TAGS_PER_CELL = 200, 10  # several times what Excel writes
DEEPEST_NESTING = 100
Attributes = dict[str, str]


class Archive:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self.data, self.limits, self._zip = data, limits, zipfile.ZipFile(io.BytesIO(data))
        self.parts = {part.filename.lower(): part for part in self._zip.infolist()}

    def check_size(self, part: str, most_bytes: int) -> None:
        """Refuse a part that is simply too full, in a tenth of the time that parsing takes."""
        size, most, cells, tags = self.parts[part].file_size, self.limits.cells, 0, 0
        for chunk in self._chunks(part):
            cells, tags = cells + chunk.count(b"</c>"), tags + chunk.count(b"<")
            is_padded = size > most_bytes or (len(chunk) == CHUNK_BYTES and b"<" not in chunk)
            if is_padded or cells > most + MOST_COLUMNS or tags > TAGS_PER_CELL * most:
                raise DataError(f"The workbook unpacks past the limit of {most:,} cells.")

    def open(self) -> tuple[CalamineWorkbook, dict[str, bool]]:
        """The workbook, and whether each of its worksheets is visible."""
        book = CalamineWorkbook.from_filelike(io.BytesIO(self.data))
        sheets = [one for one in book.sheets_metadata if one.typ == SheetTypeEnum.WorkSheet]
        return book, {one.name: one.visible == SheetVisibleEnum.Visible for one in sheets}

    def children(self, part: str, parent: str) -> list[Attributes]:
        found: list[Attributes] = []
        self.walk(part, lambda above, _, child: found.append(child) if above == parent else None)
        return found

    def walk(
        self, part: str, visit: Callable[[str, str, Attributes], None], texts: bool = False
    ) -> None:
        """Call `visit` with each element's parent, tag and attributes; text has the tag ""."""
        path = [""]

        def enter(name: str, attributes: Attributes) -> None:
            tag = name.rpartition(":")[2] if ":" in name else name
            visit(path[-1], tag, attributes)
            path.append(tag)

        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = enter, lambda _: path.pop()
        if texts:
            parser.CharacterDataHandler = lambda text: visit(path[-1], "", {"text": text})
        for chunk in self._chunks(part):
            parser.Parse(chunk)
            if len(path) > DEEPEST_NESTING:
                raise ValueError("the XML is nested too deeply")

    def _chunks(self, part: str) -> Iterator[bytes]:
        if part in self.parts:  # a workbook can do without styles
            with self._zip.open(self.parts[part]) as stream:
                yield from iter(partial(stream.read, CHUNK_BYTES), b"")
