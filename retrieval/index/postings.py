"""Inverted lists, so that a query touches only the rows that share a key with it."""

import numpy as np
from scipy.sparse import csr_array

from retrieval.arrays import Array, Floats, Integers, unit

KEYS = 1 << 16


class Postings:
    """A table's values, sorted by their rows' 16-bit keys, with the photo that each belongs to."""

    def __init__(self, keys: Array, values: Array, row_counts: Integers) -> None:
        """The table holds the first photo's rows, then the second's, and so on: `row_counts` of each."""
        order = np.argsort(keys, kind="stable").astype(np.int32)
        self._photos, self._values = owners(row_counts).take(order), values[order]
        self.row_counts = row_counts
        self.counts = np.bincount(keys, minlength=KEYS)
        self._starts = np.cumsum(self.counts) - self.counts

    def find(self, keys: Array) -> tuple[Integers, Array]:
        """The photos and the values of the first key, then those of the second, and so on."""
        counts = self.counts[keys]
        places = np.repeat(self._starts[keys] - (np.cumsum(counts) - counts), counts) + np.arange(
            counts.sum()
        )
        return self._photos.take(places), self._values.take(places, axis=0)


class TfIdf:
    """Cosine similarity between sparse count vectors, each key weighted by ln(items / items that hold it).

    An empty vector is at 0 from everything.
    """

    def __init__(self, keys: Array, counts: Array, owners: Integers, items: int, idf: Floats) -> None:
        self._idf = idf
        weights = counts * idf[keys]
        lengths = np.sqrt(np.bincount(owners, weights**2, items)).astype(np.float32)
        weights /= np.maximum(lengths, 1e-12)[owners]
        self._matrix = csr_array((weights, (keys.astype(np.int32), owners)), shape=(KEYS, items))

    def cosines(self, keys: Array, counts: Array) -> Floats:
        """(items,)"""
        return np.asarray(unit(counts * self._idf[keys]) @ self._matrix[keys], dtype=np.float32)


def inverse_frequencies(keys: Array, items: int) -> Floats:
    """(KEYS,) ln(items / items that hold the key). A key that no item holds counts as held by one."""
    return np.log(max(items, 1) / np.maximum(np.bincount(keys, minlength=KEYS), 1)).astype(np.float32)


def owners(row_counts: Integers) -> Integers:
    """The photo of each row of a table."""
    return np.repeat(np.arange(len(row_counts), dtype=np.int32), row_counts)
