"""The records of an xls workbook, which hold what calamine does not tell."""

import struct
from collections.abc import Iterator, Sequence

from gd_core.data.reader.phrases import BROKEN_WORKBOOK
from gd_core.errors import DataError

LAST_SECTOR = 0xFFFFFFFA  # higher numbers end a chain
SMALL_STREAM_BYTES = 4096  # shorter streams are packed in 64-byte sectors
END_OF_SHEET = 0x000A
RUN_OF_NUMBERS = 0x00BD
NUMBER_RECORDS = frozenset({0x0006, 0x0203, 0x027E})  # formula, number, packed number
# Also shared text, text, boolean or error, and rich text.
CELL_RECORDS = NUMBER_RECORDS | {RUN_OF_NUMBERS, 0x00FD, 0x0204, 0x0205, 0x00D6}


def records(stream: bytes, position: int = 0) -> Iterator[tuple[int, bytes]]:
    """Each record's kind and body."""
    while position + 4 <= len(stream):
        kind, size = struct.unpack_from("<2H", stream, position)
        position += 4 + size
        yield kind, stream[position - size : position]


def workbook_stream(data: bytes) -> bytes:
    """Put the workbook's sectors in order, as the compound file format lays them out."""
    (shift,) = struct.unpack_from("<H", data, 30)
    if shift not in (9, 12):
        raise DataError(f"{BROKEN_WORKBOOK}.")
    size = 1 << shift
    directory_start, _, _, small_table_start, _, more_tables = struct.unpack_from("<6I", data, 48)
    sectors = memoryview(data)[size:]
    table_sectors = list(_integers(data[76:512]))
    while more_tables < LAST_SECTOR and len(table_sectors) < len(data) // size:
        *numbers, more_tables = _integers(sectors[more_tables * size :][:size] or bytes(1))
        table_sectors += numbers
    table = _integers(
        b"".join(sectors[n * size :][:size] for n in table_sectors[: len(data) // size])
    )
    directory = _chain(sectors, size, table, directory_start)
    entries = {
        directory[at : at + 64].decode("utf-16-le", "replace").split("\0")[0].lower():
        struct.unpack_from("<2I", directory, at + 116)
        for at in range(0, len(directory), 128)
    }  # fmt: skip
    if "encryptedpackage" in entries:
        raise DataError("The workbook is protected by a password. Save a copy without one.")
    if not (entry := entries.get("workbook") or entries.get("book")):
        raise DataError("The file is a damaged workbook, or an Office file of another kind.")
    start, length = entry
    if length >= SMALL_STREAM_BYTES:
        return _chain(sectors, size, table, start)[:length]
    packed = _chain(sectors, size, table, struct.unpack_from("<I", directory, 116)[0])
    small_table = _integers(_chain(sectors, size, table, small_table_start))
    return _chain(memoryview(packed), 64, small_table, start)[:length]


def _integers(data: bytes | memoryview) -> tuple[int, ...]:
    return struct.unpack(f"<{len(data) // 4}I", data)


def _chain(sectors: memoryview, size: int, table: Sequence[int], sector: int) -> bytes:
    parts: list[memoryview] = []
    while sector < LAST_SECTOR:
        if len(parts) * size > len(sectors):  # the chain runs in a circle
            raise DataError(f"{BROKEN_WORKBOOK}.")
        parts.append(sectors[sector * size :][:size])
        sector = table[sector]
    return b"".join(parts)
