"""Text tables as people save and type them."""

import numpy as np
import pandas as pd
import pytest

from gd_core.data.files import read_table
from gd_core.data.roles import suggest_columns
from gd_core.data.table import Reading

HEADER = "size,beds,price\n"
ROWS = "1000,2,170\n1500,3,230\n2000,3,280\n2500,5,350\n3000,4,390\n"
H = HEADER + ROWS
HOUSES = {
    "size": [1000, 1500, 2000, 2500, 3000],
    "beds": [2, 3, 3, 5, 4],
    "price": [170, 230, 280, 350, 390],
}
SALES = "shop,staff,sales\nA,1,10\nB,2,30\nC,4,35\n"


def read(text, **options):
    return read_table(text.encode(), **options)


def cells(table):
    frame = table.frame.astype(object)
    return frame.where(frame.notna(), None).to_dict("list")


def notes(table):
    return " ".join(table.notes)


def after_row(row, extra):
    return H.replace(f"{row}\n", f"{row}\n{extra}\n")


FORMS = {
    "clean": (H, None),
    "crlf": (H.replace("\n", "\r\n"), None),
    "cr": (H.replace("\n", "\r"), None),
    "trailing commas": (HEADER + ROWS.replace("\n", ",\n"), None),
    "spaces after commas": (H.replace(",", " , "), None),
    "sep line": ("sep=:\n" + H.replace(",", ":"), None),
    "fence": (f"```csv\n{H}```\n", None),
    "numpy header": ("# " + H.replace(",", " "), None),
    "empty margins": ("".join(f",{line},,\n" for line in [",,", *H.split(), ",,"]), None),
    "end-of-file mark": (H * 1 + "\n" * 60 + "\x1a", None),
    "empty row": (after_row("230", ",,"), "1 empty row"),
    "title": ("House prices, 2024\n\n" + H, "row 1 above"),
    "title on top": ("House prices, Leeds\n" + H, "row 1 above"),
    "details": ("Exported,2024-01-05\nRows,5\n\n" + H, "rows 1 and 2 above"),
    "comments": ("# made by hand, 3 columns, v2\n# 2024\n" + H, "rows 1 and 2 above"),
    "groups": ("House,,Market\n" + H, "row 1 above"),
    "repeated groups": ("House,House,Market\n" + H, "row 1 above"),
    "units": (HEADER + "sq ft,count,k$\n" + ROWS, "row 2 under the header"),
    "units in words": (HEADER + "square feet,rooms,thousands\n" + ROWS, "row 2 under"),
    "no units": (HEADER + "-,-,EUR\n" + ROWS, "row 2 under"),
    "some units": (HEADER + "(m²),,\n" + ROWS, "row 2 under"),
    "total": (H + "Total,17,1420\n", "row 7 as"),
    "total on top": (HEADER + "Total,17,1420\n" + ROWS, "row 2"),
    "blank total": (H + ",17,1420\n", "row 7 as totals"),
    "mean and total": (H + "\nMean,3.4,284\nSum,17,1420\n", "as totals"),
    "footer": (H + "\nSource: agents, banks, owners, and others\n", "row 8 as a footer"),
    "row count": (H + "(5 rows)\n", "row 7 as a footer"),
    "header again": (after_row("230", HEADER.strip()), "row 4 as a repeat"),
    "section": (after_row("230", "Larger houses"), "row 4 as a remark"),
    "shifted row": (after_row("230", "1,750,3,255"), "row 4 for having more than 3 cells"),
}


@pytest.mark.parametrize("form", FORMS)
def test_form_gives_the_clean_table(form):
    text, note = FORMS[form]
    table = read(text)
    assert cells(table) == HOUSES
    assert note in notes(table) if note else not table.notes


@pytest.mark.parametrize("separator", [";", "\t", "|", "   "])
@pytest.mark.parametrize("form", ["clean", "title", "details", "total", "footer", "row count"])
def test_forms_with_other_separators(form, separator):
    assert cells(read(FORMS[form][0].replace(",", separator))) == HOUSES


