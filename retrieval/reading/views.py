"""Ways to show a strip of text to the recogniser. They err differently, so together they read better."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.light import ink_on_light, stretch_text
from retrieval.features.regions import corners_of, project, straighten
from retrieval.photos import to_grey
from retrieval.reading.layout import Layout

_HEIGHT = 48  # the recogniser's
_COLUMN = 8  # pixels for each column of its output
_WIDTHS = (48, 640)


@dataclass(frozen=True)
class StripView:
    pitch: float  # pixels from one character to the next
    margins: tuple[float, float]  # above and below the characters, as fractions of their height
    colour: bool  # or else grey, with dark ink on a light ground
    start: float = 0  # the positions between which the strip is shown
    end: float = 1

    def on_strip(self, shares: Floats) -> Floats:
        """The positions on the strip of these shares of the picture's width."""
        return self.start + (self.end - self.start) * shares

    def picture(self, pixels: Pixels, layout: Layout) -> Pixels:
        """An RGB picture, 48 pixels high, cut from the photo."""
        characters = (self.end - self.start) / layout.pitch
        width = round(np.clip(characters * self.pitch, *_WIDTHS) / _COLUMN) * _COLUMN
        shown = layout.edges.clip(self.start, self.end)
        widths = np.diff(np.round((shown - self.start) / (self.end - self.start) * width)).astype(int)
        left, top, right, bottom = layout.pieces.T
        scale, (above, below) = (right - left) / np.diff(layout.edges), np.outer(self.margins, bottom - top)
        starts, ends = (left + (edges - layout.edges[:-1]) * scale for edges in (shown[:-1], shown[1:]))
        regions = project(
            corners_of(np.stack([starts, top - above, ends, bottom + below], 1)), layout.to_photo
        )
        parts = zip(regions, widths.tolist(), strict=True)
        strip = np.hstack(
            [straighten(pixels, region, (across, _HEIGHT)) for region, across in parts if across]
        )
        if self.colour:
            return stretch_text(strip)
        return np.asarray(
            cv2.cvtColor(ink_on_light(stretch_text(to_grey(strip))), cv2.COLOR_GRAY2RGB), np.uint8
        )


FIRST = StripView(21, (0.18, 0.18), colour=False)
SECOND = StripView(24, (0.28, 0.28), colour=True)


def close_up(position: float, pitch: float) -> StripView:
    """One character with its two neighbours, at about the width of a Chinese character in print."""
    return StripView(40, (0.16, 0.08), False, max(position - 1.6 * pitch, 0), min(position + 1.6 * pitch, 1))
