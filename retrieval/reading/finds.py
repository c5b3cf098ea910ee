"""What the locator finds, and how overlapping finds are settled."""

from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import cv2

from retrieval.arrays import Floats
from retrieval.features.regions import overlap

_SAME_PLATE = 0.5  # the share of the smaller of two regions that the other covers
_SURE, _CLEAR_CHARACTER = 0.8, 0.6  # a plate's probability and a character's score
_PART = 0.6  # of a plate's area; a larger find on it is a rival, not a part


class Candidate(NamedTuple):
    """A place where a wide look sees a plate."""

    logit: float
    corners: Floats  # (4, 2) in the photo


@dataclass(frozen=True, eq=False)
class Location:
    """A plate's place. Corners are x and y in the photo, clockwise from the top left of the upright plate."""

    corners: Floats  # (4, 2); outside the photo where the plate is cut off
    probability: float
    characters: Floats  # (n, 4, 2) the corners of each character of the registration, in no order
    character_scores: Floats  # (n,) about 0.8 for a clear character
    character_classes: Floats  # (n, 37) the probability of each of `maps.CLASSES`, and of any other character
    inversion: float = 0.0  # the characters' mean logit of being upside down
    other_way_up: "Location | None" = None  # the same plate, where its look leaves the way up in doubt

    @property
    def is_sure(self) -> bool:
        """Whether it both looks like a plate and shows characters."""
        return self.probability >= _SURE and int((self.character_scores >= _CLEAR_CHARACTER).sum()) >= 2


AnyRegion = TypeVar("AnyRegion", Candidate, Location)


def distinct(found: list[Location]) -> list[Location]:
    """The likeliest of each set of overlapping finds, best first. A part of a sure plate is no plate."""
    wholes = [each for each in found if not lies_on_sure_plate(each.corners, found, _PART)]
    return apart(sorted(wholes, key=lambda each: -each.probability))


def apart(regions: list[AnyRegion]) -> list[AnyRegion]:
    """The regions without those that overlap an earlier one."""
    kept: list[AnyRegion] = []
    for each in regions:
        if all(overlap(each.corners, other.corners) <= _SAME_PLATE for other in kept):
            kept.append(each)
    return kept


def lies_on_sure_plate(corners: Floats, found: list[Location], share: float = 1 / _PART) -> bool:
    """Whether a region lies on a sure plate, and has less than this share of its area."""
    return any(
        each.is_sure
        and cv2.contourArea(corners) < share * cv2.contourArea(each.corners)
        and overlap(corners, each.corners) > _SAME_PLATE
        for each in found
    )
