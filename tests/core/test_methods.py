from dataclasses import dataclass, replace

import numpy as np
import pytest
from scipy import signal
from sklearn.linear_model import SGDRegressor
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

import gd_core as gd
from gd_core import methods
from gd_core.analysis.fates import four_fates
from gd_core.analysis.rule_stops import rule_stops
from gd_core.analysis.timing import time_both
from gd_core.data.samples import SAMPLES, load_sample
from gd_core.data.synthetic import PRESETS, synthesise
from gd_core.methods import METHODS
from gd_core.problem.spec import ProblemSpec
from gd_core.problem.variations import same_model, with_copied_term
from tests.tables import H, design_matrix, plain_loop, problem_of, random_frame

FRAME = random_frame(7, n=23)
X, Y = design_matrix(FRAME)


def test_stochastic_matches_scikit_learn_over_reshuffled_epochs():
    shuffler = np.random.default_rng(3)
    order = np.concatenate([shuffler.permutation(23) for _ in range(4)])
    peer = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.02, shuffle=False)
    peer.partial_fit(X[order, 1:], Y[order])
    run = gd.descend(problem_of(FRAME), 0.02, 92, method="stochastic", seed=3)
    np.testing.assert_allclose(run.betas[-1], [*peer.intercept_, *peer.coef_], rtol=1e-10)
    assert run.passes[-1] == 4


@pytest.mark.parametrize("n", [23, 9001])
def test_minibatches_match_a_plain_loop_with_a_short_last_batch(n):
    frame = random_frame(7, n=n)
    X, y = design_matrix(frame)
    shuffler, beta, steps = np.random.default_rng(1), np.zeros(4), 0
    for _ in range(2):
        for rows in np.split(shuffler.permutation(n), range(10, n, 10)):
            beta = beta - 0.05 * sum((X[i] @ beta - y[i]) * X[i] for i in rows) / len(rows)
            steps += 1
    run = gd.descend(problem_of(frame), 0.05, steps, method="minibatch", batch_size=10, seed=1)
    np.testing.assert_allclose(run.betas[-1], beta, rtol=1e-9)


@pytest.mark.parametrize("method", ["momentum", "adam"])
def test_momentum_and_adam_match_scikit_learns_optimisers(method):
    beta = np.zeros(4)
    peer = {
        "momentum": SGDOptimizer([beta], 0.05, momentum=0.9, nesterov=False),
        "adam": AdamOptimizer([beta], 0.05),
    }[method]
    for _ in range(60):
        peer.update_params([beta], [X.T @ (X @ beta - Y) / len(Y)])
    run = gd.descend(problem_of(FRAME), 0.05, 60, "iterations", method=method)
    # scikit-learn adds Adam's ε before the bias correction, the paper's algorithm after it.
    np.testing.assert_allclose(run.betas[-1], beta, rtol=1e-4 if method == "adam" else 1e-10)


def test_momentum_has_its_own_limit():
    problem = problem_of(FRAME)
    limit = 2 * 1.5 / np.linalg.eigvalsh(X.T @ X / len(Y))[-1]
    inside, past = (
        gd.descend(problem, share * limit, 5000, method="momentum", momentum=0.5)
        for share in (0.99, 1.01)
    )
    assert (inside.verdict, past.verdict) == ("converged", "diverged")
    assert past.costs[-1] > 1e9 * past.costs[0]


@pytest.mark.parametrize("method", METHODS)
def test_every_method_descends_by_default_and_is_slow_with_a_tiny_alpha(method):
    problem = problem_of(random_frame(1, n=200))
    run = gd.descend(problem, method=method)
    assert run.verdict == ("noisy" if method in ("stochastic", "minibatch") else "converged")
    assert run.costs[-1] < 1.3 * problem.bowl.lowest
    assert gd.descend(problem, 1e-6, 300, method=method).verdict == "slow"


