import itertools
import tracemalloc

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from hypothesis import given
from hypothesis import strategies as st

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
