"""Exact Euclidean search among a model's samples, by scikit-learn."""

import numpy as np

from retrieval.arrays import Floats, Integers

_TIE_STEP = 1e-11  # of a squared distance: above the rounding of float64, and below that of the vectors


class NeighbourSearch:
    """The vectors (n, dimensions) of samples. Of two that are equally near, the earlier comes first."""

    def __init__(self, vectors: Floats) -> None:
        from sklearn.neighbors import NearestNeighbors  # slow to import

        # scikit-learn breaks ties in no set order. One more coordinate puts each sample a little further
        # from every query than the sample before it.
        steps = np.sqrt(_TIE_STEP * np.arange(len(vectors)), dtype=np.float32)
        self._index = NearestNeighbors(algorithm="brute").fit(np.column_stack([vectors, steps]))

    def nearest(self, queries: Floats, k: int) -> tuple[Integers, Floats]:
        """The indices and distances, each (n, k), of the samples nearest to each query, nearest first."""
        distances, indices = self._index.kneighbors(np.pad(queries, ((0, 0), (0, 1))), k)
        return indices, np.sqrt(np.maximum(distances**2 - _TIE_STEP * indices, 0))