@pytest.mark.parametrize(
    "text",
    [
        "x y\n1 2.5\n3 4",
        "  x\ty\n  1\t2,5\n  3\t4\n",
        "x y\n1 2,5\n3 4,0",
        "x, y\n1, 2.5\n3, 4",
        "x;y\n1;2,5\n3;4",
        "x\ty\n1\t\t2.5\n3 4",
        "x\xa0y\n1\xa02.5\n3\xa04",
        "| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 3 | 4 |",
        "x | y\n-|-\n1 | 2.5\n3 | 4",
        "+---+-----+\n| x | y   |\n+---+-----+\n| 1 | 2.5 |\n| 3 | 4   |\n+---+-----+",
        "(x, y)\n(1, 2.5)\n(3, 4)",
        "x 1 3\ny 2.5 4",
        "x: 1, 3\ny: 2.5, 4",
        "| x | 1 | 3 |\n|---|---|---|\n| y | 2.5 | 4 |",
        "Question 2\nx y\n1 2.5\n3 4",
        "Run:,7\nx,y\n1,2.5\n3,4",
        "Exported,today\nRows,2\n\nx,y\n1,2.5\n3,4",
        "Report,Spring\n\nx,y\n1,2.5\n3,4",
        "Report for Q1,Leeds office\nx,y\n1,2.5\n3,4",
        "x，y\n1，2.5\n3，4",
        "x = [1, 3]\ny = [2.5, 4]",
        "x,y\nm,kg\n1,2.5\n3,4",
    ],
)
def test_typed_table(text):
    table = read(text)
    assert cells(table) == {"x": [1, 3], "y": [2.5, 4]}
    assert suggest_columns(table.frame) == ("y", ["x"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1 2 6\n2 1 5\n3 3 10", {"x1": [1, 2, 3], "x2": [2, 1, 3], "y": [6, 5, 10]}),
        ("(1,2;6)\n(2,1;5)\n(3,3;10)", {"x1": [1, 2, 3], "x2": [2, 1, 3], "y": [6, 5, 10]}),
        ("1,5;2,5\n3,5;4", {"x1": [1.5, 3.5], "y": [2.5, 4]}),
        ("1,5\t2,5\n3,5\t4,5", {"x1": [1.5, 3.5], "y": [2.5, 4.5]}),
        ("1.000,5;2.000,5\n3,5;4", {"x1": [1000.5, 3.5], "y": [2000.5, 4]}),
        ("1,5\n2,5", {"x1": [1, 2], "y": [5, 5]}),
        ("1,a\n2,b", {"x1": [1, 2], "x2": ["a", "b"]}),
        ("?,2\n3,4\n5,6", {"x1": [None, 3, 5], "y": [2, 4, 6]}),
        ("1,,\n3,4,5\n5,6,7", {"x1": [1, 3, 5], "x2": [None, 4, 6], "y": [None, 5, 7]}),
        ("2000,2010\n1500,1700", {"x1": [2000, 1500], "y": [2010, 1700]}),
        ("Al,2000\nBo,3500", {"x1": ["Al", "Bo"], "y": [2000, 3500]}),
        ("x1,x2,y\n1,4,15,\n2,5,18,", {"x1": [1, 2], "x2": [4, 5], "y": [15, 18]}),
        ("town  y\nNew York  8\nReno  1", {"town": ["New York", "Reno"], "y": [8, 1]}),
        ("id,5,10,15\n1,.5,2,3", {"id": [1], "5": [0.5], "10": [2], "15": [3]}),
        ("k,y\n5k,1\n7k,2\n900,3", {"k": ["5k", "7k", "900"], "y": [1, 2, 3]}),
        ("k,y\n5K,1\n7K,2\n900,3", {"k": ["5K", "7K", "900"], "y": [1, 2, 3]}),
        ("k,y\n5 M,1\n7 M,2\n900,3", {"k": ["5 M", "7 M", "900"], "y": [1, 2, 3]}),
        ("x,y\n1,2", {"x": [1], "y": [2]}),
        ("y\n1\n2", {"y": [1, 2]}),
        ("land,2019,2020\nA,1.5,2\nB,3,4", {"land": ["A", "B"], "2019": [1.5, 3], "2020": [2, 4]}),
        ("2018,2019,2020\n1,2,3\n4,5,7", {"2018": [1, 4], "2019": [2, 5], "2020": [3, 7]}),
        ("0,1,2\n.5,2,3\n4,5,7", {"0": [0.5, 4], "1": [2, 5], "2": [3, 7]}),
        ("day 1,day 2\n5,6\n7,9", {"day 1": [5, 7], "day 2": [6, 9]}),
        ("Area (sq ft) Price ($)\n5 6\n7 9", {"Area (sq ft)": [5, 7], "Price ($)": [6, 9]}),
        ("Floor area  Sale price\n5  6\n7  9", {"Floor area": [5, 7], "Sale price": [6, 9]}),
        ('"a" "b"\n"1" 5 6\n"2" 7 9', {"column 1": [1, 2], "a": [5, 7], "b": [6, 9]}),
        ("a,a,,a (2)\n1,2,3,4", {"a": [1], "a (3)": [2], "column 3": [3], "a (2)": [4]}),
        ("day,y\n1 Jan 2020,5\n2 Jan 2020,6", {"day": ["1 Jan 2020", "2 Jan 2020"], "y": [5, 6]}),
        ("a\tb\tc\n1\t\t3\n4\t5\t6", {"a": [1, 4], "b": [None, 5], "c": [3, 6]}),
        ('n,y\n"a,\nb",1\n5" pipe,2', {"n": ["a,\nb", '5" pipe'], "y": [1, 2]}),
        ("g,y\nA,NA\nB,2\nNone,3\nC,", {"g": ["A", "B", "None", "C"], "y": [None, 2, 3, None]}),
        ("g,y\nA,ca. 5\nB,2\nC,3", {"g": ["A", "B", "C"], "y": [None, 2, 3]}),
        ("x,y\nten,1\n2,3\n4,5\nsix,7", {"x": [None, 2, 4, None], "y": [1, 3, 5, 7]}),
        ("<b>x</b>,$a$,%{y}\n1,2,3", {"<b>x</b>": [1], "$a$": [2], "%{y}": [3]}),
        ("w,y\n5 kg,1\n7.5 kg,2", {"w": [5, 7.5], "y": [1, 2]}),
        ("w,y\n5 kg,1\n700 g,2", {"w": ["5 kg", "700 g"], "y": [1, 2]}),
    ],
)
def test_small_table(text, expected):
    assert cells(read(text)) == expected


