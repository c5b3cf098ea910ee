"""What a line's place in the photo says about whether it is a plate."""

from dataclasses import replace

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import extent, fills, straighten
from retrieval.reading.plates import Plate

_VOUCHED = 0.7  # the likeness of a line that its place shows to be a plate
_CLEAR_ENOUGH = 0.8
_OVERLAY = 0.6  # the factor for a line along the photo's top or bottom, where cameras print their own
_SMALL_PRINT = 0.45  # the factor for a state's name or a sticker beside a cropped plate's number
_BARE = 0.85  # the factor for a line that stands on no panel, where another does
_EDGE = 0.08
_PANEL_CONTRAST = 0.3  # against the contrast of the ink


def in_context(plate: Plate, pixels: Pixels) -> Plate:
    """The plate with its likeness revised."""
    if plate.probability < _VOUCHED and plate.confidence >= _CLEAR_ENOUGH:
        cropped_to = 3 <= len(plate.text) <= 9 and fills(plate.corners, pixels)
        number = 4 <= len(plate.text) <= 8 and plate.text.isdecimal() and plate.probability > 0.1
        if cropped_to or (number and _is_on_panel(plate.corners, pixels)):
            plate = replace(plate, probability=_VOUCHED)
    level = plate.corners[:, 1].mean() / pixels.shape[0]
    return (
        replace(plate, probability=plate.probability * _OVERLAY) if min(level, 1 - level) < _EDGE else plate
    )


def among_rivals(plates: list[Plate], pixels: Pixels) -> list[Plate]:
    """Where several lines could be the plate, mark down those that have the weaker claim."""
    rivals = [plate for plate in plates if plate.is_read]
    if len(rivals) < 2:
        return plates
    tallest = max(rivals, key=lambda plate: extent(plate.corners)[1])
    if fills(tallest.corners, pixels):
        factors = {plate: _SMALL_PRINT for plate in rivals if plate is not tallest}
    else:
        factors = {plate: _BARE for plate in rivals if not _is_on_panel(plate.corners, pixels)}
    if len(factors) == len(rivals):
        return plates
    return [replace(plate, probability=plate.probability * factors.get(plate, 1)) for plate in plates]


def _is_on_panel(corners: Floats, pixels: Pixels) -> bool:
    """Whether the ground behind the text ends on all four sides, as a plate's does and paintwork does not."""
    width, height, rim = 56, 16, 10
    aspect = np.divide(*extent(corners))
    margin = (rim / width * aspect, rim / height)
    patch = straighten(pixels, corners, (width + 2 * rim, height + 2 * rim), margin).astype(np.float32)
    inside = slice(rim + 3, -rim - 3)
    text = patch[inside, inside].reshape(-1, 3)
    text = text[np.argsort(text.sum(axis=1))]
    ground, sixth = text[len(text) // 2], len(text) // 6
    ink = np.linalg.norm(text[:sixth].mean(axis=0) - text[-sixth:].mean(axis=0))
    rows, columns = np.median(patch[:, inside], axis=1), np.median(patch[inside], axis=0)
    sides = (rows[: rim + 2], rows[-rim - 2 :], columns[:rim], columns[-rim:])
    return all(np.linalg.norm(side - ground, axis=1).max() > _PANEL_CONTRAST * ink for side in sides)
