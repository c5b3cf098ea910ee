"""Cosine similarity between sparse count vectors, each key weighted by how rare it is."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from retrieval.arrays import Array, Floats, Integers, owners, unit
from retrieval.index.postings import KEYS
from retrieval.index.segment import Segment
from retrieval.index.store import Index

_PART_KEYS = 1_000_000  # sorting takes about 30 bytes for each


class Bags(NamedTuple):
    """Count vectors, one after another."""

    keys: Array  # each at most once in a bag
    counts: Array
    sizes: Integers  # (bags,) how many keys each has

    def parts(self) -> Iterator["Bags"]:
        """The same bags in runs, so that the memory to work on them does not grow with their number."""
        starts = np.cumulative_sum(self.sizes, include_initial=True)
        cuts = np.searchsorted(starts, np.arange(_PART_KEYS, len(self.keys), _PART_KEYS)).tolist()
        for first, end in pairwise([0, *cuts, len(self.sizes)]):
            span = slice(starts[first], starts[end])
            yield Bags(self.keys[span], self.counts[span], self.sizes[first:end])


class Vectors:
    """Bags, weighted and scaled to length 1. An empty one is at 0 from everything."""

    def __init__(self, bags: Bags, weights: Floats) -> None:
        """`weights` is (KEYS,)."""
        self.weights, self._parts = weights, [_ByKey(part, weights) for part in bags.parts()]

    def cosines(self, keys: Array, counts: Array) -> Floats:
        """(bags,) with one more bag."""
        vector = unit(counts * self.weights[keys])
        return np.concatenate([part.products(keys, vector) for part in self._parts])


class _ByKey:
    """Some of those vectors' values, sorted by their keys."""

    def __init__(self, bags: Bags, weights: Floats) -> None:
        values, filled = bags.counts * weights[bags.keys], bags.sizes > 0
        squares = np.add.reduceat(values**2, (np.cumsum(bags.sizes) - bags.sizes)[filled], dtype=float)
        values /= np.maximum(np.sqrt(squares), 1e-12).astype(np.float32).repeat(bags.sizes[filled])
        lengths, order = np.bincount(bags.keys, minlength=KEYS), np.argsort(bags.keys, kind="stable")
        self._starts = np.cumulative_sum(lengths, dtype=np.int32, include_initial=True)
        self._bags, self._values, self._owners = len(bags.sizes), values[order], owners(bags.sizes)[order]

    def products(self, keys: Array, vector: Floats) -> Floats:
        """(bags,) with the vector that has these values at these keys."""
        starts, ends = self._starts[keys], self._starts[1:][keys]
        spans = [slice(0), *map(slice, starts.tolist(), ends.tolist())]
        terms = np.concatenate([self._values[span] for span in spans]) * vector.repeat(ends - starts)
        products = np.zeros(self._bags, np.float32)
        np.add.at(products, np.concatenate([self._owners[span] for span in spans], dtype=np.intp), terms)
        return products


@dataclass(frozen=True, eq=False)
class TfIdf:
    """An index's bags, with each key weighted by ln(bags / bags that hold it) + `smoothing`.

    The first segment, which holds nearly all photos, sets the weights for every one.
    """

    bags: Callable[[Segment], Bags]
    smoothing: float = 0

    def weights(self, first: Segment) -> Floats:
        """(KEYS,)"""
        return first.cached(self._of_first).weights

    def cosines(self, index: Index, keys: Array, counts: Array) -> Floats:
        """(the index's bags,) with one more bag."""
        first, *later = index.segments
        vectors = [first.cached(self._of_first), *(each.cached(self._of_later, first) for each in later)]
        return np.concatenate([some.cosines(keys, counts) for some in vectors])

    def _of_first(self, first: Segment) -> Vectors:
        bags = self.bags(first)
        return Vectors(bags, rarities(bags) + self.smoothing)

    def _of_later(self, segment: Segment, first: Segment) -> Vectors:
        return Vectors(self.bags(segment), self.weights(first))


def rarities(bags: Bags) -> Floats:
    """(KEYS,) ln(bags / bags that hold the key). A key that no bag holds counts as held by one."""
    holders = np.maximum(sum(np.bincount(part.keys, minlength=KEYS) for part in bags.parts()), 1)
    return np.log(max(len(bags.sizes), 1) / holders).astype(np.float32)
