"""Files that are not one plain table, and columns that are not plain numbers."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from gd_core.data.roles import suggest_columns
from gd_core.errors import DataError
from tests.reading.test_text import HEADER, HOUSES, ROWS, H, cells, notes, read

TEXTS = {
    case["about"]: case["text"]
    for case in json.loads((Path(__file__).parent / "small_tables.json").read_text())
}


@pytest.mark.parametrize(
    ("about", "rows", "target", "features"),
    [
        ("names listed one a line", 12, "Crop yield", ["Mean soil depth"]),
        ("header under prose, flags", 12, "rain", ["year", "temp"]),
        ("two units in a column", 40, "price", ["age", "economy"]),
        ("false decimal note", 5, "price", ["driven"]),
        ("0/1 flag as target", 12, "marker", ["dose", "age", "train"]),
        ("identifiers with gaps as features", 48, "SalePrice", ["area"]),
        ("code as target", 12, "status", ["school", "kind"]),
        ("second table under the first", 12, "y", ["a"]),
        ("last name blank", 4, "column 2", ["floors"]),
        ("a level that is not a number, in a quarter of the rows", 16, "price", ["beds"]),
    ],
)
def test_rows_and_suggestion(about, rows, target, features):
    frame = read(TEXTS[about]).frame
    assert (len(frame), *suggest_columns(frame)) == (rows, target, features)


def test_flags_beside_numbers():
    table = read(TEXTS["header under prose, flags"])
    assert list(table.frame) == ["year", "temp", "rain"]
    assert (table.frame["temp"][4], table.frame["rain"][11]) == (1.3, 98.1)
    assert "after the last column in row 16" in notes(table)


def test_odd_units():
    assert "“12.1 km/kg” in row 9" in notes(read(TEXTS["two units in a column"]))
    assert "“kg” and “g” are mixed" in notes(read("w,y\n5 kg,1\n6 kg,3\n700 g,2"))


def test_both_marks_are_reported_only_if_both_occur():
    assert "both" not in notes(read(TEXTS["false decimal note"]))
    assert "both points and commas" in notes(read("a;b\n1.5;1\n2,5;2\n3.5;3"))


@pytest.mark.parametrize("separator", [" ", ",", "\t"])
@pytest.mark.parametrize("header", ["", "a b c d e f\n", "a b c d\ne f\n"])
def test_records_over_two_lines_are_refused(header, separator):
    text = header + re.sub(r"(?m)^ +", "", TEXTS["record over two lines"])
    with pytest.raises(DataError, match=r"too few cells in rows \d.*spans several lines"):
        read(text.replace(" ", separator))


@pytest.mark.parametrize("separator", [",", "\t"])
def test_rows_may_leave_off_blank_cells(separator):
    table = read(("a,b,c\n" + "1,2,3\n4,5\n" * 5).replace(",", separator))
    assert cells(table) == {"a": [1, 4] * 5, "b": [2, 5] * 5, "c": [3, None] * 5}


def test_the_header_row_that_a_refusal_names_gives_the_data():
    text = TEXTS["report above the data"]
    with pytest.raises(DataError, match=r"more than one table.*set the header row to 18"):
        read(text)
    frame = read(text, header_row=18).frame
    assert (list(frame), len(frame)) == (["y", "x"], 36)
    assert np.polyfit(frame["x"], frame["y"], 1)[0] == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize("separator", [",", " "])
def test_a_report_above_rows_without_a_header_is_refused(separator):
    text = "term,value,error\nc0,0.5,0.1\nc1,1.9,0.2\n\n" + "3.1,1.3\n5.8,2.6\n" * 5
    with pytest.raises(DataError, match="too few cells in rows 5, 6"):
        read(text.replace(",", separator))


@pytest.mark.parametrize("title", ["Hill station", "Made at the hill station last May"])
def test_a_title_over_spaced_columns_is_no_header(title):
    assert cells(read(f"{title}\nx y\n1 2\n3 5")) == {"x": [1, 3], "y": [2, 5]}


@pytest.mark.parametrize("remark", ["# second batch", "The second batch follows"])
def test_a_remark_between_spaced_rows_starts_no_table(remark):
    assert len(read(f"{H}\n{remark}\n{ROWS}".replace(",", " ")).frame) == 10


@pytest.mark.parametrize("separator", [",", " "])
@pytest.mark.parametrize(
    ("heading", "row"),
    [
        ("\nBy year\n" + HEADER, 9),
        ("Flats\n" + HEADER, 8),
        ("\nResults for 2019\n" + HEADER, 9),
        ("\nyear,sold,mean\n", 8),
        ("price,size,beds\n", 7),
        ("\nFlats\nyear,sold,mean\nyears,count,EUR\n", 9),
    ],
)
def test_a_second_table_is_left_out(heading, row, separator):
    text = (H + heading + "7,8,9\n4,6,5\n").replace(",", separator)
    table = read(text)
    assert cells(table) == HOUSES
    assert f"another table follows. To read that one, set the header row to {row}." in notes(table)
    assert read(text, header_row=row).frame.to_numpy().tolist() == [[7, 8, 9], [4, 6, 5]]


def test_a_small_first_table_must_be_chosen():
    text = H + "\nFlats\n" + H + ROWS
    with pytest.raises(DataError, match="headers in rows 1 and 9"):
        read(text)
    assert cells(read(text, header_row=1)) == HOUSES


@pytest.mark.parametrize(
    ("between", "rows"),
    [
        (HEADER, 10),
        ("\n" + HEADER, 10),
        ("Total,17,1420\n" + HEADER, 10),
        ("\nLarger houses\n", 10),
        ("\nclosed,closed,closed\n", 11),
        ("tbd,ask,\n", 11),
    ],
)
def test_one_table_stays_one(between, rows):
    assert len(read(H + between + ROWS).frame) == rows


@pytest.mark.parametrize(
    "levels",
    [
        ["1", "2", "4+", "3", "4+"],
        ["studio", "1", "2", "studio", "3", "2"],
        ["<5", "5", "6", "7", "<5"],
        ["5", "10-20", "30", "5", "10-20", "30"],
        ["1", "5 or more", "2", "3", "5 or more"],
        [*map(str, range(13)), "13+", "13+"],
        [*map(str, range(13)), "13+"] * 3_000,
    ],
    ids=lambda levels: f"{len(levels)} rows",
)
def test_a_recurring_level_makes_a_category(levels):
    frame = read("g,y\n" + "".join(f"{g},{n * n}.5\n" for n, g in enumerate(levels))).frame
    assert frame["g"].dtype == "category"
    assert frame["g"].tolist() == levels
    assert suggest_columns(frame) == ("y", ["g"])


def test_a_recurring_word_among_measurements_is_missing():
    table = read("x,y\n5.2,1\n<5,2\n7.7,3\n<5,4\n9.4,5\n6.1,6\n")
    assert cells(table)["x"] == [5.2, None, 7.7, None, 9.4, 6.1]


def test_rows_that_are_mostly_levels_are_no_header():
    rows = "studio,3+,100\n1,1,120\nstudio,3+,90\n2,2,150\n3,1,170\n"
    assert cells(read("beds,baths,y\n" + rows))["y"] == [100, 120, 90, 150, 170]