def test_only_other_methods_make_the_cost_wave():
    problem = problem_of(random_frame(1, n=200))
    peaks = {
        method: len(signal.find_peaks(gd.descend(problem, 0.1, 60, method=method).costs)[0])
        for method in METHODS
    }
    assert peaks.pop("batch") == 0
    assert min(peaks.values()) > 0


def problems():
    for preset in PRESETS:
        yield problem_of(synthesise(preset).frame)
    for name, sample in SAMPLES.items():
        yield gd.Problem.from_frame(load_sample(name).frame, sample.target, sample.features)
    for seed in range(8):
        yield problem_of(random_frame(seed, decades=0.3), scaling=["none", "minmax"][seed % 2])
    yield problem_of(H)


@pytest.mark.parametrize("problem", list(problems()), ids=repr)
def test_the_first_race_ends_in_four_different_verdicts(problem):
    fates = four_fates(problem, np.zeros(problem.n_parameters), most=120_000)
    verdicts = [gd.descend(problem, alpha, fates.budget).verdict for alpha in fates.alphas]
    assert verdicts == ["slow", "converged", "oscillating", "diverged"]


def test_the_marked_stops_are_where_real_runs_stop():
    problem = problem_of(H)
    stops = rule_stops(problem, 0.05, np.zeros(3), 0.01, 77)
    assert len(stops) == 5
    for stop in stops:
        tol = None if stop.rule in ("auto", "iterations") else 0.01
        run = gd.descend(problem, 0.05, 77 if stop.rule == "iterations" else None, stop.rule, tol)
        assert (run.iterations, run.verdict) == (stop.iteration, stop.outcome.verdict)
        assert run.gap == pytest.approx(stop.gap, rel=1e-6)


def test_a_start_carries_over_to_another_scaling_as_the_same_model():
    problem, beta = problem_of(FRAME), np.array([1.0, -2, 3, 4])
    carried = same_model(beta, problem, problem.rescaled("minmax"))
    np.testing.assert_allclose(design_matrix(FRAME, "minmax")[0] @ carried, X @ beta)


def test_a_copied_column_shares_its_coefficient():
    model = gd.solve(with_copied_term(problem_of(H)))
    np.testing.assert_allclose(model.coef, [0.05, 10, 0.05])


def test_the_timed_loop_takes_the_steps_that_a_plain_loop_needs():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((500, 11))
    X[:, 0] = 1
    y = X @ rng.standard_normal(11) + rng.standard_normal(500)
    betas, _ = plain_loop(X, y, 1 / 1.02, 20)
    errors = abs(betas - np.linalg.lstsq(X, y)[0]).max(axis=1)
    assert time_both(500, 10).iterations == np.flatnonzero(errors <= 1e-6)[0]


def test_a_new_methods_option_reaches_its_rule(monkeypatch):
    monkeypatch.setattr(methods, "METHODS", dict(METHODS))

    @dataclass(frozen=True)
    class Damped(methods.Batch):
        name, title = "damped", "Damped"
        damping: float = methods.option(1.0, 0, 1, "Damping")

        @property
        def rule(self):
            return lambda beta, slope, alpha, memory: (beta - self.damping * alpha * slope, None)

    class Unnamed(Damped):
        pass

    problem = problem_of(H)
    run = gd.descend(problem, 0.2, 5, method="damped", damping=0.5)
    np.testing.assert_allclose(run.betas, gd.descend(problem, 0.1, 5).betas)
    assert methods.METHODS["damped"] is Damped
    with pytest.raises(gd.DataError, match="no option 'dampng'"):
        gd.descend(problem, method="damped", dampng=0.5)
    with pytest.raises(TypeError, match="already"):
        type("Again", (Damped,), {"name": "damped"})


def test_a_run_records_the_choices_that_made_its_problem():
    frame = random_frame(0)
    spec = ProblemSpec("y", ("x1", "x2^2"), test_share=0.3, seed=4, ridge=2.0)
    problem = spec.build(frame)
    assert gd.descend(problem).spec == spec
    with pytest.raises(gd.DataError, match="other columns"):
        replace(spec, target="nope").applied_to(problem)
