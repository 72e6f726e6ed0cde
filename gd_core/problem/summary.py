"""All that batch descent needs to know of the rows, gathered in one pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import blas, lapack

from gd_core.arrays import EPS, Floats

LEAST_EIGENVALUE = 1e-3  # so cross products cost at most about three of the sixteen digits


@dataclass(frozen=True, eq=False)
class Summary:
    """R is the triangular QR factor of [1, columns − shift].

    Any combination of the columns is as long over R's few rows as over all n of the table's.
    The shift lies near the means; without it a column of timestamps would lose its digits.
    """

    n: int
    R: Floats
    shift: Floats
    minimum: Floats
    maximum: Floats
    in_basis: "Summary | None" = None  # the same rows, if the design has a basis for its powers

    @property
    def mean(self) -> Floats:
        return self.mean_about(np.zeros_like(self.shift))

    def mean_about(self, centre: Floats) -> Floats:
        """mean − centre, without rounding the mean first."""
        offset: Floats = self.R[0, 1:] / self.R[0, 0]
        return (self.shift - centre) + offset

    @property
    def centred(self) -> Floats:
        """The factor of the columns less their means."""
        return np.where(self.is_constant, 0.0, self.R[1:, 1:])

    @property
    def unit_columns(self) -> Floats:
        """The centred columns, each scaled to length 1 unless it is constant."""
        return self.centred / np.where(self.is_constant, 1.0, np.linalg.norm(self.centred, axis=0))

    def sd(self, ddof: int = 0) -> Floats:
        squares: Floats = (self.centred**2).sum(axis=0)
        return np.sqrt(squares / max(self.n - ddof, 1))

    @property
    def rms(self) -> Floats:
        return np.hypot(self.mean, self.sd())

    @property
    def is_constant(self) -> list[bool]:
        # Relative, because 0.3 and 0.1 + 0.2 are the same number to whoever typed them.
        size = np.maximum(abs(self.minimum), abs(self.maximum))
        return list(self.maximum - self.minimum <= 16 * EPS * size)

    def about(self, centre: Floats) -> Floats:
        """The factor of [1, columns − centre]."""
        R = self.R.copy()
        R[0, 1:] += (self.shift - centre) * R[0, 0]
        return R

    def select(self, columns: Sequence[int | None]) -> "Summary":
        """These columns in this order. None stands for a column of zeros."""
        width = len(self.shift)
        if list(columns) == list(range(width)):
            return self
        picked = np.array([width if column is None else column for column in columns])
        padded = np.pad(self.R, ((0, 0), (0, 1)))
        R = triangle(padded[:, [0, *(picked + 1)]])
        shift, low, high = (
            np.append(values, 0.0)[picked] for values in (self.shift, self.minimum, self.maximum)
        )
        return Summary(self.n, R, shift, low, high, self.in_basis)

    def merged(self, other: "Summary") -> "Summary":
        """The summary of both sets of rows."""
        n = self.n + other.n
        shift = self.shift + (other.shift - self.shift) * (other.n / n)
        return Summary(
            n,
            triangle(np.vstack([self.about(shift), other.about(shift)])),
            shift,
            np.minimum(self.minimum, other.minimum),
            np.maximum(self.maximum, other.maximum),
            self.in_basis and other.in_basis and self.in_basis.merged(other.in_basis),
        )


def summarise(blocks: Iterable[Floats]) -> Summary:
    """Read blocks of finite rows, at least one, keeping none of them."""
    n = 0
    for block in blocks:
        if n == 0:
            shift = block.mean(axis=0)
            low, high = block[0].copy(), block[0].copy()
            R, products = (np.zeros((len(shift) + 1,) * 2, order="F") for _ in range(2))
        np.minimum(low, block.min(axis=0), out=low)
        np.maximum(high, block.max(axis=0), out=high)
        shifted = np.empty((len(block), len(R)), order="F")
        shifted[:, 0] = 1
        np.subtract(block, shift, out=shifted[:, 1:])
        # The first block is always factored, so a table of ordinary size loses nothing at all.
        if n and (harmless := _harmless_products(shifted)) is not None:
            products += harmless
        else:
            R = _absorb(R, shifted)
        n += len(block)
    if products.any():
        R = _absorb(R, lapack.dpotrf(products)[0])
    return Summary(n, np.triu(R), shift, low, high)


def _absorb(R: Floats, rows: Floats) -> Floats:
    """The factor of R with these rows beneath it, by Householder reflections."""
    panel = min(max(4, len(R) // 8), 32, len(R))
    return lapack.dtpqrt(0, panel, R, rows, overwrite_a=1, overwrite_b=1)[0]


def _harmless_products(block: Floats) -> Floats | None:
    """BᵀB, which is several times quicker than a factor; None where it would cost digits.

    Forming it squares the condition number. That is harmless if, with unit-length columns, its
    least eigenvalue is above a bound: then Cholesky succeeds with that much taken off the
    diagonal. A sum of such matrices keeps the property.
    """
    products = blas.dsyrk(1.0, block, trans=1)
    if not np.isfinite(products).all():
        return None
    failed_at = lapack.dpotrf(products - LEAST_EIGENVALUE * np.diag(products.diagonal()))[1]
    return None if failed_at else products


def triangle(matrix: Floats) -> Floats:
    """The square triangular factor, with rows of zeros where the matrix has too few."""
    R = np.asarray(np.linalg.qr(matrix, mode="r"))
    return np.pad(R, ((0, matrix.shape[1] - len(R)), (0, 0)))
