"""Exact Euclidean search among a model's samples.

scikit-learn has such a search, but importing it would take much of the memory that the page may use.
"""

import numpy as np

from retrieval.arrays import Floats, Integers

_BATCH = 64  # queries at a time, which bounds the table of distances


class NeighbourSearch:
    """The vectors (n, dimensions) of samples. Of two that are equally near, the earlier comes first."""

    def __init__(self, vectors: Floats) -> None:
        self._vectors, self._squares = vectors, np.einsum("ij,ij->i", vectors, vectors)

    def nearest(self, queries: Floats, k: int) -> tuple[Integers, Floats]:
        """The indices and distances, each (n, k), of the samples nearest to each query, nearest first."""
        indices, distances = np.zeros((len(queries), k), int), np.zeros((len(queries), k))
        for start in range(0, len(queries), _BATCH):
            batch = queries[start : start + _BATCH]
            table = self._squares - 2 * batch @ self._vectors.T + np.einsum("ij,ij->i", batch, batch)[:, None]
            for row, squares in enumerate(table, start):
                near = np.flatnonzero(squares <= np.partition(squares, k - 1)[k - 1])
                indices[row] = near[np.argsort(squares[near], kind="stable")[:k]]
                distances[row] = np.sqrt(np.maximum(squares[indices[row]], 0))
        return indices, distances
