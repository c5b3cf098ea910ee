"""Group a gallery's photos by the plate that was read in them."""

import numpy as np

from retrieval.cues.cue import Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.index.store import Index
from retrieval.reading.plates import LEGIBLE
from retrieval.search.verdict import judge

_SEARCH_BUDGET = 20_000_000  # groups × photos; past it, only identical readings are put together


def group_by_plate(index: Index) -> dict[str | None, list[int]]:
    """Photos by plate; None holds those without a reading.

    The clearest readings found the groups, and each takes in the photos that match it.
    """
    texts = index.cached(GalleryPlates)
    rows = np.flatnonzero(texts.is_plate & (texts.confidences >= LEGIBLE))
    photos, firsts = np.unique(texts.owners[rows], return_index=True)
    rows = rows[firsts]
    names: list[str | None] = [None] * len(index)
    searches = 0
    for place in np.argsort(-texts.confidences[rows], kind="stable"):
        photo, reading = int(photos[place]), texts.texts[rows[place]]
        if names[photo] is not None:
            continue
        names[photo] = reading
        if (searches := searches + 1) * len(names) <= _SEARCH_BUDGET:
            line = int(rows[place] - texts.starts[photo])
            for other in np.flatnonzero(judge(Search(index, index.photo(photo), line)).matches):
                names[other] = names[other] or reading
    groups: dict[str | None, list[int]] = {}
    for photo, name in enumerate(names):
        groups.setdefault(name, []).append(photo)
    return groups
