"""The three stages. Each scores every photo for every search as a sum of named shares."""

import time
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from retrieval.arrays import Floats, Integers
from retrieval.choices import Stage
from retrieval.search.scorer import Scorer
from retrieval.settings import Settings

EXPANSION = "expansion"
"""The name of the share that the neighbours add."""

_NEGLIGIBLE = 0.02  # a neighbour with less of the weight is not worth a search


@dataclass(frozen=True, eq=False)
class Scored:
    """All are (searches, photos). Photos that are no candidates come last in `order`."""

    shares: dict[str, Floats]  # by cue; they add up to the scores
    scores: Floats
    order: Integers  # photos, best first


@dataclass(frozen=True, eq=False)
class Outcome:
    stages: dict[Stage, Scored]
    seconds: dict[Stage, float]
    neighbours: Integers  # (searches, k) the photos that the expansion drew on
    neighbour_weights: Floats  # (searches, k)


def rank(scorer: Scorer, settings: Settings) -> Outcome:
    clock = [time.perf_counter()]
    initial = initial_search(scorer, settings)
    clock.append(time.perf_counter())
    reranked = rerank(scorer, settings, initial)
    clock.append(time.perf_counter())
    neighbours, weights = choose_neighbours(scorer, settings, reranked)
    base = reranked if settings.keep_rerank else initial
    final = expand(scorer, settings, base, neighbours, weights) if weights.any() else reranked
    clock.append(time.perf_counter())
    stages = dict(zip(Stage, (initial, reranked, final), strict=True))
    return Outcome(stages, dict(zip(Stage, np.diff(clock).tolist(), strict=True)), neighbours, weights)


def initial_search(scorer: Scorer, settings: Settings) -> Scored:
    """Score the whole gallery by the cues that are quick enough for that."""
    weights = settings.weights(Stage.INITIAL).items()
    return _sorted(scorer, {cue.name: weight * scorer.scores(cue, settings) for cue, weight in weights})


def rerank(scorer: Scorer, settings: Settings, initial: Scored) -> Scored:
    """Reorder the shortlist by the slower cues. The rest keep their order behind it."""
    shortlists, rows = initial.order[:, : settings.shortlist], np.arange(len(initial.order))[:, None]
    is_candidate = scorer.candidates[rows, shortlists]
    shares: dict[str, Floats] = {
        cue: settings.initial_weight * share for cue, share in initial.shares.items()
    }
    for cue, weight in settings.weights(Stage.RERANK).items():
        values = weight * scorer.scores(cue, settings, shortlists)
        # Only the lead over the shortlist's worst counts, so that being shortlisted is no bonus in itself.
        worst = np.where(is_candidate, values, values.max(axis=1, keepdims=True)).min(axis=1, keepdims=True)
        shares[cue.name] = np.zeros(initial.scores.shape, np.float32)
        shares[cue.name][rows, shortlists] = values - worst
    scores, order = _total(scorer, shares), initial.order.copy()
    order[:, : settings.shortlist] = shortlists[rows, best_first(scores[rows, shortlists])]
    return Scored(shares, scores, order)


def choose_neighbours(scorer: Scorer, settings: Settings, reranked: Scored) -> tuple[Integers, Floats]:
    """The best photos, weighted by the softmax of their scores so that weak ones cause no drift."""
    neighbours = reranked.order[:, : min(settings.expansion, settings.kept, settings.shortlist)]
    is_candidate = np.take_along_axis(scorer.candidates, neighbours, axis=1)
    scores = np.where(is_candidate, np.take_along_axis(reranked.scores, neighbours, axis=1), 0)
    weights = np.exp(settings.sharpness * np.minimum(scores - scores[:, :1], 0)) * is_candidate
    weights[weights < _NEGLIGIBLE * weights.sum(axis=1, keepdims=True)] = 0
    return neighbours, weights / np.maximum(weights.sum(axis=1, keepdims=True), 1)


def expand(scorer: Scorer, settings: Settings, base: Scored, neighbours: Integers, weights: Floats) -> Scored:
    """Add the neighbours' own initial searches, so that a photo found by one cue brings those of another.

    The query counts as much as the best neighbour. With equal weights and cosines, that ranks as searching
    with the mean of their vectors does.
    """
    rows, places = np.nonzero(weights)
    photos, columns = np.unique(neighbours[rows, places], return_inverse=True)
    mix = csr_array((weights[rows, places], (rows, columns)), shape=(len(weights), len(photos)))
    found = np.zeros((len(photos), base.scores.shape[1]), np.float32)
    for cue, weight in settings.weights(Stage.INITIAL).items():
        found += weight * np.array(
            [scorer.neighbour_scores(cue, settings, photo) for photo in photos.tolist()]
        )
    shares: dict[str, Floats] = {cue: weights[:, :1] * share for cue, share in base.shares.items()}
    return _sorted(scorer, shares | {EXPANSION: settings.expansion_weight * (mix @ found)})


def best_first(scores: Floats) -> Integers:
    """A stable `argsort(-scores)` of float32 rows, made fast by sorting score and column as one integer."""
    bits = (0 - scores).view(np.int32)
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64) << 32 | np.arange(scores.shape[-1])
    return np.asarray(np.sort(keys, axis=-1) & 0xFFFFFFFF)


def _total(scorer: Scorer, shares: dict[str, Floats]) -> Floats:
    return np.where(scorer.candidates, sum(shares.values()), -np.inf).astype(np.float32)


def _sorted(scorer: Scorer, shares: dict[str, Floats]) -> Scored:
    scores = _total(scorer, shares)
    return Scored(shares, scores, best_first(scores))
