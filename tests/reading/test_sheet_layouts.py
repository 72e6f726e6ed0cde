"""Merged cells, headers under names of groups, what stands beside a table, and kinds of columns."""

import io
import zipfile
from pathlib import Path

import pytest

import gd_core as gd
from tests.reading.test_binary_formats import merged
from tests.reading.test_workbooks_as_kept import POINTS, csv, model, xlsx

HERE = Path(__file__).parent
TOWNS = [["Leeds", 1.5, 22, 3, 41], ["York", 2.5, 27, 4, 48], ["Hull", 4, 31, 2, 40]]
BY_YEAR = ["town", "2023 Ads", "2023 Sales", "2024 Ads", "2024 Sales"]


def test_opendocument_keeps_its_merged_cells():
    frame = gd.read_table(HERE / "merged_cells.ods").frame
    assert frame["group"].tolist() == ["A"] * 7 + ["B"] * 7
    assert not frame.isna().any(axis=None)
    assert list(gd.read_table(HERE / "two_row_header.ods").frame) == ["id", "pre", "post", "y"]


@pytest.mark.parametrize(
    ("upper", "lower", "ranges", "names"),
    [
        ("town,2023,,2024,", ",Ads,Sales,Ads,Sales", "A1:A2 B1:C1 D1:E1", BY_YEAR),
        (",2023,,2024,", "town,Ads,Sales,Ads,Sales", "B1:C1 D1:E1", BY_YEAR),
        ("town,2023,,w,y", ",pre,post,,", "A1:A2 B1:C1 D1:D2", ["town", "pre", "post", "w", "y"]),
        ("t,a,,b,", ",2023,2024,2023,2024", "B1:C1", ["t", "a 2023", "a 2024", "b 2023", "b 2024"]),
    ],
)
def test_groups_over_a_header(upper, lower, ranges, names):
    rows = [[int(c) if c.isdigit() else c or None for c in r.split(",")] for r in (upper, lower)]
    expected = dict(zip(names, map(list, zip(*TOWNS, strict=True)), strict=True))
    assert merged([*rows, *TOWNS], *ranges.split()) == expected
    assert gd.read_table(csv([[upper], [lower], *TOWNS])).frame.to_dict("list") == expected


@pytest.mark.parametrize("save", [csv, lambda rows: xlsx({"Data": rows})])
def test_unnamed_numbers_past_a_gap_are_left_out_and_years_are_not(save):
    rows = [[*point, "", n * n, 7 - n] for n, point in enumerate(POINTS)]
    table = gd.read_table(save([["x", "y", "", 40, -1.5], *rows, ["", "", "", 3, 4]]))
    assert table.frame.to_numpy().tolist() == POINTS
    assert "right of column 2" in " ".join(table.notes)
    names = gd.read_table(save([["x", "y", "", 2019, 2020], *rows])).frame.columns
    assert list(names) == ["x", "y", "2019", "2020"]


@pytest.mark.parametrize("part", ["Index/Document.iwa", "Marks.numbers/Index.zip"])
def test_a_numbers_file_is_told_to_export(part):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(part, "")
    with pytest.raises(gd.DataError, match=r"Numbers.*Export"):
        gd.read_table(file.getvalue())


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["7/10", "9.5/10", "4/10"], [7, 9.5, 4]),
        (["4 out of 20", "7 out of 20", "9 out of 20"], [4, 7, 9]),
        (["7 / 10", "9 / 20", "4 / 10"], None),
        (["1/10", "2/10", "3/10"], None),
        (["30/9", "2/9", "3/9"], None),
        (["3/4", "1/4", "2/4"], None),
    ],
)
def test_a_score_is_a_number_and_a_day_or_a_fraction_is_not(cells, values):
    frame = gd.read_table(csv([["a", "b"], *zip(cells, [1, 5, 2], strict=True)])).frame
    assert frame["a"].tolist() == (values or cells)


def test_milliseconds_since_1970_are_dates_and_large_amounts_are_not():
    rows = [[*point, 1_790_000_000_000 + 977 * n] for n, point in enumerate(POINTS)]
    assert model(csv([["a", "b", "c"], *rows]))[1:] == ("b", ["a"])
    rows = [[*point, 1_200_000_000 + 97_000_001 * n] for n, point in enumerate(POINTS)]
    assert model(csv([["a", "b", "c"], *rows]))[1] == "c"
