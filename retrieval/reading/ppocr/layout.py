"""Mend the detector's lines: join a plate found in pieces, and part one from the text beside it."""

from itertools import permutations

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import axes, enclose, extent, section, straighten
from retrieval.reading.plates import PLATE_LIKE, Plate
from retrieval.reading.ppocr.likeness import likeness
from retrieval.reading.readings import Reading

_LONGEST_PIECE = 6
_LEGIBLE_PIECE = 0.6
_BAND_BLUENESS = 0.1


def join_pieces(lines: list[Plate]) -> list[Plate]:
    """Replace each pair of neighbouring lines that make a better plate together than apart."""
    pieces = [
        line for line in lines if len(line.text) <= _LONGEST_PIECE and line.confidence >= _LEGIBLE_PIECE
    ]
    pairs = [(_join(a, b), a, b) for a, b in permutations(pieces, 2) if _follows(a, b)]
    for joined, first, second in sorted(pairs, key=lambda pair: -pair[0].probability):
        improves = joined.probability > max(first.probability, second.probability)
        both_coded = (
            min(first.probability, second.probability, joined.probability) >= PLATE_LIKE
        )  # MH12 over AB1234
        if (improves or both_coded) and first in lines and second in lines:
            lines = [joined, *(line for line in lines if line not in (first, second))]
    return lines


def halves(pixels: Pixels, corners: Floats) -> list[Floats]:
    """Part a line where its colour changes most, as it does at a plate's edge."""
    steps = 48
    colours = np.median(straighten(pixels, corners, (steps, 12), (0, -0.15)), axis=0)
    drift = np.linalg.norm(np.cumsum(colours - colours.mean(axis=0), axis=0), axis=1)
    edge = (steps // 4 + 1 + int(drift[steps // 4 : -steps // 4].argmax())) / steps
    return [section(corners, 0, edge), section(corners, edge, 1)]


def opens_with_band(pixels: Pixels, corners: Floats, first: float) -> bool:
    """Whether a blue band, as on European plates, precedes a character at this fraction of the width."""

    def blueness(start: float, end: float) -> float:
        part = straighten(pixels, section(corners, start, end), (16, 8), (0, -0.2))
        red, green, blue = part.mean(axis=(0, 1))
        return float((blue - red) / (red + green + blue + 1))

    return blueness(first - 0.14, first - 0.06) - blueness(first, 0.85) > _BAND_BLUENESS


def _join(first: Plate, second: Plate) -> Plate:
    reading = Reading(np.concatenate([first.reading.characters, second.reading.characters]))
    corners = enclose(np.concatenate([first.corners, second.corners]))
    return Plate(reading, corners, likeness(reading.text, reading.text))


def _follows(first: Plate, second: Plate) -> bool:
    """Whether the second line goes on from the first, right below it or just to its right."""
    (width, height), (other_width, other_height) = extent(first.corners), extent(second.corners)
    along, down = axes((first if width > other_width else second).corners)
    step = second.corners.mean(axis=0) - first.corners.mean(axis=0)
    right, below = step @ along / np.hypot(*along), step @ down / np.hypot(*down)
    line_height, reach = (height + other_height) / 2, (width + other_width) / 2
    smaller = first if height < other_height else second
    is_word = smaller.text.isalpha() and len(smaller.text) >= 4  # a state's name, a dealer's frame
    if min(height, other_height) < (0.85 if is_word else 0.55) * max(height, other_height):
        return False
    stacked = 0.45 < below / line_height < 1.35 and abs(right) < 0.3 * max(width, other_width)
    beside = abs(below) < 0.35 * line_height and -0.8 < (right - reach) / line_height < 0.8
    return bool(stacked or (beside and right > 0))
