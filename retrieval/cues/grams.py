"""A reading as a sparse vector: the expected counts of its character n-grams, doubt included."""

import numpy as np

from retrieval.arrays import Array
from retrieval.reading.readings import Reading, fold

GRAM = np.dtype([("key", "<u2"), ("count", "<f2"), ("plate", "u1")])

# Each kind of gram: its characters' offsets, and its weight. Skip-grams survive a misread character.
_KINDS = (((0,), 0.6), ((0, 1), 1.0), ((0, 2), 0.8), ((0, 3), 0.5), ((0, 1, 2), 0.8))
_LEAST = 0.04
_MIXER = np.uint32(2654435761)  # Knuth's multiplicative hash


def count_grams(reading: Reading, plate: int = 0) -> Array:
    """Rows of GRAM. `plate` says which of its photo's plates the reading is."""
    codes = fold(reading.characters["codes"]).astype(np.uint32)
    probabilities = reading.characters["probabilities"].astype(np.float32)
    all_keys: list[Array] = [np.zeros(0, np.uint32)]
    all_counts: list[Array] = [np.zeros(0, np.float32)]
    for kind, (offsets, weight) in enumerate(_KINDS, 1):
        starts = len(codes) - offsets[-1]
        if starts <= 0:
            continue
        keys, counts = np.full((starts, 1), kind << 24, np.uint32), np.full((starts, 1), weight, np.float32)
        for offset in offsets:
            keys = ((keys[:, :, None] ^ codes[offset : offset + starts, None]) * _MIXER).reshape(starts, -1)
            counts = (counts[:, :, None] * probabilities[offset : offset + starts, None]).reshape(starts, -1)
        all_keys.append(keys.ravel() >> 16)
        all_counts.append(counts.ravel())
    distinct, which = np.unique(np.concatenate(all_keys), return_inverse=True)
    totals = np.bincount(which, np.concatenate(all_counts))
    rows = np.zeros(len(distinct), GRAM)
    rows["key"], rows["count"], rows["plate"] = distinct, totals, plate
    return np.asarray(rows[totals >= _LEAST])
