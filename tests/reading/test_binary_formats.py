"""Workbooks and Parquet files."""

import contextlib
import datetime
import decimal
import io
import re
import tracemalloc
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlwt

from gd_core.data.files import read_table
from gd_core.data.limits import Limits
from gd_core.errors import DataError

ROWS = [["x", "y"], [1, 2.125], [2, 4.5], [4, 7]]
EXPECTED = {"x": [1, 2, 4], "y": [2.125, 4.5, 7]}


def xlsx(sheets, far_cell=None):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if far_cell:
        sheet.cell(*far_cell, 1)
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(sheets, far_cell=None):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                sheet.write(row, column, cell)
    if far_cell:
        sheet.write(far_cell[0] - 1, far_cell[1] - 1, 1)
    book.save(file := io.BytesIO())
    return file.getvalue()


def parquet(table):
    pq.write_table(table, file := io.BytesIO())
    return file.getvalue()


def with_sheet_edit(data, pattern, replacement):
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as target:
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, re.sub(pattern, replacement, part) if "sheet1" in name else part)
    return file.getvalue()


@pytest.mark.parametrize("save", [xlsx, xls])
def test_notes_sheet_title_margin_and_total(save):
    rows = [[], [], ["Survey"], [], *ROWS, ["Total", 13.625]]
    about = [["About"], ["Version", 2], ["Rows", 3]]
    data = save({"Notes": about, "Empty": [], "Data": [[None, *row] for row in rows]})
    table = read_table(data)
    assert table.frame.to_dict("list") == EXPECTED
    assert (table.reading.sheet, table.reading.header_row) == ("Data", 5)
    assert table.reading.sheets == ("Notes", "Empty", "Data")
    assert "row 9" in " ".join(table.notes)
    with pytest.raises(DataError, match="is empty"):
        read_table(data, sheet="Empty")
    with pytest.raises(DataError, match="no sheet called Other"):
        read_table(data, sheet="Other")


def test_stored_numbers_beside_text_dates_and_errors():
    day = datetime.datetime(2024, 2, 1)
    rows = [["a  b ", 2020, "day", "ok"], [1.234, 1, day, True], ["2,5", "#DIV/0!", day, False]]
    frame = read_table(xlsx({"S": rows})).frame
    assert frame["a  b "].tolist() == [1.234, 2.5]
    np.testing.assert_array_equal(frame["2020"], [1, np.nan])
    assert frame.iloc[0, 2:].tolist() == ["2024-02-01", "TRUE"]


def test_csv_lines_pasted_into_one_column_are_named_as_such():
    with pytest.raises(DataError, match="one cell"):
        read_table(xlsx({"S": [["x;y"], ["1;2"], ["3;4"]]}))


@pytest.mark.parametrize(("save", "cell"), [(xlsx, (1_000_000, 16_000)), (xls, (65_000, 250))])
def test_far_away_cell_is_refused_before_the_sheet_is_expanded(save, cell):
    data = save({"S": ROWS}, cell)
    tracemalloc.start()
    with pytest.raises(DataError, match="3,000,000 cells"):
        read_table(data, limits=Limits(30))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40_000_000  # the smaller of the two grids would take 130 MB


def test_declared_dimension_is_not_believed():
    declared = rb'<dimension ref="[^"]*"'
    small = with_sheet_edit(xlsx({"S": ROWS}), declared, b'<dimension ref="A1:XFD1048576"')
    assert read_table(small, limits=Limits(1)).frame.to_dict("list") == EXPECTED
    large = with_sheet_edit(xlsx({"S": ROWS}, (9_000, 90)), declared, b'<dimension ref="A1:B2"')
    with pytest.raises(DataError, match="100,000 cells"):
        read_table(large, limits=Limits(1))


def test_cells_without_addresses_are_counted():
    address = rb' r="[A-Z]*\d+"'
    small = with_sheet_edit(xlsx({"S": ROWS}), address, b"")
    assert read_table(small).frame.to_dict("list") == EXPECTED
    large = with_sheet_edit(xlsx({"S": [[1] * 400] + [[1]] * 400}), address, b"")
    with pytest.raises(DataError, match="100,000 cells"):
        read_table(large, limits=Limits(1))


