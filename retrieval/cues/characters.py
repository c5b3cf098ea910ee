"""The character cue: how well two readings agree once they are aligned."""

import numpy as np

from retrieval.arrays import Floats, Integers
from retrieval.choices import Stage
from retrieval.cues.alignment import compare
from retrieval.cues.cue import Cue, Options, Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.text import counterparts, reading_weight


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    plates, scores = counterparts(search, photos), np.zeros(len(photos))
    if search.plate is not None and (has_plate := plates >= 0).any():
        plate = search.query.plates[search.plate]
        comparison = compare(plate.reading, search.index.cached(GalleryPlates).rows(plates[has_plate]))
        scores[has_plate] = reading_weight(plate) * comparison.score * np.exp(-comparison.conflict)
    return scores


CUE = Cue(
    name="characters",
    title="Character",
    stage=Stage.RERANK,
    help="How much agreement counts, character by character, between the readings.",
    score=_score,
    weight=0.4,
    setting="character_weight",
    needs_reading=True,
)
