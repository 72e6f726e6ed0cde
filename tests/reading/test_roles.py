"""Column roles, the suggested model and the shipped samples."""

import numpy as np
import pandas as pd
import pytest

from gd_core.data.roles import column_roles, suggest_columns
from gd_core.data.samples import SAMPLES, load_sample
from gd_core.errors import DataError

ROWS = 100


def noise(seed, rows=ROWS):
    return np.random.default_rng(seed).normal(size=rows)


def test_roles_and_suggestion():
    columns = {
        "n": ("identifier", np.arange(1, ROWS + 1)),
        "CustomerID": ("identifier", np.arange(ROWS)[::-1] * 7),
        "code": ("identifier", [f"A{n}" for n in range(ROWS)]),
        "sold": ("date", [f"{n % 3 + 1}/02/2024" for n in range(ROWS)]),
        "stamp": ("date", 20240101 + np.arange(ROWS) % 28),
        "remark": ("text", [f"house number {n}" for n in range(ROWS)]),
        "price": ("number", noise(0)),
        "width": ("number", noise(1)),
        "paid": ("number", np.arange(ROWS) % 7),
        "sparse": ("number", np.where(np.arange(ROWS) < 10, noise(2), np.nan)),
        "town": ("category", ["Leeds", "York"] * (ROWS // 2)),
        "same": ("constant", np.full(ROWS, 0.1)),
        "blank": ("empty", np.full(ROWS, np.nan)),
    }
    frame = pd.DataFrame({name: values for name, (_, values) in columns.items()})
    assert column_roles(frame) == {name: role for name, (role, _) in columns.items()}
    assert suggest_columns(frame) == ("price", ["width", "paid", "town"])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"x": [1, 2, 3], "y": [2, 4, 5]}, ("y", ["x"])),
        ({"x1": [1, 2, 3], "x2": [2, 1, 3], "y": [6, 5, 10]}, ("y", ["x1", "x2"])),
        ({"x": range(1, 7), "g": list("ABABBA"), "y": [3, 8, 7, 12, 14, 13]}, ("y", ["x", "g"])),
        ({"day": range(ROWS), "weight": noise(0)}, ("weight", ["day"])),
        ({"x1": range(ROWS), "x2": noise(1), "y": noise(0)}, ("y", ["x2"])),
        ({"No.": [1, 2, 3], "hours": [2, 5, 4], "mark": [50, 80, 70]}, ("mark", ["hours"])),
        ({"Student": [1, 2, 3], "hours": [2, 5, 4], "mark": [50, 80, 70]}, ("mark", ["hours"])),
        ({"a": noise(0), "b": noise(1), "row number": range(ROWS)}, ("b", ["a"])),
        ({"a": noise(0), "b": noise(1), "seq": range(ROWS)}, ("b", ["a"])),
        ({"a": noise(0), "b": np.arange(ROWS) % 3, "c": ["one car"] * ROWS}, ("a", ["b"])),
        ({"X1": noise(0), "Y1": noise(1), "Y2": noise(2)}, ("Y1", ["X1"])),
        ({"size": [5, 7, 8], "index": [101, 140, 120]}, ("index", ["size"])),
    ],
)
def test_suggestion(columns, expected):
    assert suggest_columns(pd.DataFrame(columns)) == expected


def test_one_odd_value_in_a_long_column_is_not_constant():
    frame = pd.DataFrame({"rare": np.arange(50_000) == 31_337}, dtype=float)
    assert column_roles(frame) == {"rare": "number"}


@pytest.mark.parametrize(
    "columns", [{"y": [1, 2]}, {"id": [1, 2], "y": [3, 5]}, {"x": [1, 1], "y": [2, 2]}, {}]
)
def test_no_usable_pair(columns):
    with pytest.raises(DataError):
        suggest_columns(pd.DataFrame(columns))


@pytest.mark.parametrize(
    ("name", "rows", "mean"),
    [("penguins", 344, 4201.754), ("auto-mpg", 392, 23.446), ("longley", 16, 65317)],
)
def test_sample_has_its_published_size_and_mean(name, rows, mean):
    sample, frame = SAMPLES[name], load_sample(name).frame
    assert len(frame) == rows
    assert frame[sample.target].mean() == pytest.approx(mean, abs=1e-3)
    roles = column_roles(frame)
    assert {roles[column] for column in (sample.target, *sample.features)} == {"number"}


def test_flags_codes_and_serial_numbers_give_way_to_measurements():
    count = np.arange(ROWS)
    columns = {
        "seq": count + count // 7,
        "parcel": np.random.default_rng(3).integers(10**8, 10**9, ROWS),
        "a": noise(0),
        "b": noise(1),
        "RegionCode": count % 9,
        "label": count % 2,
    }
    assert suggest_columns(pd.DataFrame(columns)) == ("b", ["a", "label"])


@pytest.mark.parametrize("rows", [10, 16, ROWS])
def test_a_measurement_that_the_table_is_sorted_by_is_kept(rows):
    load = np.sort(np.random.default_rng(0).choice(np.arange(1_000, 5_000), rows, replace=False))
    columns = {"load": load, "a": noise(0, rows), "wear": load / 500 + noise(1, rows)}
    assert suggest_columns(pd.DataFrame(columns)) == ("wear", ["load", "a"])
    columns = {"a": noise(0, rows), "b": noise(1, rows), "area": load}
    assert suggest_columns(pd.DataFrame(columns)) == ("area", ["a", "b"])


@pytest.mark.parametrize("cells", [[[1], [1], []], [{"a": 1}, None, "b"], list(np.eye(3))])
def test_a_column_of_lists_is_not_suggested(cells):
    frame = pd.DataFrame({"tags": cells, "x": [1, 2, 4], "y": [3, 5, 4]})
    assert column_roles(frame)["tags"] == "text"
    assert suggest_columns(frame) == ("y", ["x"])
