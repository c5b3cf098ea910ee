"""Measure how a query compares with each of the plates that it might show. No setting plays a part."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Array, Floats, Integers
from retrieval.choices import Stage
from retrieval.cues import appearance, colour, geometry
from retrieval.cues.alignment import compare
from retrieval.cues.cue import Search, trust
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.pictures import plate_comparison
from retrieval.cues.text import counterparts
from retrieval.cues.textures import picture_trust
from retrieval.index.tables import confidences
from retrieval.reading.formats import are_marks
from retrieval.reading.plates import FAINT
from retrieval.reading.readings import LONGEST
from retrieval.search.groups import Groups
from retrieval.search.scorer import Scorer
from retrieval.settings import DEFAULT

_EXAMINED = 20  # photos for each query
_OF_ONE_GROUP = 5  # more photos of one plate add little, and would crowd out its rivals
_CONSIDERED = 200  # the head of the initial search from which they are taken
_GROUPED = 0.8  # the least trust in a line that belongs to a group
_VEHICLE_CUES = (appearance.CUE, geometry.CUE, colour.CUE)

MEASURES = np.dtype(
    [
        (name, np.float32)
        for name in (
            "plates",  # from 0 to 1: the trust that both are plates
            "vouched",  # the same, or more if a faint line reads as a sure plate does
            "legibility",  # the lower of the two readings' confidences
            "agreement",  # the share of characters that agree
            "agreeing",  # their number
            "conflict",  # about how many characters surely differ
            "missing",  # how many of those are cut off the ends of a reading that the other holds
            "unread",  # how many neither reading vouches for
            "moved_gap",  # 1 if the groups of characters part in different places
            "picture_trust",  # how much the pictures can tell
            "picture",  # their similarity by HOG and LBP
            "doubtful_glyph",  # the greatest shortfall in that of a character that the readings do not settle
            "worst_glyph",  # the same of any character but a mark
            "appearance",
            "second_appearance",  # of its second most alike photo, or of its only one
            "geometry",
            "colour",
        )
    ]
)


@dataclass(frozen=True, eq=False)
class Evidence:
    """One row for each candidate: a group of plates, or a photo that shows none."""

    groups: Integers  # -1 for such a photo
    photos: Integers  # the candidate's best photo in the initial search
    texts: list[str | None]  # its reading, if it has a legible one
    measures: Array  # of MEASURES


def gather(scorer: Scorer, groups: Groups) -> list[Evidence]:
    """The evidence for each of the scorer's searches."""
    photos = scorer.cached(examined_photos, groups)
    vehicles = np.stack([scorer.scores(cue, DEFAULT, photos) for cue in _VEHICLE_CUES], axis=2)
    rows = zip(scorer.searches, photos, vehicles, scorer.scores(appearance.CUE, DEFAULT), strict=True)
    return [
        _by_candidate(search, groups, some[search.candidates[some]], looks[search.candidates[some]], everyone)
        for search, some, looks, everyone in rows
    ]


def examined_photos(scorer: Scorer, groups: Groups) -> Integers:
    """(searches, count) the photos that `gather` compares each query with."""
    weights = DEFAULT.weights(Stage.INITIAL).items()
    scores = sum(weight * scorer.scores(cue, DEFAULT) for cue, weight in weights)
    rows = zip(scorer.searches, np.where(scorer.candidates, scores, -np.inf), strict=True)
    return np.array([_examined(search, groups, row) for search, row in rows])


def _examined(search: Search, groups: Groups, scores: Floats) -> Integers:
    """The best photos of the initial search, with few of any one group ahead of the others."""
    head = np.argpartition(-scores, min(_CONSIDERED, len(scores) - 1))[:_CONSIDERED]
    head = head[np.lexsort((head, -scores[head]))]
    keys = _keys(groups, head, counterparts(search, head))
    order, earlier = np.argsort(keys, kind="stable"), np.empty(len(keys), int)
    earlier[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return np.asarray(head[np.argsort(earlier >= _OF_ONE_GROUP, kind="stable")[:_EXAMINED]])


def _keys(groups: Groups, photos: Integers, plates: Integers) -> Integers:
    """Each photo's candidate: its plate's group, or a negative number of its own."""
    of_plate = groups.of(plates)
    return np.where(of_plate >= 0, of_plate, -1 - photos)


def _by_candidate(
    search: Search, groups: Groups, photos: Integers, vehicles: Floats, appearances: Floats
) -> Evidence:
    """Measure each photo. A candidate takes its likest plate's measures, and its photos' best looks."""
    plates, measures = counterparts(search, photos), np.zeros(len(photos), MEASURES)
    # A photo's look speaks of its main plate alone; another plate in it is another vehicle's.
    is_main = np.full(len(photos), not search.plate)
    if (has_plate := plates >= 0).any():
        is_main[has_plate] &= search.index.cached(GalleryPlates).is_first[plates[has_plate]]
        if search.plate is not None:
            measures[has_plate] = _compare_plates(search, groups, plates[has_plate])
    keys, firsts = np.unique(each := _keys(groups, photos, plates), return_index=True)
    is_member = keys[:, None] == each
    similarity = measures["picture"]
    best = measures[np.where(is_member, similarity, -np.inf).argmax(axis=1)] if len(keys) else measures
    for cue, looks in zip(_VEHICLE_CUES, vehicles.T, strict=True):
        best[cue.name] = np.where(is_member & is_main, looks, 0).max(axis=1, initial=0)
    owners = search.index.cached(GalleryPlates).owners
    for row, key in zip(best, keys.tolist(), strict=True):
        members = owners[groups.members(key)] if key >= 0 else photos[:0]
        second = np.sort(appearances[members[search.candidates[members]]])[-2:-1]
        row["second_appearance"] = min(max(min(second, default=1), 0), row["appearance"])
    return Evidence(np.maximum(keys, -1), photos[firsts], groups.texts_of(plates[firsts]), best)


def _compare_plates(search: Search, groups: Groups, plates: Integers) -> Array:
    assert search.plate is not None
    reading, rows = search.query.plates[search.plate].reading, groups.rows(plates)
    text, pictures = compare(reading, rows), search.cached(plate_comparison).compare(plates)
    shortfalls, measures = pictures.shortfalls, np.zeros(len(plates), MEASURES)
    their_trust = np.maximum(trust(rows["probability"]), _GROUPED * (groups.of_plate[plates] >= 0))
    measures["plates"] = search.plate_trust * their_trust
    # A line that reads as a sure plate does is that plate, however faint it looks.
    is_vouched = (search.plate_probability >= FAINT) & (their_trust == 1)
    measures["vouched"] = np.maximum(measures["plates"], is_vouched * text.score**2)
    measures["legibility"] = np.minimum(confidences(rows), reading.confidence)
    measures["agreement"], measures["agreeing"] = text.score, text.agreements.sum(axis=1)
    measures["conflict"], measures["moved_gap"] = text.conflict, text.moved_gap
    measures["missing"], measures["unread"] = text.missing, text.unread.sum(axis=1)
    measures["picture_trust"] = picture_trust(search) * their_trust
    measures["picture"] = pictures.whole.mean(axis=1)
    measures["doubtful_glyph"] = (shortfalls * text.doubts).max(axis=1, initial=0)
    # A mark is too fine for the pictures to overrule a reading of it.
    is_mark = are_marks(reading.characters["codes"][:LONGEST, 0])
    measures["worst_glyph"] = shortfalls[:, ~is_mark].max(axis=1, initial=0)
    return measures
