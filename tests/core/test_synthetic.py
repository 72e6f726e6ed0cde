from dataclasses import replace

import numpy as np
import pytest

import gd_core as gd
from gd_core.data.synthetic import PRESETS, Dials, synthesise
from tests.tables import problem_of


@pytest.mark.parametrize("preset", PRESETS)
def test_without_noise_the_true_coefficients_are_found(preset):
    made = synthesise(preset, replace(PRESETS[preset], noise=0, curvature=0), seed=5)
    model = gd.solve(problem_of(made.frame))
    np.testing.assert_allclose([model.intercept, *model.coef], [made.intercept, *made.coef], 1e-8)


def test_the_seed_decides_the_data():
    assert synthesise(seed=1).frame.equals(synthesise(seed=1).frame)
    assert not synthesise(seed=1).frame.equals(synthesise(seed=2).frame)


def test_the_dials_mean_what_they_say():
    dials = Dials(rows=5000, columns=3, ratio=50, offset=4, correlation=0.7, noise=0.5)
    made = synthesise("round", dials)
    X = made.frame.iloc[:, :-1]
    signal = made.intercept + X @ made.coef
    assert X.shape == (5000, 3)
    assert X.x1.std() / X.x3.std() == pytest.approx(50)
    np.testing.assert_allclose(X.mean() / X.std(ddof=0), 4)
    assert X.x1.corr(X.x2) == pytest.approx(0.7)
    assert (made.frame.y - signal).std() / signal.std() == pytest.approx(0.5, rel=0.05)


def test_the_presets_have_their_shapes():
    def condition(preset, scaling):
        return gd.stability(problem_of(synthesise(preset).frame, scaling=scaling)).condition

    assert condition("round", "none") == pytest.approx(1)
    assert condition("valley", "none") == pytest.approx(36)
    assert condition("collinear", "standard") == pytest.approx(1.999 / 0.001)
