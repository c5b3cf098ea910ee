"""The evidence behind one result, in a form that can be drawn."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.cues import CUES, geometry
from retrieval.cues.alignment import compare
from retrieval.cues.cue import Options, Pair, Search
from retrieval.cues.gallery_plates import GalleryPlates
from retrieval.cues.pictures import plate_comparison
from retrieval.cues.text import counterparts
from retrieval.features.sift import GRID

_DIFFERS = 0.9  # some character of 1 in 20 views of one plate has this shortfall, and of 17 in 20 twins


@dataclass(frozen=True)
class AlignedCharacter:
    query: str  # empty where only the result has a character
    result: str
    agreement: float  # of the readings, from 0 to 1
    similarity: float | None = None  # of the pictures, by HOG and LBP; None where the query has no character
    differs: bool = False  # whether the pictures are clearly less alike here than on the rest of the plate
    box: tuple[float, ...] = ()  # left, top, right and bottom in the query's plate, as shares of its picture


@dataclass(frozen=True, eq=False)
class Explanation:
    photos: Pair
    keypoints: Floats  # (count, 2, 2): x and y in each of `photos`, for each verified match
    plates: Pair | None  # straightened, the result's laid over the query's; None unless both have one
    characters: list[AlignedCharacter]
    pictures: dict[str, Pair]  # by cue: what it sees, for those that can draw it


def explain(search: Search, preview: Pixels, photo: int, options: Options) -> Explanation:
    photos = (preview, search.index.photo(photo).thumbnail)
    sides = np.array([max(picture.shape[:2]) for picture in photos])
    keypoints = geometry.verify_photos(search, [photo])[0].pairs * sides[:, None] / GRID
    pictures = {cue.name: cue.draw(search, photo, options) for cue in CUES if cue.draw}
    (plate,) = counterparts(search, np.array([photo])).tolist()
    if search.plate is None or plate < 0:
        return Explanation(photos, keypoints, None, [], pictures)
    plates = (search.query.plate_pictures[search.plate], search.cached(plate_comparison).overlay(plate))
    return Explanation(photos, keypoints, plates, _align(search, search.plate, plate), pictures)


def _align(search: Search, own: int, plate: int) -> list[AlignedCharacter]:
    gallery, glyphs, reading = (
        search.index.cached(GalleryPlates),
        search.cached(plate_comparison),
        search.query.plates[own].reading,
    )
    text, pictures = compare(reading, gallery.rows(np.array([plate]))), glyphs.compare(np.array([plate]))
    theirs, aligned, done = str(gallery.spellings[plate]), [], 0
    for place, partner in enumerate(text.partners[0].tolist()):
        if partner >= 0:
            aligned += [AlignedCharacter("", skipped, 0) for skipped in theirs[done:partner]]
            done = partner + 1
        aligned.append(
            AlignedCharacter(
                query=reading.text[place],
                result=theirs[partner] if partner >= 0 else "",
                agreement=float(text.agreements[0, place]),
                similarity=float(pictures.characters[0, place].mean()),
                differs=bool(pictures.shortfalls[0, place] >= _DIFFERS),
                box=tuple(glyphs.boxes[place].tolist()),
            )
        )
    return aligned + [AlignedCharacter("", skipped, 0) for skipped in theirs[done:]]
