"""Find plates by their look, with the project's own network. docs/locator.md describes it.

Wide looks at the whole photo propose candidates. A close look at each, warped upright, corrects its corners,
judges it again and finds its characters.
"""

from dataclasses import replace
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import extent
from retrieval.memory import reserved
from retrieval.reading.finds import Candidate, Location, apart, distinct, lies_on_sure_plate
from retrieval.reading.looks import close_corners, close_look, to_photo, wide_look
from retrieval.reading.maps import Maps, logit, plate_peaks, sigmoid
from retrieval.reading.networks import Network
from retrieval.reading.plates import PLATE_LIKE
from retrieval.workers import share_out

__all__ = ["Location", "Locator"]

MODEL = Path(__file__).with_name("locator.onnx")
WIDE_MODEL = Path(__file__).with_name("locator-wide.onnx")  # its plate map alone, in 8 bits
LEAST_PROBABILITY = 0.1

# The network learnt plates of 15 to 220 pixels. The smallest side suits a photo that its plate fills.
_SMALLEST_SIDE, _USUAL_SIDE, _LARGER_SIDE, _LARGEST_SIDE = 128, 288, 640, 1280
_SMALL_PLATE = 0.3  # of the photo's longer side; a piece of a plate that fills the photo is larger
_MOST_SHRINKING = 3  # a plate of 48 pixels, about the smallest that can be read, is then 16 wide
_LEAST_CANDIDATE = logit(0.1)
_LIKELY_CANDIDATE = logit(0.8)  # once a plate is found, less likely candidates are not worth their time
_MOST_CANDIDATES = 12  # of one look
_MOST_DOUBTFUL = 3  # a real plate is hardly ever behind three false ones
_LEAST_CLOSE = logit(0.05)  # a close look that sees less of a plate does not know its corners either
_SETTLED = 14  # pixels of a close look; corners that moved further are looked at again
_MOST_CLOSE_LOOKS = 3
_UPRIGHT = -1.5  # an inversion below this needs no look the other way up
_LEVEL_MARGIN = 5.0  # of inversion; few photos are upside down, so a level plate turns only on clear evidence
_BYTES_A_PIXEL = 100  # the input, the first layers and their reordered copies, in float32


