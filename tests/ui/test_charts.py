import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.analysis.landscape import coefficient_plane, steep_and_flat_plane
from gd_view.charts.figure import pack
from gd_view.charts.timeline import spaced, timeline_of
from gd_view.wording.numbers import exact, number, roughly, told_apart
from tests.apps import unpack
from tests.tables import H, design_matrix, problem_of, random_frame


@given(st.integers(1, 20_000))
def test_thinning_keeps_the_early_steps_and_both_sides_of_a_zigzag(length):
    chosen = spaced(np.arange(length))
    assert list(chosen[:30]) == list(range(min(length, 30)))
    assert chosen[-1] == length - 1
    assert len(chosen) <= 132
    assert (np.diff(chosen) > 0).all()
    assert (np.diff(chosen) % 2 == 1).all()


def test_a_long_zigzag_is_drawn_as_one_and_a_smooth_run_is_not():
    problem = problem_of(H[["size", "price"]])
    for alpha, sign in ((1.9999, -1), (1e-4, 1)):
        run = gd.descend(problem, alpha)
        error = run.betas[timeline_of(run).points, 0] - H.price.mean()
        assert run.iterations > 100_000
        assert (np.sign(error[1:] * error[:-1]) == sign).all()


@pytest.mark.parametrize("scaling", ["none", "standard", "minmax"])
@pytest.mark.parametrize("pair", [None, (0, 2)])
def test_every_point_of_an_ellipse_has_its_cost(scaling, pair):
    frame = random_frame(4, decades=3)
    problem = problem_of(frame, scaling=scaling)
    X, y = design_matrix(frame, scaling)
    best = np.linalg.lstsq(X, y)[0]
    plane = coefficient_plane(problem, best, pair) if pair else steep_and_flat_plane(problem, best)
    corners = plane.centre + np.array([[-9, -9], [9, 9], [9, -9]])
    betas = np.array([plane.moved_to(best, point) for point in plane.ellipse(2.5, corners)])
    costs = ((betas @ X.T - y) ** 2).mean(axis=1) / 2
    np.testing.assert_allclose(costs - ((X @ best - y) ** 2).mean() / 2, 2.5, rtol=1e-6)


def test_packing_keeps_small_differences_between_large_numbers():
    values = 1.7e9 + np.arange(5.0)
    np.testing.assert_array_equal(unpack(pack(values)), values)


def test_numbers_read_well():
    assert [number(v) for v in (43480.4, 0.15333, 4.444e-7, -2.5e9, 100, 9.9996e-5)] == [
        "43,480",
        "0.153",
        "4.44e-7",
        "−2.5e9",
        "100",
        "1e-4",
    ]
    assert [roughly(n) for n in (41, 3_040_000, 999_999)] == [
        "41",
        "about 3 million",
        "about 1 million",
    ]
    assert told_apart(1.31042, 1.31) == "1.3104"


@given(st.floats(1e-200, 1e150))
def test_an_alpha_reads_back_as_itself(alpha):
    assert float(exact(alpha)) == alpha
