"""Put together a plate that the detector found in pieces: two lines, or groups far apart."""

from itertools import permutations

import numpy as np

from retrieval.features.likeness import likeness
from retrieval.features.plates import Plate
from retrieval.features.reading import Reading
from retrieval.features.regions import axes, enclose, extent

_LONGEST_PIECE = 6
_LEGIBLE_PIECE = 0.6


def join_pieces(lines: list[Plate]) -> list[Plate]:
    """Replace each pair of neighbouring lines that make a better plate together than apart."""
    pieces = [line for line in lines if len(line.text) <= _LONGEST_PIECE and line.confidence >= _LEGIBLE_PIECE]
    pairs = [(_join(a, b), a, b) for a, b in permutations(pieces, 2) if _follows(a, b)]
    for joined, first, second in sorted(pairs, key=lambda pair: -pair[0].likeness):
        if joined.likeness > max(first.likeness, second.likeness) and first in lines and second in lines:
            lines = [joined, *(line for line in lines if line not in (first, second))]
    return lines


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
    if min(height, other_height) < 0.55 * max(height, other_height):  # a state's name, a dealer's frame
        return False
    stacked = 0.45 < below / line_height < 1.35 and abs(right) < 0.3 * max(width, other_width)
    beside = abs(below) < 0.35 * line_height and -0.8 < (right - reach) / line_height < 0.8
    return bool(stacked or (beside and right > 0))
