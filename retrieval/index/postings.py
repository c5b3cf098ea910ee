"""Inverted lists, so that a query touches only the rows that share a word with it."""

import numpy as np
from scipy.sparse import csr_array

from retrieval.arrays import Array, Floats, Integers, unit

_KEYS = 1 << 16
_PLACES = np.arange(_KEYS, dtype=np.uint16)  # a row's place within its photo takes half the memory


class Postings:
    """For each 16-bit key, the rows of a table that hold it, and the photos that those belong to."""

    def __init__(self, keys: Array, row_counts: Integers) -> None:
        """The table holds the first photo's rows, then the second's, and so on: `row_counts` of each."""
        self._firsts = np.cumulative_sum(row_counts, include_initial=True).astype(np.int32)
        places = np.concatenate([_PLACES[:count] for count in row_counts.tolist()])
        shape = (len(row_counts), _KEYS)
        self._lists = csr_array((places, keys.astype(np.int32), self._firsts), shape).tocsc()
        self.counts = np.diff(self._lists.indptr)

    def find(self, keys: Array) -> tuple[Integers, Integers]:
        """The photos and the rows of the first key, then those of the second, and so on."""
        found = self._lists[:, keys]
        return found.indices, self._firsts.take(found.indices) + found.data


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
