"""Visual words, learnt by k-means in two levels so that learning and look-up both stay cheap."""

import warnings
from dataclasses import dataclass
from functools import cached_property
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

# A cluster that falls empty keeps its centre and becomes an unused word, which every encoding allows.
warnings.filterwarnings("ignore", "One of the clusters is empty")


@dataclass(frozen=True, eq=False)
class Vocabulary:
    tree: Array  # (branches, 1 + words a branch, DIMENSIONS) uint8: each branch's centre, then its words

    @classmethod
    def learn(cls, descriptors: Array, size: int) -> "Vocabulary":
        """About `size` words, or fewer where the descriptors are too few."""
        size = max(min(size, len(descriptors) // 4), 1)
        branches = max(int(size**0.5) // 10 * 10, 1)
        centres = _k_means(descriptors, branches)
        chunks = np.array_split(descriptors, len(descriptors) // 4096 + 1)
        nearest = np.concatenate([_closeness(chunk, centres).argmax(axis=1) for chunk in chunks])
        words = in_parallel(
            lambda branch: _k_means(descriptors[nearest == branch], size // branches), range(branches)
        )
        return cls(np.concatenate([centres[:, None], list(words)], axis=1).round().astype(np.uint8))

    @cached_property
    def words(self) -> Floats:
        """(words, DIMENSIONS)"""
        return self.tree[:, 1:].reshape(-1, DIMENSIONS).astype(np.float32)

    @cached_property
    def _half_squares(self) -> Floats:
        return np.asarray((self.words**2).sum(axis=1) / 2)

    def assign(self, descriptors: Array, count: int = 1, probes: int = _PROBES) -> Integers:
        """Each descriptor's `count` nearest words in its nearest branches: (descriptors, count)."""
        points = descriptors.astype(np.float32)
        width = self.tree.shape[1] - 1
        branches = _highest(_closeness(points, self.tree[:, 0]), probes)
        closeness = np.empty((*branches.shape, width), np.float32)
        visits = np.argsort(branches.ravel(), kind="stable")
        visited, starts = np.unique(branches.ravel()[visits], return_index=True)
        for branch, group in zip(visited, np.split(visits, starts[1:]), strict=False):
            span = slice(branch * width, (branch + 1) * width)
            products = points[group // branches.shape[1]] @ self.words[span].T
            closeness.reshape(-1, width)[group] = products - self._half_squares[span]
        best = _highest(closeness.reshape(len(points), branches.shape[1] * width), count)
        return np.asarray(np.take_along_axis(branches, best // width, axis=1) * width + best % width)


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


def _closeness(points: Array, centres: Array) -> Floats:
    """Falls as the Euclidean distance grows: (points, centres)."""
    centres = centres.astype(np.float32)
    return np.asarray(points.astype(np.float32) @ centres.T - (centres**2).sum(axis=1) / 2)


def _highest(scores: Floats, count: int) -> Integers:
    """The columns of each row's `count` highest scores, best first. It overwrites those scores."""
    columns = np.empty((len(scores), min(count, scores.shape[1])), int)
    for column in columns.T:
        column[:] = scores.argmax(axis=1)
        scores[np.arange(len(scores)), column] = -np.inf
    return columns


def _k_means(points: Array, count: int) -> Floats:
    from scipy.cluster.vq import kmeans2  # slow to import; scikit-learn's is slower, to import and to run

    if len(points) <= count:
        return np.resize(points, (count, DIMENSIONS)).astype(np.float32)
    chosen = np.random.default_rng(0).permutation(len(points))[: count * _SAMPLES_PER_CENTRE]
    sample = points[chosen].astype(np.float32)
    return np.asarray(kmeans2(sample, sample[:count], _ROUNDS, minit="matrix", check_finite=False)[0])
