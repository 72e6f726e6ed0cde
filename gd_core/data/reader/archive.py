"""The XML parts of a zipped workbook, which are read in pieces and never held whole."""

import io
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from xml.parsers import expat

from gd_core.data.limits import Limits
from gd_core.errors import DataError

CHUNK_BYTES = 500_000
BYTES_PER_CELL, TAGS_PER_CELL = 200, 10  # more than Excel and LibreOffice write
LONGEST_CELL = 131_072  # as in a CSV, and four times Excel's
MOST_PARTS, MOST_NAMES, DEEPEST_NESTING = 20_000, 10_000, 100
Attributes = dict[str, str]


class Handler:
    """Is told where each element starts and ends."""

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
        self._bytes = self._tags = 0  # of all the parts that were skimmed

    def skim(self, part: str) -> Iterator[bytes]:
        """The part as plain bytes, in which too much shows in a tenth of the time to parse it."""
        most = self.limits.cells
        self._bytes += self.parts[part].file_size if part in self.parts else 0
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
        parser.StartElementHandler, parser.EndElementHandler = handler.start, handler.end
        parser.CharacterDataHandler, parser.buffer_text = handler.pieces.append, True
        parser.StartDoctypeDeclHandler = _refuse_entities
        for chunk in self._chunks(part):
            self.limits.reserve(12 * len(chunk))
            parser.Parse(chunk)
            if len(handler.path) > DEEPEST_NESTING or len(names) > MOST_NAMES:
                raise ValueError("the XML is no workbook's")
            check_length(sum(map(len, handler.pieces)))
            done += len(chunk)
            self._progress(0.6 * done / self.parts[part].file_size)
        if done:
            parser.Parse(b"", True)

    def _chunks(self, part: str) -> Iterator[bytes]:
        if part in self.parts:  # a workbook can do without styles
            if self.parts[part].compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("zipfile would unpack this whole")
            with self._zip.open(self.parts[part]) as stream:
                yield from iter(partial(stream.read, CHUNK_BYTES), b"")


def check_length(letters: int) -> None:
    if letters > LONGEST_CELL:
        raise DataError(f"A cell is longer than the limit of {LONGEST_CELL:,} letters.")


def _refuse_entities(*_: object) -> None:
    raise ValueError("a document type can define text that multiplies")
