"""Names for the array types that recur, and the operations that many modules share."""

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


def join_rows(parts: list[Array]) -> Array:
    """Concatenate arrays of one record type. `np.concatenate` spends far longer on comparing their types."""
    return np.frombuffer(b"".join(part.tobytes() for part in parts), parts[0].dtype)


def median(values: Array) -> Floats:
    """Along the last axis. `np.median` takes ten times as long on a few values."""
    ordered, count = np.sort(values), values.shape[-1]
    return np.asarray(ordered[..., (count - 1) // 2] / 2 + ordered[..., count // 2] / 2)


def owners(row_counts: Integers) -> Integers:
    """The owner of each row, such as its photo, from how many rows each owner has."""
    return np.repeat(np.arange(len(row_counts), dtype=np.int32), row_counts)
