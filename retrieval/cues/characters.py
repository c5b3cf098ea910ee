"""The character cue: how well two readings agree once they are aligned."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage
from retrieval.cues.cue import Cue, Options, Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.text import counterparts, text_scores
from retrieval.reading.formats import MARKS
from retrieval.reading.readings import LONGEST, agreement, align, lengths_of

_EXCUSE = 0.8  # how much of a character is let off where only one of two readings has a mark


@dataclass(frozen=True, eq=False)
class Comparison:
    """One row for each gallery reading."""

    partners: Integers  # (count, query length): the place paired with each query character, or -1
    agreements: Floats  # (count, query length): 0 to 1 for each pair, 0 where unpaired
    score: Floats  # (count,) 0 to 1: the share of characters that agree
    conflict: Floats  # (count,) about how many characters surely differ


def compare(query: Array, others: Array) -> Comparison:
    """`query` is (length,) of CHARACTER, and `others` is (count, LONGEST)."""
    lengths = lengths_of(others)
    table = agreement(query, others)
    partners = align(table, lengths)
    paired, places = partners >= 0, partners.clip(0)
    agreements = np.take_along_axis(table, places[..., None], axis=2)[..., 0] * paired

    sure, other_sure = _sureness(query), _sureness(others)
    is_mark, other_is_mark = np.isin(query["codes"][:, 0], MARKS), np.isin(others["codes"][..., 0], MARKS)
    # The reader often drops a format's mark or takes it for a letter; only another mark contradicts it.
    comparable = is_mark == np.take_along_axis(other_is_mark, places, axis=1)
    partner_sure = np.take_along_axis(other_sure, places, axis=1)
    differing = np.minimum(sure, partner_sure) * (1 - agreements) * comparable
    spare = ~(partners[..., None] == np.arange(LONGEST)).any(axis=1)
    # A reading is only as sure that a character is absent as it is of its own weakest one.
    weakest = np.where(np.arange(LONGEST) < lengths[:, None], other_sure, 1).min(axis=1, keepdims=True)
    conflict = np.where(paired, differing, np.minimum(sure, weakest) * ~is_mark).sum(axis=1)
    conflict += (np.minimum(other_sure, sure.min()) * spare * ~other_is_mark).sum(axis=1)
    excused = (is_mark.any() != other_is_mark.any(axis=1)) & (np.maximum(lengths, len(query)) > 1)
    score = np.minimum(agreements.sum(axis=1) / (np.maximum(lengths, len(query)) - _EXCUSE * excused), 1)
    return Comparison(partners, agreements, score, conflict)


def _sureness(characters: Array) -> Floats:
    return np.asarray(characters["probabilities"][..., 0], np.float32) ** 2


def compare_with(search: Search, plates: Integers) -> Comparison:
    """Align the query's plate, which it must have, with some of the gallery's."""
    plate = search.cached(text_scores).plate
    assert plate is not None
    others = search.index.cached(GalleryPlates).table["characters"][plates]
    return compare(search.query.plates[plate].reading.characters, others)


def _score(search: Search, photos: Integers, options: Options) -> Floats:
    text, scores = search.cached(text_scores), np.zeros(len(photos))
    plates = counterparts(search.index, text.cosines, photos)
    if text.plate is not None and (has_plate := plates >= 0).any():
        comparison = compare_with(search, plates[has_plate])
        scores[has_plate] = text.probability * comparison.score * np.exp(-comparison.conflict)
    return scores


CUE = Cue(
    name="characters",
    title="Character",
    stage=Stage.RERANK,
    help="How much agreement counts, character by character, between the readings.",
    score=_score,
    weight=0.4,
    setting="character_weight",
)
