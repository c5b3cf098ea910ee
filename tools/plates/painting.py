"""Paint masks and shapes on a flat picture."""

import cv2
import numpy as np

from retrieval.arrays import Array
from tools.plates.chance import Colour
from tools.plates.fonts import CAPITAL, MARGIN

Box = tuple[float, float, float, float]  # left, top, right, bottom


def blank(width: int, height: int, colour: Colour) -> Array:
    pixels = np.empty((height, width, 3), np.uint8)
    cv2.rectangle(pixels, (0, 0), (width, height), colour, -1)
    return pixels


def within(pixels: Array, box: Box) -> Box:
    """A box in shares of the picture, in pixels."""
    height, width = pixels.shape[:2]
    return box[0] * width, box[1] * height, box[2] * width, box[3] * height


def rectangle(pixels: Array, box: Box, colour: Colour, thickness: int = -1) -> None:
    """Paint a box that is given in shares of the picture."""
    left, top, right, bottom = map(round, within(pixels, box))
    cv2.rectangle(pixels, (left, top), (right, bottom), colour, thickness)


def blend(pixels: Array, colours: Array, mask: Array) -> None:
    weights = mask.astype(np.float32)
    pixels[:] = cv2.blendLinear(colours, pixels, weights, 255 - weights)


def stamp(pixels: Array, mask: Array, box: Box, colour: Colour) -> None:
    """Paint through a mask that is stretched to a box in pixels."""
    left, top, right, bottom = map(round, box)
    part = pixels[max(top, 0) : max(bottom, 0), max(left, 0) : max(right, 0)]
    if part.size:
        height, width = part.shape[:2]
        mask = shrunk(mask, right - left, bottom - top)
        mask = cv2.resize(mask, (right - left, bottom - top))[max(-top, 0) :, max(-left, 0) :]
        blend(part, blank(width, height, colour), mask[:height, :width])


def shrunk(pixels: Array, width: float, height: float) -> Array:
    """Halve a picture until it is under twice the size, so that sampling it skips no pixel."""
    while True:
        rows, columns = pixels.shape[:2]
        size = (columns // (1 + (columns > 1.8 * width + 2)), rows // (1 + (rows > 1.8 * height + 2)))
        if size == (columns, rows):
            return pixels
        pixels = cv2.resize(pixels, size)


def fitted(mask: Array, box: Box, stretch: float = 1) -> Box:
    """Where a line's mask goes so that its capitals are as tall as the box, and centred in it."""
    left, top, right, bottom = box
    scale = (bottom - top) / CAPITAL
    spare = max(0, right - left - mask.shape[1] * scale * stretch) / 2
    return left + spare, top - MARGIN * scale, right - spare, bottom + MARGIN * scale


def caption(pixels: Array, mask: Array, box: Box, colour: Colour) -> None:
    """Write a line in a box that is given in shares of the picture."""
    stamp(pixels, mask, fitted(mask, within(pixels, box)), colour)
