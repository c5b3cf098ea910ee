"""The evidence behind one result, in a form that can be drawn."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.cues import CUES, characters, geometry
from retrieval.cues.cue import Options, Pair, Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.text import counterparts, text_scores
from retrieval.cues.textures import plate_pictures
from retrieval.features.sift import GRID


@dataclass(frozen=True)
class AlignedCharacter:
    query: str  # empty where only the result has a character
    result: str
    agreement: float  # from 0 to 1


@dataclass(frozen=True, eq=False)
class Explanation:
    photos: Pair
    keypoints: Floats  # (count, 2, 2): x and y in each of `photos`, for each verified match
    plates: Pair | None  # straightened; None unless both photos have one
    characters: list[AlignedCharacter]
    pictures: dict[str, Pair]  # by cue: what it sees, for those that can draw it


def explain(search: Search, preview: Pixels, photo: int, options: Options) -> Explanation:
    photos = (preview, search.index.photo(photo).thumbnail)
    sides = np.array([max(picture.shape[:2]) for picture in photos])
    keypoints = geometry.verify_photo(search, photo).pairs * sides[:, None] / GRID
    plates = plate_pictures(search, photo)
    pictures = {cue.name: cue.draw(search, photo, options) for cue in CUES if cue.draw}
    return Explanation(photos, keypoints, plates, _align(search, photo) if plates else [], pictures)


def _align(search: Search, photo: int) -> list[AlignedCharacter]:
    text = search.cached(text_scores)
    assert text.plate is not None
    plates = counterparts(search.index, text.cosines, np.array([photo]))
    comparison, theirs = (
        characters.compare_with(search, plates),
        search.index.cached(GalleryPlates).texts[plates[0]],
    )
    aligned, done = [], 0
    for ours, partner, agreement in zip(
        search.query.plates[text.plate].text, comparison.partners[0], comparison.agreements[0], strict=True
    ):
        if partner >= 0:
            aligned += [AlignedCharacter("", skipped, 0) for skipped in theirs[done:partner]]
            done = partner + 1
        aligned.append(AlignedCharacter(ours, theirs[partner] if partner >= 0 else "", float(agreement)))
    return aligned + [AlignedCharacter("", skipped, 0) for skipped in theirs[done:]]
