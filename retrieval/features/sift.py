"""Upright RootSIFT keypoints."""

from dataclasses import dataclass

import cv2
import numpy as np

from retrieval.arrays import Array, Pixels
from retrieval.features.light import lift
from retrieval.features.regions import is_crop
from retrieval.photos import fit, to_grey

DIMENSIONS = 128
GRID = 255  # positions are stored in steps of this share of the photo's longer side

_SIDES = (192, 384)  # a photo is looked at in half its size, within these bounds
_MOST_ENLARGED = 1.4  # beyond this, the finest keypoints lie on noise and crowd out those that match
_PIXELS_PER_KEYPOINT = 110
_MOST_KEYPOINTS = 600
_MOST_IN_A_CROP = 150
_SCALE = 510  # RootSIFT's components stay below one half, so this fills a byte


@dataclass(frozen=True, eq=False)
class Keypoints:
    positions: Array  # (count, 2) uint8 x and y, strongest keypoint first
    descriptors: Array  # (count, DIMENSIONS) uint8


def find_keypoints(pixels: Pixels) -> Keypoints:
    """Vehicles and plates stand upright, so descriptors are not turned to their gradient.

    That tells more patches apart. Low thresholds keep the faint details of night photos.
    """
    longer = max(pixels.shape[:2])
    side = round(min(np.clip(longer // 2, *_SIDES), _MOST_ENLARGED * longer))
    grey = lift(fit(to_grey(pixels), side))
    sift = cv2.SIFT.create(contrastThreshold=0.008, edgeThreshold=20, sigma=1.2)
    distinct = {point.pt: point for point in sift.detect(grey, None)}.values()
    most = min(grey.size // _PIXELS_PER_KEYPOINT, _MOST_IN_A_CROP if is_crop(pixels) else _MOST_KEYPOINTS)
    strongest = sorted(distinct, key=lambda point: -point.response)[:most]
    if not strongest:
        return Keypoints(np.zeros((0, 2), np.uint8), np.zeros((0, DIMENSIONS), np.uint8))
    for point in strongest:
        point.angle = 0
    points, descriptors = sift.compute(grey, strongest)
    roots = np.sqrt(descriptors / np.maximum(descriptors.sum(axis=1, keepdims=True), 1))
    positions = np.array([point.pt for point in points]) * GRID / side
    return Keypoints(
        positions.round().astype(np.uint8), (roots * _SCALE).round().clip(0, 255).astype(np.uint8)
    )
