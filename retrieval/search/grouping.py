"""Decide which of a gallery's plates are one and the same. The index stores the outcome."""

from itertools import chain

import numpy as np

from retrieval.arrays import Integers, Mask
from retrieval.cues.alignment import compare
from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.text import text_scores
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import PLATES, Table
from retrieval.progress import Progress, silent
from retrieval.search.equal_readings import by_equal_readings, stands_alone, with_faint_plates
from retrieval.search.evidence import gather
from retrieval.search.groups import Groups
from retrieval.search.probability import LEAST_AGREEMENT, MatchModel, shipped_model
from retrieval.search.scorer import Scorer
from retrieval.workers import in_parallel

_NEAREST = 12  # readings that are tried before a plate is given a whole search
_MOST_CONFLICT = 1.5  # no picture makes up for more characters that surely differ
_SEARCHES_AT_OPENING = 300  # a few seconds' worth, for an index that has no groups stored


def groups_of(index: Index) -> Groups:
    """The index's groups. Plates that it has none stored for are grouped now; use `index.cached`."""
    identifiers = assign_groups(index, _stored(index), shipped_model(), most=_SEARCHES_AT_OPENING)
    return Groups(index, with_faint_plates(index, identifiers))


def assign_groups(
    index: Index, stored: Integers, model: MatchModel, progress: Progress = silent, most: int | None = None
) -> Integers:
    """(gallery plates,) a group's identifier for each plate that has 0 in `stored`.

    Equal, sure readings go together at once. Then each such new group searches the gallery, and joins the
    likeliest match among the groups that are older, larger or clearer than it. At `most` this many search.
    """
    plates = index.cached(GalleryPlates)
    if not (plates.is_plate & (stored == 0)).any():
        return stored
    identifiers = by_equal_readings(index, stored)
    groups = Groups(index, identifiers)
    clearest = groups.clearest
    is_new = identifiers[clearest] > stored.max()
    order = np.lexsort((-plates.confidences[clearest], -groups.sizes * plates.confidences[clearest], is_new))
    standing = np.argsort(order)

    def parent(group: int) -> int:
        return _best_match(index, groups, model, group, standing < standing[group])

    joining = order[(is_new & ~stands_alone(index, clearest))[order]]
    joining, outcome = joining[::-1][:most][::-1].tolist(), identifiers[clearest]
    # The first search sets up the index's look-ups, which threads would each do for themselves.
    parents = chain(map(parent, joining[:1]), in_parallel(parent, joining[1:]))
    for done, (group, found) in enumerate(zip(joining, parents, strict=True), 1):
        outcome[group] = outcome[found]
        progress("Grouping plates", done, len(joining))
    return np.where(identifiers > 0, outcome[groups.of_plate], 0)


def _best_match(index: Index, groups: Groups, model: MatchModel, group: int, may_join: Mask) -> int:
    """The group, of those it `may_join`, that a group's clearest plate matches; else that group itself."""
    plates = index.cached(GalleryPlates)
    photo, number = plates.place(int(groups.members(group)[0]))
    allowed = np.ones(len(index), bool)
    allowed[groups.photos(group)] = False
    search = Search(index, index.photo(photo), number, allowed)
    cosines = search.cached(text_scores).cosines * np.append(may_join, False)[groups.of_plate]
    nearest = np.argpartition(-cosines, min(_NEAREST, len(cosines) - 1))[:_NEAREST]
    comparison = compare(search.query.plates[number].reading, groups.rows(nearest[cosines[nearest] > 0]))
    if not ((comparison.score >= LEAST_AGREEMENT) & (comparison.conflict <= _MOST_CONFLICT)).any():
        return group
    (evidence,) = gather(Scorer([search]), groups)
    probabilities, matches, _ = model.judge(evidence)
    matches &= np.append(may_join, False)[evidence.groups]
    return int(evidence.groups[(probabilities * matches).argmax()]) if matches.any() else group


def _stored(index: Index) -> Integers:
    stored, edited = index.join(lambda segment: segment.cached(_stored_in)), index.edits.groups
    return stored if edited is None else np.pad(edited, (0, len(stored) - len(edited)))


def _stored_in(segment: Segment) -> Integers:
    return segment.table(GROUPS)[0]


GROUPS = Table(
    "groups",
    np.dtype("<u4"),
    lambda photo: np.zeros(len(photo.rows(PLATES)), "<u4"),
    uses_vocabulary=True,
    complete=lambda index, progress: assign_groups(index, _stored(index), shipped_model(), progress),
)
"""Each plate's group, or 0 while it has none. Plates are grouped anew along with a new vocabulary."""
