"""From a text file's bytes to UTF-8."""

import codecs
from mmap import mmap

import numpy as np
import pyarrow as pa

from gd_core.data.limits import DEFAULT_LIMITS, Limits
from gd_core.errors import DataError

SHOWN_BYTES = 20_000
UNICODE = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def to_utf8(
    data: bytes | mmap, encoding: str | None, likely: str | None, limits: Limits = DEFAULT_LIMITS
) -> tuple[bytes | mmap, str]:
    """The text without a byte-order mark, and its encoding. `likely` can replace Windows-1252."""
    import chardet

    # chardet takes as long over a whole file as parsing does, so it sees only the start. An
    # accent far down decides which of these two it may choose.
    usual = "utf-8" if _is_utf8(data) else "cp1252"
    found = encoding or chardet.detect(
        data[: SHOWN_BYTES + 1],  # so it knows that the last letter may be cut short
        max_bytes=SHOWN_BYTES,
        include_encodings=(usual, *UNICODE),
        no_match_encoding=usual,
    ).get("encoding")
    if found is None:
        raise DataError(
            "The file holds binary data or control characters, not a table. Use CSV or other "
            "text, xlsx, xls, ods or Parquet."
        )
    try:
        name = codecs.lookup(found).name
        if name == "cp1252" and likely and not likely.startswith(("utf", "ascii")):
            name = likely
        if not name == usual == "utf-8":
            limits.reserve((4 if name.startswith(("utf-16", "utf-32")) else 6) * len(data))
            data = str(data, name).encode()
    except DataError:
        raise
    except (LookupError, TypeError) as error:
        raise DataError(f"There is no text encoding called {found}.") from error
    except ValueError as error:
        raise DataError(f"The file is not valid {name} text. Set another encoding.") from error
    if data[:3] == codecs.BOM_UTF8:
        limits.reserve(len(data))
        data = data[3:]
    return data, name


def _is_utf8(data: bytes | mmap) -> bool:
    """Arrow checks the bytes where they lie; decoding would copy them."""
    buffers = [None, pa.py_buffer(np.array([0, len(data)])), pa.py_buffer(data)]
    try:
        pa.Array.from_buffers(pa.large_string(), 1, buffers).validate(full=True)
    except pa.ArrowInvalid:
        return False
    return True
