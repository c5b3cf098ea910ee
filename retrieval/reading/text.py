"""Read a line of text that is no plate, such as a sign or a camera's stamp. No format applies to it."""

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.reading.formats import ALPHABET
from retrieval.reading.layout import Layout
from retrieval.reading.plates import Plate
from retrieval.reading.ppocr.recogniser import Recogniser
from retrieval.reading.readings import Reading
from retrieval.reading.views import StripView

_MARGIN = 0.15  # of a detected line's height lies above its letters, and as much below
_VIEW = StripView(20, (0.2, 0.2), colour=True)


def read_line(recogniser: Recogniser, pixels: Pixels, corners: Floats) -> Plate:
    """The letters and digits within four corners, (4, 2), with a probability of 0 of being a plate."""
    columns = recogniser.read(_VIEW.picture(pixels, Layout.of_line(corners, _MARGIN)))
    peaks = [peak for peak in columns.peaks if columns.merged(peak).sum() >= 0.5]
    symbols = np.array([columns.merged(peak) for peak in peaks]).reshape(-1, len(ALPHABET))
    others = np.array([columns.others[peak].max() for peak in peaks], int)
    return Plate(Reading.weigh(ALPHABET, symbols).naming(others), corners, probability=0.0)
