"""All that batch descent needs to know of the rows, gathered in one pass."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lapack

from gd_core.arrays import EPS, Floats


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
        return self.R[1:, 1:]

    def sd(self, ddof: int = 0) -> Floats:
        squares: Floats = (self.centred**2).sum(axis=0)
        return np.sqrt(squares / (self.n - ddof))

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
        return Summary(self.n, R, shift, low, high)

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
        )


def summarise(blocks: Iterable[Floats]) -> Summary:
    """Read blocks of finite rows, at least one, keeping none of them."""
    n = 0
    for block in blocks:
        if n == 0:
            shift = block.mean(axis=0)
            low, high = block[0].copy(), block[0].copy()
            R = np.zeros((len(shift) + 1,) * 2, order="F")
        n += len(block)
        np.minimum(low, block.min(axis=0), out=low)
        np.maximum(high, block.max(axis=0), out=high)
        shifted = np.ones((len(block), len(R)), order="F")
        np.subtract(block, shift, out=shifted[:, 1:])
        R = lapack.dtpqrt(0, min(8, len(R)), R, shifted, overwrite_a=1, overwrite_b=1)[0]
    return Summary(n, np.triu(R), shift, low, high)


def triangle(matrix: Floats) -> Floats:
    """The square triangular factor, with rows of zeros where the matrix has too few."""
    R = np.asarray(np.linalg.qr(matrix, mode="r"))
    return np.pad(R, ((0, matrix.shape[1] - len(R)), (0, 0)))
