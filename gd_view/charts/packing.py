"""Arrays as the browser is sent them."""

import base64
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

Json = dict[str, Any]


def pack(values: ArrayLike, in_full: bool = False) -> Json:
    """Plotly's typed-array form. Single precision halves the size where no eye could tell."""
    array = np.asarray(values, dtype=np.float64)
    known = array[np.isfinite(array)]
    size = abs(known).max(initial=0)
    is_plain = not in_full and 1e-20 < size < 1e6 and np.ptp(known) > 1e-2 * size
    kind = "f4" if is_plain else "f8"
    packed: Json = {"dtype": kind, "bdata": base64.b64encode(array.astype(kind).tobytes()).decode()}
    if array.ndim == 2:
        packed["shape"] = f"{array.shape[0]},{array.shape[1]}"
    return packed
