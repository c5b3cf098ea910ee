"""The three stages. Each scores every photo for every query as a sum of named shares."""

import time
from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.choices import Stage
from retrieval.search.evidence import Evidence
from retrieval.search.probe import CLOSE_CUES
from retrieval.settings import Settings

_NEGLIGIBLE = 0.02  # a neighbour with less of the weight is not worth a search


@dataclass(frozen=True, eq=False)
class Scored:
    """All are (queries, photos). A photo that is the query itself comes last in `order`."""

    shares: dict[str, Floats]  # by cue; they add up to the scores
    scores: Floats
    order: Integers  # columns, best first


@dataclass(frozen=True, eq=False)
class Outcome:
    stages: dict[Stage, Scored]
    seconds: dict[Stage, float]
    neighbours: Integers  # (queries, k) columns that the expansion drew on
    neighbour_weights: Floats  # (queries, k)


def rank(evidence: Evidence, settings: Settings) -> Outcome:
    clock = [time.perf_counter()]
    initial = initial_search(evidence, settings)
    clock.append(time.perf_counter())
    reranked = rerank(evidence, settings, initial)
    clock.append(time.perf_counter())
    neighbours, weights = choose_neighbours(evidence, settings, reranked)
    base = reranked if settings.keep_rerank else initial
    final = expand(evidence, settings, base, neighbours, weights) if weights.size else reranked
    clock.append(time.perf_counter())
    stages = dict(zip(Stage, (initial, reranked, final), strict=True))
    return Outcome(stages, dict(zip(Stage, np.diff(clock).tolist(), strict=True)), neighbours, weights)


def initial_search(evidence: Evidence, settings: Settings) -> Scored:
    """Fuse the plate's text with the photo's appearance."""
    text, appearance = evidence.text, evidence.appearance(settings)
    return _sorted(
        evidence, {"text": settings.text_weight * text, "appearance": settings.appearance_weight * appearance}
    )


def rerank(evidence: Evidence, settings: Settings, initial: Scored) -> Scored:
    """Reorder the shortlist after a close look. The rest keep their order behind it."""
    length = min(settings.shortlist, len(evidence.photos))
    shortlists, rows = initial.order[:, :length], np.arange(len(initial.order))[:, None]
    weights = (settings.hog_weight, settings.lbp_weight, settings.character_weight, settings.geometry_weight)
    looks = evidence.close_look(shortlists, settings.region) * np.array(weights, np.float32)
    is_query = evidence.is_query[rows, shortlists]
    shares = {cue: settings.initial_weight * share for cue, share in initial.shares.items()}
    for cue, look in zip(CLOSE_CUES, np.moveaxis(looks, 2, 0), strict=True):
        # Only the lead over the shortlist's worst counts, so that being looked at is no bonus in itself.
        worst = np.where(is_query, look.max(axis=1, keepdims=True), look).min(axis=1, keepdims=True)
        shares[cue] = np.zeros_like(initial.scores)
        shares[cue][rows, shortlists] = look - worst
    scores = _total(evidence, shares)
    order = initial.order.copy()
    order[:, :length] = shortlists[rows, np.argsort(-scores[rows, shortlists], axis=1, kind="stable")]
    return Scored(shares, scores, order)


def choose_neighbours(evidence: Evidence, settings: Settings, reranked: Scored) -> tuple[Integers, Floats]:
    """The best photos, weighted by the softmax of their scores so that weak ones cause no drift."""
    count = min(settings.expansion, settings.kept, settings.shortlist, len(evidence.photos) - 1)
    neighbours = reranked.order[:, :count]
    scores = np.take_along_axis(reranked.scores, neighbours, axis=1)
    weights = np.exp(settings.sharpness * (scores - scores[:, :1]))
    weights[weights < _NEGLIGIBLE * weights.sum(axis=1, keepdims=True)] = 0
    return neighbours, weights / weights.sum(axis=1, keepdims=True)


def expand(
    evidence: Evidence, settings: Settings, base: Scored, neighbours: Integers, weights: Floats
) -> Scored:
    """Search again with the neighbours: each lends its plate and its appearance, whichever cue found it.

    The query counts as much as the best neighbour. With equal weights and cosines, that ranks as searching
    with the mean of their vectors does.
    """
    text, appearance = evidence.lent(neighbours, settings.expansion_weight * weights, settings)
    own = weights[:, :1]
    shares: dict[str, Floats] = {cue: own * share for cue, share in base.shares.items()}
    shares["expansion"] = settings.text_weight * text + settings.appearance_weight * appearance
    return _sorted(evidence, shares)


def _total(evidence: Evidence, shares: dict[str, Floats]) -> Floats:
    return np.where(evidence.is_query, -np.inf, sum(shares.values())).astype(np.float32)


def _sorted(evidence: Evidence, shares: dict[str, Floats]) -> Scored:
    scores = _total(evidence, shares)
    return Scored(shares, scores, best_first(scores))


def best_first(scores: Floats) -> Integers:
    """A stable `argsort(-scores)` of float32 rows, made fast by sorting score and column as one integer."""
    bits = (0 - scores).view(np.int32)
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64) << 32 | np.arange(scores.shape[-1])
    return np.asarray(np.sort(keys, axis=-1) & 0xFFFFFFFF)
