"""Find plates by their look, with the project's own network. docs/locator.md describes it.

Wide looks at the whole photo propose candidates. A close look at each, warped upright, corrects its corners,
judges it again and finds its characters.
"""

from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from retrieval.arrays import Floats, Pixels
from retrieval.features.regions import extent, overlap
from retrieval.memory import reserved
from retrieval.reading.looks import close_corners, close_look, to_photo, wide_look
from retrieval.reading.maps import Maps, logit, sigmoid
from retrieval.reading.networks import Network

MODEL = Path(__file__).with_name("locator.onnx")
LEAST_PROBABILITY = 0.1

# The network learnt plates of 14 to 210 pixels. The first side suits a photo that its plate fills.
_SIDES = (128, 352)
_LARGER_SIDE = 704
_SURE = 0.8  # with no plate this likely, the larger look is taken
_LEAST_CANDIDATE = logit(0.05)
_LEAST_BESIDE_SURE = logit(0.5)  # once a plate is found, doubtful candidates are not worth their time
_MOST_CANDIDATES = 12  # of one look
_SAME_PLATE = 0.5  # the share of the smaller of two regions that the other covers
_SETTLED = 14  # pixels of a close look; corners that moved further are looked at again
_MOST_CLOSE_LOOKS = 3
_BYTES_A_PIXEL = 100  # the input, the first layers and their reordered copies, in float32


@dataclass(frozen=True, eq=False)
class Location:
    """A plate's place. Corners are x and y in the photo, clockwise from the top left of the upright plate."""

    corners: Floats  # (4, 2); outside the photo where the plate is cut off
    probability: float
    characters: Floats  # (n, 4, 2) the corners of each character of the registration, in no order
    character_scores: Floats  # (n,) about 0.8 for a clear character
    character_classes: Floats  # (n, 37) the probability of each of `maps.CLASSES`, and of any other character


class Locator:
    """The plate locator. Threads can share one."""

    def __init__(self, model: Path = MODEL) -> None:
        self.network = Network(model)

    @property
    def checksum(self) -> str:
        return self.network.checksum

    def locate(self, pixels: Pixels) -> list[Location]:
        """The plates in (height, width, 3) RGB pixels, the likeliest first, down to LEAST_PROBABILITY."""
        longer = max(pixels.shape[:2])
        found = self._search(pixels, _SIDES, [])
        if longer > 2 * _LARGER_SIDE or (longer > _SIDES[-1] and not _has_sure(found)):
            found = self._search(pixels, (_LARGER_SIDE,), found)
        return found

    def look_closely(self, pixels: Pixels, corners: Floats, prior: float | None = None) -> Location:
        """Correct the corners, (4, 2), of what may be a plate. `prior` is a wide look's logit for it."""
        for _ in range(_MOST_CLOSE_LOOKS):
            look, transform = close_look(pixels, corners)
            seen = self._run(look).central_plate()
            expected = close_corners(np.divide(*extent(corners)))
            if seen.logit < _LEAST_CANDIDATE or not _is_sound(moved := to_photo(seen.corners, transform)):
                break
            corners = moved
            if np.abs(seen.corners - expected).max() < _SETTLED:
                break
        probability = float(sigmoid(np.array(seen.logit if prior is None else (seen.logit + prior) / 2)))
        return Location(corners, probability, to_photo(seen.characters, transform), seen.scores, seen.classes)

    def _search(self, pixels: Pixels, sides: tuple[int, ...], known: list[Location]) -> list[Location]:
        """The known plates, and those that wide looks of these sides add."""
        candidates = [candidate for side in sides for candidate in self._candidates(pixels, side)]
        found = list(known)
        for score, corners in sorted(candidates, key=lambda candidate: -candidate[0]):
            if score < _LEAST_BESIDE_SURE and _has_sure(found):
                break
            if not _is_part(corners, found, 1.6):
                found.append(self.look_closely(pixels, corners, score))
        return _distinct(found)

    def _candidates(self, pixels: Pixels, side: int) -> list[tuple[float, Floats]]:
        """The logit and corners of each place where a wide look sees a plate."""
        look, homography = wide_look(pixels, side)
        candidates: list[tuple[float, Floats]] = []
        for score, seen in islice(self._run(look).plate_peaks(_LEAST_CANDIDATE), 4 * _MOST_CANDIDATES):
            corners = to_photo(seen, homography)
            if _is_sound(corners) and all(overlap(corners, other) <= _SAME_PLATE for _, other in candidates):
                candidates.append((score, corners))
        return candidates[:_MOST_CANDIDATES]

    def _run(self, look: Pixels) -> Maps:
        with reserved(_BYTES_A_PIXEL * look[..., 0].size):
            outputs = self.network.session.run(None, {"pixels": look[None]})
        return Maps(*(output[0] for output in outputs))


def _has_sure(found: list[Location]) -> bool:
    return any(each.probability >= _SURE for each in found)


def _distinct(found: list[Location]) -> list[Location]:
    """The likeliest of each set of overlapping finds, best first. A part of a sure plate is no plate."""
    wholes = [each for each in found if not _is_part(each.corners, found, 0.6)]
    kept: list[Location] = []
    for each in sorted(wholes, key=lambda each: -each.probability):
        if each.probability >= LEAST_PROBABILITY and all(
            overlap(each.corners, other.corners) <= _SAME_PLATE for other in kept
        ):
            kept.append(each)
    return kept


def _is_part(corners: Floats, found: list[Location], share: float) -> bool:
    """Whether a region lies on a sure plate, and has less than this share of its area."""
    return any(
        each.probability >= _SURE
        and cv2.contourArea(corners) < share * cv2.contourArea(each.corners)
        and overlap(corners, each.corners) > _SAME_PLATE
        for each in found
    )


def _is_sound(corners: Floats) -> bool:
    """Whether corners run clockwise round a convex region of some size."""
    return bool(cv2.isContourConvex(corners)) and cv2.contourArea(corners, oriented=True) > 8
