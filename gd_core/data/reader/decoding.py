"""From a text file's bytes to UTF-8."""

import codecs

from gd_core.errors import DataError

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def to_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str]:
    """The text without a byte-order mark, and the name of the encoding it had."""
    is_ascii = data.isascii()
    if encoding is None:
        import chardet

        # Past its start, an ASCII file has nothing more to tell.
        examined = 100_000 if is_ascii else len(data)
        encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=examined)["encoding"]
    if encoding is None:
        raise DataError(
            "The file holds binary data or control characters, not a table. Use CSV or other "
            "text, xlsx, xls or Parquet."
        )
    try:
        name = codecs.lookup(encoding).name
        if not (is_ascii and name in ("utf-8", "cp1252")):
            data = data.decode(name).encode()
    except (LookupError, TypeError) as error:
        raise DataError(f"There is no text encoding called {encoding}.") from error
    except ValueError as error:
        raise DataError(f"The file is not valid {encoding} text. Set another encoding.") from error
    return data.removeprefix(codecs.BOM_UTF8), name
