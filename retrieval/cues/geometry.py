"""The geometry cue: do two photos' matching keypoints lie in the same arrangement?"""

import cmath
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Integers, join_rows, owners
from retrieval.choices import Stage
from retrieval.cues.appearance import ASMK, rarity
from retrieval.cues.cue import Cue, Options, Search
from retrieval.features.encodings import selectivity

_LEAST_VOTE = 0.015
_FEWEST_PAIRS = 4  # any two pairs fit some warp, and three do so by chance
_MOST_PAIRS = 64  # only the most alike are tried
_TOLERANCE = 7.0  # in the 255 steps of a photo's longer side
_TRIALS = 100
_LEAST_SCALE = 0.2  # a warp that shrinks the photo to a point fits too many pairs
_GREATEST_TURN = np.radians(25)
_HALFWAY = 2.0  # the sum of the votes that scores one half


class Verified(NamedTuple):
    score: float  # from 0 to 1
    pairs: Array  # (count, 2, 2): the query's position and the photo's, for each verified match


_NONE = Verified(0.0, np.zeros((0, 2, 2), np.float32))


def verify(query: Array, photos: list[Array], weights: Floats) -> list[Verified]:
    """Check each photo's matches with the query. All are rows of ASMK; `weights` has one for each word."""
    rows = join_rows(photos)
    by_word = np.full(len(weights), -1, np.int32)
    by_word[query["word"]] = np.arange(len(query))
    partners = by_word.take(rows["word"])
    shared = np.flatnonzero(partners >= 0)
    ours, theirs = query.take(partners[shared]), rows.take(shared)
    photo_of = owners(np.array(list(map(len, photos))))[shared]
    votes = selectivity(ours["signature"], theirs["signature"])
    tried = np.flatnonzero(votes > _LEAST_VOTE)
    tried = tried[np.lexsort((-votes[tried], photo_of[tried]))]
    pairs = np.stack([ours["position"][tried], theirs["position"][tried]], axis=1).astype(np.float32)
    gains = votes[tried] * weights[theirs["word"][tried]]
    starts = np.searchsorted(photo_of[tried], np.arange(len(photos) + 1)).tolist()
    spans = [slice(start, min(end, start + _MOST_PAIRS)) for start, end in pairwise(starts)]
    return [_fit(pairs[span], gains[span]) for span in spans]


def verify_photos(search: Search, photos: list[int]) -> list[Verified]:
    return verify(search.query.rows(ASMK), search.index.rows(ASMK, photos), search.index.cached(rarity))


def _fit(pairs: Floats, gains: Floats) -> Verified:
    """Fit a shift, scale and small turn to (count, 2, 2) pairs by RANSAC, and add up those that follow it."""
    if len(pairs) < _FEWEST_PAIRS:
        return _NONE
    here, there = pairs[:, 0].copy(), pairs[:, 1].copy()
    warp, inliers = cv2.estimateAffinePartial2D(
        here, there, ransacReprojThreshold=_TOLERANCE, maxIters=_TRIALS, refineIters=0
    )
    if warp is None or np.count_nonzero(inliers) < _FEWEST_PAIRS:
        return _NONE
    scale, turn = cmath.polar(complex(warp[0, 0], warp[1, 0]))
    if scale < _LEAST_SCALE or abs(turn) > _GREATEST_TURN:
        return _NONE
    fits = inliers.ravel().view(bool)
    total = float(gains @ fits)
    return Verified(total / (total + _HALFWAY), pairs[fits])


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    return np.array([verified.score for verified in verify_photos(search, photos.tolist())])


CUE = Cue(
    name="geometry",
    title="Geometry",
    stage=Stage.RERANK,
    help="How much keypoints count that match in the same arrangement.",
    score=_score,
    tables=(ASMK,),
    weight=0.4,
    setting="geometry_weight",
)
