"""The three stages. Each scores every photo for every search as a sum of named shares."""

import time
from dataclasses import dataclass
from itertools import chain

import numpy as np

from retrieval.arrays import Floats, Integers, owners
from retrieval.choices import Stage
from retrieval.cues.cue import Search
from retrieval.cues.text import counterparts
from retrieval.search.evidence import examined_photos
from retrieval.search.grouping import groups_of
from retrieval.search.scorer import Scorer
from retrieval.search.verdict import judgements
from retrieval.settings import Settings

EXPANSION = "expansion"
"""The name of the share that the neighbours add."""

_NEGLIGIBLE = 0.001  # smaller probabilities are too rough to choose between neighbours
_FULL_LIFT = 0.97  # just short of the neighbour, so that the lifted photos keep their order
_OVERTAKING = 0.1  # of the way that a match was behind; it must outweigh what `_FULL_LIFT` falls short
_PLAIN_SHARPNESS = 10  # the sharpness at which weights are in proportion to the probabilities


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
    if settings.expansion and settings.sharpness:  # the neighbours are then weighted by their probabilities
        scorer.expected = scorer.cached(examined_photos, scorer.index.cached(groups_of))
    reranked = rerank(scorer, settings, initial)
    clock.append(time.perf_counter())
    neighbours, weights = choose_neighbours(scorer, settings, reranked)
    if not weights.any():
        final = reranked
    elif settings.keep_rerank:
        final = expand_by_plate(scorer, settings, reranked, neighbours, weights)
    else:
        final = expand_by_mean(scorer, settings, initial, neighbours, weights)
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
    """The best photos, each weighted by its probability of showing the plate, against the likeliest's."""
    neighbours = reranked.order[:, : min(settings.expansion, settings.kept, settings.shortlist)]
    weights = np.take_along_axis(scorer.candidates, neighbours, axis=1).astype(np.float32)
    if settings.sharpness and neighbours.size:
        probabilities = np.take_along_axis(scorer.cached(_probabilities), neighbours, axis=1)
        shares = (probabilities + _NEGLIGIBLE) / (probabilities.max(axis=1, keepdims=True) + _NEGLIGIBLE)
        weights *= shares ** (settings.sharpness / _PLAIN_SHARPNESS)
    return neighbours, weights


def expand_by_plate(
    scorer: Scorer, settings: Settings, reranked: Scored, neighbours: Integers, weights: Floats
) -> Scored:
    """Each neighbour brings the other photos of its plate towards its own score, by its weight.

    It does nothing for itself, nor for photos that merely look like it, so that chance lifts no wrong one.
    Only a neighbour that matches the query rises itself: past the best photo, if that is no match.
    """
    lifts = np.zeros(reranked.scores.shape, np.float32)
    for row, search in enumerate(scorer.searches):
        places, others = search.cached(_photos_of_plates, tuple(neighbours[row].tolist()))
        targets = reranked.scores[row, neighbours[row]]
        if settings.sharpness:
            is_match = scorer.cached(judgements)[row].matches[neighbours[row]]
            if not is_match[0]:
                targets[is_match] = targets[0] + _OVERTAKING * (targets[0] - targets[is_match])
        gaps = targets[places] - reranked.scores[row, others]
        np.maximum.at(lifts[row], others, weights[row, places] * gaps)
    return _sorted(scorer, reranked.shares | {EXPANSION: settings.expansion_weight * _FULL_LIFT * lifts})


def expand_by_mean(
    scorer: Scorer, settings: Settings, initial: Scored, neighbours: Integers, weights: Floats
) -> Scored:
    """Average the query's initial search with the neighbours' own, in which the query has weight 1.

    With cosines, that ranks as searching with the mean of their vectors does.
    """
    finds = np.zeros(initial.scores.shape, np.float32)
    cues = settings.weights(Stage.INITIAL).items()
    for photo in np.unique(neighbours[weights > 0]).tolist():
        found = sum(weight * scorer.neighbour_scores(cue, settings, photo) for cue, weight in cues)
        rows, places = np.nonzero(neighbours == photo)
        finds[rows] += weights[rows, places, None] * found
    shares = initial.shares | {EXPANSION: settings.expansion_weight * finds}
    total = 1 + weights.sum(axis=1, keepdims=True)
    return _sorted(scorer, {name: share / total for name, share in shares.items()})


def _probabilities(scorer: Scorer) -> Floats:
    return np.stack([judgement.probabilities for judgement in scorer.cached(judgements)])


def _photos_of_plates(search: Search, neighbours: tuple[int, ...]) -> tuple[Integers, Integers]:
    """Pairs of a neighbour's place and a candidate that shows the neighbour's plate."""
    groups, own = search.index.cached(groups_of), np.array(neighbours)
    each = [groups.photos(group) if group >= 0 else [] for group in groups.of(counterparts(search, own))]
    places, others = owners(np.array(list(map(len, each)))), np.fromiter(chain.from_iterable(each), int)
    is_kept = search.candidates[others] & search.candidates[own[places]]
    return places[is_kept], others[is_kept]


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
