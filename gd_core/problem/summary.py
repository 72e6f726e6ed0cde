"""All that batch descent needs to know of the rows, gathered in one pass."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from gd_core.arrays import EPS, Floats
from gd_core.problem.rows import Rows
from gd_core.threads import threaded_map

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


def summarise(rows: Rows, changed: Callable[[Floats], Floats] = lambda block: block) -> Summary:
    """Reads finite rows, at least one, keeping none. `changed` makes other columns of a block."""
    rows = rows.grouped()
    with threaded_map(len(rows) * len(rows.terms)) as mapped:
        first, *others = rows.spans
        shift = (block := changed(rows.take(first))).mean(axis=0)
        # The first block is always factored, so a table of ordinary size loses nothing at all.
        low, high, factor, _ = _reduced(block, shift, tries_products=False)
        R = triangle(factor)
        products = np.zeros_like(R)
        is_hopeful = bool(others) and _is_harmless(R.T @ R)

        def reduced(span: slice) -> _Reduced:
            return _reduced(changed(rows.take(span)), shift, is_hopeful)

        for one in mapped(reduced, others):
            low, high = np.minimum(low, one.low), np.maximum(high, one.high)
            if one.is_factor:
                R = _absorb(R, one.matrix)
            else:
                products += one.matrix
        if products.any():
            R = _absorb(R, lapack.dpotrf(products)[0])
    return Summary(len(rows), R, shift, low, high)


class _Reduced(NamedTuple):
    low: Floats
    high: Floats
    matrix: Floats  # the cross products of [1, block − shift], or a few rows that have the same
    is_factor: bool


def _reduced(block: Floats, shift: Floats, tries_products: bool) -> _Reduced:
    low, high = block.min(axis=0), block.max(axis=0)
    varies = np.flatnonzero(low != high)
    is_whole = len(varies) == len(shift)
    shifted = np.empty((len(block), len(varies) + 1), order="F")
    shifted[:, 0] = 1
    np.subtract(block if is_whole else block[:, varies], shift[varies], out=shifted[:, 1:])
    # Unlike `@`, `dot` lets other threads run.
    if tries_products and is_whole and _is_harmless(products := np.dot(shifted.T, shifted)):
        return _Reduced(low, high, products, False)
    # A column that is constant here, as most of a category's are, is a multiple of the first.
    own = _absorb(np.zeros((len(varies) + 1,) * 2, order="F"), shifted)
    factor = np.outer(own[:, 0], np.append(1, low - shift))
    factor[:, varies + 1] = own[:, 1:]
    return _Reduced(low, high, factor, True)


def _absorb(R: Floats, rows: Floats) -> Floats:
    """The factor of R with these rows beneath it, by Householder reflections."""
    panel = min(max(4, len(R) // 8), 32, len(R))
    return lapack.dtpqrt(0, panel, R, rows, overwrite_a=1)[0]


def _is_harmless(products: Floats) -> bool:
    """Whether BᵀB, which is several times quicker to form than a factor, keeps B's digits.

    Forming it squares the condition number. That is harmless if, with unit-length columns, its
    least eigenvalue is above a bound: then Cholesky succeeds with that much taken off the
    diagonal. A sum of such matrices keeps the property.
    """
    lowered = products - LEAST_EIGENVALUE * np.diag(products.diagonal())
    return bool(np.isfinite(products).all()) and not lapack.dpotrf(lowered)[1]


def triangle(matrix: Floats) -> Floats:
    """The square triangular factor, with rows of zeros where the matrix has too few."""
    R = np.asarray(np.linalg.qr(matrix, mode="r"))
    return np.pad(R, ((0, matrix.shape[1] - len(R)), (0, 0)))
