"""The best picture of a query's plate, for cutting into characters."""

from dataclasses import replace

import numpy as np

from retrieval.arrays import Pixels
from retrieval.characters import crop_plate
from retrieval.cues.pictures import BOXES
from retrieval.features.regions import corners_of, extent, frame, grow, homography, project
from retrieval.index.describe import PLATE_MARGIN
from retrieval.index.description import Description
from retrieval.photos import resize
from retrieval.query import Query

_HEIGHT = 96  # enough to give a stored picture its plate's shape again without shrinking it


def plate_picture(query: Query, number: int) -> Pixels:
    """The whole photo if it shows no plate."""
    photo, preview = query.description, query.preview
    if not photo.plates:
        return preview
    if photo.is_query:
        return crop_plate(preview, photo.plates[number].scaled(np.divide(preview.shape[1::-1], photo.size)))
    return _from_index(photo, number)


def _from_index(photo: Description, number: int) -> Pixels:
    """The index cut its picture of the plate from the whole photo, so that is sharper than the thumbnail."""
    plate, boxes = photo.plates[number], photo.rows(BOXES)["boxes"][number]
    outline = grow(plate.corners, PLATE_MARGIN)
    width, height = extent(outline)
    size = max(round(_HEIGHT * width / height), 1), _HEIGHT
    corners = project(plate.corners, homography(outline, frame(*size)))
    in_picture = replace(plate, corners=corners, boxes=corners_of(boxes[boxes.any(axis=1)] / 255) * size)
    return crop_plate(resize(photo.plate_pictures[number], *size), in_picture)
