"""Files past the first lines and past one block, and tables drawn at random."""

import csv
import io

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gd_core.data import files
from gd_core.data.files import read_table
from gd_core.errors import DataError

VALUES = np.random.default_rng(1).normal(size=(8_000, 3))
QUICK = settings(derandomize=True, max_examples=100, deadline=None, database=None)


@pytest.fixture
def lines():
    return ["a,b,c", *(",".join(map(repr, row)) for row in VALUES.tolist())]


def test_blocks_keep_every_digit_and_report_progress(lines):
    shares = []
    table = read_table("\n".join(lines).encode(), progress=shares.append)
    assert np.array_equal(table.frame, VALUES)
    assert shares == sorted(shares)
    assert (len(shares) > 5, shares[-1]) == (True, 1)


def test_trouble_far_down_is_found_by_row(lines):
    lines[5_000], lines[6_000], lines[7_000] = "1,oops,2", "1,2,3,4", ""
    table = read_table("\n".join([*lines, "Total,1,2"]).encode())
    expected = VALUES.copy()
    expected[4_999] = 1, np.nan, 2
    np.testing.assert_array_equal(table.frame, np.delete(expected, [5_999, 6_999], axis=0))
    for words in ("“oops” in row 5001", "row 6001 for having more", "row 8002 as"):
        assert words in " ".join(table.notes)


def test_blocks_are_not_cut_inside_quotes(lines):
    text = "\n".join(f'{line},"one\ntwo"' for line in lines)
    frame = read_table(text.encode()).frame
    assert np.array_equal(frame.iloc[:, :3], VALUES)
    assert set(frame["one two"]) == {"one\ntwo"}


@pytest.mark.parametrize("row", [3, 5_000, 7_999])
@pytest.mark.parametrize("footer", ["", "\nSource: a shop"], ids=["even", "uneven"])
def test_one_stray_quotation_mark_is_text(lines, row, footer):
    items = ["radio"] * len(VALUES)
    items[row] = '15" tv'
    text = "\n".join(map(",".join, zip(["item", *items], lines, strict=True)))
    frame = read_table((text + footer).encode()).frame
    assert frame["item"].tolist() == items
    assert np.array_equal(frame[["a", "b", "c"]], VALUES)


@pytest.mark.parametrize("row", [3, 5_000])
@pytest.mark.parametrize("footer", ["", "\nSource: a shop"], ids=["even", "uneven"])
def test_a_null_byte_does_not_cut_a_number_short(lines, row, footer):
    lines[row + 1] = "1,2\x005,3"
    table = read_table(("\n".join(lines) + footer).encode())
    expected = VALUES.copy()
    expected[row] = 1, np.nan, 3
    np.testing.assert_array_equal(table.frame, expected)
    assert f"in row {row + 2}" in " ".join(table.notes)


@pytest.mark.parametrize("encoding", ["ascii", "utf-8-sig", "utf-16"])
def test_mapped_file(lines, encoding, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAPPED_BYTES", 0)
    lines[9] = '"' + lines[9].replace(",", '","') + '"'
    path = tmp_path / "large.csv"
    path.write_text("\n".join(lines), encoding=encoding)
    assert np.array_equal(read_table(path).frame[["a", "b", "c"]], VALUES)


def test_long_category_column_with_a_marker_and_a_total(lines):
    groups = ["group", *["north", "south", "east", "NA"] * 2_000, "Total"]
    lines.append(",".join(map(str, VALUES.sum(axis=0))))
    frame = read_table("\n".join(map(",".join, zip(groups, lines, strict=True))).encode()).frame
    assert frame["group"].fillna("NA").tolist() == groups[1:-1]
    assert frame["group"].isna().sum() == 2_000


def test_many_empty_rows_in_a_wide_table():
    rows = [",".join(map(str, range(start, start + 80, 2))) for start in (7, 300, 11)]
    header = ",".join(f"x{place}" for place in range(40))
    table = read_table((header + "\n" + ("\n" * 60).join(rows)).encode())
    assert table.frame.to_numpy().tolist() == [list(map(int, row.split(","))) for row in rows]
    assert table.notes == ["Skipped 118 empty rows."]


@pytest.mark.parametrize("row", [5, 1_000, 7_990])
def test_open_quotation_mark_is_found_by_row(lines, row):
    lines[row - 1] = '"' + lines[row - 1]
    with pytest.raises(DataError, match=f"quotation mark in row {row} is never closed"):
        read_table("\n".join(lines).encode())


def test_decimal_commas(lines):
    text = "\r\n".join(lines).replace(",", ";").replace(".", ",")
    assert np.array_equal(read_table(text.encode()).frame, VALUES)


def test_accent_far_down_sets_the_encoding(lines):
    text = "\n".join(f"{line},{'café' if n == 7_000 else 'tea'}" for n, line in enumerate(lines))
    assert read_table(text.encode("cp1252")).frame["tea"][6_999] == "café"


@QUICK
@given(
    rows=st.integers(2, 4).flatmap(
        lambda width: st.lists(
            st.lists(st.integers(-(10**7), 10**7), min_size=width, max_size=width),
            min_size=2,
            max_size=8,
        )
    ),
    marks=st.sampled_from([",.", ";.", ";,", "\t.", "\t,", "|.", " ."]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    has_header=st.booleans(),
    has_groups=st.booleans(),
)
def test_written_numbers_come_back(rows, marks, line_end, quoting, has_header, has_groups):
    separator, decimal = marks
    swap = str.maketrans(".,", ",." if decimal == "," else ".,")
    form = ",.2f" if has_groups else ".2f"
    file = io.StringIO()
    writer = csv.writer(file, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([list("abcd"[: len(rows[0])])] * has_header)
    writer.writerows([format(cents / 100, form).translate(swap) for cents in row] for row in rows)
    frame = read_table(file.getvalue().encode()).frame
    assert frame.to_numpy().tolist() == [[cents / 100 for cents in row] for row in rows]


@settings(QUICK, max_examples=300)
@given(
    pieces=st.lists(
        st.sampled_from(
            [*"\n\n\n,,,; \t|\"'-.#12é\r\0", "2020", "x", "Total", "NA", "1e999", "5 kg"]
        ),
        max_size=30,
    ),
    header_row=st.sampled_from([None, None, 0, 1, 2]),
)
@example(pieces=[",\f"], header_row=0)
@example(pieces=["1 2 \x1a"], header_row=0)
@example(pieces=["|\n\r,"], header_row=None)
def test_any_text_gives_a_sound_table_or_a_message(pieces, header_row):
    try:
        frame = read_table("".join(pieces).encode(), header_row=header_row).frame
    except DataError:
        return
    assert frame.columns.is_unique
    assert len(frame)
    assert set(map(str, frame.dtypes)) <= {"float64", "int64", "str", "category"}
