"""Find lines of text in a photo."""

from itertools import product
from typing import NamedTuple

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.light import lift
from retrieval.features.regions import enclose, extent, grow, is_crop, overlap
from retrieval.photos import resize
from retrieval.reading.networks import Network

_STRIDE = 32  # the network takes sides that are multiples of this
_TEXT_LEVEL = 0.2
_LEAST_CERTAINTY = 0.35
_UNSHRINK = 1.6  # the network marks a line's shrunken core; this is PP-OCR's ratio for growing it back
_USUAL_ASPECT = 3.2
_CROP_WIDTHS = (160, 320)
_FIRST_SIDES = (288, 512)
_SECOND_SIDES = (448, 1024)
_QUARTER = 0.55
_FEWEST_LINES = 5  # a look may always give this many lines to read, and a large one more
_CLOSE_HEIGHT = 32  # of a line, in the network's pixels


class Look(NamedTuple):
    """A part of the photo, and the scale at which the network sees it."""

    left: int
    top: int
    right: int
    bottom: int
    scale: float


def plan_looks(pixels: Pixels) -> list[list[Look]]:
    """Rounds of looks, each closer and slower than the last. They are sized by area, as their cost is."""
    height, width = pixels.shape[:2]
    if is_crop(pixels):
        return [[Look(0, 0, width, height, side / width)] for side in _CROP_WIDTHS]
    side = max((width * height) ** 0.5, max(width, height) / 2)
    sides = (np.clip(0.6 * side, *_FIRST_SIDES), np.clip(side, *_SECOND_SIDES))
    rounds = [[Look(0, 0, width, height, seen / side)] for seen in sides]
    if side > 1.3 * sides[1]:  # overlapping quarters, since one look at that scale would take too much memory
        across, down = round(_QUARTER * width), round(_QUARTER * height)
        corners, scale = product((0, width - across), (0, height - down)), min(sides[1] / side / _QUARTER, 1)
        rounds.append([Look(left, top, left + across, top + down, scale) for left, top in corners])
    return rounds


def find_lines(network: Network, pixels: Pixels, look: Look) -> list[Floats]:
    """The most plate-shaped lines in sight, best first."""
    most = max(int(look.scale * max(look.right - look.left, look.bottom - look.top)) // 64, _FEWEST_LINES)
    return [_sharpen(network, pixels, line, look) for line in _detect(network, pixels, look)[:most]]


def _sharpen(network: Network, pixels: Pixels, line: Floats, look: Look) -> Floats:
    """Outline a line again from close by, if it was seen much smaller than the photo shows it."""
    width, height = extent(line)
    if look.scale > 0.5 or height * look.scale > _CLOSE_HEIGHT / 2 or width > 8 * height:
        return line
    around = grow(line, (1.5, 0.8)).clip(0, pixels.shape[1::-1])
    left, top, across, down = cv2.boundingRect(around.astype(np.int32))
    closer = _detect(network, pixels, Look(left, top, left + across, top + down, _CLOSE_HEIGHT / height))
    return next(
        (found for found in closer if overlap(found, line) > 0.6 and extent(found)[0] > 0.7 * width), line
    )


def _detect(network: Network, pixels: Pixels, look: Look) -> list[Floats]:
    pixels, scale = pixels[look.top : look.bottom, look.left : look.right], look.scale
    height, width = pixels.shape[:2]
    columns, rows = (max(round(length * scale / _STRIDE), 1) * _STRIDE for length in (width, height))
    heat = network.run(lift(resize(pixels, columns, rows)))[0]
    outlines, _ = cv2.findContours(
        (heat > _TEXT_LEVEL).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    lines = []
    for outline in outlines:
        x, y, across, down = cv2.boundingRect(outline)
        patch = heat[y : y + down, x : x + across]
        certainty = float(patch[patch > _TEXT_LEVEL].mean())
        if certainty >= _LEAST_CERTAINTY and across >= 4 and down >= 2:
            points = outline[:, 0]
            squares = np.concatenate([points + corner for corner in ((0, 0), (1, 0), (1, 1), (0, 1))])
            line = _unshrink(enclose(squares * (width / columns, height / rows) + (look.left, look.top)))
            lines.append((certainty * _shape_prior(line), line))
    return [line for _, line in sorted(lines, key=lambda pair: -pair[0])]


def _unshrink(core: Floats) -> Floats:
    width, height = extent(core)
    margin = _UNSHRINK * width / (2 * (width + height))
    return grow(core, (margin, margin))


def _shape_prior(line: Floats) -> float:
    width, height = extent(line)
    return float(np.exp(-(np.log(width / height / _USUAL_ASPECT) ** 2)) * height**0.5)
