"""Find lines of text in a photo."""

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.light import lift
from retrieval.features.networks import Network
from retrieval.features.regions import enclose, extent, grow
from retrieval.photos import resize

_STRIDE = 32  # the network takes sides that are multiples of this
_TEXT_LEVEL = 0.2
_LEAST_CERTAINTY = 0.35
_UNSHRINK = 1.6  # the network marks a line's shrunken core; this is PP-OCR's ratio for growing it back
_USUAL_ASPECT = 3.2


def find_lines(network: Network, pixels: Pixels, side: int) -> list[Floats]:
    """Look at the photo with its longer side scaled to `side`; the most plate-shaped line comes first."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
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
            line = _unshrink(enclose(squares * (width / columns, height / rows)))
            lines.append((certainty * _shape_prior(line), line))
    return [line for _, line in sorted(lines, key=lambda pair: -pair[0])]


def _unshrink(core: Floats) -> Floats:
    width, height = extent(core)
    margin = _UNSHRINK * width / (2 * (width + height))
    return grow(core, (margin, margin))


def _shape_prior(line: Floats) -> float:
    width, height = extent(line)
    return float(np.exp(-(np.log(width / height / _USUAL_ASPECT) ** 2)) * height**0.5)
