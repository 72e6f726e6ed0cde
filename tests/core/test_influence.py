"""The row that changes the fit by itself, against fits that really leave it out."""

import numpy as np
import pandas as pd
import pytest

import gd_core as gd
from gd_core.analysis.influence import influential_row
from gd_core.data.samples import SAMPLES, load_sample
from tests.tables import EXAM, H, design_matrix, problem_of, random_frame


def coefficients(frame):
    fitted = np.linalg.lstsq(*design_matrix(frame.dropna(), "none"))[0]
    return dict(zip([None, *frame.columns[:-1]], fitted, strict=True))


@pytest.mark.parametrize("seed", range(60))
def test_a_slipped_decimal_point_is_named_with_the_true_change(seed):
    random = np.random.default_rng(seed)
    frame = random_frame(seed, n=random.integers(12, 200), p=random.integers(1, 5))
    frame["y"] += (5 * frame / frame.std()).iloc[:, :-1].sum(axis=1)  # every feature matters
    frame.iloc[0, 0] = np.nan  # positions count the rows that are dropped too
    row, column = random.integers(1, len(frame)), random.integers(frame.shape[1])
    frame.iloc[row, column] = 100 * frame.iloc[:, column].abs().max()
    found = influential_row(problem_of(frame, scaling="none", ridge=seed % 2))
    assert found.position == row
    assert found.with_it == pytest.approx(coefficients(frame)[found.term])
    assert found.without_it == pytest.approx(coefficients(frame.drop(row))[found.term], rel=1e-5)


def test_ordinary_tables_are_let_be():
    frames = [random_frame(seed, n=5 + seed % 40, p=1 + seed % 3) for seed in range(400)]
    assert sum(influential_row(problem_of(frame)) is not None for frame in frames) <= 4
    assert not any(influential_row(problem_of(frame)) for frame in (H, EXAM))
    for name, sample in SAMPLES.items():
        problem = gd.Problem.from_frame(load_sample(name).frame, sample.target, sample.features)
        assert influential_row(problem) is None, name


def test_anscombes_third_set():
    x = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
    y = [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]
    position, term, *slopes = influential_row(problem_of(pd.DataFrame({"x": x, "y": y})))
    assert (position, term, slopes) == (2, "x", pytest.approx([0.5, 0.345], abs=1e-3))


def test_nothing_is_said_where_the_fit_without_the_row_is_not_unique():
    frame = random_frame(0, p=2)
    assert not influential_row(problem_of(frame.assign(x2=[0] * 29 + [1])))
    assert not influential_row(problem_of(frame.assign(x2=2 * frame.x1)))
