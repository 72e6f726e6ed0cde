"""Powers that sixteen digits cannot tell apart, held to least squares in exact fractions."""

from fractions import Fraction

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.polynomial import Chebyshev
from scipy import stats
from sklearn.model_selection import KFold

import gd_core as gd
from gd_core.data.samples import load_sample

CARS = load_sample("auto-mpg").frame.dropna()


def wave(x, seed=0):
    x = np.asarray(x, dtype=float)
    t = (x - x.mean()) / np.ptp(x)
    noise = np.random.default_rng(seed).normal(size=len(x))
    return pd.DataFrame({"x": x, "y": np.cos(10 * t) + 0.05 * noise})


YEARS = wave(range(1990, 2021))


def powers(degree, x="x"):
    return [x, *(f"{x}^{k}" for k in range(2, degree + 1))]


def fractions(values):
    return np.array([Fraction(value) for value in np.asarray(values, float).tolist()])


def exactly(columns, y, ridge=0):
    """Coefficients, fitted values and the inverse of XᵀX, by Gauss–Jordan elimination."""
    X = np.column_stack(columns)
    count = X.shape[1]
    gram = X.T @ X + np.diag([0, *[ridge] * (count - 1)])
    rows = np.column_stack([gram, np.eye(count, dtype=int).astype(object), X.T @ fractions(y)])
    for j in range(count):
        rows[j] = rows[j] / rows[j, j]
        for i in set(range(count)) - {j}:
            rows[i] = rows[i] - rows[i, j] * rows[j]
    return rows[:, -1].astype(float), (X @ rows[:, -1]).astype(float), rows[:, count:-1]


@pytest.mark.parametrize("scaling", ["standard", "none"])
@pytest.mark.parametrize("degree", [4, 6, 10, 15])
def test_powers_of_a_calendar_year(degree, scaling):
    problem = gd.Problem.from_frame(YEARS, "y", powers(degree), scaling=scaling)
    coefficients, fitted, _ = exactly([fractions(YEARS.x) ** k for k in range(degree + 1)], YEARS.y)
    model = gd.solve(problem)
    np.testing.assert_allclose([model.intercept, *model.coef], coefficients, rtol=1e-7)
    np.testing.assert_allclose(model.predict(YEARS), fitted, atol=1e-10)
    errors = fitted - YEARS.y
    found = gd.scores(problem).loc["training"]
    assert (found.mse, found.mae) == pytest.approx(((errors**2).mean(), abs(errors).mean()))
    between = Chebyshev.fit(YEARS.x, YEARS.y, degree)([1999.5, 2022])
    assert model.predict([1999.5, 2022]) == pytest.approx(between)
    assert np.isnan(model.predict([np.nan])).all()


@pytest.mark.parametrize(
    ("frame", "x", "y", "degree"),
    [
        (YEARS, "x", "y", 6),
        (YEARS, "x", "y", 9),
        (CARS, "horsepower", "mpg", 15),
        (CARS, "weight", "mpg", 15),
        (wave(1.7e9 + 60 * np.arange(50)), "x", "y", 5),
    ],
)
def test_test_rows_and_folds_agree_with_numpys_scaled_fit(frame, x, y, degree):
    def mse(train, test):
        return ((Chebyshev.fit(train[x], train[y], degree)(test[x]) - test[y]) ** 2).mean()

    problem = gd.Problem.from_frame(frame, y, powers(degree, x), split="sklearn")
    assert gd.scores(problem).mse["training"] == pytest.approx(mse(frame, frame))
    folds = KFold(10, shuffle=True, random_state=3).split(frame)
    expected = [mse(frame.iloc[train], frame.iloc[test]) for train, test in folds]
    np.testing.assert_allclose(gd.cross_validate(problem, seed=3).fold_mse, expected, rtol=1e-5)
    split = gd.Problem.from_frame(frame, y, powers(degree, x), test_share=0.25)
    train, test = (frame.iloc[rows.positions] for rows in (split.rows, split.test_rows))
    assert gd.scores(split).mse["test"] == pytest.approx(mse(train, test))
    assert gd.scores(problem, gd.solve(split)).mse["training"] == pytest.approx(mse(train, frame))


@pytest.mark.parametrize("seed", range(24))
def test_any_powers_and_products_of_any_rows(seed):
    """With gaps, a centre, a second column and an indicator, skewed or far from zero."""
    rng = np.random.default_rng(seed)
    x = rng.choice([0, 2000, -1e5]) + rng.lognormal(2, rng.uniform(0.3, 1.5), 40).round(1)
    frame = wave(x, seed).assign(z=rng.integers(500, 520, 40), kind=rng.choice(["a", "b"], 40))
    x, z, intercept = fractions(x), fractions(frame.z), bool(seed % 3)
    columns = {"x": x, "z": z, "kind": fractions(frame.kind == "b")}
    columns |= {f"x^{k}": x**k for k in range(2, 9) if rng.random() < 0.8}
    more = {"x*z": x * z, "x^2*z": x * x * z, "z^2": z * z, "(z-3)^4": (z - 3) ** 4}
    columns |= {name: values for name, values in more.items() if rng.random() < 0.5}
    problem = gd.Problem.from_frame(frame, "y", list(columns), intercept=intercept)
    fitted = exactly([x**0] * intercept + list(columns.values()), frame.y)[1]
    np.testing.assert_allclose(gd.solve(problem).predict(frame), fitted, atol=1e-7)
    assert gd.scores(problem).mse["training"] == pytest.approx(((fitted - frame.y) ** 2).mean())


