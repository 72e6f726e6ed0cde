"""Which plane a map shows, the words for it, and the menu of others."""

from itertools import combinations

from gd_core import Problem
from gd_core.arrays import Floats
from gd_core.theory.landscape import Plane, coefficient_plane, natural_plane, steep_and_flat_plane
from gd_view.charts.coefficients import worth_a_panel
from gd_view.charts.figure import Figure
from gd_view.wording import labels

Axes = tuple[float, ...] | str | None  # two coefficients, "directions", or "map": the usual


def plane_for(problem: Problem, start: Floats, axes: Axes = None) -> Plane | None:
    """The map's plane: the coefficients `axes` if they exist. None for a single coefficient."""
    if problem.n_parameters == 1:
        return None
    optimum = problem.bowl.nearest_optimum(start)
    if axes == "directions":
        return steep_and_flat_plane(problem, optimum)
    pair = (
        [int(j) for j in axes if j in range(problem.n_parameters)]
        if isinstance(axes, tuple)
        else []
    )
    if len(set(pair)) == 2:
        return coefficient_plane(problem, optimum, (pair[0], pair[1]))
    return natural_plane(problem, optimum)


def axis_titles(problem: Problem, plane: Plane, symbol: str, most: int = 28) -> list[str]:
    if plane.pair is None:
        return ["flattest direction", "steepest direction"]
    scaled = labels.if_scaled(problem)
    return [labels.coefficient(problem, j, symbol, most) + scaled for j in plane.pair]


def described(problem: Problem, plane: Plane) -> str:
    if plane.pair is None:
        right, up = (labels.direction(problem, direction) for direction in plane.axes.T)
        return f"Rightwards is {right}. Upwards is {up}. Each ring joins equal costs."
    if problem.n_parameters == 2:
        return "Each ring joins equal costs."
    is_intercept = problem.intercept and 0 not in plane.pair and problem.n_parameters == 3
    held = "intercept" if is_intercept else "other coefficients"
    shadow = " The path is a shadow: it can climb here while the cost falls." * plane.is_shadow
    return f"Each ring joins equal costs, given the best fit's {held}.{shadow}"


def with_menu(figure: Figure, problem: Problem, start: Floats, plane: Plane, symbol: str) -> Figure:
    """Each choice is the setting `axes` as a link writes it; the usual plane's is empty."""
    if problem.n_parameters < 3:
        return figure
    usual = natural_plane(problem, plane.optimum).pair

    def choice(pair: tuple[int, int] | None) -> tuple[str, str]:
        if pair is None:
            return "" if usual is None else "directions", "Flattest and steepest"
        title = " and ".join(labels.coefficient(problem, j, symbol, 18) for j in pair)
        return "" if pair == usual else f"{pair[0]},{pair[1]}", title

    pairs = [usual, None, *combinations(worth_a_panel(problem, start), 2), plane.pair]
    figure.planes = {"choices": list(dict(map(choice, pairs)).items()), "at": choice(plane.pair)[0]}
    return figure
