import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gd_core as gd
from gd_core.data.samples import load_sample
from gd_core.data.synthetic import synthesise
from gd_core.problem.scaling import SCALINGS
from gd_core.theory.landscape import coefficient_plane, steep_and_flat_plane
from gd_view.charts.cost_curve import cost_curves
from gd_view.charts.descent_show import descent_show
from gd_view.charts.packing import pack
from gd_view.charts.palette import PENS, RED
from gd_view.charts.path_map import path_map
from gd_view.charts.picking import picked_start
from gd_view.charts.planes import plane_for
from gd_view.charts.runner import alone, on_one_clock
from gd_view.charts.timeline import spaced
from gd_view.wording import labels
from gd_view.wording.numbers import exact, number, roughly, told_apart
from tests.apps import open_app, settings_of, shows, table_of, unpack, value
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
        error = alone(run).runners[0].betas[:, 0] - H.price.mean()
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
    bezier = [
        [(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3]
        for t in np.linspace(0, 1, 9)
    ]
    points = (bezier @ plane.ellipse(2.5, corners)).reshape(-1, 2)
    betas = np.array([plane.moved_to(best, point) for point in points])
    costs = ((betas @ X.T - y) ** 2).mean(axis=1) / 2
    np.testing.assert_allclose(costs - ((X @ best - y) ** 2).mean() / 2, 2.5, rtol=6e-4)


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


def range_at(figure, frame, name):
    stage = next((stage for stage in figure.stages if frame < stage["until"]), figure.layout)
    return stage[name]["range"]


@pytest.mark.parametrize("alpha", [0.003, 0.03, 0.3])
def test_the_fall_of_the_cost_fills_much_of_its_axis(alpha):
    run = gd.descend(problem_of(H), alpha)
    heat = alone(run)
    figure = cost_curves(heat, "linear")
    fallen = np.argmax(run.costs < 0.01 * run.costs[0])
    assert fallen < figure.layout["xaxis"]["range"][1] < 5 * fallen
    for frame, step in enumerate(heat.clock[heat.clock <= fallen]):
        assert step < range_at(figure, frame, "xaxis")[1] < max(32, 5.5 * step)


@given(st.integers(0, 999), st.sampled_from(SCALINGS), st.sampled_from([0.01, 0.2, 0.9, 1.1, 30]))
def test_the_dot_stays_on_the_cost_chart_and_its_ticks_are_true(seed, scaling, share):
    problem = problem_of(random_frame(seed, p=5, mixing=2), scaling=scaling)
    race = alone(gd.descend(problem, share * gd.stability(problem).alpha_limit, max_iter=3000))
    figure = cost_curves(race, "linear")
    across = figure.layout["xaxis"]
    x, y = (unpack(figure.tracks[1]["frames"][name]).ravel() for name in "xy")
    for frame in range(len(x)):
        assert range_at(figure, frame, "xaxis")[0] < x[frame] < range_at(figure, frame, "xaxis")[1]
    assert (
        figure.layout["yaxis"]["range"][0] < y.min() <= y.max() < figure.layout["yaxis"]["range"][1]
    )
    for place, text in zip(across.get("tickvals", []), across.get("ticktext", []), strict=True):
        assert ((x > place * (1 + 1e-6)) == (race.clock > value(text))).all()
    if share < 1:
        fallen = np.argmax(y - y[-1] < 0.15 * (y[0] - y[-1]))
        assert x[fallen] > 0.012 * across["range"][1]


@given(
    st.integers(0, 9999),
    st.integers(1, 7),
    st.sampled_from(SCALINGS),
    st.booleans(),
    st.sampled_from([0, 5]),
    st.sampled_from([0.2, 0.95]),
)
def test_the_map_never_draws_a_good_run_going_uphill(seed, p, scaling, intercept, ridge, share):
    frame = random_frame(seed, p=p + (not intercept), mixing=seed % 3)
    problem = problem_of(frame, scaling=scaling, intercept=intercept, ridge=ridge)
    alpha = share * gd.stability(problem).alpha_limit
    run = gd.descend(problem, alpha, max_iter=40, start="random" if seed % 2 else None, seed=seed)
    plane = plane_for(problem, run.betas[0])
    X, y = design_matrix(frame, scaling, intercept=intercept)
    # The height of the rings under the dot: the cost at that point of the plane.
    under = np.array([plane.moved_to(plane.optimum, point) for point in plane.project(run.betas)])
    heights = ((under @ X.T - y) ** 2).sum(axis=1) + ridge * (under[:, intercept:] ** 2).sum(axis=1)
    assert (np.diff(heights) <= 1e-9 * heights[0]).all()
    assert not plane.is_shadow
    if plane.pair is None:
        assert len({labels.direction(problem, way) for way in plane.axes.T}) == 2


def test_a_chosen_plane_is_kept_called_a_shadow_and_offered_on_the_chart():
    first = shows(open_app(data="diabetes", axes="5,8"))[0]["panels"][0]["views"][0]
    titles = [first["layout"][name]["title"]["text"] for name in ("xaxis", "yaxis")]
    assert titles == ["β₅ s1 (scaled)", "β₈ s4 (scaled)"]
    assert "The path is a shadow" in first["note"]
    assert first["planes"]["at"] == "5,8"
    assert first["planes"]["choices"][0] == ["", "Flattest and steepest"]
    usual = shows(open_app(data="diabetes"))[0]["panels"][0]["views"][1]
    assert usual["note"].startswith("Rightwards is more s1, but less s2 and s3. Upwards is more s4")


@pytest.mark.parametrize("data", ["houses", "diabetes"])
def test_a_start_dropped_on_the_star_keeps_the_view_and_names_what_is_left(data):
    frame = synthesise().frame if data == "houses" else load_sample(data).frame
    problem, zeros = problem_of(frame), np.zeros(frame.shape[1])
    plane = plane_for(problem, zeros)
    start = picked_start(problem, zeros, None, None, "point", tuple(plane.centre + 0.01))
    usual, dropped = (
        path_map(alone(gd.descend(problem, start=one)).runners, plane, "β")
        for one in (zeros, start)
    )
    assert np.ptp(dropped.layout["xaxis"]["range"]) > 0.3 * np.ptp(usual.layout["xaxis"]["range"])
    mean = number(frame.iloc[:, -1].mean())
    assert f"the intercept must still go from 0 to {mean}" in dropped.note
    assert "must still go" not in usual.note


@pytest.mark.parametrize(("scaling", "alpha"), [("none", 0.1), ("standard", 1.6), ("standard", 50)])
def test_the_first_overshoots_stay_in_view_with_the_start(scaling, alpha):
    run = gd.descend(problem_of(H, scaling=scaling), alpha)
    show = descent_show(run, None, "β")
    figure = show.panels[0][show.selected.get(0, 0)]
    low, high = np.array([range_at(figure, 8, name) for name in ("xaxis", "yaxis")]).T
    points = np.column_stack([unpack(figure.data[int(figure.name == "Path")][n]) for n in "xy"])[:5]
    shares = (points - low) / (high - low)
    assert len(points) == 5
    assert abs(shares - 0.5).max() < 0.5
    assert np.linalg.norm(np.diff(shares, axis=0), axis=1).min() > 0.02


def test_red_means_divergence_and_every_line_is_named():
    runs = [gd.descend(problem_of(H), alpha, max_iter=60) for alpha in (0.01, 0.3, 3)]
    heat = on_one_clock(
        [(f"α = {run.alpha}", pen, run) for run, pen in zip(runs, PENS, strict=False)]
    )
    assert [runner.pen.colour == RED for runner in heat.runners] == [False, False, True]
    figure = cost_curves(heat, "linear")
    keyed = [name["texts"][0] for name in figure.names]
    assert keyed == ["α = 0.01", "α = 0.3", "α = 3.0"]


def test_no_two_rates_in_a_race_share_a_colour():
    show = shows(open_app("learning_rate", alphas="0.001,0.01,0.1,0.3,1,2,3,4"))[0]
    assert len({run["color"] for run in show["motions"]["runs"]}) == 8


def test_the_valley_is_one_and_momentum_wins_the_race_in_it():
    app = open_app()
    app.selectbox(key="data").set_value("valley").run()
    curvatures = unpack(shows(app)[0]["motions"]["runs"][0]["curvatures"])
    assert curvatures[0] > 30 * curvatures[-1]
    assert settings_of(app.selectbox(key="data").set_value("houses").run()).scaling == "standard"
    batch, momentum, adam = table_of(open_app("methods"))["Iterations needed"]
    assert value(batch) > 3 * max(value(momentum), value(adam))


def test_a_cost_near_the_largest_double_can_still_be_drawn():
    for alpha in (5, 50, 500, 5e4, 5e6):
        assert shows(
            open_app(
                data="single", scaling="minmax", cost="mse", ridge=1e70, alpha=alpha, start="random"
            )
        )
