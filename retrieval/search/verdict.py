"""Decide which photos show the query's plate. Only the readings can make a match, and no setting sways it."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Integers
from retrieval.choices import Verdict
from retrieval.features.plates import CLEAR, LEGIBLE, PLATE_LIKE
from retrieval.features.reading import Reading, lengths_of
from retrieval.search.characters import compare
from retrieval.search.probe import Probe

_WORTH_COMPARING = 0.2  # the n-gram cosine below which two readings are too far apart to match
_MOST_CONFLICT = 0.42
_LEAST_AGREEMENT = 0.7
_ANOTHER_PLATE = 0.7  # the conflict from which two readings are surely of different plates
_SAME_VEHICLE = 0.3  # the geometry score from which a photo is a likely find


@dataclass(frozen=True, eq=False)
class Judgement:
    verdict: Verdict
    matches: Array  # (photos,) bool


def judge(probe: Probe) -> Judgement:
    texts = probe.lookup.texts
    rows = np.zeros(len(texts.plates), bool)
    if probe.reading is None or probe.text.likeness < PLATE_LIKE:
        return Judgement(Verdict.NO_PLATE, texts.by_photo(rows))
    confidence = Reading(probe.reading).confidence
    candidates = np.flatnonzero((probe.text.cosines >= _WORTH_COMPARING) & texts.is_plate & (texts.owners != probe.itself))
    if confidence >= LEGIBLE and len(candidates):
        rows[_matching(probe, candidates)] = True
    matches = texts.by_photo(rows)
    if matches.any():
        return Judgement(Verdict.FOUND, matches)
    return Judgement(Verdict.ABSENT if confidence >= CLEAR else Verdict.UNREAD, matches)


def _matching(probe: Probe, rows: Integers) -> Integers:
    """The rows that agree with the query. A doubtful one may agree with two plates; the closer one wins."""
    comparison = probe.compare_with(rows)
    agree = (comparison.conflict <= _MOST_CONFLICT) & (comparison.score >= _LEAST_AGREEMENT)
    if not agree.any():
        return rows[:0]
    readings = probe.lookup.texts.plates["characters"][rows[agree]]
    closest = readings[comparison.score[agree].argmax()]
    return np.asarray(rows[agree][compare(closest[: lengths_of(closest)], readings).conflict < _ANOTHER_PLATE])


def likely_finds(probe: Probe, judgement: Judgement, best: Integers) -> Array:
    """(photos,) bool: no match, but probably the same vehicle. `best` is the head of the final ranking.

    Such a photo looks the same and shows no other plate. If the query's plate was not read, the best photo
    stands in for it, and brings the photos of its own plate along.
    """
    lookup = probe.lookup
    likely = np.zeros(len(lookup.snapshot), bool)
    alike = best[probe.close_look(best)[:, 0, -1] >= _SAME_VEHICLE]
    likely[alike] = ~lookup.texts.has_clear_plate[alike]
    if judgement.verdict in (Verdict.UNREAD, Verdict.NO_PLATE) and len(alike):
        likely |= judge(Probe(lookup, lookup.snapshot.record(alike[0]))).matches
        likely[alike[0]] = True
    return np.asarray(likely & ~judgement.matches)
