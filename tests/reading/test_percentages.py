"""A sheet stores 7.5% as 0.075. It must read as it does when saved as CSV."""

import io

import numpy as np
import openpyxl
import pytest
import xlwt

from gd_core.data.files import read_table


def xlsx(rows):
    """A cell is a value, or a value and its number format. A notes sheet comes first."""
    book = openpyxl.Workbook()
    book.active["B2"] = "Notes"
    sheet = book.create_sheet("Data")
    for row, column, value, code in cells_of(rows):
        sheet.cell(row + 1, column + 1, value).number_format = code
    book.save(file := io.BytesIO())
    return file.getvalue()


def xls(rows):
    book = xlwt.Workbook(style_compression=2)
    book.add_sheet("Notes").write(1, 1, "Notes")
    sheet = book.add_sheet("Data")
    for row, column, value, code in cells_of(rows):
        sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
    book.save(file := io.BytesIO())
    return file.getvalue()


def cells_of(rows):
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            if cell is not None:
                yield row, column, *(cell if isinstance(cell, tuple) else (cell, "General"))


each_format = pytest.mark.parametrize("save", [xlsx, xls])


@each_format
@pytest.mark.parametrize("code", ["0%", "0.00%", "0.0%", "0.0\\ %", "0.0%;[Red]−0.0%"])
def test_a_sheet_reads_as_its_csv_does(save, code):
    rows = [["x", "rate", "y"], [1, (0.075, code), 3], [2, (0.07, code), 5], [4, (-1.25, code), 6]]
    sheet, text = read_table(save(rows)), read_table(b"x,rate,y\n1,7.5%,3\n2,7%,5\n4,-125%,6")
    assert sheet.frame["rate"].tolist() == [7.5, 7, -125]
    assert sheet.frame.equals(text.frame)
    assert sheet.notes[1:] == text.notes != []


@each_format
@pytest.mark.parametrize("code", ['0.0"%"', "0.0\\%", "0.0_%", '0.0" (% of all)"'])
def test_a_percent_sign_that_is_only_a_label_changes_nothing(save, code):
    table = read_table(save([["x", "y"], [1, (7.5, code)], [3, (8, code)]]))
    assert table.frame["y"].tolist() == [7.5, 8]


@each_format
@pytest.mark.parametrize("seed", range(8))
def test_percentages_are_found_wherever_the_table_lies(save, seed):
    chance = np.random.default_rng(seed)
    shown = chance.integers(1, 4000, (12, 5)) / 8
    is_percent = chance.random(5) < 0.5
    body = [
        [(v / 100, "0.0%") if percent else v for v, percent in zip(row, is_percent, strict=True)]
        for row in shown.tolist()
    ]
    top, left = chance.integers(0, 30, 2)
    rows = [[]] * top + [[None] * left + row for row in [list("abcde"), *body]]
    rows.append([(None, "0%")] * 40)  # formatted, but empty
    np.testing.assert_array_equal(read_table(save(rows)).frame, shown)


@each_format
def test_typed_and_missing_cells_among_percentages(save):
    cells = [(0.075, "0%"), ("8%", "0%"), ("n/a", "0%"), 0, (0.99, "0%")]
    table = read_table(save([["x", "y"], *enumerate(cells)]), missing=["99%"])
    np.testing.assert_array_equal(table.frame["y"], [7.5, 8, np.nan, 0, np.nan])
    assert "without one" not in " ".join(table.notes)


@pytest.mark.parametrize("save", [xlsx, xls, lambda _: b"x,y\n1,7.5%\n2,0.08\n4,9%"])
def test_a_bare_number_among_percentages_is_named(save):
    table = read_table(save([["x", "y"], [1, (0.075, "0%")], [2, 0.08], [4, (0.09, "0%")]]))
    assert table.frame["y"].tolist() == [7.5, 0.08, 9]
    assert "“0.08”, were left as they are (row 3)" in table.notes[-1]


@each_format
def test_percentages_in_a_table_that_runs_across(save):
    rows = [["x", 1, 2, 4, 5], ["y", *((value, "0%") for value in (0.07, 0.08, 0.1, 0.125))]]
    assert read_table(save(rows)).frame["y"].tolist() == [7, 8, 10, 12.5]


@each_format
def test_a_code_keeps_the_zeros_that_the_sheet_shows(save):
    rows = [["id", "x", "y"], *([(code, "00000"), code % 5, code % 7] for code in (42, 7, 12345))]
    table = read_table(save(rows), keep_written=True)
    assert table.written["id"].tolist() == ["00042", "00007", "12345"]
