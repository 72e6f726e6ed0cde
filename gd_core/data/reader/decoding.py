"""From a text file's bytes to UTF-8."""

import codecs
from mmap import mmap

import numpy as np

from gd_core.errors import DataError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def is_ascii(data: bytes | mmap) -> bool:
    return bool(np.frombuffer(data, np.uint8).max(initial=0) < 128)


def to_utf8(
    data: bytes | mmap, encoding: str | None, likely: str | None = None
) -> tuple[bytes | mmap, str]:
    """The text without a byte-order mark, and its encoding. `likely` can replace Windows-1252."""
    is_plain = is_ascii(data)
    if encoding is None:
        import chardet

        # Past its start, an ASCII file has nothing more to tell.
        shown = data[: 100_000 if is_plain else None]
        found = chardet.detect(shown, include_encodings=ENCODINGS, max_bytes=len(shown))
        encoding = found["encoding"]
        if not (encoding or "").lower().startswith("utf"):
            if is_plain:
                encoding = encoding and "utf-8"
            elif likely and not likely.startswith(("utf", "ascii")):
                encoding = likely
    if encoding is None:
        raise DataError(
            "The file holds binary data or control characters, not a table. Use CSV or other "
            "text, xlsx, xls or Parquet."
        )
    try:
        name = codecs.lookup(encoding).name
        if not (is_plain and name in ("utf-8", "cp1252")):
            data = str(data, name).encode().removeprefix(codecs.BOM_UTF8)
    except (LookupError, TypeError) as error:
        raise DataError(f"There is no text encoding called {encoding}.") from error
    except ValueError as error:
        raise DataError(f"The file is not valid {encoding} text. Set another encoding.") from error
    return data, name
