"""The geometry cue: do two photos' matching keypoints lie in the same arrangement?"""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage
from retrieval.cues.appearance import ASMK, rarity
from retrieval.cues.cue import Cue, Options, Search
from retrieval.features.encodings import selectivity

_LEAST_VOTE = 0.015
_MOST_PAIRS = 64  # only the most alike are tried
_TOLERANCE = 7.0  # in the 255 steps of a photo's longer side
_TRIALS = 100
_GREATEST_TURN = np.radians(25)
_HALFWAY = 2.0  # the sum of the votes that scores one half


@dataclass(frozen=True, eq=False)
class Verified:
    score: float  # from 0 to 1
    pairs: Array  # (count, 2, 2): the query's position and the photo's, for each verified match


_NONE = Verified(0.0, np.zeros((0, 2, 2), np.float32))


def verify(query: Array, photo: Array, weights: Floats) -> Verified:
    """Fit a shift, scale and small turn by RANSAC. Both arguments are rows of ASMK, sorted by word."""
    if not len(query):
        return _NONE
    partners = query.take(np.searchsorted(query["word"], photo["word"]), mode="clip")
    votes = selectivity(partners["signature"], photo["signature"]) * (partners["word"] == photo["word"])
    tried = np.flatnonzero(votes > _LEAST_VOTE)
    tried = tried[np.argsort(-votes[tried], kind="stable")[:_MOST_PAIRS]]
    if len(tried) < 4:
        return _NONE
    here, there = partners["position"][tried].astype(np.float32), photo["position"][tried].astype(np.float32)
    warp, inliers = cv2.estimateAffinePartial2D(
        here, there, ransacReprojThreshold=_TOLERANCE, maxIters=_TRIALS, refineIters=0
    )
    # Any two pairs fit; and a warp that shrinks the photo to a point fits too many.
    if warp is None or inliers.sum() < 4 or np.hypot(*warp[:, 0]) < 0.2:
        return _NONE
    if abs(np.arctan2(warp[1, 0], warp[0, 0])) > _GREATEST_TURN:
        return _NONE
    fits = inliers.ravel().astype(bool)
    total = float(votes[tried[fits]] @ weights[photo["word"][tried[fits]]])
    return Verified(total / (total + _HALFWAY), np.stack([here[fits], there[fits]], axis=1))


def verify_photo(search: Search, photo: int) -> Verified:
    return verify(search.query.rows(ASMK), search.index.photo(photo).rows(ASMK), search.index.cached(rarity))


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    return np.array([verify_photo(search, photo).score for photo in photos.tolist()])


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
