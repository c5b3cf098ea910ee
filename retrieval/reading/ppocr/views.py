"""Ways to show one line to the recogniser. They err differently, so together they read better."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.light import ink_on_light, stretch_text
from retrieval.features.regions import extent, straighten
from retrieval.photos import to_grey

_HEIGHT = 48  # the recogniser's
_COLUMN = 8  # pixels for each column of its output
_PLATE_WIDTH = 160
_LONGEST_PLATE = 6  # in heights; a longer line gets a wider picture


@dataclass(frozen=True)
class View:
    widen: float
    margin: tuple[float, float]
    colour: bool  # or else grey, with dark ink on a light ground

    def picture(self, pixels: Pixels, corners: Floats) -> Pixels:
        width, height = extent(corners)
        aspect = width / height
        usual = np.clip(
            1.4 * aspect * _HEIGHT, _HEIGHT, _PLATE_WIDTH * np.clip(aspect / _LONGEST_PLATE, 1, 2)
        )
        size = (round(usual * self.widen / _COLUMN) * _COLUMN, _HEIGHT)
        cut = straighten(pixels, corners, size, self.margin)
        if self.colour:
            return stretch_text(cut)
        return np.asarray(
            cv2.cvtColor(ink_on_light(stretch_text(to_grey(cut))), cv2.COLOR_GRAY2RGB), np.uint8
        )


FIRST = View(1.0, (0.05, -0.04), colour=False)
SECOND = View(1.2, (0.25, -0.03), colour=True)
TIGHT = View(1.3, (0.1, -0.12), colour=False)
AS_IT_IS = View(1.0, (0, 0), colour=True)
CLOSE_UP = View(1.0, (0.05, 0), colour=False)
