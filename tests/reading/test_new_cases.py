"""A file of cases to predict is read the way that the training table was."""

import pandas as pd
import pyarrow as pa
import pytest

from gd_core.data.files import read_new_cases, read_table
from gd_core.data.table import Table
from gd_core.errors import DataError
from tests.reading.test_binary_formats import parquet, xlsx
from tests.reading.test_text import cells, notes, read

COMMAS = "size;beds;town;price\n2.417;3;New York;1,5\n950;2;Reno;2,25\n1.100;4;Reno;3\n"
POINTS = "size,beds,town,price\n2.417,3,New York,1.5\n9.5,2,Reno,2.25\n1.1,4,Reno,3\n"


def new(text, training, columns, **options):
    return read_new_cases(text.encode(), read(training), list(columns), **options)


@pytest.mark.parametrize(
    ("training", "text", "expected"),
    [
        (COMMAS, "size;beds\n1.200;3", {"size": [1200], "beds": [3]}),
        (COMMAS, "1.200;3", {"size": [1200], "beds": [3]}),
        (COMMAS, "1.200;3;Reno;", {"size": [1200], "beds": [3]}),
        (COMMAS, "1.200;;;7", {"size": [1200], "beds": [None]}),
        (COMMAS, " BEDS \tSize\n3\t1.200", {"size": [1200], "beds": [3]}),
        (COMMAS, "size,beds\n1.200,3\n1.5,2", {"size": [1.2, 1.5], "beds": [3, 2]}),
        (COMMAS, "size;beds\n1.200;2.5", {"size": [1.2], "beds": [2.5]}),
        (COMMAS, "size;v;w\n1.200;2.5;0.1", {"size": [1200]}),
        (COMMAS, "size\n1,5\n2,5", {"size": [1.5, 2.5]}),
        (COMMAS, "1,5\n2,5", {"size": [1.5, 2.5]}),
        (COMMAS, "size\n1\n\nask the agent", {"size": [1, None, None]}),
        (COMMAS, "1000,3\n900,2", {"size": [1000, 900], "beds": [3, 2]}),
        (POINTS, "size;beds\n1.200;3", {"size": [1.2], "beds": [3]}),
        (POINTS, "size;beds\n1,200;2,5", {"size": [1.2], "beds": [2.5]}),
        (POINTS, "size\n1,200", {"size": [1200]}),
        (POINTS, "town\nNew York\nNA\nM", {"town": ["New York", "NA", "M"]}),
        (POINTS, "New York\nNew York", {"town": ["New York", "New York"]}),
        (POINTS, "id,town\n#1,0\n#2,1\n#3,", {"town": ["0", "1", None]}),
        (POINTS, "size,beds,price\n1,2,\n3,4,", {"size": [1, 3], "beds": [2, 4]}),
        (POINTS, "beds size price\n1 2\n3 4", {"size": [2, 4], "beds": [1, 3]}),
        (POINTS, "To price\n\nsize,beds\nm2,count\n1,2", {"size": [1], "beds": [2]}),
        (POINTS, "size 1 2 3 4\nbeds 5 6 7 8", {"size": [1, 2, 3, 4], "beds": [5, 6, 7, 8]}),
        (POINTS, "oops,2\n3,4", {"size": [None, 3], "beds": [2, 4]}),
        (POINTS, "size,beds\nbig,few", {"size": [None], "beds": [None]}),
        (POINTS, "size,beds\ntbd,\n1,2\nsee the note,3", {"size": [None, 1, None]}),
        (POINTS, "size,beds\n1,2\n2,2\n3,1\n,5", {"beds": [2, 2, 1, 5]}),
        (POINTS, "size,town\n1,A\n2,B\n3,A\n2,Average", {"size": [1, 2, 3, 2]}),
        (POINTS, "size,beds\n1,2\n2,2\nTotal,4\n\nSource: an agent", {"size": [1, 2]}),
        ("w,y\n5 kg,1\n7 kg,2", "w\n6.5 kg", {"w": [6.5]}),
        ("w,y\n5 m,1\n7 m,2", "w\n6m\n7\n8 km\n9 km", {"w": [6, 7, None, None]}),
        ("w,y\n5 kg,1\n7 kg,2", "w\n6 lb\n7 lb", {"w": [None, None]}),
        ("a,A,y\n1,2,3\n4,5,7", "A,a\n1,2", {"a": [2], "A": [1]}),
        ("2019,2020,2021\n1,2,3\n4,5,7", "2020,2019\n1,2", {"2019": [2], "2020": [1]}),
    ],
)
def test_cases(training, text, expected):
    table = new(text, training, expected)
    assert {name: cells(table)[name] for name in expected} == expected
    assert list(table.written) == list(table.frame)
    assert len(table.written) == len(table.frame)


def test_other_columns_come_back_as_written():
    table = new("ID;Size;town\n02856;1.200;reno\n109007199254740993;x;", COMMAS, ["size", "town"])
    assert table.written.to_dict("list") == {
        "ID": ["02856", "109007199254740993"],
        "size": ["1.200", "x"],
        "town": ["reno", ""],
    }
    assert table.frame["town"].dtype == "category"
    assert table.notes == ["In column “size”, text was read as missing: “x” in row 3."]


def test_guesses_get_a_note():
    assert "by position" in notes(new("1;2", COMMAS, ["size", "beds"]))
    assert "were read as 1200" in notes(new("size,beds\n1.200,3", COMMAS, ["size", "beds"]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("size,rooms\n1,2", "needs column “beds”, but the file has columns “size” and “rooms”"),
        ("area,rooms\n1,2", "needs columns “size” and “beds”.*“area” and “rooms”"),
        ("1,2,3", "no header and 3 columns"),
        ("size,beds\n", "no rows"),
    ],
)
def test_missing_columns_are_named(text, cause):
    with pytest.raises(DataError, match=cause):
        new(text, POINTS, ["size", "beds"])


@pytest.mark.parametrize(
    ("legacy", "name"),
    [("cp1251", "цена"), ("shift_jis", "面積"), ("gbk", "面积"), ("cp1250", "ł")],
)
def test_the_training_encoding_is_tried(legacy, name):
    like = read_table(f"{name},y\n1,2\n3,5\n".encode(legacy), encoding=legacy)
    for encoding in (legacy, "utf-8", "utf-16"):
        assert cells(read_new_cases(f"{name}\n7\n".encode(encoding), like, [name])) == {name: [7]}


@pytest.mark.parametrize(
    "data",
    [
        xlsx({"About": [[1, 2], [3, 4], [5, 6]], "New": [["Size", "g"], [1.234, 1.0]]}),
        parquet(pa.table({"Size": [1.234], "g": [1]})),
    ],
    ids=["xlsx", "parquet"],
)
def test_binary_formats_and_a_table_that_was_never_read(data):
    like = Table(pd.DataFrame({"size": [1.0, 2], "g": ["1", "2+"], "y": [3, 4]}))
    assert cells(read_new_cases(data, like, ["size", "g"])) == {"size": [1.234], "g": ["1"]}
