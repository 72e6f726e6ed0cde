"""Names for the array types, and the size of a rounding error."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]

EPS = float(np.finfo(np.float64).eps)
