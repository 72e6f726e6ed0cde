from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import jarque_bera

import gd_core as gd
from gd_core.data.synthetic import PRESETS, synthesise
from gd_core.diagnostics import mean_absolute_error, scores, with_predictions
from gd_core.summary import summarise
from tests.tables import H, design_matrix, problem_of, random_frame


@given(st.integers(0, 10**6), st.sampled_from([12, 60, 5000]), st.integers(2, 5), st.booleans())
def test_assumptions_agree_with_statsmodels(seed, n, p, intercept):
    frame = random_frame(seed, n, p)
    X, y = design_matrix(frame, "none")
    errors = sm.OLS(y, X if intercept else X[:, 1:]).fit().resid
    found = gd.assumptions(problem_of(frame, intercept=intercept))
    vif = [variance_inflation_factor(X, j) for j in range(1, p + 1)]
    np.testing.assert_allclose(found.vif, vif, rtol=1e-7)
    assert found.breusch_pagan_p == pytest.approx(het_breuschpagan(errors, X)[1], rel=1e-6)
    assert found.jarque_bera_p == pytest.approx(jarque_bera(errors)[1], rel=1e-6)
    assert found.mean_residual == pytest.approx(errors.mean(), abs=1e-9)


@pytest.mark.parametrize("preset", ["houses", "round"])
def test_each_dial_trips_its_check(preset):
    def checked(**turned):
        return gd.assumptions(
            problem_of(synthesise(preset, replace(PRESETS[preset], **turned)).frame)
        )

    plain = checked()
    assert plain.vif.max() < 10 < checked(correlation=0.999).vif.max()
    assert checked(variance=0.8).breusch_pagan_p < 0.05 < plain.breusch_pagan_p
    assert checked(outliers=0.02).jarque_bera_p < 0.05 < plain.jarque_bera_p


def test_a_perfect_fit_has_no_errors_to_test_and_a_copy_infinite_vif():
    found = gd.assumptions(problem_of(H.assign(price=H["size"] * 2, y=H.price)))
    assert np.isnan([found.breusch_pagan_p, found.jarque_bera_p]).all()
    assert list(np.isinf(found.vif)) == [True, False, True]


def test_scores_on_test_rows_agree_with_scikit_learn():
    frame = random_frame(5, n=80)
    problem = problem_of(frame, test_share=0.3)
    model, test = gd.descend(problem, 0.1, 7).model, frame.iloc[problem.test_rows.positions]
    pair = test.y, model.predict(test)
    found = scores(model, summarise(problem.test_rows.blocks()))
    assert found.r_squared == pytest.approx(metrics.r2_score(*pair))
    assert found.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert mean_absolute_error(model, problem.test_rows) == pytest.approx(
        metrics.mean_absolute_error(*pair)
    )


def test_predictions_flag_values_outside_the_training_range():
    problem = problem_of(H)
    new = H.iloc[:3].assign(size=[1800, 9000, 10], beds=[3, 3, 9])
    result = with_predictions(problem, gd.solve(problem), new)
    np.testing.assert_allclose(result["predicted price"], [260, 980, 141])
    assert list(result["outside the training range"]) == ["", "size", "size, beds"]
