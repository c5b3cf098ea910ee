"""Names for the array types that recur, and the one operation that many modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]  # of records, or of any number type
Pixels = NDArray[np.uint8]  # (height, width, 3) RGB or (height, width) grey
Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


def unit(vectors: Array) -> Floats:
    """Scale vectors along the last axis to length 1. A zero vector stays zero."""
    vectors = np.asarray(vectors, dtype=np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12))
