"""Columns set as numbers or categories, cells as they were written, and their spellings."""

import pyarrow as pa
import pytest

from gd_core.data.files import read_table
from gd_core.data.table import Spelling
from tests.reading.test_binary_formats import parquet, xls, xlsx
from tests.reading.test_text import cells, notes, read


@pytest.mark.parametrize("copies", [1, 9_000])
@pytest.mark.parametrize(("header", "name"), [("zip,g,y\n", "zip"), ("", "x1")])
def test_a_category_keeps_its_spelling(header, name, copies):
    text = header + "02856,a,1.5\n1.50,b,2.5\n,a,3.5\n-9,b,4.5\n" * copies
    frame = read(text, categories=[name, "absent"][: 1 + (copies == 1)], missing=["-9"]).frame
    assert frame[name].dtype == "category"
    assert list(frame[name].cat.categories) == ["02856", "1.50"]
    assert frame[name].isna().sum() == 2 * copies
    assert frame["y"].sum() == 12 * copies


def test_a_category_keeps_na_as_a_level():
    text = "g,y\nNA,1\nEU,2\nn/a,3\n,4\neu,5\n"
    assert "as a category keeps them as a level" in notes(read(text))
    table = read(text, categories=["g"])
    assert (cells(table)["g"], table.notes) == (["NA", "EU", "n/a", None, "eu"], [])


def test_an_override_does_not_rename_a_column():
    assert cells(read("1,2\n3,4", categories=["y"])) == {"x1": [1, 3], "y": ["2", "4"]}


def test_words_in_a_column_set_as_numbers_are_missing():
    table = read("a,y\n5,1\nred,2\nblue,3\ngreen,4\n", numbers=["a"])
    assert cells(table)["a"] == [5, None, None, None]
    assert len(table.notes) == 1
    assert "“red” in row 3" in notes(table)


@pytest.mark.parametrize("save", [xlsx, xls])
def test_stored_numbers_as_categories_and_as_written(save):
    rows = [["g", "id", "y"], [4.0, 123456789012, -200], ["NA", "02856", 0.1], [2.5, None, 3]]
    table = read_table(save({"S": rows}), categories=["g"], keep_written=True, missing=["-200"])
    assert cells(table)["g"] == ["4", "NA", "2.5"]
    assert table.written.to_dict("list") == {
        "g": ["4", "NA", "2.5"],
        "id": ["123456789012", "02856", ""],
        "y": ["-200", "0.1", "3"],
    }
    assert table.spellings["y"] == Spelling(None, None)


def test_parquet_keeps_every_digit():
    ids, small = [109007199254740993, None], pa.array([0.1, float("nan")], pa.float32())
    data = parquet(pa.table({"id": ids, "f": small, "y": [4.0, 12345678901.0]}))
    assert read_table(data, keep_written=True).written.to_dict("list") == {
        "id": ["109007199254740993", ""],
        "f": ["0.1", ""],
        "y": ["4", "12345678901"],
    }
    assert cells(read_table(data, categories=["id"]))["id"] == ["109007199254740993", None]


@pytest.mark.parametrize("copies", [1, 9_000])
def test_written_has_the_rows_of_the_frame(copies):
    rows = [["02856", "1.200", "Ohio"], ["109007199254740993", "NA", "ohio"], ["7", "", "Ohio"]]
    text = "Title\nid,x,g\n" + "".join(" , ".join(row) + "\n" for row in rows) * copies
    table = read(text + "\nSource: the town hall\n", keep_written=True)
    assert table.written.to_numpy().tolist() == rows * copies
    assert list(table.written) == list(table.frame)
    assert table.frame.equals(read(text).frame)
    assert read(text).written is None


@pytest.mark.parametrize(
    ("text", "options", "spelling"),
    [
        ("a;b\n2.417;1,5\n950;2\n", {}, Spelling(",", None)),
        ("a;b\n2;1,5\n950;2\n", {}, Spelling(",", None)),
        ("a,b\n2.417,1\n950,2\n", {}, Spelling(".", None)),
        ("a,b\n" + "-2.5,1\n" * 40_000, {}, Spelling(".", None)),
        ("a,b\n2 kg,1\n9 kg,2\n", {}, Spelling(None, "kg")),
        ("a;b\n2;1\n9;2\n", {"decimal": ","}, Spelling(",", None)),
    ],
    ids=range(6),
)
def test_spelling(text, options, spelling):
    assert read(text, **options).spellings["a"] == spelling
