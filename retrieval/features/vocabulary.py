"""Visual words, learnt by k-means in two levels so that learning and look-up both stay cheap."""

from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.features.sift import DIMENSIONS
from retrieval.workers import in_parallel

BOF_WORDS = 1800
VLAD_WORDS = 16
MOST_ASMK_WORDS = 32768

_DESCRIPTORS_PER_ASMK_WORD = 16
_FEWEST_ASMK_WORDS = 1024  # with fewer, too many of a photo's keypoints share a word to be verified
_SAMPLES_PER_CENTRE = 64  # more would take longer without moving the centres
_PROBES = 3  # branches searched for a descriptor's nearest words
_ROUNDS = 6
_CHUNK = 4096  # descriptors whose closeness to every branch is held at once


@dataclass(frozen=True, eq=False)
class Vocabulary:
    tree: Array  # (branches, 1 + words a branch, DIMENSIONS) uint8: each branch's centre, then its words

    @classmethod
    def learn(cls, descriptors: Array, size: int) -> "Vocabulary":
        """About `size` words, or fewer where the descriptors are too few."""
        size = max(min(size, len(descriptors) // 4), 1)
        branches = max(int(size**0.5) // 10 * 10, 1)
        centres = _k_means(descriptors, branches)
        chunks = np.array_split(descriptors, len(descriptors) // _CHUNK + 1)
        nearest = np.concatenate(list(in_parallel(partial(_nearest, _columns(centres)), chunks)))
        order = np.argsort(nearest.astype(np.uint16), kind="stable")
        members = np.split(order, np.cumsum(np.bincount(nearest, minlength=branches))[:-1])
        words = in_parallel(lambda some: _k_means(descriptors[some], size // branches), members)
        return cls(np.concatenate([centres[:, None], list(words)], axis=1).round().astype(np.uint8))

    @cached_property
    def words(self) -> Floats:
        """(words, DIMENSIONS)"""
        return self.tree[:, 1:].reshape(-1, DIMENSIONS).astype(np.float32)

    @cached_property
    def _matrices(self) -> tuple[Floats, list[Floats]]:
        """The columns of the branches' centres, and those of each branch's words."""
        return _columns(self.tree[:, 0]), [_columns(branch[1:]) for branch in self.tree]

    def assign(self, descriptors: Array, count: int = 1, probes: int = _PROBES) -> Integers:
        """Each descriptor's `count` nearest words in its nearest branches: (descriptors, count)."""
        points, width, (centres, words) = _rows(descriptors), self.tree.shape[1] - 1, self._matrices
        branches = _highest(points @ centres, probes)
        # A visit is one descriptor in one branch. Those of a branch share one matrix product.
        visits = np.argsort(branches.ravel().astype(np.uint16), kind="stable")
        visitors, products = points.take(visits // branches.shape[1], 0), np.empty((len(visits), width), "f4")
        ends = np.cumsum(np.bincount(branches.ravel(), minlength=len(words))).tolist()
        for columns, (start, end) in zip(words, pairwise([0, *ends]), strict=True):
            np.dot(visitors[start:end], columns, products[start:end])
        closeness = products.take(np.argsort(visits), 0).reshape(len(points), branches.shape[1] * width)
        probe, word = np.divmod(_highest(closeness, count), width)
        return np.asarray(np.take_along_axis(branches, probe, axis=1) * width + word)


class Vocabularies(NamedTuple):
    asmk: Vocabulary
    bof: Vocabulary
    vlad: Vocabulary

    @classmethod
    def learn(cls, sample: Array, share: float) -> "Vocabularies":
        """Learn from descriptors that are `share` of the whole gallery's."""
        wanted = max(int(len(sample) / share / _DESCRIPTORS_PER_ASMK_WORD), _FEWEST_ASMK_WORDS)
        sizes = (min(wanted, len(sample) // 8, MOST_ASMK_WORDS), BOF_WORDS, VLAD_WORDS)
        return cls(*(Vocabulary.learn(sample, size) for size in sizes))


def run_sums(points: Array, order: Integers, lengths: Integers) -> Floats:
    """(runs, DIMENSIONS) the sum of each run of `points[order]`. No run may be empty."""
    sums, is_long = points.take(order[np.cumsum(lengths) - 1], 0).astype(np.float32), lengths > 1
    # `reduceat` is slow for each run, and most words have just one of a photo's descriptors.
    long = points.take(order[is_long.repeat(lengths)], 0).astype(np.float32, copy=False)
    sums[is_long] = np.add.reduceat(long, np.cumsum(lengths[is_long]) - lengths[is_long])
    return sums


def _rows(points: Array) -> Floats:
    """(points, DIMENSIONS + 1). Their product with `_columns` falls as the Euclidean distance grows."""
    rows = np.ones((len(points), DIMENSIONS + 1), np.float32)
    rows[:, :-1] = points
    return rows


def _columns(centres: Array) -> Floats:
    """(DIMENSIONS + 1, centres) each centre above minus half its squared length."""
    columns = np.ascontiguousarray(_rows(centres).T)
    columns[-1] = np.einsum("ij,ij->j", columns[:-1], columns[:-1]) / -2
    return columns


def _nearest(columns: Floats, points: Array) -> Integers:
    return np.asarray((_rows(points) @ columns).argmax(axis=1))


def _highest(scores: Floats, count: int) -> Integers:
    """The columns of each row's `count` highest scores, best first. It overwrites those scores."""
    columns = np.empty((len(scores), min(count, scores.shape[1])), int)
    for column in columns.T:
        column[:] = scores.argmax(axis=1)
        scores[np.arange(len(scores)), column] = -np.inf
    return columns


def _k_means(points: Array, count: int) -> Floats:
    """Lloyd's algorithm from random points. A cluster that falls empty stays, as an unused word."""
    if len(points) <= count:
        return np.resize(points, (count, DIMENSIONS)).astype(np.float32)
    sample = points[np.random.default_rng(0).permutation(len(points))[: count * _SAMPLES_PER_CENTRE]]
    rows, centres = _rows(sample), sample[:count].astype(np.float32)
    for _ in range(_ROUNDS):
        nearest = (rows @ _columns(centres)).argmax(axis=1).astype(np.uint16)
        sizes = np.bincount(nearest, minlength=count)
        sums = run_sums(sample, np.argsort(nearest, kind="stable"), sizes[sizes > 0])
        centres[sizes > 0] = sums / sizes[sizes > 0, None]
    return centres
