"""The plate text cue: how much each gallery photo's plates read like the query's."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage
from retrieval.cues.cue import Cue, Options, Search, trust
from retrieval.cues.gallery_plates import GalleryPlates, plate_table
from retrieval.cues.grams import GRAM, count_grams
from retrieval.index.description import Description
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import Table
from retrieval.index.tf_idf import Bags, TfIdf, Vectors
from retrieval.reading import Plate, Reading
from retrieval.reading.plates import FAINT

_OTHER_PLATES = 0.6  # how much a query's other plates count, when none has been chosen
_SMOOTHING = 1.0  # keeps a gram that every plate has from weighing nothing
_HEAD_START = 0.25  # above what unrelated plates score, so that among those a photo's main one answers
_BENEFIT_OF_DOUBT = 0.3  # an unread photo may show the plate, so it beats one that clearly shows another


def _describe(photo: Description) -> Array:
    grams = [count_grams(plate.reading, number) for number, plate in enumerate(photo.plates)]
    return np.concatenate([np.zeros(0, GRAM), *grams])


GRAMS = Table("grams", GRAM, _describe, uses_readings=True)


@dataclass(frozen=True, eq=False)
class TextScores:
    cosines: Floats  # (gallery plates,) with the plate that is looked for
    scores: Floats  # (photos,) the best weighted cosine of any of the query's plates with any of the photo's


def text_scores(search: Search) -> TextScores:
    gallery, plates = search.index.cached(GalleryPlates), search.query.plates
    if search.plate is None:
        return TextScores(np.zeros_like(gallery.probabilities), np.zeros_like(gallery.legibility))
    grams, numbers = search.query.rows(GRAMS), [search.plate] if search.is_picked else range(len(plates))
    cosines = {number: gram_cosines(search.index, grams[grams["plate"] == number]) for number in numbers}
    weights = {
        number: reading_weight(plates[number]) * (1 if number == search.plate else _OTHER_PLATES)
        for number in numbers
    }
    best = np.max([cosines[number] * weights[number] for number in numbers], axis=0)
    scores = gallery.by_photo(best * np.sqrt(gallery.probabilities))
    scores += (
        _BENEFIT_OF_DOUBT * search.plate_trust * plates[search.plate].confidence * (1 - gallery.legibility)
    )
    return TextScores(cosines[search.plate], scores)


def reading_weight(plate: Plate) -> float:
    """How far to go by a reading.

    A faint line that reads clearly counts by half, as it only adds to the plates that read like it.
    """
    floor = 0.5 * plate.confidence**4 * (plate.probability >= FAINT)
    return max(float(trust(plate.probability)), floor) * plate.confidence


def gram_cosines(index: Index, grams: Array) -> Floats:
    """(gallery plates,) the TF-IDF cosines with one reading's grams."""
    cosines = _TF_IDF.cosines(index, grams["key"], grams["count"])
    if index.edits.texts:
        texts, which = index.cached(_retyped)
        cosines[list(index.edits.texts)] = texts.cosines(grams["key"], grams["count"])[which]
    return cosines


def counterparts(search: Search, photos: Integers) -> Integers:
    """The gallery plate of each photo that best answers the query's, or -1 if the photo has none."""
    return best_plates(search.index, search.cached(text_scores).cosines, photos)


def best_plates(index: Index, scores: Floats, photos: Integers) -> Integers:
    """Each photo's plate by (gallery plates,) scores from 0 to 1, or -1 if the photo has none."""
    gallery = index.cached(GalleryPlates)
    plates = gallery.of_photos(photos)
    if plates.shape[1] == 1:
        return plates[:, 0]
    best = (scores[plates] + _HEAD_START * gallery.is_first[plates]).argmax(axis=1)
    return np.asarray(plates[np.arange(len(photos)), best])


def _bags_of_grams(segment: Segment) -> Bags:
    """One for each plate."""
    (grams, gram_counts), counts = segment.table(GRAMS), segment.cached(plate_table)[1]
    plates = np.repeat(np.cumsum(counts) - counts, gram_counts)
    plates += grams["plate"]
    return Bags(grams["key"], grams["count"], np.bincount(plates, minlength=counts.sum()))


_TF_IDF = TfIdf(_bags_of_grams, _SMOOTHING)


def _retyped(index: Index) -> tuple[Vectors, Integers]:
    """The different texts of the corrected plates, and which one each of those has."""
    texts, which = np.unique([text or "" for text in index.edits.texts.values()], return_inverse=True)
    each = [count_grams(Reading.certain(text)) for text in texts.tolist()]
    grams = np.concatenate(each)
    bags = Bags(grams["key"], grams["count"], np.array(list(map(len, each))))
    return Vectors(bags, _TF_IDF.weights(index.segments[0])), which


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
    needs_reading=True,
)
