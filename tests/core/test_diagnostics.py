from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from statsmodels.stats.diagnostic import het_breuschpagan, linear_reset
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import jarque_bera

import gd_core as gd
from gd_core.analysis.scores import mean_absolute_error, summary_scores
from gd_core.data.synthetic import PRESETS, synthesise
from gd_core.problem.predictions import predict_rows
from gd_core.problem.summary import summarise
from tests.tables import H, design_matrix, problem_of, random_frame


@given(st.integers(0, 10**6), st.sampled_from([12, 60, 5000]), st.integers(2, 5), st.booleans())
def test_assumptions_agree_with_statsmodels(seed, n, p, intercept):
    frame = random_frame(seed, n, p)
    X, y = design_matrix(frame, "none")
    fitted = sm.OLS(y, X if intercept else X[:, 1:]).fit()
    errors = fitted.resid
    found = gd.assumptions(problem_of(frame, intercept=intercept))
    vif = [variance_inflation_factor(X, j) for j in range(1, p + 1)]
    np.testing.assert_allclose(found.vif, vif, rtol=1e-7)
    assert found.breusch_pagan_p == pytest.approx(het_breuschpagan(errors, X)[1], rel=1e-6)
    assert found.jarque_bera_p == pytest.approx(jarque_bera(errors)[1], rel=1e-6)
    assert found.reset_p == pytest.approx(linear_reset(fitted, 3, use_f=True).pvalue, rel=1e-5)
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
    assert checked(curvature=1).reset_p < 0.05 < plain.reset_p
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
    found = summary_scores(model, summarise(problem.test_rows))
    assert found.r_squared == pytest.approx(metrics.r2_score(*pair))
    assert found.rmse == pytest.approx(metrics.root_mean_squared_error(*pair))
    assert mean_absolute_error(model, problem.test_rows) == pytest.approx(
        metrics.mean_absolute_error(*pair)
    )


def test_predictions_flag_values_outside_the_training_range():
    problem = problem_of(H)
    new = H.iloc[:3].assign(size=[1800, 9000, 10], beds=[3, 3, 9])
    result = predict_rows(problem, gd.solve(problem), new)
    np.testing.assert_allclose(result.values, [260, 980, 141])
    assert list(result.outside) == ["", "size", "size, beds"]


@pytest.mark.parametrize("first", [-10, 0, 10**9])
def test_a_parabola_is_a_bend_even_where_its_best_line_is_flat(first):
    x = np.arange(21.0)
    frame = pd.DataFrame({"x": x + first, "y": 1 + (x - 10 * (first != 0)) ** 2})
    assert gd.assumptions(problem_of(frame)).reset_p < 1e-9


def test_linearity_cannot_be_tested_on_two_fitted_values():
    frame = pd.DataFrame({"g": list("ab") * 15, "y": np.arange(30.0) ** 2})
    assert np.isnan(gd.assumptions(problem_of(frame)).reset_p)


def test_new_levels_are_matched_however_they_are_stored_and_failures_are_named():
    frame = pd.DataFrame(
        {
            "kids": ["0", "1", "2+"] * 2,
            "area": ["North"] * 3 + ["South"] * 3,
            "y": [0, 1, 2, 10, 11, 12],
        }
    )
    problem = problem_of(frame)
    new = pd.DataFrame({"kids": [0, 1, np.nan, 3], "area": ["north", " SOUTH", "North", "West"]})
    result = predict_rows(problem, gd.solve(problem), new)
    np.testing.assert_allclose(result.values, [0, 11, np.nan, np.nan], atol=1e-12)
    assert list(result.reasons[:3]) == ["", "", "kids is blank"]
    assert "kids is “3.0”" in result.reasons[3]
    assert "area is “West”" in result.reasons[3]


def test_a_spelling_that_could_mean_two_levels_gets_no_prediction():
    model = gd.solve(problem_of(pd.DataFrame({"g": ["AA", "Aa", "aa"], "y": [1, 2, 3]})))
    np.testing.assert_allclose(model.predict(pd.DataFrame({"g": ["Aa", "aa"]})), [2, 3])
    with pytest.raises(gd.DataError, match="never “aA”"):
        model.predict(pd.DataFrame({"g": ["aA"]}))


def test_a_column_of_lists_is_named():
    with pytest.raises(gd.DataError, match="“tags” holds lists"):
        problem_of(pd.DataFrame({"tags": [[1], [2], []], "y": [1, 2, 4]}))