class Locator:
    """The plate locator. Threads can share one."""

    def __init__(self, model: Path = MODEL, wide_model: Path = WIDE_MODEL) -> None:
        self._full, self._wide = Network(model), Network(wide_model)

    @property
    def checksum(self) -> str:
        return self._full.checksum + self._wide.checksum

    def locate(self, pixels: Pixels) -> list[Location]:
        """The plates in (height, width, 3) RGB pixels, the likeliest first, down to LEAST_PROBABILITY."""
        longer = max(pixels.shape[:2])
        candidates = _candidates(self._wide, pixels, _USUAL_SIDE)
        if _may_be_filled(longer, candidates):  # a look this small is quick even in full precision
            candidates += _candidates(self._full, pixels, _SMALLEST_SIDE)
        found = self._with_likely(pixels, candidates, [])
        if longer > _MOST_SHRINKING * _USUAL_SIDE or (longer > _USUAL_SIDE and not _has_sure(found)):
            candidates += (more := _candidates(self._wide, pixels, min(longer, _LARGER_SIDE)))
            found = self._with_likely(pixels, more, found)
        found = self._with_doubtful(pixels, candidates, found)
        if longer > _MOST_SHRINKING * _LARGER_SIDE and not _has_sure(found):
            more = _candidates(self._wide, pixels, _LARGEST_SIDE)
            found = self._with_doubtful(pixels, more, self._with_likely(pixels, more, found))
        found = distinct([each for each in found if each.probability >= LEAST_PROBABILITY])
        return [self._right_way_up(pixels, each) for each in found]

    def look_closely(self, pixels: Pixels, corners: Floats, prior: float | None = None) -> Location:
        """Correct the corners, (4, 2), of what may be a plate. It is never turned upside down.

        `prior` is a wide look's logit for it.
        """
        for _ in range(_MOST_CLOSE_LOOKS):
            look, transform = close_look(pixels, corners)
            seen = Maps(*_run(self._full, look)).central_plate()
            seen = seen._replace(corners=_not_inverted(seen.corners))
            expected = close_corners(np.divide(*extent(corners)))
            if seen.logit < _LEAST_CLOSE or not _is_sound(moved := to_photo(seen.corners, transform)):
                break
            corners = moved
            if np.abs(seen.corners - expected).max() < _SETTLED:
                break
        probability = float(sigmoid(np.array(seen.logit if prior is None else (seen.logit + prior) / 2)))
        return Location(
            corners,
            probability,
            to_photo(seen.characters, transform),
            seen.scores,
            seen.classes,
            seen.inversion,
        )

    def _with_likely(
        self, pixels: Pixels, candidates: list[Candidate], known: list[Location]
    ) -> list[Location]:
        """The known finds, and a close look at each likely candidate that is not on a sure plate."""
        found = list(known)
        for score, corners in _best_first(candidates):
            if score >= _LIKELY_CANDIDATE and not lies_on_sure_plate(corners, found):
                found.append(self.look_closely(pixels, corners, score))
        return found

    def _with_doubtful(
        self, pixels: Pixels, candidates: list[Candidate], known: list[Location]
    ) -> list[Location]:
        """The known finds and, unless one is sure, a close look at the best of the other candidates."""
        if _has_sure(known):
            return known
        doubtful = apart(_best_first([each for each in candidates if each.logit < _LIKELY_CANDIDATE]))
        return known + share_out(
            lambda each: self.look_closely(pixels, each.corners, each.logit), doubtful[:_MOST_DOUBTFUL]
        )

    def _right_way_up(self, pixels: Pixels, first: Location) -> Location:
        """The find, or the same plate turned half round if its characters then look more upright."""
        across, down = first.corners[1] - first.corners[0]
        is_level = across > abs(down)
        if first.probability < PLATE_LIKE or (is_level and first.inversion < _UPRIGHT):
            return first
        second = self.look_closely(pixels, np.roll(first.corners, 2, axis=0))
        second = replace(second, probability=first.probability)
        evidence = first.inversion - second.inversion
        if evidence > (_LEVEL_MARGIN if is_level else 0):
            return replace(second, other_way_up=first)
        return replace(first, other_way_up=second if evidence > -_LEVEL_MARGIN / 2 else None)


def _candidates(network: Network, pixels: Pixels, side: int) -> list[Candidate]:
    """What a wide look of this side proposes, the likeliest first."""
    look, transform = wide_look(pixels, side)
    peaks = islice(plate_peaks(_run(network, look)[0], _LEAST_CANDIDATE), 4 * _MOST_CANDIDATES)
    candidates = [Candidate(score, _not_inverted(to_photo(seen, transform))) for score, seen in peaks]
    return apart([each for each in candidates if _is_sound(each.corners)])[:_MOST_CANDIDATES]


def _best_first(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: -each.logit)


def _may_be_filled(longer: int, candidates: list[Candidate]) -> bool:
    """Whether a plate may fill the photo: it does not if the likely candidates are all small."""
    sizes = [max(extent(each.corners)) for each in candidates if each.logit >= _LIKELY_CANDIDATE]
    return not sizes or max(sizes) > _SMALL_PLATE * longer


def _run(network: Network, look: Pixels) -> list[Floats]:
    with reserved(_BYTES_A_PIXEL * look[..., 0].size):
        return [output[0] for output in network.session.run(None, {"pixels": look[None]})]


def _has_sure(found: list[Location]) -> bool:
    return any(each.is_sure for each in found)


def _not_inverted(corners: Floats) -> Floats:
    """The corners, or those of the plate turned half round if its top side runs to the left."""
    return corners if corners[1, 0] >= corners[0, 0] else np.roll(corners, 2, axis=0)


def _is_sound(corners: Floats) -> bool:
    """Whether corners run clockwise round a convex region of some size."""
    return bool(cv2.isContourConvex(corners)) and cv2.contourArea(corners, oriented=True) > 8
