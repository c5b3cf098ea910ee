"""The evidence behind one result, in a form that can be drawn."""

from dataclasses import dataclass

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.choices import Region
from retrieval.features.sift import GRID
from retrieval.features.texture import PHOTO_TEXTURE, PLATE_TEXTURE
from retrieval.index.records import plate_picture
from retrieval.photos import load_photo
from retrieval.reading.plates import PLATE_LIKE
from retrieval.search.probe import Probe

Pair = tuple[Pixels, Pixels]
"""The query's picture, then the result's."""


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
    hog: Pair  # of the plates or of the whole photos, whichever counted more
    lbp: Pair


def explain(probe: Probe, query: Pixels, photo: int, region: Region) -> Explanation:
    snapshot = probe.lookup.snapshot
    record = snapshot.record(photo)
    photos = (query, load_photo(record["thumbnail"].tobytes()).pixels)
    sides = np.array([max(picture.shape[:2]) for picture in photos])
    keypoints = probe.verify(photo).pairs * sides[:, None] / GRID

    plates, characters = None, []
    row = int(probe.lookup.texts.counterparts(probe.text.cosines, np.array([photo]))[0])
    if probe.text.plate is not None and probe.text.likeness >= PLATE_LIKE and row >= 0:
        theirs = plate_picture(record, row - snapshot.starts["plates"][photo])
        plates = (load_photo(plate_picture(probe.record, probe.text.plate)).pixels, load_photo(theirs).pixels)
        characters = _align(probe, row)

    if plates and region is Region.PLATE and probe.text.trust >= 0.5:
        ours, others = map(PLATE_TEXTURE.draw, plates)
    else:
        ours, others = map(PHOTO_TEXTURE.draw, photos)
    return Explanation(photos, keypoints, plates, characters, (ours[0], others[0]), (ours[1], others[1]))


def _align(probe: Probe, row: int) -> list[AlignedCharacter]:
    assert probe.plate is not None
    comparison, theirs = probe.compare_with(np.array([row])), probe.lookup.texts.readings[row]
    aligned, done = [], 0
    for ours, partner, agreement in zip(
        probe.plate.text, comparison.partners[0], comparison.agreements[0], strict=True
    ):
        if partner >= 0:
            aligned += [AlignedCharacter("", skipped, 0) for skipped in theirs[done:partner]]
            done = partner + 1
        aligned.append(AlignedCharacter(ours, theirs[partner] if partner >= 0 else "", float(agreement)))
    return aligned + [AlignedCharacter("", skipped, 0) for skipped in theirs[done:]]
