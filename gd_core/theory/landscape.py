"""A flat slice through the bowl's lowest point, and its exact level ellipses."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.bowl import curvatures_of
from gd_core.problem.problem import Problem


@dataclass(frozen=True, eq=False)
class Plane:
    optimum: Floats
    axes: Floats  # two orthonormal columns in β's space
    centre: Floats  # the optimum's coordinates
    curvatures: Floats  # within the plane, the steeper first
    rotation: Floats  # their directions, in the plane's coordinates
    pair: tuple[int, int] | None  # the coefficients on the axes; None for steepest and flattest
    is_shadow: bool = False  # the rest of β pushes a run about in it, so it may seem to climb

    def project(self, betas: Floats) -> Floats:
        return (betas - self.optimum) @ self.axes + self.centre

    def moved_to(self, beta: Floats, point: Floats) -> Floats:
        """β shifted within the plane so that it shows at `point`."""
        return beta + self.axes @ (point - self.project(beta))

    def excess(self, points: Floats) -> Floats:
        """J − J* at points of the plane."""
        return 0.5 * ((points - self.centre) @ self.rotation) ** 2 @ self.curvatures

    def ellipse(self, excess: float, corners: Floats) -> Floats:
        """The curve J − J* = excess as four cubic Béziers, cut off beyond the window's corners.

        A narrow valley's ellipse can be a million windows long. Spending the curves on the part
        in view keeps it exact there.
        """
        short, long = np.sqrt(2 * excess) / np.sqrt(self.curvatures)
        reach = 1.2 * abs((corners - self.centre) @ self.rotation[:, 1]).max()
        turn = np.arcsin(min(1.0, reach / long))
        cos, sin, arm = np.cos(turn), np.sin(turn), 4 / 3 * np.tan(turn / 4)
        arc = np.array([[1, 0], [1, arm], [cos + arm * sin, sin - arm * cos], [cos, sin]])
        side = np.array([arc[::-1] * [1, -1], arc]) * [short, long]
        return np.vstack([side, -side]) @ self.rotation.T + self.centre


def coefficient_plane(problem: Problem, optimum: Floats, pair: tuple[int, int]) -> Plane:
    """Two coefficients, with the others held at the optimum."""
    chosen = list(pair)
    shape = curvatures_of(problem.reduced[0][:, chosen], problem.weight, 2)
    axes, is_shadow = np.eye(len(optimum))[:, chosen], not _stand_apart(problem, chosen)
    return Plane(optimum, axes, optimum[chosen], *shape, pair, is_shadow)


def steep_and_flat_plane(problem: Problem, optimum: Floats) -> Plane:
    """Flattest across, steepest up. A run's shadow on it is itself a run of descent."""
    bowl = problem.bowl
    steepest, flattest = bowl.curvatures[[0, -1]]
    floor = bowl.directions[:, -1]
    if len(bowl.curvatures) == 1:
        floor, flattest = bowl.flat[:, 0], steepest * 1e-200
    axes = np.column_stack([floor, bowl.directions[:, 0]])
    curvatures = np.array([steepest, flattest])
    return Plane(optimum, axes, np.zeros(2), curvatures, np.eye(2)[::-1], None)


def natural_plane(problem: Problem, optimum: Floats) -> Plane:
    """A plane on which a run is itself a descent: of two coefficients, if there is such a pair."""
    bowl = problem.bowl
    weights = abs(np.hstack([bowl.directions, bowl.flat])[:, [0, -1]]).round(6)
    # Centred features leave the intercept to find its own way.
    if problem.intercept and problem.n_parameters > 2 and _stand_apart(problem, [0]):
        weights[0] = -1
    steep = int(weights[:, 0].argmax())
    weights[steep] = -1
    first, second = sorted([steep, int(weights[:, 1].argmax())])
    if _stand_apart(problem, [first, second]):
        return coefficient_plane(problem, optimum, (first, second))
    return steep_and_flat_plane(problem, optimum)


def _stand_apart(problem: Problem, chosen: list[int]) -> bool:
    """Whether these coefficients' gradients are free of all the other coefficients."""
    unit = problem.reduced[0] / problem.column_lengths
    return bool((abs(unit[:, chosen].T @ np.delete(unit, chosen, axis=1)) < 1e-9).all())
