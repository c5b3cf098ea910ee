"""Find and read the plates in a photo: a small, quick look first, and more only when unsure."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.detector import find_lines
from retrieval.features.formats import MARKS, interpret
from retrieval.features.layout import join_pieces
from retrieval.features.light import stretch
from retrieval.features.likeness import likeness
from retrieval.features.networks import Network, bundled_models
from retrieval.features.plates import Plate
from retrieval.features.reading import LONGEST, Reading, blend
from retrieval.features.recogniser import HEIGHT, Recogniser
from retrieval.features.regions import extent, frame, overlap, straighten
from retrieval.photos import to_grey

MOST_PLATES = 6

Mapper = Callable[[Callable[[Floats], Plate], Iterable[Floats]], Iterable[Plate]]

_SURE = 0.9  # a plate whose every character is this likely needs no second reading
_FOUND = 0.6  # likeness times confidence from which a closer look at the photo is not needed
_FAINT = 0.02  # likeness times confidence below which a line is dropped
_CROP_ASPECT = 1.45
_CROP_HEIGHT = 200


@dataclass(frozen=True)
class _View:
    """One way to show a line to the recogniser."""

    squeeze: float  # the picture's width, against the usual 160 pixels for a plate
    margin: tuple[float, float]
    dark_on_light: bool


_FIRST_VIEW = _View(1.0, (0.05, -0.04), dark_on_light=True)
_SECOND_VIEW = _View(1.2, (0.15, 0.04), dark_on_light=False)


@dataclass(frozen=True)
class Reader:
    """Threads can share one."""

    detector: Network
    recogniser: Recogniser

    @property
    def identity(self) -> str:
        """Differs whenever the models do."""
        return f"{self.detector.checksum}-{self.recogniser.network.checksum}"

    def read(self, pixels: Pixels, each: Mapper = map) -> list[Plate]:
        """The plates and other lines of text, the likeliest plate first. `each` maps over the lines."""
        height, width = pixels.shape[:2]
        if min(height, width) < 8 or np.ptp(pixels[::2, ::2], axis=(0, 1)).max() < 4:
            return []
        plates: list[Plate] = []
        for side in _sides(width, height):
            lines = find_lines(self.detector, pixels, side)[: max(side // 64, 5)]
            lines = [line for line in lines if not any(_covers(plate, line) for plate in plates)]
            plates = _rank(plates + join_pieces(list(each(partial(self._read_line, pixels), lines))), pixels)
            if plates and _quality(plates[0]) >= _FOUND:
                break
        return _rank(self._reconsider(pixels, plates), pixels)[:MOST_PLATES]

    def _read_line(self, pixels: Pixels, corners: Floats, view: _View = _FIRST_VIEW) -> Plate:
        width, height = extent(corners)
        aspect = width / height
        usual = np.clip(aspect * HEIGHT * 1.4, 48, 160) if aspect < 6 else min(aspect * 28, 400)
        size = (round(usual * view.squeeze / 8) * 8, HEIGHT)
        picture = stretch(to_grey(straighten(pixels, corners, size, view.margin)))
        if view.dark_on_light and _is_light_on_dark(picture):
            picture = 255 - picture
        line = self.recogniser.read(cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB))
        reading = interpret(line)
        return Plate(Reading(reading.characters[:LONGEST]), corners, likeness(reading.text, line.raw))

    def _reconsider(self, pixels: Pixels, plates: list[Plate]) -> list[Plate]:
        """Read the best plate again if it is doubtful, and read the whole picture if it may be a crop."""
        height, width = pixels.shape[:2]
        opinions = plates[:1]
        if opinions and extent(opinions[0].corners)[0] < 1.8 * extent(opinions[0].corners)[1]:
            return plates  # two lines cannot be read as one
        if opinions and opinions[0].reading.characters["odds"][:, 0].min() < _SURE:
            opinions.append(self._read_line(pixels, opinions[0].corners, _SECOND_VIEW))
        fills = bool(plates) and extent(plates[0].corners)[0] > 0.6 * width
        if width >= _CROP_ASPECT * height and (fills or not plates or _quality(plates[0]) < _FOUND):
            whole = self._read_line(pixels, frame(width, height))
            if not fills and plates and _quality(whole) > _quality(plates[0]):
                return [whole, *plates]
            opinions += [whole] if fills or not plates else []
        opinions = sorted((plate for plate in opinions if plate.text), key=_completeness, reverse=True)
        if not opinions:
            return plates
        agreed = [plate.reading for plate in opinions if _quality(plate) >= 0.5 * _quality(opinions[0])]
        corners = (plates or opinions)[0].corners
        return [replace(opinions[0], reading=blend(agreed), corners=corners), *plates[1:]]


@cache
def load_reader(models: Path | None = None) -> Reader:
    """The reader for a folder with one `*det*.onnx` and one `*rec*.onnx`; RapidOCR's by default."""
    folder = models or bundled_models()
    return Reader(Network.find(folder, "det"), Recogniser(Network.find(folder, "rec")))


def _sides(width: int, height: int) -> list[int]:
    """The sizes at which the detector looks, in order."""
    longer = max(width, height)
    if width >= _CROP_ASPECT * height and height <= _CROP_HEIGHT:
        return [160, 320]
    first = int(np.clip(0.7 * longer, 320, 640))
    return [first, int(np.clip(longer, 1.4 * first, 1280))]


def _covers(plate: Plate, line: Floats) -> bool:
    """Whether a line is one that an earlier look has read clearly, at about the same size."""
    similar = 0.7 < extent(line)[0] / extent(plate.corners)[0] < 1.4
    return similar and plate.confidence >= _SURE and overlap(plate.corners, line) > 0.7


def _is_light_on_dark(picture: Pixels) -> bool:
    """Ink is the minority, so it pulls the mean away from the median."""
    height, width = picture.shape
    middle = picture[height // 4 : -height // 4, width // 8 : -width // 8]
    return bool(np.median(middle) < middle.mean())


def _quality(plate: Plate) -> float:
    return plate.likeness * plate.confidence


def _completeness(plate: Plate) -> float:
    """Among readings of one plate, prefer more sure characters, and a format's mark."""
    odds = plate.reading.characters["odds"][:, 0]
    return plate.likeness * (float((odds - 0.4).sum()) + (ord(plate.text[0]) in MARKS))


def _rank(plates: list[Plate], pixels: Pixels) -> list[Plate]:
    """Best first, without faint lines or a second reading of one place. Larger plates go ahead."""
    plates = [_in_context(plate, pixels) for plate in plates]
    kept: list[Plate] = []
    for plate in sorted(plates, key=lambda plate: -_quality(plate) * extent(plate.corners)[1] ** 0.35):
        if _quality(plate) >= _FAINT and all(overlap(plate.corners, other.corners) < 0.6 for other in kept):
            kept.append(plate)
    return kept


def _in_context(plate: Plate, pixels: Pixels) -> Plate:
    """Clear text that fills the picture is the plate, even all in letters: someone cropped to it."""
    width, height = extent(plate.corners)
    fills = width > 0.6 * pixels.shape[1] and height > 0.35 * pixels.shape[0]
    if fills and 3 <= len(plate.text) <= 9 and plate.confidence >= 0.8:
        return replace(plate, likeness=max(plate.likeness, 0.7))
    return plate
