import itertools
import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
import statsmodels.api as sm
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from threadpoolctl import threadpool_info, threadpool_limits

import gd_core as gd
from tests.reference import FOLDER, cases
from tests.tables import design_matrix, problem_of, random_frame


def untidy(seed=0, n=600):
    """Missing values, timestamps, a constant, and a baseline level that comes last of all."""
    frame = random_frame(seed, n)
    frame.insert(0, "g", np.repeat(["m", "z", "a"], n // 3))
    frame.insert(0, "k", 4.0)
    frame["x1"] += 1.7e9
    frame.loc[::17, "x2"] = np.nan
    frame.loc[40:90, "y"] = np.nan
    frame.loc[200:230, "g"] = None
    return frame


def assert_same(found, expected):
    assert (found.n_rows, vars(found.design)) == (expected.n_rows, vars(expected.design))
    np.testing.assert_allclose(gd.solve(found).coef, gd.solve(expected).coef, rtol=1e-9)
    runs = [gd.descend(problem.rescaled("minmax"), 0.1, 20) for problem in (found, expected)]
    np.testing.assert_allclose(runs[0].costs, runs[1].costs, rtol=1e-9)


@given(st.integers(0, 1000), st.lists(st.integers(0, 600), max_size=12))
def test_any_split_into_batches_gives_the_same_problem(seed, cuts):
    frame = untidy(seed)
    edges = itertools.pairwise([0, *sorted(cuts), 600])
    found = gd.Problem.from_batches((frame.iloc[a:b] for a, b in edges), "y")
    assert_same(found, problem_of(frame))


def test_chunks_of_csv_and_parquet_files(tmp_path):
    frame = untidy()
    frame.to_csv(tmp_path / "t.csv", index=False)
    frame.to_parquet(tmp_path / "t.parquet")
    with pd.read_csv(tmp_path / "t.csv", chunksize=10) as chunks:
        assert_same(gd.Problem.from_batches(chunks, "y"), problem_of(frame))
    batches = pq.ParquetFile(tmp_path / "t.parquet").iter_batches(50)
    assert_same(gd.Problem.from_batches((b.to_pandas() for b in batches), "y"), problem_of(frame))


def test_dask_on_worker_processes_with_empty_partitions():
    frame = untidy()
    kept = ~frame.index.isin(range(300, 380))
    lazy = (
        dd.from_pandas(frame.assign(kept=kept), npartitions=30).query("kept").drop(columns="kept")
    )
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(n_workers=2, processes=True, **options) as cluster, Client(cluster):
        assert 0 in list(lazy.map_partitions(len).compute())
        assert_same(gd.Problem.from_frame(lazy, "y"), problem_of(frame[kept]))
        with pytest.raises(gd.DataError, match="no column named “nope”"):
            gd.Problem.from_frame(lazy, "y", ["x1", "nope"])
    with pytest.raises(gd.DataError, match="needs the rows"):
        gd.Problem.from_frame(lazy, "y", test_share=0.2)


def test_what_needs_the_rows_says_so():
    problem = gd.Problem.from_batches([untidy()], "y")
    for needs_rows in (gd.assumptions, lambda one: gd.descend(one, method="minibatch")):
        with pytest.raises(gd.DataError, match="needs the rows themselves"):
            needs_rows(problem)
    with pytest.raises(gd.DataError, match="2 rows"):
        gd.Problem.from_batches([], "y")


def peak_bytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def test_memory_is_a_blocks_and_not_the_tables():
    frame = random_frame(0, n=400_000, p=20)
    assert peak_bytes(lambda: problem_of(frame)) < frame.memory_usage().sum() / 8
    few, many = (
        peak_bytes(
            lambda n=n: gd.Problem.from_batches((random_frame(i, 5000) for i in range(n)), "y")
        )
        for n in (4, 100)
    )
    assert many < 1.5 * few


@pytest.mark.parametrize("mixing", [0, 10, 25, 1e3, 1e6])
def test_a_long_table_keeps_the_digits_of_a_full_qr(mixing):
    frame = random_frame(1, n=100_000, p=8, mixing=mixing)
    X, y = design_matrix(frame)
    expected = np.linalg.lstsq(X, y, rcond=0)[0]
    allowed = max(1e-11, 1e-14 * np.linalg.cond(X)) * abs(expected).max()
    np.testing.assert_allclose(problem_of(frame).bowl.optimum, expected, rtol=0, atol=allowed)


@pytest.mark.parametrize(("name", "case"), cases("nist"))
def test_nist_digits_survive_many_blocks(name, case):
    table = pd.read_csv(FOLDER / "nist" / case["csv"])
    frame = table[case["predictors"]].astype(float)
    for power in range(2, (case["polynomial_degree"] or 1) + 1):
        frame[f"x^{power}"] = frame["x"] ** power
    # Repeating every row equally often leaves the least-squares answer as it is.
    repeated = frame.assign(y=table["y"]).iloc[
        np.tile(np.arange(len(frame)), 200_000 // len(frame))
    ]
    model = gd.solve(problem_of(repeated, intercept=case["intercept"]))
    found = [model.intercept] * case["intercept"] + list(model.coef)
    np.testing.assert_allclose(found, case["coefficients"], rtol=1e-6)


@pytest.mark.parametrize("mixing", [0, 1e3])
def test_threads_change_no_bit(mixing):
    frame = random_frame(2, n=130_000, p=8, mixing=mixing)
    found = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            found.append(problem_of(frame).summary.R)
            assert {one["num_threads"] for one in threadpool_info()} == {threads}
    np.testing.assert_array_equal(*found)


@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
@pytest.mark.parametrize("column", ["x3", "y"])
def test_a_value_missing_far_down_drops_its_row(value, column):
    frame = random_frame(3, n=130_000, p=8)
    frame.loc[[5_000, 129_999], column] = value
    X, y = design_matrix(frame.drop([5_000, 129_999]))
    with threadpool_limits(2):
        problem = problem_of(frame)
    assert (problem.n_rows, problem.design.missing) == (129_998, {column: 2})
    np.testing.assert_allclose(problem.bowl.optimum, np.linalg.lstsq(X, y)[0], rtol=1e-9)


@pytest.mark.parametrize("order", ["C", "F"])
def test_an_array_may_be_changed_after_its_problem_is_made(order):
    frame = random_frame(4, n=130_000, p=8)
    X, y = np.array(frame.drop(columns="y"), order=order), np.array(frame["y"])
    with threadpool_limits(2):
        problem = gd.Problem.from_arrays(X, y)
    X[:], y[:] = 0, 0
    np.testing.assert_array_equal(problem.rows.take(), frame)


@pytest.mark.parametrize("test_share", [0, 0.3])
def test_a_category_of_many_levels_is_fitted_and_checked_as_its_indicators_are(test_share):
    rng = np.random.default_rng(5)
    frame = random_frame(5, n=9_000, p=2)
    frame["g"] = [f"g{level:02}" for level in rng.zipf(1.3, len(frame)) % 60]
    frame["y"] += frame["g"].str[1:].astype(int) / 20
    problem = gd.Problem.from_frame(frame, "y", test_share=test_share)
    train = frame.iloc[np.asarray(problem.rows.positions)]
    X = sm.add_constant(pd.get_dummies(train.drop(columns="y"), drop_first=True, dtype=float))
    fit = sm.OLS(train["y"], X).fit()
    np.testing.assert_allclose(gd.solve(problem).coef, fit.params[1:], rtol=1e-8)
    found = gd.assumptions(problem)
    assert found.breusch_pagan_p == pytest.approx(het_breuschpagan(fit.resid, X)[1], rel=1e-6)
    assert found.reset_p == pytest.approx(linear_reset(fit, 3, use_f=True).pvalue, rel=1e-4)
    assert list(found.column_p.dropna().index) == ["x1", "x2"]
