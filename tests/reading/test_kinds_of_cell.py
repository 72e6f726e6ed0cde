"""What each kind of cell in a workbook reads as."""

from pathlib import Path

import pytest

from benchmarks import costly_files as files
from gd_core import DataError, read_table
from gd_core.data.reader.archive import CHUNK_BYTES

# The third row of a workbook that counts its days from 1904, as LibreOffice saved it.
THIRD_ROW = {
    " pad ": "4.5",
    "day": "2024-02-03",
    "moment": "2024-02-03 10:05:03",
    "time": "09:03:03",
    "dur": "15:02:00",
    "err": "#DIV/0!",
    "pct": "4.28571428571429%",
    "money": "3000.75",  # its format has the word "days"
    "rich": "x b3",
    "f": "9",
    "fs": "",
    "sci": "3e-09",
}


@pytest.mark.parametrize("kind", ["xlsx", "xls", "ods"])
def test_cells_read_as_they_were_typed(kind):
    table = read_table(Path(__file__).with_name(f"kinds_of_cell.{kind}"), keep_written=True)
    assert table.reading.sheet == "Data"  # though a hidden one comes first, with more numbers
    assert table.written.iloc[2][list(THIRD_ROW)].to_dict() == THIRD_ROW
    commented = table.written["two sp line"][1]
    assert commented.startswith("a  2")
    assert "note" not in commented
    assert table.frame.y.tolist() == [1, 2, 0, 0, 2, 0, 1, 2]  # two are merged


def test_texts_as_other_programs_write_them():
    cells = [
        '<c t="inlineStr"><is><t>in line</t></is></c>',
        '<c t="s"><v>0</v></c>',
        '<c t="d"><v>2024-02-03T00:00:00</v></c>',
        '<x:c xmlns:x="a" t="b"><x:v>1</x:v></x:c>',
        '<c t="str"><f>A1</f><v>a_x005F_x000D_b</v></c>',
        "<c>\n <v>2.5</v>\n</c>",
    ]
    content = files.xlsx_of([f"<row>{''.join(cells)}</row>"], ["東京</t><rPh><t>x</t></rPh><t>"])
    row = read_table(content, header_row=0).frame.iloc[0].tolist()
    assert row == ["in line", "東京", "2024-02-03", "TRUE", "a_x000D_b", 2.5]


def test_repeats_fill_the_cells_that_they_stand_for():
    block = files.ods_row(files.ods_cell("a") + files.ods_cell(7, 2) + files.ods_cell(1), 2)
    last = files.ods_row(files.ods_cell('b<text:s text:c="2"/>c') + files.ods_cell(3, 3))
    frame = read_table(files.ods([["w", "x", "y", "z"]], block + last)).frame
    assert frame.to_numpy().tolist() == [["a", 7, 7, 1], ["a", 7, 7, 1], ["b  c", 3, 3, 3]]


@pytest.mark.parametrize("row", ['<row><c t="s"><v>5</v></c></row>', "<row><c><v>1</v></row>"])
def test_a_broken_sheet_is_called_damaged(row):
    with pytest.raises(DataError, match="damaged"):
        read_table(files.xlsx_of([row]))


def test_a_long_ods_sheet_keeps_each_cell_in_place_across_groups_and_gaps():
    def row(n):
        share = files.ods_cell(n / 100).replace('"float"', '"percentage"')
        return files.ods_row("<table:table-cell/>" + files.ods_cell(f"é{n}") + share)

    group = "<table:table-row-group>{}</table:table-row-group>".format
    gap = files.ods_row("<table:table-cell/>", 2)
    rows = [*map(row, range(4_000)), group(gap + row(4_000) + group(row(4_001))), gap, row(4_002)]
    assert len("".join(rows)) > 2 * CHUNK_BYTES
    table = read_table(files.ods_of(rows), header_row=0, last_row=4_007)
    assert table.frame.to_numpy().tolist() == [[f"é{n}", n] for n in range(4_003)]
    assert "Skipped 4 empty rows." in table.notes
