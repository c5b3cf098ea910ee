"""Find the plates in photos of whole vehicles. The neural reader says where, and its text is not used."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.errors import FolderError, LabelError, PhotoError
from retrieval.features.regions import extent, frame, homography, is_crop, project, straighten
from retrieval.folders import find_photos
from retrieval.labels import label_photos
from retrieval.photos import load_photo
from retrieval.progress import Progress, silent
from retrieval.reading import Plate, PlateReader, choose_reader

_HEIGHT = 64  # pixels, at which the cutter works
_MARGIN = (0.3, 0.15)  # of the text's height, at the ends and at top and bottom


def locate_plate(photo: Pixels, reader: PlateReader | None = None) -> Pixels:
    """Return a picture of the RGB photo's likeliest plate; the photo itself if it shows none."""
    plates = choose_reader(reader).read(photo)
    return crop_plate(photo, plates[0]) if plates else photo


def crop_plate(photo: Pixels, plate: Plate) -> Pixels:
    """Return an upright picture of a plate's characters, or of all of it if the reader gave no boxes."""
    corners = plate.corners
    if plate.boxes is not None and len(plate.boxes):
        corners = _around(plate.boxes, corners)
    elif is_crop(photo):
        return photo  # cropping again could only lose a character that the reader missed
    width, height = extent(corners)
    aspect = (width / height + 2 * _MARGIN[0]) / (1 + 2 * _MARGIN[1])
    return straighten(photo, corners, (round(_HEIGHT * aspect), _HEIGHT), _MARGIN)


def _around(boxes: Floats, corners: Floats) -> Floats:
    """The part of a plate, with sides parallel to its own, that holds the boxes (n, 4, 2)."""
    transform = homography(corners, frame(1, 1))
    points = project(boxes, transform).reshape(-1, 2)
    return project(frame(*np.ptp(points, axis=0)) + points.min(axis=0), np.linalg.inv(transform))


def gallery_plates(
    folder: Path,
    on_skip: Callable[[PhotoError], None] | None = None,
    progress: Progress = silent,
    reader: PlateReader | None = None,
) -> Iterator[tuple[Pixels, str]]:
    """Yield (plate picture, label) for each labelled photo, as `learn_from_plates` takes them.

    An unreadable photo goes to `on_skip`; without that, it raises.
    """
    if not (paths := find_photos(folder)):
        raise FolderError(f"{folder}: no photos")
    labelled = [(path, label) for path, label in zip(paths, label_photos(paths).values, strict=True) if label]
    if not labelled:
        raise LabelError(f"{folder}: no photo is labelled; file each as <plate>/<photo> or <plate>_<id>")
    for done, (path, label) in enumerate(labelled, 1):
        try:
            yield locate_plate(load_photo(folder / path).pixels, reader), label
        except PhotoError as error:
            if on_skip is None:
                raise
            on_skip(error)
        progress("Finding plates", done, len(labelled))
