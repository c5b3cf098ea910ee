"""The bundled reader: locate each plate, read it, and read it again only while in doubt."""

import zlib
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import extent, frame, is_crop, overlap
from retrieval.reading import formats
from retrieval.reading.attempts import attempts
from retrieval.reading.locator import Location, Locator
from retrieval.reading.networks import BUNDLED_RECOGNISER, Network, bundled_detector
from retrieval.reading.plates import CLEAR, FAINT, Plate
from retrieval.reading.ppocr.detector import Detector
from retrieval.reading.ppocr.recogniser import Recogniser
from retrieval.reading.probability import plate_probability
from retrieval.reading.readings import Reading
from retrieval.reading.text import read_line
from retrieval.reading.weights import Weights, fitted_weights
from retrieval.workers import share_out

VERSION = 4  # raise it with any change of the code that changes readings
MOST_PLATES = 6  # and as many other lines

_SMALLEST_SIDE = 8
_LEAST_PROBABILITY = 0.05  # a region less likely to be a plate is dropped
_MOST_FAINT = 2  # each costs as much as reading a plate
_SHORT = 4  # characters; a badge or a sticker often has so few
_NARROWEST = 48  # pixels
_WORTH_READING = 0.6  # under this probability from the locator, hardly any reading reaches 0.5
_CLEAR = 0.9  # with this share read, a plate is the right way up
_TURN_MARGIN = 0.1  # how much better the way up that the locator found less likely must read
_CROP_PROBABILITY = 0.9  # a small, wide picture that is given to a plate reader is usually a plate


@dataclass(frozen=True, eq=False)
class Reader:
    """The locator and the two text networks. Threads can share one."""

    detector: Detector
    recogniser: Recogniser
    locator: Locator = field(default_factory=Locator)
    weights: Weights = field(default_factory=fitted_weights)

    @cached_property
    def identity(self) -> str:
        """Differs whenever the models, the formats, the weights or the code's version do."""
        data = zlib.crc32(f"{formats.SOURCE}{self.weights}".encode())
        return f"{VERSION}-{self.locator.checksum}-{self.recogniser.network.checksum}-{data:08x}"

    def read(self, pixels: Pixels) -> list[Plate]:
        """The plates in (height, width, 3) RGB pixels, the likeliest first, illegible ones included."""
        if min(pixels.shape[:2]) < _SMALLEST_SIDE:
            return []
        locations = self.locator.locate(pixels)
        plates = share_out(partial(self.read_location, pixels), _worth_reading(locations))
        if is_crop(pixels) and not any(plate.is_read for plate in plates):
            plates = [max([*plates, self._read_whole(pixels)], key=lambda plate: plate.quality)]
        elif not any(plate.is_plate for plate in plates):
            plates = self._with_faint_lines(pixels, locations, plates)
        return sorted((plate for plate in plates if plate.probability >= _LEAST_PROBABILITY), key=_rank)

    def read_other_text(self, pixels: Pixels, plates: list[Plate]) -> list[Plate]:
        """The tallest legible lines of text outside these plates. Their probability is 0."""
        if min(pixels.shape[:2]) < _SMALLEST_SIDE:
            return []
        lines = [line for line in self.detector.find_lines(pixels) if not _touches(line, plates)]
        read = share_out(partial(read_line, self.recogniser, pixels), lines[:MOST_PLATES])
        return [line for line in read if line.is_legible]

    def read_location(self, pixels: Pixels, location: Location) -> Plate:
        """Read one located plate, and the other way up too if that is in doubt and it is not clear."""
        plate = self._read_upright(pixels, location)
        if location.other_way_up is None or _share_read(plate, location) >= _CLEAR:
            return plate
        turned = self._read_upright(pixels, location.other_way_up)
        is_better = _share_read(turned, location.other_way_up) > _share_read(plate, location) + _TURN_MARGIN
        return turned if is_better else plate

    def _read_upright(self, pixels: Pixels, location: Location) -> Plate:
        """What is no plate at the first attempt gets no second."""
        plate = self._plate(location, Reading.certain(""), np.zeros((0, 4, 2), np.float32), 0)
        for attempt in attempts(self.recogniser, self.weights.characters, pixels, location):
            if not (plate := self._plate(location, *attempt.result, attempt.posterior.fit)).is_plate:
                break
        return plate

    def _read_whole(self, pixels: Pixels) -> Plate:
        """A picture that has a crop's shape may be a plate with no edge in sight. Its reading decides."""
        corners = frame(*pixels.shape[1::-1])
        location = self.locator.look_closely(pixels, corners)
        probability = max(location.probability, _CROP_PROBABILITY)
        return self.read_location(pixels, replace(location, corners=corners, probability=probability))

    def _with_faint_lines(
        self, pixels: Pixels, locations: list[Location], plates: list[Plate]
    ) -> list[Plate]:
        """Where no plate was found, the locator may have seen one but missed its characters, as at night.

        Its likeliest wide regions are read from end to end. A clear text is kept, though not called a plate.
        """
        wide = [each.corners for each in locations if _is_one_line(each.corners)][:_MOST_FAINT]
        for line in share_out(partial(read_line, self.recogniser, pixels), wide):
            own = [plate for plate in plates if _touches(line.corners, [plate])]
            clear = [each for each in (*own, line) if each.confidence >= CLEAR and len(each.text) > _SHORT]
            if clear:
                best = max(clear, key=lambda each: len(each.text))
                probability = max([FAINT, *(plate.probability for plate in own)])
                plates = [
                    replace(best, probability=probability),
                    *(each for each in plates if each not in own),
                ]
        return plates

    def _plate(self, location: Location, reading: Reading, boxes: Floats, fit: float) -> Plate:
        probability = plate_probability(location.probability, reading, fit, self.weights.plate)
        return Plate(reading, location.corners, probability, boxes)


@cache
def load_reader(models: Path | None = None) -> Reader:
    """The reader for a folder with one `*det*.onnx` and one `*rec*.onnx`, or for the bundled ones."""
    if models is None:
        return Reader(Detector(Network(bundled_detector())), Recogniser(Network(BUNDLED_RECOGNISER)))
    return Reader(Detector(Network.find(models, "det")), Recogniser(Network.find(models, "rec")))


def _worth_reading(locations: list[Location]) -> list[Location]:
    """The locator's best find, and those others that a clear reading could make a plate."""
    return locations[:1] + [each for each in locations[1:MOST_PLATES] if each.probability >= _WORTH_READING]


def _is_one_line(corners: Floats) -> bool:
    """Whether a region has the shape of a one-row plate, and enough pixels to be read."""
    width, height = extent(corners)
    return width >= max(2 * height, _NARROWEST)


def _share_read(plate: Plate, location: Location) -> float:
    """The confidence, with each box that gave no character counted as unread."""
    return plate.confidence * min(len(plate.text) / max(len(location.characters), 1), 1)


def _rank(plate: Plate) -> tuple[bool, float]:
    """Of two sure plates the nearer goes first: twice the size makes up for a tenth of the probability."""
    size = np.prod(extent(plate.corners)) ** 0.5
    return not plate.is_plate, -(plate.probability**3) * (1 + plate.confidence) * float(size**0.5)


def _touches(line: Floats, plates: list[Plate]) -> bool:
    return any(overlap(line, plate.corners) > 0.5 for plate in plates)
