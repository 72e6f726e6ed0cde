import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.problem.scaling import SCALINGS
from tests.reference import FOLDER, cases
from tests.tables import H, design_matrix, problem_of, random_frame

GROUPS = pd.DataFrame({"x": range(1, 7), "g": list("ABABBA"), "y": [3, 8, 7, 12, 14, 13]})


@given(
    st.integers(0, 10**6),
    st.integers(2, 20),
    st.integers(1, 8),
    st.sampled_from(SCALINGS),
    st.booleans(),
)
def test_the_optimum_is_numpys_minimum_norm_solution(seed, n, p, scaling, intercept):
    frame = random_frame(seed, n, p)
    expected = np.linalg.lstsq(*design_matrix(frame, scaling, 0, intercept), rcond=1e-11)[0]
    found = problem_of(frame, scaling=scaling, intercept=intercept).bowl.optimum
    np.testing.assert_allclose(found, expected, atol=1e-7 * abs(expected).max())


def test_hundreds_of_features_over_many_blocks():
    frame = random_frame(0, n=5000, p=300, mixing=0.1)
    run = gd.descend(problem_of(frame))
    expected = np.linalg.lstsq(*design_matrix(frame))[0]
    assert run.verdict == "converged"
    np.testing.assert_allclose(run.betas[-1], expected, atol=1e-4)


def test_timestamps_keep_their_digits():
    seconds = np.arange(5000.0)
    model = gd.solve(problem_of(pd.DataFrame({"t": 1.7e12 + seconds, "y": 3 * seconds})))
    assert model.coef["t"] == pytest.approx(3, rel=1e-12)


@pytest.mark.parametrize("scaling", SCALINGS)
def test_one_temperature_in_two_units(scaling):
    celsius = np.array([11.3, 14.1, 19.7, 23.2, 28.9, 31.4])
    frame = pd.DataFrame({"C": celsius, "F": celsius * 1.8 + 32, "y": 5 + 2 * celsius})
    problem = problem_of(frame, scaling=scaling)
    assert not problem.bowl.is_unique
    np.testing.assert_allclose(gd.solve(problem).predict(frame), frame.y)


def test_fewer_rows_than_parameters_heads_for_the_nearest_optimum():
    frame = random_frame(2, n=3, p=4)
    X, y = design_matrix(frame)
    run = gd.descend(problem_of(frame), start="random")
    nearest = run.betas[0] + np.linalg.pinv(X) @ (y - X @ run.betas[0])
    assert run.verdict == "converged"
    np.testing.assert_allclose(run.betas[-1], nearest, atol=1e-4)


def test_without_an_intercept_the_fit_passes_through_the_origin():
    model = gd.descend(problem_of(H, intercept=False)).model
    expected = np.linalg.lstsq(H[["size", "beds"]].to_numpy(float), H.price.to_numpy(float))[0]
    assert model.intercept == 0
    np.testing.assert_allclose(model.coef, expected, rtol=1e-4)


def test_constant_columns_are_named_and_left_out():
    problem = problem_of(H.assign(flat=[0.3, 0.1 + 0.2, 0.3, 0.3, 0.3], one="a", y=H.price))
    assert problem.design.constant == ("flat", "one")
    tiny = problem_of(H.assign(size=H["size"] * 1e-30))
    assert tiny.design.names == ["size", "beds"]


def test_a_category_has_a_baseline_and_named_indicators():
    problem = problem_of(GROUPS)
    model = gd.solve(problem)
    assert problem.design.levels == {"g": ("A", "B")}
    assert model.intercept == pytest.approx(1)
    assert model.coef.to_dict() == pytest.approx({"x": 2, "g=B": 3})
    new = pd.DataFrame({"x": [10, 10, 10], "g": ["B", "A", None]})
    np.testing.assert_allclose(model.predict(new), [24, 21, np.nan])
    with pytest.raises(gd.DataError, match="never “C”"):
        model.predict(new.assign(g="C"))


def test_rows_are_dropped_only_for_the_chosen_columns():
    frame = H.assign(size=[1000, np.inf, 2000, 2500, 3000], other=np.nan)
    problem = gd.Problem.from_frame(frame, "price", ["size", "beds"])
    assert (problem.n_rows, problem.design.dropped_rows) == (4, 1)


def test_scaling_is_learnt_from_the_training_rows_alone():
    frame = random_frame(0, n=40)
    problem = problem_of(frame, test_share=0.25, seed=3)
    train, test = problem.rows.positions, problem.test_rows.positions
    assert sorted([*train, *test]) == list(range(40))
    assert len(test) == 10
    np.testing.assert_allclose(problem.scaler.centre, frame.iloc[train, :-1].mean())
    np.testing.assert_allclose(problem.scaler.spread, frame.iloc[train, :-1].std(ddof=0))


def test_editing_the_frame_afterwards_does_not_change_the_problem():
    frame = random_frame(0)
    problem = problem_of(frame)
    before = problem.rows.take()
    frame.loc[0, "x1"] = 1e6
    np.testing.assert_array_equal(problem.rows.take(), before)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (H.assign(price=7), "constant"),
        (H.assign(size=1, beds=2), "Every chosen feature"),
        (H.iloc[:1], "2 rows"),
        (H.iloc[:0], "2 rows"),
        (H.assign(price=list("abcde")), "must hold numbers"),
        (H.assign(size=H["size"] * 1e200), "too large"),
        (H.assign(size=pd.date_range("2020", periods=5)), "dates"),
        (H[["price"]], "at least one feature"),
        (pd.DataFrame({"x": [*map(str, range(30)), "?"], "y": range(31)}), r"such as “\?”"),
        (pd.DataFrame({"x": [f"a{i}" for i in range(600)], "y": range(600)}), "600 different"),
        (random_frame(0, n=3, p=501), "500"),
    ],
)
def test_unusable_tables_get_their_cause(frame, cause):
    with pytest.raises(gd.DataError, match=cause):
        problem_of(frame)


@pytest.mark.parametrize(("name", "case"), cases("files"))
def test_published_files_from_bytes_to_coefficients(name, case):
    frame = gd.read_table(FOLDER / "files" / name).frame

    def column(label):
        return frame.columns[label] if isinstance(label, int) else label

    features = [column(label) for label in case["features"]]
    checks = [(features, case)]
    if "with_category" in case:
        checks.append(([*features, case["with_category"]["column"]], case["with_category"]))
    for chosen, expected in checks:
        problem = gd.Problem.from_frame(frame, column(case["target"]), chosen)
        model = gd.solve(problem)
        assert problem.n_rows == expected["complete_rows"]
        np.testing.assert_allclose([model.intercept, *model.coef], expected["coefficients"], 1e-8)
