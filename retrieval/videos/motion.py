"""Leave out the frames in which nothing has moved, which are most of a fixed camera's."""

from collections.abc import Iterable, Iterator

import cv2

from retrieval.photos import fit
from retrieval.videos.decoding import Frame

_CELLS = 64  # along the longer side: about the width of the smallest plate that can be read
_CHANGE = 6  # levels of 255 in any cell's mean; noise averages out to less
_LONGEST_SKIP = 1000  # milliseconds after which a frame is read anyway, so that a pass goes on


def changing(frames: Iterable[Frame]) -> Iterator[Frame]:
    """The frames that differ from the last one given, and one a second."""
    last, due = None, 0
    for frame in frames:
        cells = fit(frame.pixels, _CELLS)
        if last is None or frame.milliseconds >= due or cv2.absdiff(cells, last).max() >= _CHANGE:
            last, due = cells, frame.milliseconds + _LONGEST_SKIP
            yield frame
