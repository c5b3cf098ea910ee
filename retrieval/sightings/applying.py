"""Put the owner's corrections in force."""

from collections.abc import Sequence

import numpy as np

from retrieval.arrays import Integers
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.index.corrections import Correction
from retrieval.index.edits import Edits
from retrieval.index.store import Index
from retrieval.labels.agreement import comparable
from retrieval.search.grouping import groups_of
from retrieval.sightings.places import plates_at


def corrected(index: Index, corrections: Sequence[Correction]) -> Index:
    """An index as it was read, with the corrections applied in their order."""
    if not corrections:
        return index
    groups = index.cached(groups_of)
    identifiers = groups.of_plate.astype(np.uint32) + 1  # -1 becomes 0, which is no group
    by_text = {comparable(groups.texts[group]): group + 1 for group in np.argsort(groups.sizes).tolist()}
    texts: dict[int, str | None] = {}
    idle, touched = [], set[int]()
    for new, correction in enumerate(corrections, len(groups) + 1):
        plates = plates_at(index, correction.plates)
        if not len(plates):
            idle.append(correction.number)
            continue
        if correction.whole:
            plates = _with_their_groups(plates, identifiers)
        touched.update(plates.tolist())
        if correction.kind == "part":
            identifiers[plates[identifiers[plates] > 0]] = new
        elif correction.kind == "no plate":
            identifiers[plates] = 0
            texts |= dict.fromkeys(plates.tolist())
        else:
            joined = (int(each) for each in identifiers[plates_at(index, correction.into)] if each)
            identifiers[plates] = next(joined, 0) or by_text.setdefault(comparable(correction.text), new)
            texts |= dict.fromkeys(plates.tolist(), correction.text)
    gallery = index.cached(GalleryPlates)
    firsts = {photo: int(gallery.starts[photo]) for photo in gallery.owners[list(texts)].tolist()}
    return index.with_edits(
        Edits(tuple(corrections), tuple(idle), texts, frozenset(touched), firsts, identifiers)
    )


def _with_their_groups(plates: Integers, identifiers: Integers) -> Integers:
    return np.union1d(plates, np.flatnonzero(np.isin(identifiers, identifiers[plates]) & (identifiers > 0)))
