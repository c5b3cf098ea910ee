"""Decide which of a gallery's plates are one and the same. The index stores the outcome."""

from collections import Counter
from itertools import chain

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.cues.alignment import compare
from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates, plate_table
from retrieval.cues.text import text_scores
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.index.tables import PLATES, Table
from retrieval.progress import Progress, silent
from retrieval.reading.formats import MARKS
from retrieval.reading.plates import FAINT, LEGIBLE
from retrieval.reading.readings import FOLDED, LONGEST, UNREAD, fold, lengths_of
from retrieval.search.evidence import gather
from retrieval.search.groups import Groups
from retrieval.search.probability import LEAST_AGREEMENT, Model, shipped_model
from retrieval.search.scorer import Scorer
from retrieval.workers import in_parallel

_MARKS_OR_UNREAD = "".join(map(chr, (*MARKS, UNREAD)))
_SURE = 0.8  # readings that are equal, with every character this likely, need no closer comparison
_SHORTEST = 4  # a shorter reading may well be a part of different plates
_NEAREST = 12  # readings that are tried before a plate is given a whole search
_MOST_CONFLICT = 1.5  # no picture makes up for more characters that surely differ
_SEARCHES_AT_OPENING = 300  # a few seconds' worth, for an index that has no groups stored


def groups_of(index: Index) -> Groups:
    """The index's groups. Plates that it has none stored for are grouped now; use `index.cached`."""
    identifiers = assign_groups(index, _stored(index), shipped_model(), most=_SEARCHES_AT_OPENING)
    return Groups(index, with_faint_plates(index, identifiers))


def assign_groups(
    index: Index, stored: Integers, model: Model, progress: Progress = silent, most: int | None = None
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

    joining = order[(is_new & ~_stands_alone(index, clearest))[order]]
    joining, outcome = joining[::-1][:most][::-1].tolist(), identifiers[clearest]
    for done, (group, found) in enumerate(zip(joining, in_parallel(parent, joining), strict=True), 1):
        outcome[group] = outcome[found]
        progress("Grouping plates", done, len(joining))
    return np.where(identifiers > 0, outcome[groups.of_plate], 0)


def by_equal_readings(index: Index, stored: Integers) -> Integers:
    """Give each plate that has none the identifier of an equal, sure reading, or else a new one."""
    keys, is_sure = zip(*(segment.cached(_keys) for segment in index.segments), strict=True)
    kinds = np.unique(np.concatenate(keys), return_inverse=True)[1]
    kinds = np.where(np.concatenate(is_sure), kinds, len(kinds) + np.arange(len(kinds)))
    known = np.zeros(2 * len(kinds), stored.dtype)
    np.maximum.at(known, kinds, stored)
    new = np.where(
        known[kinds] > 0, known[kinds], stored.max(initial=0) + 1 + np.unique(kinds, return_inverse=True)[1]
    )
    return np.where((stored == 0) & index.cached(GalleryPlates).is_plate, new, stored).astype(stored.dtype)


def with_faint_plates(index: Index, identifiers: Integers) -> Integers:
    """Add the lines that hardly look like plates, as at night, but read just as one group's plate does."""
    plates = index.cached(GalleryPlates)
    faint = np.flatnonzero(
        ~plates.is_plate & (plates.probabilities >= FAINT) & (plates.confidences >= LEGIBLE)
    )
    # A mark is often misread as a letter, so each line is also tried without its first character.
    bodies = [(plate, _body(plates.texts[plate][start:])) for start in (1, 0) for plate in faint.tolist()]
    bodies = [(plate, body) for plate, body in bodies if len(body) >= _SHORTEST]
    if not bodies:
        return identifiers
    holders: dict[str, set[int]] = {body: set() for _, body in bodies}
    for text, identifier in zip(plates.texts, identifiers.tolist(), strict=True):
        if identifier and (body := _body(text)) in holders:
            holders[body].add(identifier)
    extended = identifiers.copy()
    for plate, body in bodies:
        if len(holders[body]) == 1:
            (extended[plate],) = holders[body]
    return extended


def _body(text: str) -> str:
    """A text without the mark that it starts with, read or not, and with O/0 and I/1 merged."""
    return text.lstrip(_MARKS_OR_UNREAD).translate(FOLDED)


def _keys(segment: Segment) -> tuple[Array, Mask]:
    """For each plate, a value that is equal where readings and their gaps are; and whether it is sure."""
    rows = segment.cached(plate_table)[0]
    characters, lengths = rows["characters"], lengths_of(rows["characters"])
    codes = (2 * fold(characters["codes"][..., 0]) + rows["gaps"]).astype("<u4")
    # A mark is seldom sure, and two that were guessed alike are evidence enough.
    is_clear = (characters["probabilities"][..., 0] >= _SURE) | np.isin(characters["codes"][..., 0], MARKS)
    is_sure = is_clear.sum(axis=1) == np.maximum(lengths, _SHORTEST)
    return codes.view(f"S{4 * LONGEST}").ravel(), is_sure


def _stands_alone(index: Index, plates: Integers) -> Mask:
    """Whether a plate is surely read, of the usual length, and over a character away from all these others.

    Most plates are, and sparing them a search keeps the time of grouping in step with the gallery's size.
    """
    own = index.cached(GalleryPlates).texts
    texts = [_body(own[plate]) for plate in plates.tolist()]
    # Two texts within one edit of each other are equal once each has lost at most one character.
    variants = [{text[:place] + text[place + 1 :] for place in range(len(text) + 1)} for text in texts]
    counts, lengths = Counter(chain.from_iterable(variants)), np.array(list(map(len, texts)))
    is_far = np.array([all(counts[variant] == 1 for variant in some) for some in variants])
    is_sure = index.join(lambda segment: segment.cached(_keys)[1])[plates]
    return np.asarray(is_far & is_sure & (lengths >= np.median(lengths)))


def _best_match(index: Index, groups: Groups, model: Model, group: int, may_join: Mask) -> int:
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
    probabilities, matches = model.judge(evidence)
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
