"""Find lines of text in a photo with PP-OCR's detection network."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.light import lift
from retrieval.features.regions import enclose, extent, grow
from retrieval.photos import resize
from retrieval.reading.networks import Network

_STRIDE = 32  # the network takes sides that are multiples of this
_SIDES = (224, 640)  # the least and the greatest side of a square with the area that the network is shown
_SHOWN = 0.5  # the scale between those limits, at which print of 16 pixels is still found
_TEXT_LEVEL = 0.2
_LEAST_CERTAINTY = 0.5
_UNSHRINK = 1.6  # the network marks a line's shrunken core; this is PP-OCR's ratio for growing it back


@dataclass(frozen=True)
class Detector:
    """The network that finds text of any kind. Threads can share one."""

    network: Network

    def find_lines(self, pixels: Pixels) -> list[Floats]:
        """The corners, (4, 2), of each line of text, the tallest first."""
        height, width = pixels.shape[:2]
        side = max((width * height) ** 0.5, max(width, height) / 2)
        scale = np.clip(_SHOWN * side, *_SIDES) / side
        columns, rows = (max(round(length * scale / _STRIDE), 1) * _STRIDE for length in (width, height))
        heat = self.network.run(lift(resize(pixels, columns, rows)))[0]
        lines = [_unshrink(enclose(core * (width / columns, height / rows))) for core in _cores(heat)]
        return sorted(lines, key=lambda line: -extent(line)[1])


def _cores(heat: Floats) -> list[Floats]:
    """The outline, (points, 2), of each patch that the network is sure is text."""
    is_text = (heat > _TEXT_LEVEL).astype(np.uint8)
    cores = []
    for outline in cv2.findContours(is_text, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, across, down = cv2.boundingRect(outline)
        patch = heat[y : y + down, x : x + across]
        if patch[patch > _TEXT_LEVEL].mean() >= _LEAST_CERTAINTY and across >= 4 and down >= 2:
            cores.append(
                np.concatenate([outline[:, 0] + corner for corner in ((0, 0), (1, 0), (1, 1), (0, 1))])
            )
    return cores


def _unshrink(core: Floats) -> Floats:
    width, height = extent(core)
    margin = _UNSHRINK * width / (2 * (width + height))
    return grow(core, (margin, margin))
