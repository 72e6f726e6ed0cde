"""Input that cannot be read gets a message that names the cause."""

import gzip
import io
import subprocess
import sys

import pytest

from gd_core.data.files import read_table
from gd_core.data.limits import Limits
from gd_core.errors import DataError

CLEAN = b"x,y\n1,2.5\n3,5.5\n"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf \r\n\r\n", "empty"),
        (b",,\n,,\n", "empty"),
        (b"size,beds,price\n", "header but no rows"),
        (b"name,town\nAl,Leeds\nBo,York\n", "no column of numbers"),
        (b"x,y\n\nNA,NA\n", "no column of numbers"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (b"\x89PNG\r\n", "image"),
        (gzip.compress(CLEAN, mtime=0), "compressed"),
        (b"<!DOCTYPE html><html>1,2", "HTML"),
        (b'[{"x": 1, "y": 2}]', "JSON"),
        (bytes(range(256)), "binary"),
        (b"PK\x03\x04 and no more", "workbook is damaged"),
        (b"\xd0\xcf\x11\xe0 and no more", "workbook is damaged"),
        (b"PAR1\x15 and no more", "Parquet file is damaged"),
        (b'n,y\na,1\n"b,2\nc,3\n', "quotation mark in row 3"),
        (b'n,y\na,1\n"b,2\nc,3\n"d,4\ne,5\n', "quotation mark in row 3"),
        (b"x,y\n1,5,2,5\n3,5,4,5\n", "more than the expected 2 cells in rows 2 and 3"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_file(data, cause):
    with pytest.raises(DataError, match=cause):
        read_table(data)


@pytest.mark.parametrize(
    ("override", "cause"),
    [
        ({"separator": "ab"}, "separator"),
        ({"separator": ""}, "separator"),
        ({"separator": ";"}, "separator"),
        ({"decimal": ";"}, "decimal mark"),
        ({"header_row": -1}, "header row"),
        ({"header_row": 9}, "Row 9"),
        ({"header_row": 3}, "no rows"),
        ({"encoding": "klingon"}, "encoding"),
        ({"encoding": "hex"}, "encoding"),
        ({"encoding": "utf-32"}, "encoding"),
    ],
)
def test_bad_override(override, cause):
    with pytest.raises(DataError, match=cause):
        read_table(CLEAN, **override)


def test_sources(tmp_path):
    path = tmp_path / "table.xlsx"  # the name does not decide the kind
    path.write_bytes(CLEAN)
    for source in (path, str(path), io.BytesIO(CLEAN)):
        assert read_table(source).frame.to_dict("list") == {"x": [1, 3], "y": [2.5, 5.5]}
    for source in (tmp_path, tmp_path / "absent.csv", path.as_uri()):
        with pytest.raises(DataError, match="cannot be opened"):
            read_table(source)


def test_limits():
    assert (Limits().cells, Limits(30).cells) == (50_000_000, 3_000_000)
    full = b"x,y\n" + b"1,2\n" * 50_000
    assert len(read_table(full, limits=Limits(1)).frame) == 50_000
    with pytest.raises(DataError, match="100,000 cells"):
        read_table(full + b"1,2\n", limits=Limits(1))
    with pytest.raises(DataError, match="limit of 1 MB"):
        read_table(io.BytesIO(full * 6), limits=Limits(1))


def test_detectors_are_not_imported_up_front():
    code = "import sys, gd_core.data.files; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"chardet", "clevercsv", "python_calamine", "pyarrow.parquet"} & set(loaded)
