"""No argument is silently ignored: given alone, each changes the result, warns or is refused."""

import inspect
import io
import warnings

import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.model_selection import GridSearchCV

import gd_core as gd
import gd_view
from gd_core.data.samples import load_sample
from gd_core.estimator import GradientDescentRegressor
from gd_core.methods import METHODS, every_option
from tests.tables import H, design_matrix, plain_loop, problem_of, random_frame

pytestmark = pytest.mark.filterwarnings("error::gd_core.DataWarning")

FRAME = random_frame(1, n=60)
STEADY = FRAME.assign(k=2.0)
PROBLEM, X, Y = problem_of(FRAME), FRAME.iloc[:, :-1], FRAME.y
RUN = gd.descend(PROBLEM, 0.1, 5)
OTHER = {
    **{"features": ["x1"], "scaling": "minmax", "ddof": 1, "intercept": False, "cost": "sse"},
    **{"test_share": 0.2, "seed": 7, "ridge": 3.0, "keep_constants": True, "split": "sklearn"},
    **{"alpha": 0.01, "max_iter": 3, "stop": "cost", "tol": 0.05, "start": [1, 2, 3, 4]},
    **{"method": "adam", "shuffle": False, "decay": 5, "epochs": 2, "progress": 1},
    **{"batch_size": 4, "momentum": 0.5, "fit_intercept": False, "folds": 3, "lasso": 0.1},
    **{"model": RUN.model, "names": ["mine"], "problem": problem_of(FRAME, scaling="minmax")},
}


def of_problem(problem):
    folds = problem.rows and gd.cross_validate(problem).mse
    return problem.n_parameters, problem.costs(np.ones((1, problem.n_parameters)))[0], folds


def of_estimator(**given):
    run = GradientDescentRegressor(**given).fit(X, Y).run_
    return run.costs.tolist()


def of_frame(frame, **usual):
    return lambda **given: of_problem(gd.Problem.from_frame(frame, "y", **usual | given))


def of_run(**usual):
    return lambda **given: gd.descend(PROBLEM, **usual | given).costs.tolist()


# The function whose arguments are tried, and a call that gives what can be seen of its result.
CALLS = {
    "from_frame": (gd.Problem.from_frame, of_frame(STEADY)),
    "from_frame on Dask": (gd.Problem.from_frame, of_frame(dd.from_pandas(STEADY, 2))),
    "from_arrays": (
        gd.Problem.from_frame,
        lambda **given: of_problem(gd.Problem.from_arrays(X.assign(k=2.0), Y, **given)),
    ),
    "from_batches": (
        gd.Problem.from_batches,
        lambda **given: of_problem(gd.Problem.from_batches([STEADY], "y", **given)),
    ),
    "descend": (gd.descend, of_run()),
    "forecast": (gd.forecast, lambda **given: gd.forecast(PROBLEM, 0.1, **given)),
    "estimator": (GradientDescentRegressor, of_estimator),
    "cross_validate": (gd.cross_validate, lambda **given: gd.cross_validate(PROBLEM, **given).mse),
    "cross_validate as sklearn": (
        gd.cross_validate,
        lambda **given: gd.cross_validate(problem_of(FRAME, split="sklearn"), **given).mse,
    ),
    "scores": (gd.scores, lambda **given: gd.scores(PROBLEM, **given).to_dict()),
    "play": (gd_view.play, lambda **given: gd_view.play(RUN, **given)),
    "play a history": (
        gd_view.play,
        lambda **given: gd_view.play(RUN.betas[1:], **{"problem": PROBLEM} | given),
    ),
}


def optional(function):
    parameters = inspect.signature(function).parameters.values()
    names = [one.name for one in parameters if one.default is not one.empty]
    return names + [*every_option()] * any(one.kind is one.VAR_KEYWORD for one in parameters)


def is_noticed(call, name):
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Run: ")  # the estimator's, of an unfinished run
            changed = call(**{name: OTHER[name]})
    except (gd.DataError, gd.DataWarning):
        return True
    return changed != call()


@pytest.mark.parametrize(
    ("call", "name"), [(call, name) for call in CALLS for name in optional(CALLS[call][0])]
)
def test_each_argument_is_noticed(call, name):
    assert is_noticed(CALLS[call][1], name)


def test_every_public_function_with_options_is_tried():
    public = {one for name in gd.__all__ if inspect.isfunction(one := getattr(gd, name))}
    untried = set(filter(optional, public)) - {function for function, _ in CALLS.values()}
    assert untried == {gd.read_table, gd.diagnose}  # which have test files of their own


@pytest.mark.parametrize("name", ["batch_size", "momentum", "shuffle", "seed", "tol", "decay"])
@pytest.mark.parametrize("stop", ["cost", "iterations"])
@pytest.mark.parametrize("method", METHODS)
def test_each_argument_is_noticed_by_each_method(method, stop, name):
    assert is_noticed(of_run(method=method, stop=stop, max_iter=300), name)


