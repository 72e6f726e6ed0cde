"""The shape of the cost: its lowest point, its directions and their curvatures."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from gd_core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Bowl:
    """J(β) = lowest + ½ Σ λₖ (vₖ · (β − optimum))², in the scaled space."""

    optimum: Floats  # the shortest one, if there are many
    lowest: float  # J*
    curvatures: Floats  # the non-zero eigenvalues λ of H, steepest first
    directions: Floats  # their eigenvectors v, as columns
    flat: Floats  # orthonormal columns along which J does not change

    @property
    def is_unique(self) -> bool:
        return self.flat.shape[1] == 0

    def error(self, betas: Floats) -> Floats:
        """From the nearest optimum to each β."""
        error = betas - self.optimum
        return error if self.is_unique else error - error @ self.flat @ self.flat.T

    def nearest_optimum(self, beta: Floats) -> Floats:
        return self.optimum + self.flat @ (self.flat.T @ (beta - self.optimum))

    def coordinates(self, betas: Floats) -> Floats:
        """The error along each direction."""
        return (betas - self.optimum) @ self.directions

    def excess(self, betas: Floats) -> Floats:
        """J − J*, which keeps its digits where subtracting the two would not."""
        return 0.5 * self.coordinates(betas) ** 2 @ self.curvatures


def curvatures_of(X: Floats, weight: float, rank: int) -> tuple[Floats, Floats]:
    """The `rank` largest eigenvalues of weight × XᵀX, and their eigenvectors."""
    _, singular, right = np.linalg.svd(X, full_matrices=False)
    directions = right.T
    if singular[rank - 1] < 1e-7 * singular[0]:
        # Jacobi's method is slower, but keeps the small values of columns in wildly unequal units.
        scaled, _, directions, work, _, _ = lapack.dgejsv(X, joba=0, jobu=3, jobr=0, jobt=0, jobp=0)
        singular = scaled * work[0] / work[1]
    directions = directions[:, :rank]
    largest = directions[abs(directions).argmax(axis=0), np.arange(rank)]
    curvatures = weight * singular[:rank] ** 2
    return np.maximum(curvatures, curvatures[0] * 1e-200), directions * np.sign(largest)
