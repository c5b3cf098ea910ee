"""Ranking metrics. They know nothing of photos.

Each takes `hits`, (queries, ranks) bool: whether the result at each rank is right, over the whole gallery.
R is a query's number of hits, which must be at least 1. Each returns one value for each query.
"""

import numpy as np

from retrieval.arrays import Array, Floats

RECALL_LEVELS = np.linspace(0, 1, 21)


def precision_at(hits: Array, k: int) -> Floats:
    """Hits among the first k, divided by k even where the gallery is smaller."""
    return np.asarray(hits[:, :k].sum(axis=1) / k)


def recall_at(hits: Array, k: int) -> Floats:
    """Hits among the first k, divided by R."""
    return np.asarray(hits[:, :k].sum(axis=1) / hits.sum(axis=1))


def average_precision(hits: Array) -> Floats:
    """The sum of precision@rank over the ranks of the hits, divided by R."""
    queries, _, precisions = _at_each_hit(hits)
    return np.asarray(np.bincount(queries, precisions, len(hits)) / np.bincount(queries, minlength=len(hits)))


def precision_recall_curve(hits: Array) -> Floats:
    """At each of RECALL_LEVELS, the best precision at that recall or a higher one: (queries, levels)."""
    queries, found, precisions = _at_each_hit(hits)
    levels = found * (len(RECALL_LEVELS) - 1) // hits.sum(axis=1)[queries]
    curve = np.zeros((len(hits), len(RECALL_LEVELS)))
    np.maximum.at(curve, (queries, levels), precisions)
    return np.asarray(np.maximum.accumulate(curve[:, ::-1], axis=1)[:, ::-1])


def _at_each_hit(hits: Array) -> tuple[Array, Array, Floats]:
    """For every hit: its query, how many hits that query has up to it, and the precision there."""
    queries, ranks = np.nonzero(hits)
    found = np.arange(len(queries)) - np.searchsorted(queries, queries) + 1
    return queries, found, found / (ranks + 1)
