"""Describe photos from their pixels: the slow work, which depends on no setting."""

from collections.abc import Iterable
from operator import call

import numpy as np

from retrieval.arrays import Pixels
from retrieval.features.regions import straighten
from retrieval.features.sift import find_keypoints
from retrieval.features.vocabulary import Vocabularies
from retrieval.index.description import Description
from retrieval.index.tables import Table
from retrieval.photos import Photo, fit
from retrieval.reading import Plate, PlateReader
from retrieval.workers import one_thread_each, share_out

THUMBNAIL_SIDE = 288
PLATE_MARGIN = (0.12, 0.04)  # around a plate's picture, so that corners found too tight cut no character
_PLATE_PICTURE = (144, 48)


def describe_photo(photo: Photo, reader: PlateReader) -> Description:
    """A gallery photo's description, as yet without vocabularies."""
    return _describe(Description(), photo, reader, (), ())


def describe_query(
    photo: Photo,
    reader: PlateReader,
    vocabularies: Vocabularies,
    of_keypoints: Iterable[Table] = (),
    of_thumbnail: Iterable[Table] = (),
) -> Description:
    """A query's description. The tables of its keypoints and its thumbnail are filled while it is read."""
    description = Description()
    description.vocabularies, description.is_query = vocabularies, True
    with one_thread_each():
        return _describe(description, photo, reader, of_keypoints, of_thumbnail)


def as_draft(photo: Description, tables: Iterable[Table]) -> Description:
    """A description that is ready to be indexed under any vocabularies, and holds no pixels meanwhile."""
    draft = Description({table: photo.rows(table) for table in tables if not table.uses_vocabulary}.get)
    draft.keypoints = photo.keypoints
    return draft


def at_full_size(plates: list[Plate], photo: Photo) -> list[Plate]:
    """Plates that were read in the photo's reduced pixels, moved to those of the whole photo."""
    scale = np.divide(photo.size, photo.pixels.shape[1::-1], dtype=np.float32)
    return [plate.scaled(scale) for plate in plates]


def _describe(
    description: Description,
    photo: Photo,
    reader: PlateReader,
    of_keypoints: Iterable[Table],
    of_thumbnail: Iterable[Table],
) -> Description:
    def add_keypoints() -> None:
        description.keypoints = find_keypoints(photo.pixels)
        for table in of_keypoints:
            description.rows(table)

    def add_thumbnail() -> None:
        description.thumbnail = at_most(photo.pixels, THUMBNAIL_SIDE)
        for table in of_thumbnail:
            description.rows(table)

    def add_plates() -> None:
        plates = reader.read(photo.pixels)
        description.plates = at_full_size(plates, photo)
        description.plate_pictures = [
            straighten(photo.pixels, plate.corners, _PLATE_PICTURE, PLATE_MARGIN) for plate in plates
        ]

    description.digest, description.size = photo.digest, photo.size
    share_out(call, (add_keypoints, add_thumbnail, add_plates))
    return description


def at_most(pixels: Pixels, side: int) -> Pixels:
    return pixels if max(pixels.shape[:2]) <= side else fit(pixels, side, rough=True)