def test_a_fold_that_holds_the_far_out_rows():
    frame = wave([*np.random.default_rng(1).normal(3, 1, 46).round(2), 500, 1243])
    x, learnt = fractions(frame.x), slice(32)
    X = np.column_stack([x**k for k in range(15)])
    inverse = exactly(list(X[learnt].T), frame.y[learnt])[2]
    errors = X[32:] @ (inverse @ (X[learnt].T @ fractions(frame.y[learnt]))) - fractions(
        frame.y[32:]
    )
    found = gd.cross_validate(gd.Problem.from_frame(frame, "y", powers(14), split="sklearn"), 3)
    assert found.fold_mse[-1] == pytest.approx(float((errors**2).mean()))


def test_intervals_of_powers():
    problem, columns = gd.Problem.from_frame(YEARS, "y", powers(6)), fractions(YEARS.x)
    _, fitted, inverse = exactly([columns**k for k in range(7)], YEARS.y)
    variance = ((fitted - YEARS.y) ** 2).sum() / 24
    errors = np.sqrt(variance * inverse.diagonal().astype(float))
    np.testing.assert_allclose(gd.inference(problem).std_error, errors, rtol=1e-8)
    row = np.array([Fraction(2022) ** k for k in range(7)])
    reach = stats.t.ppf(0.975, 24) * np.sqrt(variance * float(1 + row @ inverse @ row))
    found = gd.prediction_intervals(problem, [2022]).iloc[0]
    assert found.high - found.prediction == pytest.approx(reach)


def test_dependent_columns_among_powers_are_still_dependent():
    means = CARS.groupby("model_year").mpg.transform("mean")  # 13 years settle degree 12
    problem = gd.Problem.from_frame(CARS, "mpg", powers(15, "model_year"))
    np.testing.assert_allclose(gd.solve(problem).predict(CARS), means, rtol=1e-9)
    assert problem.fit.rank == 12
    frame = YEARS.assign(months=YEARS.x * 12.1 + 0.3)
    twice = gd.Problem.from_frame(frame, "y", powers(6) + powers(6, "months"))
    assert twice.fit.rank == 6
    assert gd.solve(twice).predict(frame) == pytest.approx(
        Chebyshev.fit(frame.x, frame.y, 6)(frame.x)
    )


@pytest.mark.parametrize("values", [[0, 1], [2019, 2020, 2021], [1, 2, 3, 4]])
def test_too_few_values_for_the_degree_descend_and_stream_as_dependent_columns(values):
    frame, features = wave(values * 5), powers(len(values))
    means = frame.groupby("x").y.transform("mean")
    for problem in (
        gd.Problem.from_frame(frame, "y", features),
        gd.Problem.from_batches([frame[:7], frame[7:]], "y", features),
    ):
        assert not problem.bowl.is_unique
        np.testing.assert_allclose(gd.solve(problem).predict(frame), means, atol=1e-8)


@pytest.mark.parametrize("call", [gd.solve, gd.scores, gd.inference, gd.descend])
@pytest.mark.parametrize("frame", [YEARS, wave(1.7e9 + np.arange(30))])
def test_without_the_rows_lost_digits_are_refused_and_the_cure_works(frame, call):
    chunks = [frame[:9], frame[9:]]
    for problem in (
        gd.Problem.from_batches(chunks, "y", powers(6)),
        gd.Problem.from_frame(dd.from_pandas(frame, 2), "y", powers(6)),
    ):
        with pytest.raises(gd.DataError, match=r"too alike.*Centre the powers, as in") as refusal:
            call(problem)
    centred = str(refusal.value).split("as in ")[1].split("^")[0]
    cured = gd.Problem.from_batches(chunks, "y", ["x", *powers(6, centred)[1:]])
    expected = Chebyshev.fit(frame.x, frame.y, 6)(frame.x)
    np.testing.assert_allclose(gd.solve(cured).predict(frame), expected, atol=1e-6)


def test_what_no_basis_can_hold_is_refused():
    problem = gd.Problem.from_frame(YEARS, "y", powers(6))
    for call in (gd.descend, gd.stability, gd.assumptions, lambda one: gd.lasso(one, 1e-30)):
        with pytest.raises(gd.DataError, match="too alike"):
            call(problem)
    for call in (gd.solve, gd.cross_validate):
        with pytest.raises(gd.DataError, match="too alike"):
            call(gd.Problem.from_frame(YEARS, "y", powers(8)[1:]))
        with pytest.raises(gd.DataError, match="penalty is too slight"):
            call(gd.Problem.from_frame(YEARS, "y", powers(12), ridge=1, scaling="none"))


def test_powers_that_the_table_itself_holds_are_refused_with_a_formula_that_works():
    frame = YEARS.assign(**{f"p{k}": YEARS.x**k for k in range(2, 7)})
    with pytest.raises(gd.DataError, match=r"“p6”.*powers of “x”.*\(x-2005\)\^6"):
        gd.solve(gd.Problem.from_frame(frame, "y"))
    cubic = gd.solve(gd.Problem.from_frame(frame, "y", ["x", "p2", "p3"]))
    assert cubic.predict(frame) == pytest.approx(
        Chebyshev.fit(frame.x, frame.y, 3)(frame.x), abs=1e-6
    )


def test_a_ridge_settles_powers_that_have_lost_digits():
    problem = gd.Problem.from_frame(YEARS, "y", powers(8), ridge=1e-6)
    x = fractions(YEARS.x)
    scaled = [x**0, *(x**k / Fraction((YEARS.x**k).std(ddof=0)) for k in range(1, 9))]
    fitted = exactly(scaled, YEARS.y, Fraction(1e-6))[1]
    np.testing.assert_allclose(gd.solve(problem).predict(YEARS), fitted, atol=1e-7)
    assert "slow" in repr(gd.descend(problem, max_iter=5))
