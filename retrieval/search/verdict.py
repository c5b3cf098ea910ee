"""Decide which photos show the query's plate. Only the readings can make a match, and no setting sways it."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Integers
from retrieval.choices import Verdict
from retrieval.cues import appearance, geometry
from retrieval.cues.characters import compare, compare_with
from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.text import text_scores
from retrieval.features.regions import extent
from retrieval.reading.plates import CLEAR, LEGIBLE, PLATE_LIKE
from retrieval.reading.readings import lengths_of
from retrieval.search.scorer import Scorer
from retrieval.settings import DEFAULT

_WORTH_COMPARING = 0.2  # the n-gram cosine below which two readings are too far apart to match
_MOST_CONFLICT = 0.55
_ANOTHER_PLATE = 0.7  # the conflict from which two readings are surely of different plates
_LEAST_AGREEMENT = 0.75
_TINY = 80  # square pixels a character, below which the reader is sure of much that it gets wrong
_LEAST_AGREEMENT_IF_TINY = 0.9
_SAME_VEHICLE = 0.2  # the geometry score from which a photo is a likely find...
_STANDS_OUT = 0.22  # ...if its standardised appearance shows that they share more than the camera's backdrop


@dataclass(frozen=True, eq=False)
class Judgement:
    verdict: Verdict
    matches: Array  # (photos,) bool


def judge(search: Search) -> Judgement:
    texts, text = search.index.cached(GalleryPlates), search.cached(text_scores)
    matches = np.zeros(len(search.index), bool)
    if text.plate is None or text.probability < PLATE_LIKE:
        return Judgement(Verdict.NO_PLATE, matches)
    plate = search.query.plates[text.plate]
    tiny = np.prod(extent(plate.corners)) < _TINY * len(plate.text)
    near = (text.cosines >= _WORTH_COMPARING) & texts.is_plate & search.candidates[texts.owners]
    rows = np.flatnonzero(near)
    comparison = compare_with(search, rows)
    agree = comparison.score >= (_LEAST_AGREEMENT_IF_TINY if tiny else _LEAST_AGREEMENT)
    agree &= (comparison.conflict <= _MOST_CONFLICT) & (plate.confidence >= LEGIBLE)
    if agree.any():
        # A doubtful reading may agree with two different plates. Then the closer one wins.
        readings = texts.table["characters"][rows[agree]]
        closest = readings[comparison.score[agree].argmax()]
        same = compare(closest[: lengths_of(closest)], readings).conflict < _ANOTHER_PLATE
        matches[texts.owners[rows[agree][same]]] = True
        return Judgement(Verdict.FOUND, matches)
    part_of_another = (comparison.agreements.min(axis=1) > 0.5).any()  # mud or glare may hide the rest
    believed = plate.confidence >= CLEAR and len(plate.text) > 4 and not tiny and not part_of_another
    return Judgement(Verdict.ABSENT if believed else Verdict.UNREAD, matches)


def likely_finds(scorer: Scorer, judgement: Judgement, best: Integers) -> Array:
    """(photos,) bool: no match, but probably the same vehicle. `best` is the head of the final ranking.

    Such a photo looks the same, and more so than any that clearly shows another plate. If the query's plate
    was not read, the best photo stands in for it, and brings the photos of its own plate along.
    """
    index, matches = scorer.index, judgement.matches
    verified, looks = (scorer.scores(cue.CUE, DEFAULT, best[None])[0] for cue in (geometry, appearance))
    alike = (verified >= _SAME_VEHICLE) & (looks >= _STANDS_OUT)
    likely = np.zeros(len(index), bool)
    if judgement.verdict in (Verdict.UNREAD, Verdict.NO_PLATE) and alike.any():
        stand_in = int(best[alike][0])
        likely = judge(Search(index, index.photo(stand_in))).matches
        likely[stand_in] = True
    other_plate = index.cached(GalleryPlates).has_clear_plate[best] & ~matches[best] & ~likely[best]
    likely[best[alike & ~other_plate & (verified > verified[other_plate].max(initial=0))]] = True
    return np.asarray(likely & ~matches & scorer.candidates[0])