@pytest.mark.parametrize("save", [xlsx, xls, lambda _: parquet(pa.table(EXPECTED))])
def test_damage_gives_a_message_or_a_table(save):
    data = save({"S": ROWS})
    with pytest.raises(DataError, match="damaged"):
        read_table(data[: len(data) // 2])
    for place in np.random.default_rng(0).integers(4, len(data), 60):
        with contextlib.suppress(DataError):
            read_table(data[:place] + b"\x7f" + data[place + 1 :], limits=Limits(1))


def test_parquet_types():
    source = pd.DataFrame(
        {
            "count": pd.array([1, None, 3], dtype="Int32"),
            "money": [decimal.Decimal("1.10"), decimal.Decimal("2.25"), None],
            "group": pd.Categorical([" a", "b", None]),
            "spelt": ["1.5", "n/a", "3"],
            "when": pd.to_datetime(["2024-02-01"] * 3, utc=True),
            "lists": [[1], [2], []],
        },
        index=[7, 3, 9],
    )
    table = read_table(parquet(pa.Table.from_pandas(source)))
    assert list(map(str, table.frame.dtypes)) == ["float64", "float64", "str", "float64", "str"]
    np.testing.assert_array_equal(
        table.frame[["count", "money", "spelt"]].T,
        [[1, np.nan, 3], [1.1, 2.25, np.nan], [1.5, np.nan, 3]],
    )
    assert table.frame["group"].tolist()[:2] == ["a", "b"]
    assert "“lists”" in table.notes[0]


@pytest.mark.parametrize("encoding", ["DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"])
def test_parquet_text_in_a_delta_encoding(encoding):
    columns = {"x": list(range(3_000)), "name": [f"item {n}" for n in range(3_000)]}
    columns["town"] = ["York", "Leeds"] * 1_500
    how = {"use_dictionary": ["town"], "column_encoding": {"name": encoding}}
    pq.write_table(pa.table(columns), file := io.BytesIO(), row_group_size=2_000, **how)
    frame = read_table(file.getvalue(), limits=Limits(1)).frame
    assert list(frame.to_dict("list").items()) == list(columns.items())


def test_parquet_is_judged_before_it_is_expanded():
    with pytest.raises(DataError, match="100,000 cells"):
        read_table(parquet(pa.table({"x": np.zeros(100_001)})), limits=Limits(1))
    long_text = pa.DictionaryArray.from_arrays(np.zeros(10_000, "int32"), ["a" * 100_000])
    with pytest.raises(DataError, match="unpacks"):
        read_table(parquet(pa.table({"x": long_text})), limits=Limits(1))


@pytest.mark.parametrize(
    ("index", "columns"),
    [
        (pd.RangeIndex(2001, 2004, name="year"), {"year": [2001, 2002, 2003]}),
        (pd.Index([2001, 2005, 2003], name="year"), {"year": [2001, 2005, 2003]}),
        (pd.Index([7, 3, 9], name="__null_dask_index__"), {}),
        (pd.RangeIndex(3, name="__null_dask_index__"), {}),
        (pd.RangeIndex(3), {}),
    ],
)
def test_only_a_named_index_is_a_column(index, columns):
    frame = read_table(pd.DataFrame(EXPECTED, index).to_parquet()).frame
    assert list(frame.to_dict("list").items()) == list((columns | EXPECTED).items())


def test_formulas_without_a_value_are_named():
    data = xlsx({"S": [*ROWS, [5, "=A5*2"]]})
    assert "Formulas in row 5 have no stored value" in read_table(data).notes[0]
    assert read_table(with_sheet_edit(data, rb"<v ?/>|<v></v>", b"<v>10</v>")).notes == []
    for rows in ([["x", "y"], ["=1+1", "=2+2"]], [["=1+1"]]):
        with pytest.raises(DataError, match="no stored value"):
            read_table(xlsx({"S": rows}))


def test_hidden_rows_are_read_and_named():
    table = read_table(with_sheet_edit(xlsx({"S": ROWS}), b'<row r="3"', b'<row r="3" hidden="1"'))
    assert table.frame.to_dict("list") == EXPECTED
    assert "hides row 3" in table.notes[0]


def test_hidden_rows_of_an_xls_sheet_are_read_and_named():
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for row, column in np.ndindex(len(ROWS), 2):
        sheet.write(row, column, ROWS[row][column])
    sheet.row(2).hidden = True
    book.save(file := io.BytesIO())
    table = read_table(file.getvalue())
    assert table.frame.to_dict("list") == EXPECTED
    assert "hides row 3" in table.notes[0]


def test_endless_row_is_refused_before_it_is_held():
    cells = b"<c><v>1</v></c>" * 200_000
    data = with_sheet_edit(xlsx({"S": ROWS}), b'(?<=<row r="2">)', cells)
    tracemalloc.start()
    with pytest.raises(DataError, match="the limit is 16,384"):
        read_table(data, limits=Limits(30))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000_000  # a tree of the row's XML would take several times that


def merged(rows, *ranges):
    book = openpyxl.load_workbook(io.BytesIO(xlsx({"S": rows})))
    for cells in ranges:
        book.active.merge_cells(cells)
    book.save(file := io.BytesIO())
    return read_table(file.getvalue()).frame.to_dict("list")


def test_merged_cells_are_filled_in_the_data_only():
    head = [["Survey of shops"], ["town", "Sales"], [None, "x", "y"]]
    body = [["Leeds", 1, 2], [None, 3], ["York", 5, 6], [None, 7, None], ["Source: the shops"]]
    rows = [[None, *row] for row in head + body]
    ranges = "B1:D1", "B2:B3", "C2:D2", "B4:B5", "C5:D5", "B6:B7", "D6:D7", "B8:D9"
    towns = ["Leeds", "Leeds", "York", "York"]
    assert merged(rows, *ranges) == {"town": towns, "x": [1, 3, 5, 7], "y": [2, 3, 6, 6]}
    assert merged([["Survey"], [1, 2], [3, 5]], "A1:B1") == {"x1": [1, 3], "y": [2, 5]}
