"""Published files, byte for byte, against answers computed elsewhere."""

import csv

import numpy as np
import pandas as pd
import pytest

from gd_core.data.files import read_table
from gd_core.data.roles import Role, column_roles, suggest_columns
from tests.reference import FOLDER, cases


def fit(frame, features, target):
    rows = frame[[*features, target]].dropna().to_numpy(dtype=float)
    design = np.column_stack([np.ones(len(rows)), rows[:, :-1]])
    return len(rows), np.linalg.lstsq(design, rows[:, -1])[0]


@pytest.mark.parametrize(("name", "expected"), cases("files"))
def test_published_file_gives_its_rows_and_coefficients(name, expected):
    frame = read_table(FOLDER / "files" / name).frame
    *features, target = [
        frame.columns[key] if isinstance(key, int) else key
        for key in [*expected["features"], expected["target"]]
    ]
    complete_rows, coefficients = fit(frame, features, target)
    assert (len(frame), complete_rows) == (expected["rows"], expected["complete_rows"])
    np.testing.assert_allclose(coefficients, expected["coefficients"], rtol=1e-8)

    if category := expected.get("with_category"):
        indicators = pd.get_dummies(frame, columns=[category["column"]], prefix_sep="=")
        _, coefficients = fit(indicators, category["features"], target)
        np.testing.assert_allclose(coefficients, category["coefficients"], rtol=1e-8)

    target, features = suggest_columns(frame)
    roles = column_roles(frame)
    assert {roles[name] for name in [target, *features]} <= {Role.number, Role.category}
    assert not {"Date", "Time", "rank", "column 1", "movie_title"} & {target, *features}
    assert len(frame[[target, *features]].dropna()) > 0.6 * len(frame)


@pytest.mark.parametrize(("name", "expected"), cases("nist"))
def test_nist_numbers_keep_every_digit(name, expected):
    path = (FOLDER / "nist" / name).with_suffix(".csv")
    _, *rows = csv.reader(path.read_text().splitlines())
    assert read_table(path).frame.to_numpy().tolist() == [list(map(float, row)) for row in rows]
