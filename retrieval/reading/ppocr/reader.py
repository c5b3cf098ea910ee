"""Find and read the plates in a photo: a small, quick look first, and more only when unsure."""

from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import WIDE, extent, fills, frame, grow, overlap, section
from retrieval.reading.formats import MARKS, interpret, may_lack_mark
from retrieval.reading.lines import Line
from retrieval.reading.networks import Network, bundled_models
from retrieval.reading.plates import Plate
from retrieval.reading.ppocr import views
from retrieval.reading.ppocr.context import among_rivals, in_context
from retrieval.reading.ppocr.detector import find_lines, plan_looks
from retrieval.reading.ppocr.layout import halves, join_pieces, opens_with_band
from retrieval.reading.ppocr.likeness import is_caption, likeness
from retrieval.reading.ppocr.recogniser import Recogniser
from retrieval.workers import share_out

MOST_PLATES = 6

_SURE = 0.9  # a plate whose every character is this likely needs no second reading
_FOUND = 0.55  # the quality from which a closer look at the photo is not needed
_FAINT = 0.02  # the quality below which a line is dropped
_SHORT = 5
_RUN_ON = 10  # a line of this many characters may be a plate and its neighbour


@dataclass(frozen=True, eq=False)
class _SingleLine(Plate):
    """A plate that one line gave, with the recogniser's output for it."""

    line: Line = field(kw_only=True)


@dataclass(frozen=True)
class Reader:
    """Threads can share one."""

    detector: Network
    recogniser: Recogniser

    @property
    def identity(self) -> str:
        """Differs whenever the models do."""
        return f"{self.detector.checksum}-{self.recogniser.network.checksum}"

    def read(self, pixels: Pixels) -> list[Plate]:
        """The plates and other lines of text, the likeliest plate first."""
        height, width = pixels.shape[:2]
        if min(height, width) < 8:
            return []
        plates: list[Plate] = []
        for looks in plan_looks(pixels):
            lines = [line for look in looks for line in find_lines(self.detector, pixels, look)]
            lines = [line for line in lines if not any(_covers(plate, line) for plate in plates)]
            found = [plate for parts in share_out(partial(self._read_line, pixels), lines) for plate in parts]
            plates = _rank(plates + [in_context(plate, pixels) for plate in join_pieces(found)])
            if plates and plates[0].quality >= _FOUND:
                break
        else:
            if width >= WIDE * height:  # the detector can miss text that fills the picture
                whole = self._glance(pixels, frame(width, height))
                plates = _rank([*plates, in_context(whole, pixels)])
        best = [self._reconsider(pixels, self._complete(pixels, plate)) for plate in plates[:1]]
        return _rank(among_rivals(best + plates[1:], pixels))[:MOST_PLATES]

    def _see(self, pixels: Pixels, corners: Floats, view: views.View) -> Line:
        return self.recogniser.read(view.picture(pixels, corners))

    def _glance(self, pixels: Pixels, corners: Floats) -> _SingleLine:
        line = self._see(pixels, corners, views.FIRST)
        reading = interpret([line])
        return _SingleLine(reading, corners, likeness(reading.text, line.raw), line=line)

    def _read_line(self, pixels: Pixels, corners: Floats) -> list[Plate]:
        whole = self._glance(pixels, corners)
        digits = sum(character.isdecimal() for character in whole.text)
        if len(whole.text) < _RUN_ON or digits < 4 or is_caption(whole.line.raw):
            return [whole]
        parts: list[Plate] = [self._glance(pixels, half) for half in halves(pixels, corners)]
        return parts if max(part.quality for part in parts) > max(whole.quality, _FOUND) else [whole]

    def _complete(self, pixels: Pixels, plate: Plate) -> Plate:
        """A short reading may be a plate whose end the detector missed, so read beyond both ends."""
        is_short = plate.is_read and len(plate.text) <= _SHORT
        if not is_short or not isinstance(plate, _SingleLine) or fills(plate.corners, pixels):
            return plate
        wider = in_context(self._glance(pixels, grow(plate.corners, (0.9, 0))), pixels)
        return wider if len(wider.text) > len(plate.text) and wider.quality > _FOUND else plate

    def _reconsider(self, pixels: Pixels, plate: Plate) -> Plate:
        """Read a doubtful plate again in other views, and pool them."""
        odds = plate.reading.characters["probabilities"][:, 0]
        if not isinstance(plate, _SingleLine) or (odds.min() >= _SURE and not may_lack_mark(plate.text)):
            return plate
        height, width = pixels.shape[:2]
        if odds.min() >= _SURE:
            more = [(plate.corners, views.SECOND)]  # wider, in case a mark lies just outside
        elif fills(plate.corners, pixels) and extent(plate.corners)[1] > 0.6 * height:
            more = [(plate.corners, views.SECOND), (frame(width, height), views.AS_IT_IS)]
        elif ord(plate.text[0]) in MARKS and odds[1:].min() >= _SURE:
            more = []  # only the mark is in doubt, and that gets a close-up
        else:
            more = [(plate.corners, views.SECOND), (plate.corners, views.TIGHT)]
        lines = [plate.line, *share_out(lambda look: self._see(pixels, *look), more)]
        reading = interpret(lines, partial(self._close_up, pixels, plate.corners))
        return in_context(Plate(reading, plate.corners, likeness(reading.text, plate.line.raw)), pixels)

    def _close_up(self, pixels: Pixels, corners: Floats, first: float, second: float) -> Line | None:
        if opens_with_band(pixels, corners, first):
            return None
        return self._see(pixels, section(corners, 0, (first + second) / 2), views.CLOSE_UP)


@cache
def load_reader(models: Path | None = None) -> Reader:
    """The reader for a folder with one `*det*.onnx` and one `*rec*.onnx`; RapidOCR's by default."""
    folder = models or bundled_models()
    return Reader(Network.find(folder, "det"), Recogniser(Network.find(folder, "rec")))


def _covers(plate: Plate, line: Floats) -> bool:
    """Whether a line is one that an earlier look has read clearly, at about the same size."""
    similar = 0.7 < extent(line)[0] / extent(plate.corners)[0] < 1.4
    return similar and plate.confidence >= _SURE and overlap(plate.corners, line) > 0.7


def _rank(plates: list[Plate]) -> list[Plate]:
    """Best first, without faint lines or a second reading of one place. Larger plates go ahead."""
    kept: list[Plate] = []
    for plate in sorted(plates, key=lambda plate: -plate.quality * extent(plate.corners)[1] ** 0.35):
        if plate.quality >= _FAINT and all(overlap(plate.corners, other.corners) < 0.6 for other in kept):
            kept.append(plate)
    return kept
