"""Inverted lists, so that a query touches only the rows that share a word with it."""

import numpy as np
from scipy.sparse import csr_array

from retrieval.arrays import Array, Floats, Integers, spans, unit

_KEYS = 1 << 16


class Postings:
    """For each 16-bit key, the rows of a table that hold it."""

    def __init__(self, keys: Array) -> None:
        keys = np.ascontiguousarray(keys)
        self.counts = np.bincount(keys, minlength=_KEYS)
        self._starts = np.cumsum(self.counts) - self.counts
        self._rows = np.argsort(keys, kind="stable").astype(np.uint32)

    def rows(self, keys: Array) -> Integers:
        """The rows of the first key, then those of the second, and so on."""
        return np.asarray(self._rows.take(spans(self._starts[keys], self.counts[keys])))


class TfIdf:
    """Cosine similarity between sparse count vectors, each key weighted by ln(items / items that hold it).

    `smoothing` is added to that weight. A key that no item holds weighs as much as one that a single item
    holds, and an empty vector is at 0 from everything.
    """

    def __init__(
        self, keys: Array, counts: Array, owners: Integers, items: int, smoothing: float = 0
    ) -> None:
        held = np.maximum(np.bincount(keys, minlength=_KEYS), 1)
        self.idf = (np.log(max(items, 1) / held) + smoothing).astype(np.float32)
        weights = counts * self.idf[keys]
        lengths = np.sqrt(np.bincount(owners, weights**2, items)).astype(np.float32)
        weights /= np.maximum(lengths, 1e-12)[owners]
        self._matrix = csr_array((weights, (keys.astype(np.int32), owners)), shape=(_KEYS, items))

    def cosines(self, keys: Array, counts: Array) -> Floats:
        """(items,)"""
        return np.asarray(unit(counts * self.idf[keys]) @ self._matrix[keys], dtype=np.float32)