@pytest.mark.parametrize(
    ("spelt", "value"),
    [
        ("$1,234.50", 1234.5),
        ("1.234,50 €", 1234.5),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("1.234.567", 1234567),
        ("7.5%", 7.5),
        ("−3", -3),
        ("-$3", -3),
        ("($3.50)", -3.5),
        ("(3)", -3),
        ("3-", -3),
        ("+3", 3),
        ("１２", 12),
        ("1.5E-3", 0.0015),
        ("1.5D+02", 150),
        ("-inf", -np.inf),
        ("1.2.3", None),
        ("3-4", None),
        ("10²", None),
        ("1_0", None),
        ("<5", None),
    ],
)
def test_number_spelling(spelt, value):
    assert cells(read(f"a;b\n1;2\n{spelt};3\n4;5\n"))["a"] == [1, value, 4]


def test_other_columns_settle_an_ambiguous_number():
    assert cells(read("a;b\n1.200;2,5\n950;3"))["a"] == [1200, 950]
    assert cells(read("a;b\n1.200;2.5\n950;3"))["a"] == [1.2, 950]
    assert cells(read("a;b\n1,200;2.5\n950;3"))["a"] == [1200, 950]


def test_ambiguous_number_gets_a_note_and_obeys_the_override():
    text = "a;b\n1.200;2\n950;3"
    assert "“1.200” were read as 1.2;" in notes(read(text))
    table = read(text, decimal=",")
    assert (cells(table)["a"], table.notes) == ([1200, 950], [])


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_encoding(encoding):
    table = read_table("temp °C,y\n1,2\n3,5\n".encode(encoding))
    assert cells(table) == {"temp °C": [1, 3], "y": [2, 5]}


