"""A photo's edges, and what is written over it."""

import cv2
import numpy as np

from retrieval.arrays import Array, Floats
from retrieval.reading.looks import PADDING
from tools.plates import decoys
from tools.plates.chance import Chance
from tools.plates.lettering import numbered
from tools.plates.painting import Box, fitted, stamp
from tools.plates.subjects import Placed
from tools.plates.surface import around, box_corners


def pad_outside(pixels: Array, outline: Floats) -> None:
    """Give all that lies outside the photo's outline the colour that the locator pads with."""
    outside = np.ones(pixels.shape[:2], np.uint8)
    cv2.fillConvexPoly(outside, outline.round().astype(np.int32), 0)
    cv2.copyTo(np.full_like(pixels, PADDING), outside, pixels)


def crop_outline(chance: Chance, plate: Placed, tilt: float = 0) -> Array:
    """The outline of a photo that was cut down to its plate, or even to the characters.

    A close look straightens a tilted plate, and so gives the outline that `tilt`.
    """
    points = plate.characters.reshape(-1, 2) if chance.happens(0.25) else plate.corners
    shear = np.array([[1, chance.gauss(0, tilt / 2)], [chance.gauss(0, tilt), 1]])
    points = points @ shear
    low, high = points.min(axis=0), points.max(axis=0)
    margins = min(high - low) * chance.choice([0.04, 0.12, 0.4]) * chance.arrays.uniform(-0.3, 1, 4)
    left, top, right, bottom = np.concatenate([low - margins[:2], high + margins[2:]])
    return box_corners((left, top, right, bottom)) @ np.linalg.inv(shear)


def overlay(chance: Chance, pixels: Array, x: float, y: float, height: float) -> Box:
    """Write a camera's stamp or a watermark around a point."""
    text = numbered(chance, decoys.STAMPS)
    box = left, top, right, bottom = fitted(text, around(x, y, pixels.shape[1] * 0.85, height))
    if chance.happens(0.25):
        cv2.rectangle(pixels, (round(left) - 2, round(top)), (round(right) + 2, round(bottom)), (0, 0, 0), -1)
    elif chance.happens(0.4):
        stamp(pixels, cv2.dilate(text, np.ones((7, 7), np.uint8)), box, (0, 0, 0))
    stamp(
        pixels,
        text,
        box,
        chance.choice([(255, 255, 255), (255, 255, 255), (250, 220, 40), chance.colour(200)]),
    )
    return box
