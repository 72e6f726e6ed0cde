"""The XML parts of a zipped workbook, which are read in pieces and never held whole."""

import io
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO
from xml.parsers import expat

from gd_core.data.limits import Limits
from gd_core.errors import DataError

CHUNK_BYTES = 500_000
BYTES_PER_CELL, TAGS_PER_CELL = 200, 10  # more than Excel and LibreOffice write
MOST_PARTS, MOST_NAMES, DEEPEST_NESTING = 20_000, 10_000, 100
Attributes = dict[str, str]


class Handler:
    """Is told where each element starts and ends."""

    parser: expat.XMLParserType

    def __init__(self) -> None:
        self.path = [""]  # the open elements, which `start` and `end` keep
        self.pieces: list[str] = []  # the text since it was last cleared

    def start(self, tag: str, attributes: Attributes) -> None:
        raise NotImplementedError

    def end(self, tag: str) -> None:
        self.path.pop()
        self.pieces.clear()


class Archive:
    def __init__(self, data: bytes, limits: Limits, progress: Callable[[float], None]) -> None:
        if (count := data.count(b"PK\x01\x02")) > MOST_PARTS:
            raise DataError(f"The file has {count:,} parts; the limit is {MOST_PARTS:,}.")
        limits.reserve(1_000 * count)
        self.limits, self._progress, self._zip = limits, progress, zipfile.ZipFile(io.BytesIO(data))
        self.parts = {part.filename.lower(): part for part in self._zip.infolist()}
        if len(self.parts) < len(set(self._zip.namelist())):
            raise ValueError("calamine could take one part for another")
        self.data = data
        self._bytes = self._tags = 0  # of all the parts that were skimmed

    def size(self, part: str) -> int:
        return self.parts[part].file_size if part in self.parts else 0

    def skim(self, part: str) -> Iterator[bytes]:
        """The part as plain bytes, in which too much shows in a tenth of the time to parse it."""
        most = self.limits.cells
        self._bytes += self.size(part)
        for chunk in self._chunks(part):
            self._tags += (tags := chunk.count(b"<"))
            is_padded = len(chunk) == CHUNK_BYTES and not tags
            if (
                is_padded
                or self._bytes > BYTES_PER_CELL * most
                or self._tags > TAGS_PER_CELL * most
            ):
                raise DataError(f"The workbook unpacks past the limit of {most:,} cells.")
            self.limits.reserve(12 * len(chunk))
            self._progress(0.0)
            yield chunk

    def read(self, part: str, handler: Handler) -> None:
        """For a part in which there is nothing to measure but its size."""
        for _ in self.skim(part):
            pass
        self.walk(part, handler)

    def walk(self, part: str, handler: Handler) -> None:
        """For a part that has been skimmed."""
        names: dict[str, str] = {}
        parser, done = expat.ParserCreate(intern=names), 0
        handler.parser = parser
        parser.StartElementHandler, parser.EndElementHandler = handler.start, handler.end
        parser.CharacterDataHandler, parser.buffer_text = handler.pieces.append, True
        parser.StartDoctypeDeclHandler = _refuse_entities
        for chunk in self._chunks(part):
            self.limits.reserve(12 * len(chunk))
            parser.Parse(chunk)
            if len(handler.path) > DEEPEST_NESTING or len(names) > MOST_NAMES:
                raise ValueError("the XML is no workbook's")
            done += len(chunk)
            self._progress(0.6 * done / self.size(part))
        if done:
            parser.Parse(b"", True)
        del handler.parser  # or the two would keep each other, and the sheets, alive

    def open(self, part: str) -> IO[bytes]:
        if self.parts[part].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("zipfile would unpack this whole")
        return self._zip.open(self.parts[part])

    def _chunks(self, part: str) -> Iterator[bytes]:
        if part in self.parts:  # a workbook can do without styles
            with self.open(part) as stream:
                yield from iter(partial(stream.read, CHUNK_BYTES), b"")


def _refuse_entities(*_: object) -> None:
    raise ValueError("a document type can define text that multiplies")
