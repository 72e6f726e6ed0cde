"""What the comparison pages print, against NumPy on the rows themselves."""

import numpy as np
import pytest

from tests.apps import open_app, table_of, value, words
from tests.tables import H

TABLE_H = {"data": "typed", "table": H.to_csv(index=False)}
RAW, Y = H[["size", "beds"]].to_numpy(float), H["price"].to_numpy(float)
SCALED = {
    "None": RAW,
    "Standard": (RAW - RAW.mean(axis=0)) / RAW.std(axis=0),
    "Min-max": (RAW - RAW.min(axis=0)) / np.ptp(RAW, axis=0),
    "Mean normalisation": (RAW - RAW.mean(axis=0)) / np.ptp(RAW, axis=0),
}


def with_ones(features):
    return np.column_stack([np.ones(len(features)), features])


def test_the_iterations_needed_in_a_race_are_a_plain_loops():
    app = open_app("learning_rate", race="typed", alphas="0.1 0.9 1.2", **TABLE_H)
    X = with_ones(SCALED["Standard"])
    optimum = np.linalg.lstsq(X, Y)[0]
    counts = []
    for alpha in (0.1, 0.9):
        beta, count = np.zeros(3), 0
        while abs(beta - optimum).max() > 1e-6 * Y.std():
            beta, count = beta - alpha * X.T @ (X @ beta - Y) / len(Y), count + 1
        counts.append(f"{count:,}")
    assert table_of(app)["Iterations needed"] == [*counts, "never"]


@pytest.mark.parametrize(("scaling", "name"), [("standard", "good"), ("none", "best safe α")])
def test_a_learning_rate_is_called_good_only_if_it_arrives(scaling, name):
    app = open_app("learning_rate", scaling=scaling)
    assert table_of(app)[""] == ["too small", name, "oscillating", "diverging"]
    assert ("None of these converges" in words(app)) == (scaling == "none")


def test_each_scaling_has_its_own_bowl_and_all_the_same_model():
    table = table_of(open_app("scaling", view="formulas", **TABLE_H))
    assert table[""] == list(SCALED)
    for place, features in enumerate(SCALED.values()):
        curvatures = np.linalg.svdvals(with_ones(features)) ** 2 / len(Y)
        condition, limit = (
            value(table[row][place]) for row in ("Condition number κ", "Limit on α")
        )
        assert condition == pytest.approx(curvatures[0] / curvatures[-1], rel=5e-3)
        assert limit == pytest.approx(2 / curvatures[0], rel=5e-3)
    assert set(table["In original units"]) == {"(50; 0.1; 10)"}


def test_descent_and_the_normal_equation_agree_in_original_units():
    table = table_of(open_app("methods", view="normal", **TABLE_H))
    for row in ("Descent", "Normal equation"):
        assert list(map(value, table[row][2:])) == pytest.approx([50, 0.1, 10], rel=1e-4)


def test_a_copied_column_is_shared_differently_from_each_start():
    table = table_of(open_app("methods", view="normal", race="singular", **TABLE_H))
    rows = ("Descent", "Descent from a random start", "Pseudo-inverse")
    answers = {row: list(map(value, table[row][2:])) for row in rows}
    for intercept, size, beds, copy in answers.values():
        assert [intercept, size + copy, beds] == pytest.approx([50, 0.1, 10], rel=1e-4)
    assert answers["Pseudo-inverse"][1] == pytest.approx(0.05)
    assert answers["Descent from a random start"][1] != pytest.approx(0.05, rel=1e-2)
