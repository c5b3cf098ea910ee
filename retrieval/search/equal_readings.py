"""The part of grouping that the readings settle by themselves, without a search."""

import numpy as np

from retrieval.arrays import Array, Integers, Mask
from retrieval.cues.gallery_plates import GalleryPlates, plate_table
from retrieval.index.segment import Segment
from retrieval.index.store import Index
from retrieval.reading.formats import MARKS, are_marks
from retrieval.reading.plates import FAINT, LEGIBLE
from retrieval.reading.readings import LONGEST, UNREAD, fold, lengths_of

_MARKS_OR_UNREAD = "".join(map(chr, (*MARKS, UNREAD)))
_SURE = 0.8  # readings that are equal, with every character this likely, need no closer comparison
_SHORTEST = 4  # a shorter reading may well be a part of different plates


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
    if not len(faint):
        return identifiers
    # A mark is often misread as a letter, so each line is also tried without its first character.
    texts = [text[start:] for start in (1, 0) for text in plates.spellings[faint].tolist()]
    wanted, bodies = _bodies(np.array(texts, plates.spellings.dtype)), _bodies(plates.spellings)
    holders: dict[str, set[int]] = {body: set() for body in wanted.tolist() if len(body) >= _SHORTEST}
    for body, identifier in zip(bodies.tolist(), identifiers.tolist(), strict=True):
        if identifier and body in holders:
            holders[body].add(identifier)
    extended = identifiers.copy()
    for plate, body in zip(2 * faint.tolist(), wanted.tolist(), strict=True):
        if len(holders.get(body, ())) == 1:
            (extended[plate],) = holders[body]
    return extended


def _bodies(texts: Array) -> Array:
    """Strings without the mark that they start with, read or not, and with O/0 and I/1 merged."""
    return fold(np.strings.lstrip(texts, _MARKS_OR_UNREAD).view(np.uint32)).view(texts.dtype)


def _keys(segment: Segment) -> tuple[Array, Mask]:
    """For each plate, a value that is equal where readings and their gaps are; and whether it is sure."""
    rows = segment.cached(plate_table)[0]
    characters, lengths = rows["characters"], lengths_of(rows["characters"])
    codes = (2 * fold(characters["codes"][..., 0]) + rows["gaps"]).astype("<u4")
    # A mark is seldom sure, and two that were guessed alike are evidence enough.
    is_clear = (characters["probabilities"][..., 0] >= _SURE) | are_marks(characters["codes"][..., 0])
    is_sure = is_clear.sum(axis=1) == np.maximum(lengths, _SHORTEST)
    return codes.view(f"S{4 * LONGEST}").ravel(), is_sure


def stands_alone(index: Index, plates: Integers) -> Mask:
    """Whether a plate is surely read, of the usual length, and over a character away from all these others.

    Most plates are, and sparing them a search keeps the time of grouping in step with the gallery's size.
    """
    bodies = _bodies(index.cached(GalleryPlates).spellings[plates])
    lengths, is_far = np.strings.str_len(bodies), ~has_neighbour(bodies)
    is_sure = index.join(lambda segment: segment.cached(_keys)[1])[plates]
    return np.asarray(is_far & is_sure & (lengths >= np.median(lengths)))


def has_neighbour(texts: Array) -> Mask:
    """Whether each string equals another once each has lost at most one character, as within one edit."""
    codes = np.pad(texts.view(np.uint32).reshape(len(texts), -1), ((0, 0), (0, 1))).astype(np.uint64)
    mixers = np.random.default_rng(0).integers(1 << 64, size=codes.shape[1] - 1, dtype=np.uint64)
    hashes = np.sort([np.delete(codes, lost, axis=1) @ mixers for lost in range(codes.shape[1])], axis=0)
    is_distinct = np.pad(hashes[1:] != hashes[:-1], ((1, 0), (0, 0)), constant_values=True)
    values, holders = np.unique(hashes[is_distinct], return_counts=True)
    return np.asarray(np.isin(hashes, values[holders > 1]).any(axis=0))
