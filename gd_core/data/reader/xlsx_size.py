"""Measure an xlsx sheet from its cells' addresses, without expanding it.

The dimension that a sheet declares is often false, so it is never used.
"""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from gd_core.data.limits import MOST_COLUMNS, Limits
from gd_core.data.reader.phrases import quoted
from gd_core.errors import DataError

BROKEN = "The workbook is damaged or incomplete and cannot be opened"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError, ValueError, OSError)
CHUNK_BYTES = 2_000_000
XML_BYTES_PER_CELL = 200  # several times what Excel writes
LARGEST_INDEX_BYTES = 5_000_000
# Formatted cells without a value take no room, so they do not count.
FILLED_CELL = re.compile(
    rb"""r\s*+=\s*+["']([A-Za-z]++)(\d++)["'][^<>]*+(?<!/)>\s*<(?:\w+:)?(?:v|is|f)\b"""
)
UNADDRESSED_CELL = re.compile(rb"<(?:\w+:)?c(?:>|\s(?![^<>]*\br\s*=))")
ANY_CELL = re.compile(rb"<(?:\w+:)?c[\s>/]")
ROW = re.compile(rb"""<(?:\w+:)?row\b(?:[^<>]*?\sr\s*=\s*["'](\d+))?""")


class XlsxSizes:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self.limits = limits
        try:
            self.archive = zipfile.ZipFile(io.BytesIO(data))
            self.parts = {part.filename.lower(): part for part in self.archive.infolist()}
            if "xl/workbook.xml" not in self.parts:
                raise DataError(self._not_xlsx())
            for name, part in self.parts.items():  # calamine loads these whole
                if name.endswith(("sharedstrings.xml", "styles.xml")):
                    self._check_bytes(part, max(4 * limits.file_bytes, LARGEST_INDEX_BYTES))
            targets = {
                link.get("Id"): link.get("Target", "").lower().lstrip("/").removeprefix("xl/")
                for link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
            }
            self.sheets = {
                sheet.get("name"): f"xl/{targets.get(value)}"
                for sheet in self._elements("xl/workbook.xml", "sheet")
                for key, value in sheet.items()
                if key.endswith("}id")
            }
        except DataError:
            raise
        except (*ZIP_ERRORS, ElementTree.ParseError, LookupError) as error:
            raise DataError(f"{BROKEN}.") from error

    def check(self, sheet: str) -> None:
        last_row = last_column = counted_row = 0
        try:
            part = self.parts[self.sheets[sheet]]
            self._count_values(part, sheet)
            for chunk in self._whole_rows(part):
                if addresses := FILLED_CELL.findall(chunk):
                    letters, rows = map(set, zip(*addresses, strict=True))
                    last_row = max(last_row, *map(int, rows))
                    last_column = max(last_column, *map(_column_number, letters))
                is_usual = chunk.count(b"<c") == chunk.count(b'<c r="') > 0
                if not is_usual and UNADDRESSED_CELL.search(chunk):  # such cells follow one another
                    pieces = ROW.split(chunk)
                    for number, cells in zip(pieces[1::2], pieces[2::2], strict=True):
                        counted_row = int(number) if number else counted_row + 1
                        if count := len(ANY_CELL.findall(cells)):
                            last_row = max(last_row, counted_row)
                            last_column = max(last_column, count)
                # The header's row is not data.
                self.limits.check_cells(last_row - 1, last_column, f"Sheet {quoted(sheet)}")
        except DataError:
            raise
        except ZIP_ERRORS as error:
            raise DataError(f"{BROKEN}.") from error

    def _count_values(self, part: zipfile.ZipInfo, sheet: str) -> None:
        """Refuse a sheet that is simply too full, in a tenth of the time that addresses take."""
        values = 0
        for chunk in self._whole_rows(part):
            values += chunk.count(b"</c>")
            if values > self.limits.cells + MOST_COLUMNS:
                raise DataError(
                    f"Sheet {quoted(sheet)} is past the limit of {self.limits.cells:,} cells."
                )

    def _whole_rows(self, part: zipfile.ZipInfo) -> Iterator[bytes]:
        self._check_bytes(part, XML_BYTES_PER_CELL * self.limits.cells)
        rest = b""
        with self.archive.open(part) as stream:
            while chunk := stream.read(CHUNK_BYTES):
                rows, end, rest = (rest + chunk).rpartition(b"row>")
                if len(rest) > 10 * CHUNK_BYTES:
                    raise DataError("A row of the workbook unpacks to more than the limit allows.")
                yield rows + end
        yield rest

    def _check_bytes(self, part: zipfile.ZipInfo, most: int) -> None:
        if part.file_size > most:
            raise DataError(
                f"The workbook unpacks to over {part.file_size // 2**20:,} MB, which is past what "
                f"the limit of {self.limits.cells:,} cells allows."
            )

    def _elements(self, name: str, tag: str) -> list[ElementTree.Element]:
        self._check_bytes(self.parts[name], LARGEST_INDEX_BYTES)
        return ElementTree.fromstring(self.archive.read(self.parts[name])).findall(f".//{{*}}{tag}")

    def _not_xlsx(self) -> str:
        if "content.xml" in self.parts or "xl/workbook.bin" in self.parts:
            return "The file is an OpenDocument or xlsb file. Save it as xlsx or CSV."
        if "word/document.xml" in self.parts:
            return "The file is a Word document. Copy the table and paste it, or save it as CSV."
        return "The file is a zip archive, not an xlsx workbook. Unpack it first."


def _column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number
