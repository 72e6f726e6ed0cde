"""A flat slice through the bowl's lowest point, and its exact level ellipses."""

from dataclasses import dataclass

import numpy as np

from gd_core.arrays import Floats
from gd_core.problem.bowl import curvatures_of
from gd_core.problem.problem import Problem
from gd_core.running.start import LARGEST_START


@dataclass(frozen=True, eq=False)
class Plane:
    optimum: Floats
    axes: Floats  # two orthonormal columns in β's space
    centre: Floats  # the optimum's coordinates
    curvatures: Floats  # within the plane, the steeper first
    rotation: Floats  # their directions, in the plane's coordinates
    pair: tuple[int, int] | None  # the coefficients on the axes; None for steepest and flattest

    def project(self, betas: Floats) -> Floats:
        return (betas - self.optimum) @ self.axes + self.centre

    def moved_to(self, beta: Floats, point: Floats) -> Floats:
        """β shifted within the plane so that it shows at `point`."""
        return beta + self.axes @ (point - self.project(beta))

    def picked_start(self, start: Floats, x: float, y: float) -> tuple[float, ...]:
        """The start moved to a clicked point, in numbers short enough for a link."""
        moved = np.nan_to_num(self.moved_to(start, np.array([x, y])))
        return tuple(float(f"{value:.6g}") for value in moved.clip(-LARGEST_START, LARGEST_START))

    def excess(self, points: Floats) -> Floats:
        """J − J* at points of the plane."""
        return 0.5 * ((points - self.centre) @ self.rotation) ** 2 @ self.curvatures

    def ellipse(self, excess: float, corners: Floats, points: int = 41) -> Floats:
        """The closed curve J − J* = excess, cut off beyond the window with these corners.

        A narrow valley's ellipse can be a million windows long. Spending all the points on the part
        in view keeps it exact there.
        """
        short, long = np.sqrt(2 * excess) / np.sqrt(self.curvatures)
        reach = 1.2 * abs((corners - self.centre) @ self.rotation[:, 1]).max()
        angles = np.linspace(-1, 1, points) * np.arcsin(min(1.0, reach / long))
        side = np.column_stack([short * np.cos(angles), long * np.sin(angles)])
        return np.vstack([side, -side, side[:1]]) @ self.rotation.T + self.centre


def coefficient_plane(problem: Problem, optimum: Floats, pair: tuple[int, int]) -> Plane:
    """Two coefficients, with the others held at the optimum."""
    chosen = list(pair)
    shape = curvatures_of(problem.compact[0][:, chosen], problem.weight, 2)
    return Plane(optimum, np.eye(len(optimum))[:, chosen], optimum[chosen], *shape, pair)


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
    """Two coefficients where they tell the whole story, since they are easier to read."""
    if problem.n_parameters == 2:
        return coefficient_plane(problem, optimum, (0, 1))
    # Centred features leave the intercept to find its own way.
    if problem.n_parameters == 3 and problem.intercept and problem.scaling == "standard":
        return coefficient_plane(problem, optimum, (1, 2))
    return steep_and_flat_plane(problem, optimum)
