"""The plate text cue: how much each gallery photo's plates read like the query's."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage
from retrieval.cues.cue import Cue, Options, Search
from retrieval.cues.gallery_plates import GalleryPlates, plate_table
from retrieval.cues.grams import GRAM, count_grams
from retrieval.index.description import Description
from retrieval.index.postings import TfIdf, inverse_frequencies, owners
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import PLATES, Table, confidences

_OTHER_PLATES = 0.6  # how much a query's other plates count, when none has been chosen
_SMOOTHING = 1.0  # keeps a gram that every plate has from weighing nothing
_UNRELATED = 0.3  # added to cosines, so that among unrelated lines the most plate-like one answers
_BENEFIT_OF_DOUBT = 0.3  # an unread photo may show the plate, so it beats one that clearly shows another


def _describe(photo: Description) -> Array:
    grams = [count_grams(plate.reading, number) for number, plate in enumerate(photo.plates)]
    return np.concatenate([np.zeros(0, GRAM), *grams])


GRAMS = Table("grams", GRAM, _describe)


@dataclass(frozen=True, eq=False)
class TextScores:
    plate: int | None  # which of the query's plates is looked for
    probability: float  # that it is a plate
    trust: float  # from 0 to 1: how far its reading can be believed
    cosines: Floats  # (gallery plates,) with that reading
    scores: Floats  # (photos,) the best weighted cosine of any of the query's plates with any of the photo's


def text_scores(search: Search) -> TextScores:
    gallery, plates, grams = (
        search.index.cached(GalleryPlates),
        search.query.rows(PLATES),
        search.query.rows(GRAMS),
    )
    chosen = search.plate
    probabilities = (
        gallery.probabilities_of(plates) if chosen is None else np.eye(len(plates), dtype=np.float32)[chosen]
    )
    trusts = probabilities * confidences(plates)
    numbers = np.flatnonzero(trusts).tolist()
    if not numbers:
        return TextScores(None, 0, 0, np.zeros_like(gallery.probabilities), np.zeros_like(gallery.doubts))
    first = numbers[0]  # the reader puts the likeliest first
    cosines = {number: gram_cosines(search.index, grams[grams["plate"] == number]) for number in numbers}
    weighted = [cosines[n] * trusts[n] * (1 if n == first else _OTHER_PLATES) for n in numbers]
    scores = gallery.by_photo(np.max(weighted, axis=0) * np.sqrt(gallery.probabilities))
    scores += _BENEFIT_OF_DOUBT * trusts[first] * gallery.doubts
    return TextScores(first, float(probabilities[first]), float(trusts[first]), cosines[first], scores)


def gram_cosines(index: Index, grams: Array) -> Floats:
    """(gallery plates,) the TF-IDF cosines with one reading's grams."""
    first = index.segments[0]
    return index.join(lambda segment: segment.cached(_tf_idf, first).cosines(grams["key"], grams["count"]))


def counterparts(index: Index, cosines: Floats, photos: Integers) -> Integers:
    """The gallery plate of each photo that best answers a reading, or -1 if the photo has none."""
    gallery = index.cached(GalleryPlates)
    return gallery.best_of((cosines + _UNRELATED) * np.sqrt(gallery.probabilities), photos)


def _tf_idf(segment: Segment, first: Segment) -> TfIdf:
    """The first segment, which holds nearly all photos, sets the weights for every one."""
    (grams, gram_counts), counts = segment.table(GRAMS), segment.cached(plate_table)[1]
    plates = (np.cumsum(counts) - counts).astype(np.int32)[owners(gram_counts)] + grams["plate"]
    return TfIdf(grams["key"], grams["count"], plates, int(counts.sum()), first.cached(_weights))


def _weights(segment: Segment) -> Floats:
    return (
        inverse_frequencies(segment.table(GRAMS)[0]["key"], len(segment.cached(plate_table)[0])) + _SMOOTHING
    )


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    return search.cached(text_scores).scores[photos]


CUE = Cue(
    name="text",
    title="Plate text",
    stage=Stage.INITIAL,
    help="How much a similar plate reading counts.",
    score=_score,
    tables=(GRAMS,),
    weight=1.0,
    setting="text_weight",
)
