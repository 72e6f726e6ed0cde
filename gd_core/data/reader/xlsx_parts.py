"""The XML parts of an xlsx workbook, unpacked no further than the limits allow."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from xml.etree import ElementTree

from gd_core.data.limits import Limits
from gd_core.data.reader.phrases import BROKEN_WORKBOOK, rows_named
from gd_core.errors import DataError

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)
CHUNK_BYTES = 2_000_000
XML_BYTES_PER_CELL = 200  # several times what Excel writes
LARGEST_INDEX_BYTES = 5_000_000
HIDDEN_ROW = re.compile(rb'row (?=[^<>]*\bhidden="(?:1|true)")[^<>]*?\br="(\d+)"[^<>]*(?<!/)>')
# A formula whose result is the empty text has the type str.
BARE_FORMULA = re.compile(
    rb'<c r="[A-Z]+(\d+)"(?![^<>]*t="str")[^<>]*><f\b(?:[^<>]*/>|[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


class XlsxParts:
    def __init__(self, data: bytes, limits: Limits) -> None:
        self.limits = limits
        with refusing_damage():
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

    def whole_rows(self, sheet: str) -> Iterator[bytes]:
        """A sheet's XML in chunks, none of which splits a row."""
        with refusing_damage():
            part = self.parts[self.sheets[sheet]]
            self._check_bytes(part, XML_BYTES_PER_CELL * self.limits.cells)
            rest = b""
            with self.archive.open(part) as stream:
                while chunk := stream.read(CHUNK_BYTES):
                    rows, end, rest = (rest + chunk).rpartition(b"row>")
                    if len(rest) > 10 * CHUNK_BYTES:
                        raise DataError(
                            "A row of the workbook unpacks to more than the limit allows."
                        )
                    yield rows + end
            yield rest

    def unseen(self, sheet: str) -> list[str]:
        """Notes on what calamine does not tell: formulas without a value, and hidden rows."""
        bare: set[int] = set()
        hidden: list[int] = []
        for chunk in self.whole_rows(sheet):
            bare.update(map(int, BARE_FORMULA.findall(chunk) if b"<f" in chunk else ()))
            hidden += map(int, HIDDEN_ROW.findall(chunk) if b"hidden=" in chunk else ())
        notes = []
        if bare:
            notes.append(
                f"Formulas in {rows_named(sorted(bare))} have no stored value and count as blank. "
                "Open the workbook in a spreadsheet program and save it again."
            )
        if hidden:
            notes.append(f"The sheet hides {rows_named(hidden)}; hidden rows are read like others.")
        return notes

    def styles(self) -> bytes:
        with refusing_damage():
            part = self.parts.get("xl/styles.xml")
            return self.archive.read(part) if part else b""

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


@contextmanager
def refusing_damage() -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except (*ZIP_ERRORS, ElementTree.ParseError, LookupError) as error:
        raise DataError(f"{BROKEN_WORKBOOK}.") from error


def column_number(letters: bytes) -> int:
    number = 0
    for letter in letters.upper()[:8]:
        number = 26 * number + letter - ord("A") + 1
    return number