@pytest.mark.parametrize("tol", [0.1, 1e-2, 1e-9])
def test_tol_alone_stops_that_near_the_optimum(tol):
    scaled, y = design_matrix(H)
    betas = plain_loop(scaled, y, 0.3, 600)[0]
    gaps = abs(betas - np.linalg.lstsq(scaled, y)[0]).max(axis=1) / y.std()
    expected = (gaps <= tol).argmax()
    assert gd.descend(problem_of(H), 0.3, tol=tol).iterations == expected > 0
    assert gd.descend(problem_of(H), 0.3, tol=tol, epochs=999).iterations == expected
    assert gd.forecast(problem_of(H), 0.3, tol=tol) == expected
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Run: stalled")
        assert GradientDescentRegressor(0.3, tol=tol).fit(H.iloc[:, :2], y).n_iter_ == expected


@pytest.mark.parametrize(
    ("option", "method"), [("momentum", "momentum"), ("batch_size", "minibatch")]
)
def test_an_option_chooses_its_method(option, method):
    assert of_run()(**{option: OTHER[option]}) == of_run()(method=method, **{option: OTHER[option]})
    with pytest.raises(gd.DataError, match="No method has both"):
        gd.descend(PROBLEM, momentum=0.5, batch_size=4)


def test_a_grid_search_may_cross_methods_with_options():
    grid = {"method": ["batch", "momentum"], "momentum": [0.3, 0.6]}
    with pytest.warns(gd.DataWarning, match="momentum plays no part"):
        search = GridSearchCV(clone(GradientDescentRegressor()), grid, cv=2).fit(X, Y)
    assert np.isfinite(search.cv_results_["mean_test_score"]).all()


@pytest.mark.parametrize("keep", [True, False, None])
@pytest.mark.parametrize("options", [{}, {"intercept": False}, {"scaling": "none"}])
def test_constants_are_kept_alike_however_the_rows_come(keep, options):
    options = options | {"keep_constants": keep}
    expected = gd.Problem.from_frame(STEADY, "y", **options).design.names
    assert ("k" in expected) == ("intercept" in options if keep is None else keep)
    assert gd.Problem.from_frame(dd.from_pandas(STEADY, 3), "y", **options).design.names == expected
    assert gd.Problem.from_batches([STEADY], "y", **options).design.names == expected


def test_dropped_rows_are_warned_of_at_the_callers_line():
    frame = random_frame(0, n=200)
    frame.loc[10:, "x2"] = np.nan
    for make in (
        lambda: problem_of(frame, test_share=0.2),
        lambda: gd.Problem.from_arrays(frame.iloc[:, :-1], frame.y),
        lambda: gd.Problem.from_batches([frame[:50], frame[50:]], "y"),
        lambda: gd.Problem.from_frame(dd.from_pandas(frame, 4), "y"),
    ):
        with pytest.warns(gd.DataWarning, match="190 of 200 rows.*“x2” has 190") as caught:
            assert "190 dropped" in repr(make())
        assert "gd_core" not in caught[0].filename


def test_a_diverged_runs_model_neither_predicts_nor_is_scored():
    run = gd.descend(PROBLEM, 50)
    for use in (run.predict, run.model.predict, lambda _: gd.scores(PROBLEM, run.model)):
        with pytest.raises(gd.DataError, match="diverged"):
            use(X)
    assert "diverged" in repr(run.model)


@pytest.mark.parametrize("method", ["stochastic", "minibatch"])
def test_a_default_sampled_run_gets_most_of_the_way(method):
    frame = load_sample("california").frame.dropna()
    scaled, y = design_matrix(frame)
    lowest = np.linalg.lstsq(scaled, y)[1][0] / (2 * len(y))
    run = gd.descend(problem_of(frame), method=method)
    assert run.costs[-1] < 1.2 * lowest
    assert 1 < run.passes[-1] <= 20
    assert gd.descend(problem_of(pd.concat([H] * 4)), method="stochastic").iterations <= 1000


@pytest.mark.parametrize(
    ("kind", "idle"),
    [
        ("csv", {"sheet": "One"}),
        ("csv", {"categories": ["nothing"]}),
        ("excel", {"separator": ";"}),
        ("excel", {"encoding": "cp1252"}),
        ("parquet", {"last_row": 3}),
    ],
)
def test_an_override_that_a_file_has_no_use_for_is_named(kind, idle):
    file = io.BytesIO()
    getattr(pd.DataFrame({"x": [1, 2, 4, 9], "y": [3, 1, 5, 2]}), f"to_{kind}")(file, index=False)
    with pytest.warns(gd.DataWarning, match="no part in reading"):
        gd.read_table(file.getvalue(), **idle)
    with warnings.catch_warnings(action="error"):
        gd.read_table(file.getvalue(), **{} if kind == "parquet" else {"last_row": 4})
