"""Names for the array types that recur, and the few array operations that several modules share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Pixels = NDArray[Any]  # uint8; (height, width, 3) RGB or (height, width) grey
Floats = NDArray[Any]
Integers = NDArray[Any]


def unit(vectors: Array) -> Floats:
    """Scale vectors along the last axis to length 1. A zero vector stays zero."""
    vectors = np.asarray(vectors, dtype=np.float32)
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return np.asarray(vectors / np.maximum(lengths, 1e-12))


def spans(starts: Integers, counts: Integers) -> Integers:
    """Join the ranges `start, start + 1, ..., start + count - 1` into one array."""
    return np.asarray(np.arange(counts.sum()) + np.repeat(starts - (np.cumsum(counts) - counts), counts))
