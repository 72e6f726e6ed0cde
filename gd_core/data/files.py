"""Read a table from a path, bytes or an open file. The kind of file comes from its bytes."""

import io
import os
from collections.abc import Callable, Sequence
from mmap import ACCESS_READ, mmap
from typing import Any, BinaryIO, TypeAlias

from gd_core.data.limits import DEFAULT_LIMITS, Limits
from gd_core.data.reader.new_cases import Training
from gd_core.data.reader.options import Options
from gd_core.data.reader.text import read_text
from gd_core.data.table import Table
from gd_core.errors import DataError, warn

Source: TypeAlias = str | os.PathLike[str] | bytes | BinaryIO

MAPPED_BYTES = 30_000_000  # copying a larger file takes a good part of the time to parse it
WORKBOOK_SIGNATURES: tuple[bytes, ...] = (b"PK\x03\x04", b"PK\x05\x06", b"\xd0\xcf\x11\xe0")
WORKBOOK_SIGNATURES += (b"\t\0\4\0", b"\t\2\6\0", b"\t\4\6\0", b"\t\x08\x10\0")  # Excel 2 on
_OF_A_KIND = "separator", "sheet", "encoding", "header_row", "first_row", "last_row"
OTHER_FILES = {
    (b"%PDF",): "a PDF, not a table. Copy the table out of it and paste it",
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): "an image, not a table",
    (b"\x1f\x8b", b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd"): (
        "compressed. Unpack it first"
    ),
    (b"SQLite format 3\0",): "a database. Export one table as CSV",
}


def read_table(
    source: Source,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header_row: int | None = None,
    first_row: int | None = None,
    last_row: int | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    missing: Sequence[str] = (),
    numbers: Sequence[str] = (),
    categories: Sequence[str] = (),
    keep_written: bool = False,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Read delimited text, xlsx, xls, ods or Parquet, or raise a DataError that names the cause.

    A str is a local path, never a URL; pass typed text as `text.encode()`. Whatever is left as
    None is detected. `separator=" "` means runs of whitespace, rows count from 1 (`header_row=0`
    is none), and `missing` adds markers such as "-200". `progress` gets the share done, up to 1.
    `numbers` and `categories` name columns to read as such. `keep_written` fills `Table.written`.
    """
    rest: Any = keep_written, separator, decimal, header_row, sheet, encoding, first_row, last_row
    table = _read(source, options := Options(limits, progress, missing, numbers, categories, *rest))
    used, names = vars(table.reading), (*options.numbers, *options.categories)
    # Only a file that has no rows to number, as Parquet has not, leaves its header row unset.
    idle = [n for n in _OF_A_KIND if vars(options)[n] and used.get(n, used["header_row"]) is None]
    if idle := idle + [name for name in names if name not in table.frame]:
        warn(f"These play no part in reading this file: {', '.join(idle)}.")
    return table


def read_cells(source: Source, limits: Limits = DEFAULT_LIMITS) -> Table:
    """`written` has every row that holds anything. None is taken for a header or left out."""
    return _read(source, Options(limits, None, (), (), (), True, header_row=0, is_verbatim=True))


def read_new_cases(
    source: Source,
    like: Table,
    columns: Sequence[str],
    *,
    missing: Sequence[str] = (),
    sheet: str | None = None,
    limits: Limits = DEFAULT_LIMITS,
    progress: Callable[[float], None] | None = None,
) -> Table:
    """Read cases to predict the way that the training table `like` was read.

    The model's `columns` get their training names, and are numbers or categories as they were
    there. The file's other columns stay, and `written` is always filled.
    """
    training = Training(like, columns)
    lists = missing, tuple(training.numbers), training.categories
    return _read(source, Options(limits, progress, *lists, True, sheet=sheet, training=training))


def _load(source: Source, limits: Limits) -> bytes | mmap:
    if isinstance(source, str | os.PathLike):
        try:
            file = open(source, "rb")  # noqa: SIM115
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise DataError(f"The file {str(source)[:200]} cannot be opened: {cause}.") from error
        with file:
            limits.check_size(size := os.fstat(file.fileno()).st_size)
            is_large = size > MAPPED_BYTES
            return mmap(file.fileno(), 0, access=ACCESS_READ) if is_large else _load(file, limits)
    if isinstance(source, bytes):
        limits.check_size(len(source))
        return source
    stream = io.BytesIO(source) if isinstance(source, bytearray | memoryview) else source
    try:
        data = stream.read(limits.file_bytes + 1)
    except (OSError, ValueError, AttributeError) as error:
        raise DataError(f"The file cannot be read: {error}.") from error
    if not isinstance(data, bytes):
        raise DataError("The file must be opened in binary mode.")
    limits.check_size(len(data))
    return data


def _read(source: Source, options: Options) -> Table:
    data = _load(source, options.limits)
    if not (start := data[:16]):
        raise DataError("The file is empty.")
    for signatures, description in OTHER_FILES.items():
        if start.startswith(signatures):
            raise DataError(f"The file is {description}.")
    if start.startswith(WORKBOOK_SIGNATURES):
        from gd_core.data.reader.workbook import read_workbook

        table = read_workbook(data[:], options)
    # PAR1 could also be a column's name, but then text follows it.
    elif start.startswith(b"PAR1\x15") or start[:4] == data[-4:] == b"PAR1":
        from gd_core.data.reader.parquet import read_parquet

        table = read_parquet(data[:], options)
    else:
        table = read_text(data, options)
    options.progress(1.0)
    return table