def test_overrides_are_used_and_reported():
    data = "1:2\nцена:y\n1,5:2\n-200,0:3\n".encode("cp1251")
    table = read_table(
        data, separator=":", decimal=",", header_row=2, encoding="cp1251", missing=["−200"]
    )
    assert cells(table) == {"цена": [1.5, None], "y": [2, 3]}
    assert table.reading == Reading("text", ":", ",", 2, None, (), "cp1251")
    assert cells(read("1,2\n3,4", header_row=1)) == {"1": [3], "2": [4]}
    assert cells(read("2018,2019,2020\n1,2,3", header_row=0))["y"] == [2020, 3]


def test_missing_marker_and_stray_word_are_reported_by_row():
    table = read("a,b\n1.5,1\nn.a.,2\n3.0,oops\n4,4\n")
    assert cells(table) == {"a": [1.5, None, 3, 4], "b": [1, 2, None, 4]}
    assert list(table.frame.dtypes) == [np.float64, np.float64]
    assert "1 cell marked “n.a.” is missing (row 3)" in notes(table)
    assert "“oops” in row 4" in notes(table)


def test_number_that_may_mean_missing_is_kept_with_a_note():
    table = read("a,b\n" + "".join(f"{-999 if n % 9 == 0 else n},{n}\n" for n in range(40)))
    assert table.frame["a"].min() == -999
    assert "-999" in notes(table)


def test_row_numbers_that_r_writes_are_kept_but_not_suggested():
    frame = read('"","a","b"\n"1",5,6\n"2",7,9\n"3",4,1\n').frame
    assert frame.shape == (3, 3)
    assert suggest_columns(frame) == ("b", ["a"])


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("x,y\n1,2\n2,4\n3,6", 3),
        ("x,y\n1,2\n2,4\n3,6\n6,12", 4),
        (SALES + "D,7,75", 4),
        (SALES + "Total,7,75", 3),
        (SALES + ",7,75", 3),
        (SALES + "Average,2.33,25", 3),
        (SALES + "Average,3,50", 4),
        (SALES + "Max,3,20", 4),
        (SALES + "Total Wine,3,20", 4),
        (SALES + "Subtotal,7,75\nD,1,1\nE,2,5\nSubtotal,3,6\nGrand total,10,81", 5),
        (SALES + "D,NA,NA", 4),
        (SALES + "\nD,5,", 4),
        (SALES + "\nRows,3", 3),
        ("x,y\n" + "".join(f"{n},{n * n}\n" for n in range(1, 21)) + "210,2870", 20),
    ],
)
def test_only_summaries_are_left_out(text, rows):
    assert len(read(text).frame) == rows


def test_short_row_gets_a_note():
    assert "too few cells in row 3" in notes(read("a b c\n1 2 3\n4 6\n7 8 9\n1 5 2"))


def test_one_category_in_several_spellings():
    table = read("g,y\nOhio,1\n ohio ,2\nOhio,3\nAa,4\naa,5\n")
    assert cells(table)["g"] == ["Ohio", "Ohio", "Ohio", "Aa", "aa"]
    assert table.frame["g"].dtype == "str"
    assert isinstance(table.frame.index, pd.RangeIndex)
    assert "“ohio”" in notes(table)


@pytest.mark.parametrize("index", [False, True])
@pytest.mark.parametrize("width", [2, 3])
def test_the_header_that_pandas_gives_unnamed_columns_is_no_row(width, index):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(50, 2)) if width == 2 else rng.integers(100, 900, (50, 3))
    frame = read_table(pd.DataFrame(values).to_csv(index=index).encode()).frame
    np.testing.assert_allclose(frame.iloc[:, -width:], values)


def test_a_curve_that_begins_at_0_1_keeps_that_row():
    text = "0,1\n" + "".join(f"{x},{2**x}\n" for x in np.arange(0.11, 2, 0.1))
    assert read_table(text.encode()).frame.iloc[0].tolist() == [0, 1]


def test_ascii_is_reported_as_utf_8():
    assert read(H).reading.encoding == "utf-8"
